"""SortPooling's choice of rows."""

import numpy as np

from skdeepmap.utils.jit import jit


def top_rows(rows: np.ndarray, sizes: np.ndarray, k: int) -> np.ndarray:
    """Return each graph's ``k`` greatest rows in falling order, and ``len(rows)`` for any it lacks.

    Rows compare by their last column, and on a tie by the columns before it, from right to left.

    >>> top_rows(np.array([[1.0, -2.0], [2.0, -2.0], [0.0, -1.0], [0.0, 0.0]]), [3, 1], 2).tolist()
    [[2, 1], [3, 4]]
    """
    return _top_rows(np.asarray(rows), np.asarray(sizes), int(k))


@jit
def _top_rows(rows: np.ndarray, sizes: np.ndarray, k: int) -> np.ndarray:
    chosen = np.full((len(sizes), k), len(rows), dtype=np.int32)
    first = 0
    for graph, size in enumerate(sizes):
        for row in range(first, first + size):
            place = min(row - first, k)
            while place > 0:
                rival, column = chosen[graph, place - 1], rows.shape[1] - 1
                while column > 0 and rows[row, column] == rows[rival, column]:
                    column -= 1
                if rows[row, column] <= rows[rival, column]:
                    break
                if place < k:
                    chosen[graph, place] = rival
                place -= 1
            if place < k:
                chosen[graph, place] = row
        first += size
    return chosen
