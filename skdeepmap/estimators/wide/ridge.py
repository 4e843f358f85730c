"""Ridge regression with its penalty chosen on training data."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.linalg import cholesky
from sklearn import config_context
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import mean_squared_error

from skdeepmap.estimators.wide.coordinate_descent import descend
from skdeepmap.utils.products import dot_products

ALPHAS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
#: Past this many graphs, coordinate descent replaces scikit-learn's conjugate gradients, whose
#: steps grow with the square root of their number and which copy the design twice.
MAX_GRAPHS_FOR_CG = 10_000
_TOLERANCE = 3e-3
_JITTER = 1e-8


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
    # Any rows with the design's products give its solution, and these are far fewer columns.
    root = cholesky(dot_products(design, design) + _JITTER * np.eye(len(values)), lower=True)
    # With a scorer, the stored results are predictions rather than errors.
    ridge = RidgeCV(ALPHAS, scoring="neg_mean_squared_error", store_cv_results=True)
    # Under the user's routing, the scorer would refuse weights that it hadn't requested.
    with config_context(enable_metadata_routing=False):
        ridge.fit(root, values, sample_weight=weights)
    unbiased = ridge.cv_results_[..., ALPHAS.index(ridge.alpha_)].reshape(values.shape)
    duals = weights[:, None] * (values - ridge.predict(root).reshape(values.shape)) / ridge.alpha_
    return RidgeFit(design.T @ duals, np.ravel(ridge.intercept_), float(ridge.alpha_), unbiased)


def solve_iteratively(
    design: sp.csr_matrix, values: np.ndarray, weights: np.ndarray, held: np.ndarray
) -> RidgeFit:
    """Choose by the error on the ``held`` rows, and predict those. The cost is near linear."""

    def fit(place: int, row_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if len(values) > MAX_GRAPHS_FOR_CG:
            return descend(design, values, row_weights, ALPHAS[place], _TOLERANCE)
        ridge = Ridge(ALPHAS[place], solver="sparse_cg", tol=_TOLERANCE)
        ridge.fit(design, values, sample_weight=row_weights)
        return ridge.coef_.reshape(values.shape[1], -1).T, np.ravel(ridge.intercept_)

    held_design, predictions = design[held], {}

    def error(place: int) -> float:
        if place not in predictions:
            coef, intercept = fit(place, weights * ~held)
            predictions[place] = held_design @ coef + intercept
        return mean_squared_error(values[held], predictions[place], sample_weight=weights[held])

    # The error has one dip, so walk downhill. Small penalties converge slowly: try them last.
    best = ALPHAS.index(0.3)
    for direction in (1, -1):
        while 0 <= best + direction < len(ALPHAS) and error(best + direction) < error(best):
            best += direction
    return RidgeFit(*fit(best, weights), ALPHAS[best], predictions[best])
