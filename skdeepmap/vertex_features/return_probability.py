"""The chance that a random walk is back at its start after each number of steps."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.utils.hashing import text_key
from skdeepmap.utils.jit import jit
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.patterns import Patterns

#: One graph may have this many vertices, and this many vertices times edges times steps.
MAX_VERTICES = 20_000
MAX_WORK = 50_000_000_000
_STEP_BITS = 16
_FIRST_KEY = text_key("return") >> _STEP_BITS << _STEP_BITS
_WALKS_AT_ONCE = 32


class ReturnProbabilityFeatures(VertexFeatures):
    """Each vertex's probabilities of return after 1 to ``n_steps`` steps, as in RetGK.

    The walk stays put or moves to a neighbour, each choice as likely as any other. Labels and
    weights are not read, and renumbering changes no bit. The work is quadratic, so a graph is
    refused past 20,000 vertices, or when vertices times edges times steps pass 50 billion.

    Parameters
    ----------
    n_steps : int, default=16
        The longest walk, at most 1,000.
    min_df : int, default=1
        With fewer training graphs than this, there are no columns.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.vertex_features import ReturnProbabilityFeatures
    >>> ReturnProbabilityFeatures(n_steps=2).fit_transform([nx.path_graph(3)]).toarray().round(3)
    array([[0.5  , 0.417],
           [0.333, 0.444],
           [0.5  , 0.417]], dtype=float32)
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **VertexFeatures._parameter_constraints,
        "n_steps": [Interval(Integral, 1, 1000, closed="both")],
    }

    def __init__(self, n_steps: int = 16, *, min_df: int = 1) -> None:
        self.n_steps = n_steps
        self.min_df = min_df

    def probabilities(self, graphs: Graphs) -> np.ndarray:
        """Return the features as a float64 array of shape (n_vertices, n_steps)."""
        self._check_limits(graphs)
        return _return_probabilities(
            graphs.offsets, graphs.indptr, graphs.indices, int(self.n_steps)
        )

    def _learn(self, graphs: Graphs) -> Schema:
        return Schema.of(graphs, labels=False)

    def costs(self, graphs: Graphs) -> np.ndarray:
        return graphs.sizes * (graphs.sizes + int(self.n_steps))

    def _check_limits(self, graphs: Graphs) -> None:
        work = graphs.sizes * graphs.edge_counts * int(self.n_steps)
        too_large = (graphs.sizes > MAX_VERTICES) | (work > MAX_WORK)
        if too_large.any():
            at = int(too_large.argmax())
            raise ValueError(
                f"Graph {at} has {graphs.sizes[at]:,} vertices and {graphs.edge_counts[at]:,} "
                f"edges, past the limit for return probabilities ({MAX_VERTICES:,} vertices, and "
                f"{MAX_WORK:,} for vertices times edges times n_steps). Use WL features."
            )

    def emit(self, graphs: Graphs) -> Patterns:
        keys = np.uint64(_FIRST_KEY) + np.arange(1, int(self.n_steps) + 1, dtype=np.uint64)
        return Patterns.from_table(keys, self.probabilities(graphs))

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        return f"return:{key - _FIRST_KEY}"


@jit
def _on_grid(probability: float) -> float:
    """Round to a multiple of 2**-52. Sums of those below 2 are exact, so their order is free."""
    return (probability + 1.0) - 1.0


@jit
def _return_probabilities(
    offsets: np.ndarray, indptr: np.ndarray, indices: np.ndarray, n_steps: int
) -> np.ndarray:
    """Walk half the way: by reversibility, P^(a+b)[v,v] = d_v sum_u P^a[v,u] P^b[v,u] / d_u."""
    result = np.empty((len(indptr) - 1, n_steps))
    choices = np.diff(indptr) + 1.0
    totals = np.empty(_WALKS_AT_ONCE)
    for graph in range(len(offsets) - 1):
        first, last = offsets[graph], offsets[graph + 1]
        for start in range(first, last, _WALKS_AT_ONCE):
            own_choices = choices[start : min(start + _WALKS_AT_ONCE, last)]
            n_walks = len(own_choices)
            mass, shares = np.zeros((last - first, n_walks)), np.zeros((last - first, n_walks))
            for walk in range(n_walks):
                mass[start - first + walk, walk] = 1.0
            for step in range(n_steps + 1):
                if step % 2:
                    _gather(indptr[first : last + 1], indices, first, shares, mass)
                totals[:] = 0.0
                for at in range(last - first):
                    if step % 2 == 0:
                        share = 1 / choices[first + at]
                        for walk in range(n_walks):
                            shares[at, walk] = _on_grid(mass[at, walk] * share)
                    for walk in range(n_walks):
                        back = shares[at, walk] * own_choices[walk]
                        totals[walk] += _on_grid(mass[at, walk] * back)
                if step:
                    for walk in range(n_walks):
                        result[start + walk, step - 1] = totals[walk]
    return result


@jit
def _gather(
    indptr: np.ndarray, indices: np.ndarray, first: int, shares: np.ndarray, mass: np.ndarray
) -> None:
    for at in range(len(mass)):
        for walk in range(mass.shape[1]):
            mass[at, walk] = shares[at, walk]
        for edge in range(indptr[at], indptr[at + 1]):
            neighbour = indices[edge] - first
            for walk in range(mass.shape[1]):
                mass[at, walk] += shares[neighbour, walk]
