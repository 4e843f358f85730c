"""Ragged arrays, stored flat with offsets: row ``i`` is ``flat[offsets[i]:offsets[i + 1]]``."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def offsets_from_sizes(sizes: ArrayLike) -> np.ndarray:
    """Return the n + 1 offsets of n rows with these sizes."""
    sizes = np.asarray(sizes)
    offsets = np.zeros(len(sizes) + 1, dtype=np.int64)
    np.cumsum(sizes, dtype=np.int64, out=offsets[1:])
    return offsets


def row_of_each_item(offsets: np.ndarray) -> np.ndarray:
    """Return, for each flat position, the row that holds it."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def take_rows(offsets: np.ndarray, rows: np.ndarray | slice) -> tuple[np.ndarray, Any]:
    """Return the offsets of the chosen rows laid end to end, and their old flat positions.

    A run of rows, from `resolve_run`, has a run of positions.
    """
    if isinstance(rows, slice):
        run = offsets[rows.start : rows.stop + 1]
        return run - run[0], slice(run[0], run[-1])
    starts = offsets[rows]
    sizes = offsets[rows + 1] - starts
    taken = offsets_from_sizes(sizes)
    positions = np.repeat(starts - taken[:-1], sizes)
    positions += np.arange(taken[-1])
    return taken, positions


def join_offsets(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Return the offsets of several ragged arrays laid end to end."""
    return offsets_from_sizes(np.concatenate([np.diff(part) for part in parts]))


def split_by_cost(costs: np.ndarray, budget: float) -> list[slice]:
    """Cut rows into runs that each cost about ``budget``. There is always at least one run."""
    if costs.sum() <= budget:
        return [slice(0, len(costs))]
    run_of_row = (np.cumsum(costs) - costs) // budget
    cuts = [0, *(np.flatnonzero(np.diff(run_of_row)) + 1).tolist(), len(costs)]
    return [slice(start, stop) for start, stop in pairwise(cuts)]


def resolve_index(key: object, n_rows: int) -> np.ndarray:
    """Turn an integer, slice, mask or index array (or ``key, ...``) into row numbers."""
    if isinstance(key, tuple):
        if not key or any(part is not Ellipsis for part in key[1:]):
            raise IndexError("A collection of graphs has one axis to index: use X[rows].")
        key = key[0]
    if isinstance(key, slice):
        return np.arange(*key.indices(n_rows))
    if isinstance(key, int | np.integer):
        return np.array([range(n_rows)[key]])
    rows = np.asarray(key)
    return np.arange(n_rows)[rows if rows.size else slice(0)]


def resolve_run(key: object, n_rows: int) -> np.ndarray | slice:
    """Like `resolve_index`, but keep a run of consecutive rows a slice, which copies nothing."""
    if isinstance(key, slice) and key.step in (None, 1):
        start, stop, _ = key.indices(n_rows)
        return slice(start, max(start, stop))
    return resolve_index(key, n_rows)
