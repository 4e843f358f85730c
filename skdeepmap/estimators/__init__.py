"""scikit-learn estimators around the networks."""

from skdeepmap.estimators.deepmap import DeepMapClassifier, DeepMapRegressor

__all__ = ["DeepMapClassifier", "DeepMapRegressor"]
