"""Turn what users have into `Graphs`."""

from typing import Any

from skdeepmap.graphs.collection import Graphs


def as_graphs(X: Any) -> Graphs:
    """Convert a collection of graphs to `Graphs`."""
    if isinstance(X, Graphs):
        return X
    raise TypeError(f"Expected Graphs, not {type(X).__name__}.")
