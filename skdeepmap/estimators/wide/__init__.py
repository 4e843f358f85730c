"""The wide path: a linear model on each graph's summed counts."""

from skdeepmap.estimators.wide.path import WidePath, fit_wide_path

__all__ = ["WidePath", "fit_wide_path"]
