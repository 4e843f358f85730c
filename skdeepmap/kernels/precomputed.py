"""`GramRows`: Gram matrices computed once, which cross-validation slices like graphs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from skdeepmap.utils.ragged import resolve_index


@dataclass(frozen=True, eq=False)
class GramRows:
    """Some graphs of a collection, known only by their rows in its Gram matrices.

    Slices share the matrices.

    Attributes
    ----------
    points, grams : tuple of dict, tuple of ndarray
        Each point of a kernel's grid, and its Gram matrix of the whole collection.
    rows : ndarray of shape (n_graphs,)
        The graphs' positions in the collection.
    """

    points: tuple[dict[str, Any], ...]
    grams: tuple[np.ndarray, ...]
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def shape(self) -> tuple[int]:
        """``(n_graphs,)``, so that scikit-learn's splitters index the collection whole."""
        return (len(self),)

    def __getitem__(self, key: Any) -> "GramRows":
        return replace(self, rows=self.rows[resolve_index(key, len(self))])
