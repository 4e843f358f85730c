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
    matrices : tuple of (dict, ndarray)
        Each point of a kernel's grid, with the Gram matrix of the whole collection.
    rows : ndarray of shape (n_graphs,)
        The graphs' positions in the collection.
    """

    matrices: tuple[tuple[dict[str, Any], np.ndarray], ...]
    rows: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def shape(self) -> tuple[int]:
        """``(n_graphs,)``, so that scikit-learn's splitters index the collection whole."""
        return (len(self),)

    def __getitem__(self, key: Any) -> "GramRows":
        return replace(self, rows=self.rows[resolve_index(key, len(self))])

    def matrix_at(self, point: dict[str, Any]) -> np.ndarray:
        """Return the whole collection's Gram matrix for one point of the grid."""
        return next(gram for known, gram in self.matrices if known == point)
