"""The one training loop, and prediction in batches."""

from collections.abc import Iterator

import numpy as np

from skdeepmap.network.batches import Batches, bucket
from skdeepmap.network.body import glorot
from skdeepmap.network.optimizers import OPTIMIZERS
from skdeepmap.network.program import Program
from skdeepmap.network.sparse_layer import (
    FieldRows,
    convolve,
    graph_frequencies,
    kernel_gradient,
    number_as_met,
)
from skdeepmap.network.targets import Targets
from skdeepmap.network.weights import Weights
from skdeepmap.utils.ragged import split_by_cost

_FIELDS_IN_A_PREDICTION = 16_384
_ONLY_ROW = np.zeros(1, dtype=np.int32)


def initial_weights(
    program: Program, batches: Batches, graphs: np.ndarray, min_df: int, random: np.random.Generator
) -> Weights:
    """Draw weights, giving kernel rows only to columns that ``min_df`` of these graphs have."""
    rows = batches.stored
    entry_offsets = rows.indptr[rows.vertex_offsets]
    used = graph_frequencies(entry_offsets, rows.columns, graphs, batches.n_columns) >= min_df
    row_of_column = number_as_met(rows.columns, used)
    size, n_used, width = rows.index.shape[1], int(used.sum()), program.body.width
    # The values are independent, so reshaping Conv1D's (r, m, width) keeps their distribution.
    drawn = glorot((size, n_used, width), random).reshape(n_used, size * width)
    # Values go by column, so that they don't depend on how vertices are numbered.
    kernel = np.empty_like(drawn)
    kernel[row_of_column[used]] = drawn
    return Weights(row_of_column, kernel, program.split(program.draw(random)))


class Trainer:
    """Trains a network an epoch at a time. It owns, and changes, the kernel that it is given."""

    def __init__(
        self,
        program: Program,
        weights: Weights,
        optimizer: str,
        batch_size: int,
        input_dropout: float,
        random: np.random.Generator,
    ) -> None:
        self.program = program
        self.batch_size = batch_size
        self.input_dropout = input_dropout
        self.random = random
        self.row_of_column, self.kernel = weights.row_of_column, weights.kernel
        self.flat = program.flatten(weights.body)
        self.kernel_optimizer = OPTIMIZERS[optimizer](self.kernel)
        self.body_optimizer = OPTIMIZERS[optimizer](self.flat[None, : program.n_trainable])
        # Only the pages that the largest batch writes to ever take memory.
        self._gradient = np.empty_like(self.kernel)
        self._place_of_row = np.full(len(self.kernel), -1, dtype=np.int32)

    def weights(self) -> Weights:
        """Return a view of the current weights, which further training changes."""
        return Weights(self.row_of_column, self.kernel, self.program.split(self.flat))

    def epochs(
        self, batches: Batches, targets: Targets, graphs: np.ndarray, rates: Iterator[float]
    ) -> Iterator[tuple[float, float]]:
        """Pass over the chosen graphs at each of ``rates``; yield the rate and the mean loss."""
        stacked = np.stack([targets.values, targets.weights]).astype(np.float32)
        stacked[1] *= len(graphs) / targets.sample_weights[graphs].sum()
        batch_size = min(self.batch_size, bucket(len(graphs)))
        # No batch is padded to less than a typical one, so a short last batch compiles nothing.
        typical_size = np.diff(batches.stored.field_offsets)[graphs].mean()
        least = int(typical_size * min(batch_size, len(graphs)))
        for rate in rates:
            order, total = self.random.permutation(graphs), 0.0
            seeds = self.random.integers(2**31, size=len(order) // batch_size + 1).tolist()
            for start, seed in zip(range(0, len(order), batch_size), seeds, strict=False):
                chosen = order[start : start + batch_size]
                batch = batches.take(chosen, self.row_of_column, self.input_dropout, seed)
                shape = len(batch.index), len(chosen)
                if self.program.body.padded:
                    shape = bucket(max(shape[0], least)), batch_size
                goals = np.zeros((2, shape[1], stacked.shape[2]), dtype=np.float32)
                goals[:, : len(chosen)] = stacked[:, chosen]
                goals[1] /= len(chosen)
                hidden = convolve(batch, self.kernel, shape[0])
                results, upstream = self.program.step(
                    targets.loss, self.flat, seed, goals, hidden, *batches.arrays(chosen, *shape)
                )
                self._update(batch, results, upstream, rate)
                total += float(results[-1]) * len(chosen)
            yield rate, total / len(order)

    def _update(
        self, batch: FieldRows, results: np.ndarray, upstream: np.ndarray, rate: float
    ) -> None:
        n_trainable = self.program.n_trainable
        touched = kernel_gradient(batch, upstream, self._gradient, self._place_of_row)
        self.kernel_optimizer.apply(touched, self._gradient, rate)
        self.body_optimizer.apply(_ONLY_ROW, results[None, :n_trainable], rate)
        self.flat[n_trainable:] = results[n_trainable:-1]


def forward_batches(
    weights: Weights, batches: Batches
) -> Iterator[tuple[np.ndarray, FieldRows, tuple[np.ndarray, ...]]]:
    """Yield runs of graphs, with their sparse rows and all the inputs of the body."""
    kernel = np.require(weights.kernel, requirements=["C", "W"])
    for run in split_by_cost(np.diff(batches.stored.field_offsets) + 1, _FIELDS_IN_A_PREDICTION):
        graphs = np.arange(run.start, run.stop)
        batch = batches.take(graphs, weights.row_of_column)
        shape = len(batch.index), len(graphs)
        yield graphs, batch, (convolve(batch, kernel, shape[0]), *batches.arrays(graphs, *shape))


def infer(program: Program, weights: Weights, batches: Batches) -> tuple[np.ndarray, np.ndarray]:
    """Return every graph's scores and embedding."""
    flat = program.flatten(weights.body)
    results = [program.infer(flat, *inputs) for *_, inputs in forward_batches(weights, batches)]
    scores, embeddings = zip(*results, strict=True)
    return np.concatenate(scores, dtype=np.float64), np.concatenate(embeddings)
