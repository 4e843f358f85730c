"""DeepMap graph classification for scikit-learn."""

from skdeepmap.graphs import Graphs, as_graphs

__version__ = "0.1.0"

__all__ = ["Graphs", "as_graphs"]
