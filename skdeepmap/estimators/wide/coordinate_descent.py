"""Ridge regression by coordinate descent on its dual, one graph at a time.

The number of passes depends on the penalty and the rows' lengths, not on how many rows there are.
The solution is a sum of multiples (the duals) of the rows less their mean. Centring would fill
the matrix, so it is carried by scalars beside ``total``, the same sum of the uncentred rows.
"""

import warnings

import numpy as np
import scipy.sparse as sp
from sklearn.exceptions import ConvergenceWarning

from skdeepmap.utils.jit import jit

_MAX_PASSES = 1000

Csr = tuple[np.ndarray, np.ndarray, np.ndarray]


def descend(
    design: sp.csr_matrix, values: np.ndarray, weights: np.ndarray, alpha: float, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the coefficients and intercepts that scikit-learn's ``Ridge(alpha)`` would."""
    csr = design.indptr, design.indices, design.data
    mean, overlaps, squares = _centre(csr, weights / weights.sum(), design.shape[1])
    typical = np.average(values, axis=0, weights=weights)
    coef = np.zeros((values.shape[1], design.shape[1]))
    rows, random = np.flatnonzero(weights), np.random.default_rng(0)
    geometry = overlaps, squares, mean @ mean
    for total, goals in zip(coef, np.ascontiguousarray((values - typical).T), strict=True):
        duals, enough = np.zeros(len(goals)), tolerance**2 * (weights @ goals**2)
        for _ in range(_MAX_PASSES):
            order = random.permutation(rows)
            if _pass(csr, geometry, goals, weights, alpha, order, duals, total) <= enough:
                break
        else:
            message = f"The wide path has not converged after {_MAX_PASSES} passes."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        total -= duals.sum() * mean
    return coef.T, typical - coef @ mean


@jit
def _dot(csr: Csr, row: int, vector: np.ndarray) -> float:
    indptr, columns, values = csr
    product = 0.0
    # Unsigned indices spare numba its test for negative ones.
    for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
        product += values[entry] * vector[np.uint64(columns[entry])]
    return product


@jit
def _add(csr: Csr, row: int, multiple: float, vector: np.ndarray) -> None:
    indptr, columns, values = csr
    for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
        vector[np.uint64(columns[entry])] += multiple * values[entry]


@jit
def _centre(csr: Csr, shares: np.ndarray, n_columns: int) -> tuple[np.ndarray, ...]:
    """Return the mean row, and each row's product with it and with itself."""
    indptr, _, values = csr
    mean, overlaps, squares = np.zeros(n_columns), np.zeros(len(shares)), np.zeros(len(shares))
    for row in range(len(shares)):
        _add(csr, row, shares[row], mean)
    for row in range(len(shares)):
        overlaps[row] = _dot(csr, row, mean)
        for value in values[indptr[row] : indptr[row + 1]]:
            squares[row] += np.float64(value) * value
    return mean, overlaps, squares


@jit
def _pass(
    csr: Csr,
    geometry: tuple[np.ndarray, np.ndarray, float],
    goals: np.ndarray,
    weights: np.ndarray,
    alpha: float,
    order: np.ndarray,
    duals: np.ndarray,
    total: np.ndarray,
) -> float:
    """Solve for each row's dual in turn; return the weighted squares of the errors that it met."""
    overlaps, squares, mean_square = geometry
    dual_sum, mean_by_total, misfit = duals.sum(), (duals * overlaps).sum(), 0.0
    for row in order:
        fitted = _dot(csr, row, total) - mean_by_total + dual_sum * (mean_square - overlaps[row])
        penalty = alpha / weights[row]
        error = goals[row] - fitted - penalty * duals[row]
        step = error / (squares[row] - 2 * overlaps[row] + mean_square + penalty)
        _add(csr, row, step, total)
        duals[row] += step
        dual_sum += step
        mean_by_total += step * overlaps[row]
        misfit += weights[row] * error * error
    return misfit
