"""GNTK's recursion, on tiles of a few graphs so that rows are long and stay in cache."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from skdeepmap.utils.jit import jit

# arccos(x) / sqrt(1 - x) is smooth on [0, 1], where this fits it to 1e-11. Unlike a call to
# arccos, a polynomial compiles to vector instructions.
_ANGLE = tuple(
    Chebyshev.interpolate(lambda x: np.arccos(x) / np.sqrt(1 - x) / np.pi, 13, domain=[0, 1])
    .convert(kind=Polynomial)
    .coef.tolist()
)
# A correlation this near 1 is 1 but for rounding, which the square root would magnify.
_ROUNDING = 1e-14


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
    sigma, theta = np.empty((height, width)), np.empty((height, width))
    scratch = np.empty(height * width)
    for row in range(height):
        for column in range(width):
            equal = rows.labels[top + row] == columns.labels[left + column]
            sigma[row, column] = theta[row, column] = 1.0 if equal else 0.0
    values = np.empty((len(rows.deviations), len(row_starts) - 1, len(column_starts) - 1))
    total = _sum_by_pair(theta, row_starts, column_starts)
    for block in range(len(values)):
        # Only whole rows can be added fast, so each block transposes the two matrices once.
        flipped = block % 2 == 0
        sigma = _aggregate(sigma, rows, top, columns, left, scratch)
        theta = _aggregate(theta, rows, top, columns, left, scratch) if block else sigma.copy()
        rows, top, row_starts, columns, left, column_starts = (
            columns,
            left,
            column_starts,
            rows,
            top,
            row_starts,
        )
        if measure:
            for vertex in range(height):
                rows.deviations[block, top + vertex] = np.sqrt(sigma[vertex, vertex])
        across = columns.deviations[block, left : column_starts[-1]]
        inverses = 1 / across
        for _ in range(n_layers):
            for row in range(len(sigma)):
                _relu(sigma[row], theta[row], rows.deviations[block, top + row], across, inverses)
        sums = _sum_by_pair(theta, row_starts, column_starts)
        for row in range(total.shape[0]):
            for column in range(total.shape[1]):
                added = sums[column, row] if flipped else sums[row, column]
                total[row, column] += added
                values[block, row, column] = 2 * (total[row, column] if jumping else added)
    return values


@jit
def _aggregate(
    matrix: np.ndarray, rows: Stack, top: int, columns: Stack, left: int, scratch: np.ndarray
) -> np.ndarray:
    """Return the transpose of B_rows @ matrix @ B_columns.T, in the memory of ``matrix``."""
    height, width = matrix.shape
    half = scratch.reshape(width, height)
    summed = np.empty(width)
    for row in range(height):
        _add_neighbours(matrix, rows, top, row, summed)
        for column in range(width):
            half[column, row] = summed[column]
    result = matrix.reshape(width, height)
    for column in range(width):
        _add_neighbours(half, columns, left, column, result[column])
    return result


@jit
def _add_neighbours(
    matrix: np.ndarray, stack: Stack, first: int, row: int, summed: np.ndarray
) -> None:
    scale = stack.scales[first + row]
    for column in range(len(summed)):
        summed[column] = scale * matrix[row, column]
    for edge in range(stack.indptr[first + row], stack.indptr[first + row + 1]):
        neighbour = stack.indices[edge] - first
        for column in range(len(summed)):
            summed[column] += scale * matrix[neighbour, column]


@jit
def _relu(
    sigma: np.ndarray, theta: np.ndarray, deviation: float, across: np.ndarray, inverses: np.ndarray
) -> None:
    inverse = 1 / deviation
    for at in range(len(sigma)):
        rho = sigma[at] * (inverse * inverses[at])
        rho = 1.0 if rho > 1 - _ROUNDING else rho
        square, even, odd = rho * rho, _ANGLE[12], _ANGLE[13]
        for power in range(10, -1, -2):
            even, odd = even * square + _ANGLE[power], odd * square + _ANGLE[power + 1]
        kappa = 1 - np.sqrt(1 - rho) * (even + rho * odd)
        sigma[at] = deviation * across[at] * (rho * kappa + np.sqrt(1 - square) * (1 / np.pi))
        theta[at] = theta[at] * kappa + sigma[at]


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
