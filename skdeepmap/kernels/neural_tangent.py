"""The graph neural tangent kernel."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn.utils._param_validation import Interval, StrOptions

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.kernels.base import N_JOBS, GraphKernel, check_sizes, mirror
from skdeepmap.kernels.tangent_recursion import Stack, fill_rows, own_values
from skdeepmap.utils.ragged import split_by_cost

#: A pair of graphs of this size takes four matrices of 0.3 GB.
MAX_VERTICES = 6_000
_TILE_VERTICES = 128


class _Measured(NamedTuple):
    stack: Stack
    own_values: np.ndarray


class NeuralTangentKernel(GraphKernel):
    """The graph neural tangent kernel (GNTK): an infinitely wide network on one-hot labels.

    Every vertex is compared with every other, so the time grows with the square of the number of
    vertices in the collection. A graph may have up to 6,000.

    Parameters
    ----------
    n_blocks : int, default=3
        Rounds of aggregation over neighbours, at most 16.
    n_layers : int, default=1
        ReLU layers after each aggregation.
    scale : {"uniform", "degree"}, default="degree"
        Whether to aggregate by the sum or by the mean.
    jumping_knowledge : bool, default=True
        Whether the readout adds up the input and all blocks, or reads only the last.
    normalize : bool, default=True
        Whether to divide by both graphs' norms.
    n_jobs : int or None, default=None
        Threads that compare graphs.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import NeuralTangentKernel
    >>> kernel = NeuralTangentKernel(n_blocks=2, jumping_knowledge=False, normalize=False)
    >>> kernel.fit_transform([nx.empty_graph(1)])
    array([[6.]])
    """

    _depth_parameter = "n_blocks"
    _parameter_constraints: dict[str, list[Any]] = {
        **GraphKernel._parameter_constraints,
        "n_blocks": [Interval(Integral, 1, 16, closed="both")],
        "n_layers": [Interval(Integral, 1, None, closed="left")],
        "scale": [StrOptions({"uniform", "degree"})],
        "jumping_knowledge": ["boolean"],
        "n_jobs": N_JOBS,
    }

    def __init__(
        self,
        n_blocks: int = 3,
        n_layers: int = 1,
        *,
        scale: str = "degree",
        jumping_knowledge: bool = True,
        normalize: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.n_blocks = n_blocks
        self.n_layers = n_layers
        self.scale = scale
        self.jumping_knowledge = jumping_knowledge
        self.normalize = normalize
        self.n_jobs = n_jobs

    @property
    def _settings(self) -> tuple[int, bool]:
        return int(self.n_layers), bool(self.jumping_knowledge)

    def _fit(self, graphs: Graphs) -> _Measured:
        self.schema_ = Schema.of(graphs)
        return self._embed(graphs)

    def _embed(self, graphs: Graphs) -> _Measured:
        self.schema_.check(graphs)
        check_sizes(graphs, MAX_VERTICES, "the neural tangent kernel")
        stack = Stack(
            # Writable copies, so that numba compiles the recursion for one type.
            graphs.offsets.copy(),
            graphs.indptr.copy(),
            graphs.indices.copy(),
            graphs.labels_or_degrees.keys,
            1 / (graphs.degrees + 1) if self.scale == "degree" else np.ones(graphs.n_vertices),
            np.empty((int(self.n_blocks), graphs.n_vertices)),
        )
        return _Measured(stack, own_values(stack, *self._settings)[-1])

    def _own_values(self, embedded: _Measured) -> np.ndarray:
        return embedded.own_values

    def _compare(self, rows: _Measured, columns: _Measured) -> np.ndarray:
        return self._grams(rows.stack, columns.stack, [int(self.n_blocks)])[0]

    def _by_depth(self, depths: list[int]) -> Iterator[np.ndarray]:
        yield from self._grams(self.training_.stack, self.training_.stack, depths)

    def _grams(self, rows: Stack, columns: Stack, depths: list[int]) -> np.ndarray:
        symmetric = rows is columns
        # A memory-mapped model's arrays are read-only, and the recursion swaps the two sides.
        rows, columns = (Stack(*map(np.array, stack)) for stack in (rows, columns))
        row_cuts, column_cuts = _cuts(rows), _cuts(columns)
        grams = np.empty((len(depths), row_cuts[-1], column_cuts[-1]))
        blocks = np.array(depths, dtype=np.int64) - 1

        def fill(at: int) -> None:
            tile, cuts = (row_cuts[at], row_cuts[at + 1]), column_cuts[at if symmetric else 0 :]
            fill_rows(grams, blocks, rows, tile, columns, cuts, *self._settings)

        Parallel(self.n_jobs, require="sharedmem")(map(delayed(fill), range(len(row_cuts) - 1)))
        if symmetric:
            for gram in grams:
                mirror(gram)
        return grams


def _cuts(stack: Stack) -> np.ndarray:
    runs = split_by_cost(np.diff(stack.offsets) + 1, _TILE_VERTICES)
    return np.array([0] + [run.stop for run in runs])
