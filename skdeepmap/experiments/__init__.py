"""Models by name, and their comparison on the same folds."""

from skdeepmap.experiments.comparison import compare
from skdeepmap.experiments.folds import make_folds
from skdeepmap.experiments.models import MODEL_NAMES, make_model
from skdeepmap.experiments.significance import corrected_t_test

__all__ = ["MODEL_NAMES", "compare", "corrected_t_test", "make_folds", "make_model"]
