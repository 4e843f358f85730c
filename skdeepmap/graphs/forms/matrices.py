"""Adjacency matrices: dense, sparse, or nested lists."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from skdeepmap.graphs.build import check_vertex_count
from skdeepmap.graphs.raw import RawGraph

MAKE_IT_PLAIN = "Pass a matrix as np.array(...), or edges as a set of (u, v) tuples."


def read_matrix(matrix: Any) -> RawGraph:
    """Read a square matrix, in which every entry but 0 is an edge with that weight."""
    if not sp.issparse(matrix):
        matrix = np.asarray(matrix)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"An adjacency matrix must be square, not of shape {matrix.shape}. "
            "Pass edges as (u, v) tuples; if X is one graph, wrap it in a list."
        )
    if matrix.dtype.kind not in "biufO":
        raise TypeError(f"An adjacency matrix must hold real numbers, not {matrix.dtype}.")
    check_vertex_count(matrix.shape[0])
    if sp.issparse(matrix):
        entries = matrix.tocoo(copy=True)
        entries.sum_duplicates()  # as SciPy defines the matrix
        tails, heads, weights = entries.row, entries.col, entries.data
    else:
        tails, heads = np.nonzero(matrix != 0)
        weights = matrix[tails, heads]
    return RawGraph(
        range(matrix.shape[0]),
        tails.astype(np.int32),
        heads.astype(np.int32),
        weights=None if (weights == 1).all() else weights,
    )


def nested_matrix(rows: list[Any] | tuple[Any, ...]) -> np.ndarray | None:
    """Return nested lists as a matrix, or None if they are edges. Raise if they may be either."""
    are_tuples = isinstance(rows[0], tuple)
    if are_tuples and len(rows[0]) in (2, 3) and not len(rows) == len(rows[0]) == 3:
        return None
    try:
        matrix = np.array(rows)
    except ValueError:  # ragged
        return None
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        return None
    height, width = matrix.shape
    if width not in (2, 3):
        return matrix
    binary = ((matrix == 0) | (matrix == 1)).all()
    if height == width:
        like_matrix = binary or (np.array_equal(matrix, matrix.T) and not matrix.diagonal().any())
        if like_matrix != are_tuples:
            return matrix if like_matrix else None
        raise ValueError(f"{rows} may be a matrix or {height} edges. {MAKE_IT_PLAIN}")
    if width == 2 and (height == 1 or not binary):
        return None
    raise ValueError(
        f"{height} lists of {width} numbers may be edges or a matrix that is not square. "
        + MAKE_IT_PLAIN
    )
