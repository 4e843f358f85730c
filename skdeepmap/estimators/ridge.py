"""Ridge regression with its penalty chosen on training data, by scikit-learn's solvers."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn import config_context
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import mean_squared_error

ALPHAS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
_TOLERANCE = 3e-3


class RidgeFit(NamedTuple):
    """A solution, with predictions for some graphs from fits that left those graphs out."""

    coef: np.ndarray
    intercept: np.ndarray
    alpha: float
    unbiased: np.ndarray


def solve_exactly(design: sp.csr_matrix, values: np.ndarray, weights: np.ndarray) -> RidgeFit:
    """Choose by leave-one-out error, and predict every graph. The cost is cubic in their number."""
    if len(values) == 1:
        return RidgeFit(np.zeros((design.shape[1], values.shape[1])), values[0], ALPHAS[-1], values)
    # With a scorer, the stored results are predictions rather than errors.
    ridge = RidgeCV(ALPHAS, scoring="neg_mean_squared_error", store_cv_results=True)
    # Under the user's routing, the scorer would refuse weights that it hadn't requested.
    with config_context(enable_metadata_routing=False):
        ridge.fit(design, values, sample_weight=weights)
    unbiased = ridge.cv_results_[..., ALPHAS.index(ridge.alpha_)].reshape(values.shape)
    return RidgeFit(*_coefficients(ridge, values), float(ridge.alpha_), unbiased)


def solve_iteratively(
    design: sp.csr_matrix, values: np.ndarray, weights: np.ndarray, held: np.ndarray
) -> RidgeFit:
    """Choose by the error on the ``held`` rows, and predict those. The cost is near linear."""

    def fit(place: int, row_weights: np.ndarray) -> Ridge:
        ridge = Ridge(ALPHAS[place], solver="sparse_cg", tol=_TOLERANCE)
        return ridge.fit(design, values, sample_weight=row_weights)

    held_design, predictions = design[held], {}

    def error(place: int) -> float:
        if place not in predictions:
            predictions[place] = fit(place, weights * ~held).predict(held_design)
        return mean_squared_error(values[held], predictions[place], sample_weight=weights[held])

    # The error has one dip, so walk downhill. Small penalties converge slowly: try them last.
    best = ALPHAS.index(0.3)
    for direction in (1, -1):
        while 0 <= best + direction < len(ALPHAS) and error(best + direction) < error(best):
            best += direction
    unbiased = predictions[best].reshape(-1, values.shape[1])
    return RidgeFit(*_coefficients(fit(best, weights), values), ALPHAS[best], unbiased)


def _coefficients(ridge: Any, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return ridge.coef_.reshape(values.shape[1], -1).T, np.ravel(ridge.intercept_)
