"""A fitted network as plain arrays, which pickle without TensorFlow."""

from typing import NamedTuple

import numpy as np


class Weights(NamedTuple):
    """The weights of the first layer and of the body.

    Attributes
    ----------
    row_of_column : ndarray of shape (n_columns,)
        The kernel row of each input column, or -1 for a column that training didn't use, whose
        weight is zero.
    kernel : ndarray of shape (n_rows, r * width)
        The first layer.
    body : dict of ndarray
        The body's weights, by name.
    """

    row_of_column: np.ndarray
    kernel: np.ndarray
    body: dict[str, np.ndarray]

    def full_kernel(self) -> np.ndarray:
        """Return the kernel with a row for every input column."""
        padded = np.vstack([self.kernel, np.zeros((1, self.kernel.shape[1]), dtype=np.float32)])
        return padded[self.row_of_column]

    def move_towards(self, other: "Weights", share: float) -> None:
        """Move every weight, in place, this share of the way to its value in ``other``."""
        pairs = ((self.body[name], other.body[name]) for name in self.body)
        for own, goal in ((self.kernel, other.kernel), *pairs):
            own -= goal
            own *= 1 - share
            own += goal
