"""DeepMap graph classification for scikit-learn."""

from skdeepmap.estimators import DeepMapClassifier, DeepMapRegressor
from skdeepmap.fields import DeepMapFeaturizer, ReceptiveFields
from skdeepmap.graphs import Graphs, as_graphs
from skdeepmap.persistence import load, save

__version__ = "0.1.0"

__all__ = [
    "DeepMapClassifier",
    "DeepMapFeaturizer",
    "DeepMapRegressor",
    "Graphs",
    "ReceptiveFields",
    "as_graphs",
    "load",
    "save",
]
