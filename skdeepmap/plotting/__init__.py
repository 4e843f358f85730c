"""Figures, as displays in the manner of scikit-learn's. They need the extra ``plot``."""

from importlib.util import find_spec

if find_spec("matplotlib") is None:
    raise ImportError('Figures need Matplotlib: pip install "skdeepmap[plot]"')

from skdeepmap.plotting.attribution import AttributionDisplay
from skdeepmap.plotting.comparison import ComparisonDisplay
from skdeepmap.plotting.curves import FieldSizeDisplay, TrainingCurveDisplay
from skdeepmap.plotting.embedding import EmbeddingDisplay
from skdeepmap.plotting.receptive_field import ReceptiveFieldDisplay

__all__ = [
    "AttributionDisplay",
    "ComparisonDisplay",
    "EmbeddingDisplay",
    "FieldSizeDisplay",
    "ReceptiveFieldDisplay",
    "TrainingCurveDisplay",
]
