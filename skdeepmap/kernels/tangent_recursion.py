"""GNTK's recursion, on tiles of a few graphs so that rows are long and stay in cache."""

from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from skdeepmap.utils.jit import jit

# arccos(x) / sqrt(1 - x) is smooth on [0, 1], where this fits it to 1e-11. Unlike a call to
# arccos, a polynomial compiles to vector instructions.
_ANGLE: tuple[Any, ...] = tuple(
    Chebyshev.interpolate(lambda x: np.arccos(x) / np.sqrt(1 - x) / np.pi, 11, domain=[0, 1])
    .convert(kind=Polynomial)
    .coef.tolist()
)
# A correlation this near 1 is 1 but for rounding, which the square root would magnify.
_ROUNDING = 1e-14
# Matrices are padded to a multiple of this, so that no row ends in a slow scalar loop.
_LANES = 16


class Stack(NamedTuple):
    """A collection's arrays, with what the recursion knows of each graph alone."""

    offsets: np.ndarray
    indptr: np.ndarray
    indices: np.ndarray
    labels: np.ndarray
    #: What each vertex's sum over its neighbourhood is multiplied by.
    scales: np.ndarray
    #: Each block's standard deviation at each vertex.
    deviations: np.ndarray


@jit
def own_values(stack: Stack, n_layers: int, jumping: bool) -> np.ndarray:
    """Fill ``stack.deviations``, and return each graph's value with itself at each depth."""
    values = np.empty((len(stack.deviations), len(stack.offsets) - 1))
    for graph in range(values.shape[1]):
        tile = graph, graph + 1
        values[:, graph] = _recurse(stack, tile, stack, tile, n_layers, jumping, True)[:, 0, 0]
    return values


@jit
def fill_rows(
    grams: np.ndarray,
    blocks: np.ndarray,
    rows: Stack,
    tile: tuple[int, int],
    columns: Stack,
    cuts: np.ndarray,
    n_layers: int,
    jumping: bool,
) -> None:
    """Compare one tile with the tiles between ``cuts``; ``grams[i]`` ends with ``blocks[i]``."""
    for at in range(len(cuts) - 1):
        other = cuts[at], cuts[at + 1]
        values = _recurse(rows, tile, columns, other, n_layers, jumping, False)
        for depth, block in enumerate(blocks):
            for row in range(values.shape[1]):
                for column in range(values.shape[2]):
                    grams[depth, tile[0] + row, other[0] + column] = values[block, row, column]


@jit
def _recurse(
    rows: Stack,
    row_tile: tuple[int, int],
    columns: Stack,
    column_tile: tuple[int, int],
    n_layers: int,
    jumping: bool,
    measure: bool,
) -> np.ndarray:
    """Return the value of each pair of graphs after each block."""
    row_starts = rows.offsets[row_tile[0] : row_tile[1] + 1]
    column_starts = columns.offsets[column_tile[0] : column_tile[1] + 1]
    top, left = row_starts[0], column_starts[0]
    height, width = row_starts[-1] - top, column_starts[-1] - left
    shape = height + -height % _LANES, width + -width % _LANES
    sigma, theta, scratch = np.zeros(shape), np.zeros(shape), np.empty(shape)
    for row in range(height):
        for column in range(width):
            equal = rows.labels[top + row] == columns.labels[left + column]
            sigma[row, column] = theta[row, column] = 1.0 if equal else 0.0
    values = np.empty((len(rows.deviations), len(row_starts) - 1, len(column_starts) - 1))
    total = _sum_by_pair(theta, row_starts, column_starts)
    for block in range(len(values)):
        # Only whole rows can be added fast, so each block transposes the two matrices once.
        flipped = block % 2 == 0
        sides = rows, row_starts, columns, column_starts
        sigma, scratch = _aggregate(sigma, *sides, scratch), sigma
        if block:
            theta, scratch = _aggregate(theta, *sides, scratch), theta
        else:
            theta = sigma.copy()
        rows, columns, top, left = columns, rows, left, top
        row_starts, column_starts = column_starts, row_starts
        if measure:
            for vertex in range(height):
                rows.deviations[block, top + vertex] = np.sqrt(sigma[vertex, vertex])
        across = np.ones(sigma.shape[1])
        across[: column_starts[-1] - left] = columns.deviations[block, left : column_starts[-1]]
        for _ in range(n_layers):
            _relu(sigma, theta, rows.deviations[block, top : row_starts[-1]], across)
        sums = _sum_by_pair(theta, row_starts, column_starts)
        for row in range(total.shape[0]):
            for column in range(total.shape[1]):
                added = sums[column, row] if flipped else sums[row, column]
                total[row, column] += added
                values[block, row, column] = 2 * (total[row, column] if jumping else added)
    return values


