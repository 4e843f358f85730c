"""Training that goes on from one chunk of graphs to the next."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from skdeepmap.network.batches import Batches
from skdeepmap.network.sparse_layer import graph_frequencies
from skdeepmap.network.weights import Weights

if TYPE_CHECKING:
    from skdeepmap.network.training import Trainer


@dataclass
class Stream:
    """All that training needs between chunks, as plain arrays.

    ``latest`` are the weights that training moves, and ``average`` their running mean.
    """

    latest: Weights
    average: Weights
    frequencies: np.ndarray
    random: np.random.Generator
    optimizer_states: list[dict[str, Any]] = field(default_factory=lambda: [{}, {}])

    @classmethod
    def starting_at(cls, weights: Weights, random: np.random.Generator) -> "Stream":
        """Begin with copies of these weights."""
        frequencies = np.zeros(len(weights.row_of_column), dtype=np.int64)
        return cls(deepcopy(weights), deepcopy(weights), frequencies, random)

    def admit_columns(self, batches: Batches, min_df: int) -> None:
        """Give kernel rows to the columns that ``min_df`` graphs have now shown."""
        from skdeepmap.network.body import glorot

        rows, (row_of_column, kernel, _) = batches.stored, self.latest
        self.frequencies += graph_frequencies(
            rows.indptr[rows.vertex_offsets],
            rows.columns,
            np.arange(len(batches)),
            batches.n_columns,
        )
        new = np.flatnonzero((self.frequencies >= min_df) & (row_of_column < 0))
        if not len(new):
            return
        row_of_column = row_of_column.copy()
        row_of_column[new] = len(kernel) + np.arange(len(new))
        size, n_rows = rows.index.shape[1], len(kernel) + len(new)
        drawn = glorot((size, len(new), kernel.shape[1] // size), self.random)
        # As small as if all rows had been drawn at once.
        drawn *= np.sqrt((len(new) + drawn.shape[2]) / (n_rows + drawn.shape[2]))
        self.latest, self.average = (
            Weights(row_of_column, np.vstack([each.kernel, drawn.reshape(len(new), -1)]), each.body)
            for each in (self.latest, self.average)
        )

    def restore(self, trainer: "Trainer") -> None:
        """Give a new trainer's optimisers their memory; rows added since have none."""
        for optimizer, state in zip(_optimizers(trainer), self.optimizer_states, strict=True):
            for name, value in state.items():
                if isinstance(value, np.ndarray):
                    getattr(optimizer, name)[: len(value)] = value
                else:
                    setattr(optimizer, name, value)

    def remember(self, trainer: "Trainer") -> None:
        """Keep a trainer's weights and its optimisers' memory."""
        self.latest = trainer.weights()
        self.optimizer_states = [
            {name: value for name, value in vars(optimizer).items() if name != "weights"}
            for optimizer in _optimizers(trainer)
        ]


def _optimizers(trainer: "Trainer") -> tuple[Any, Any]:
    return trainer.kernel_optimizer, trainer.body_optimizer
