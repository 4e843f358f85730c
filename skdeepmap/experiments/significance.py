"""Whether a lead in cross-validation is more than noise."""

from typing import Any

import numpy as np
from scipy import stats

from skdeepmap.experiments.folds import Fold


def corrected_t_test(scores: Any, other_scores: Any, test_to_train: float) -> float:
    """Return the two-sided p-value of Nadeau and Bengio's corrected paired t-test.

    Training folds overlap, so their scores are correlated and the plain test finds leads that
    aren't there. The correction widens the variance to allow for that.

    Parameters
    ----------
    scores, other_scores : array-like of shape (n_folds,)
        Two models' scores on the same folds, of all repeats.
    test_to_train : float
        The size of a test fold over that of a training fold: 1/9 for ten folds.

    Returns
    -------
    float
        NaN if there is only one fold.

    Examples
    --------
    >>> round(corrected_t_test([0.9, 0.8, 0.9], [0.8, 0.8, 0.7], 1 / 2), 3)
    0.388
    """
    differences = np.subtract(scores, other_scores)
    n = len(differences)
    if n < 2:
        return np.nan
    error = np.sqrt((1 / n + test_to_train) * differences.var(ddof=1))
    if error == 0:
        return float(differences.mean() == 0)
    return float(2 * stats.t.sf(abs(differences.mean()) / error, n - 1))


def size_ratio(folds: list[Fold]) -> float:
    """Return the ``test_to_train`` of these folds."""
    return float(np.mean([len(test) / len(train) for train, test in folds]))