@jit
def _aggregate(
    matrix: np.ndarray,
    rows: Stack,
    row_starts: np.ndarray,
    columns: Stack,
    column_starts: np.ndarray,
    scratch: np.ndarray,
) -> np.ndarray:
    """Return the transpose of B_rows @ matrix @ B_columns.T, in the memory of ``scratch``."""
    height, width = matrix.shape
    half, turned = scratch.reshape(height, width), matrix.reshape(width, height)
    _add_neighbours(matrix, rows, row_starts[0], row_starts[-1], half)
    _transpose(half, turned)
    result = scratch.reshape(width, height)
    _add_neighbours(turned, columns, column_starts[0], column_starts[-1], result)
    return result


@jit
def _transpose(matrix: np.ndarray, result: np.ndarray) -> None:
    """Four rows at a time, so that each cache line written is touched less often."""
    for row in range(0, len(matrix), 4):
        for column in range(matrix.shape[1]):
            for step in range(4):
                result[column, np.uint64(row + step)] = matrix[np.uint64(row + step), column]


@jit
def _add_neighbours(
    matrix: np.ndarray, stack: Stack, first: int, last: int, result: np.ndarray
) -> None:
    """Up to four rows a pass, since writing the sums costs more than reading the terms."""
    indptr, indices, width = stack.indptr, stack.indices, matrix.shape[1]
    result[last - first :] = 0.0
    for row in range(last - first):
        scale, start, stop = stack.scales[first + row], indptr[first + row], indptr[first + row + 1]
        n_odd = (stop - start) % 4
        a = indices[start] - first if n_odd > 0 else row
        b = indices[start + 1] - first if n_odd > 1 else row
        c = indices[start + 2] - first if n_odd > 2 else row
        # The vertex's own row fills the spare places, and is weighted to count once.
        own = n_odd - 2.0
        for at in range(width):
            others = matrix[a, at] + matrix[b, at] + matrix[c, at]
            result[row, at] = scale * (own * matrix[row, at] + others)
        for edge in range(start + n_odd, stop, 4):
            a, b = indices[edge] - first, indices[edge + 1] - first
            c, d = indices[edge + 2] - first, indices[edge + 3] - first
            for at in range(width):
                others = (matrix[a, at] + matrix[b, at]) + (matrix[c, at] + matrix[d, at])
                result[row, at] += scale * others


@jit
def _relu(sigma: np.ndarray, theta: np.ndarray, down: np.ndarray, across: np.ndarray) -> None:
    """Apply one layer in place."""
    inverses = 1 / across
    for row in range(len(down)):
        deviation = down[row]
        inverse = 1 / deviation
        for at in range(len(across)):
            rho = sigma[row, at] * (inverse * inverses[at])
            rho = 1.0 if rho > 1 - _ROUNDING else rho
            kappa = 1 - np.sqrt(1 - rho) * _polynomial(rho)
            value = deviation * across[at] * (rho * kappa + np.sqrt(1 - rho * rho) * (1 / np.pi))
            sigma[row, at], theta[row, at] = value, theta[row, at] * kappa + value


@jit
def _polynomial(x: float) -> float:
    """Estrin's scheme, whose terms don't wait for each other."""
    c, x2 = _ANGLE, x * x
    x4 = x2 * x2
    low = (c[0] + c[1] * x) + x2 * (c[2] + c[3] * x)
    middle = (c[4] + c[5] * x) + x2 * (c[6] + c[7] * x)
    high = (c[8] + c[9] * x) + x2 * (c[10] + c[11] * x)
    return low + x4 * (middle + x4 * high)


@jit
def _sum_by_pair(
    matrix: np.ndarray, row_starts: np.ndarray, column_starts: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(row_starts) - 1, len(column_starts) - 1))
    for graph in range(sums.shape[0]):
        summed = np.zeros(matrix.shape[1])
        for row in range(row_starts[graph] - row_starts[0], row_starts[graph + 1] - row_starts[0]):
            for column in range(len(summed)):
                summed[column] += matrix[row, column]
        for other in range(sums.shape[1]):
            for column in range(column_starts[other], column_starts[other + 1]):
                sums[graph, other] += summed[column - column_starts[0]]
    return sums
