"""The two kernels on Weisfeiler-Lehman labels."""

from typing import Any

import numpy as np

from skdeepmap.graphs import Graphs
from skdeepmap.kernels.counting import CountingKernel
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.ragged import offsets_from_sizes
from skdeepmap.vertex_features import SubtreeFeatures
from skdeepmap.vertex_features.patterns import Patterns


class WeisfeilerLehmanKernel(CountingKernel):
    """The Weisfeiler-Lehman subtree kernel (WL): pairs of vertices with equal refined labels.

    Parameters
    ----------
    n_iter : int, default=3
        Rounds of refinement. With 0, only the given labels are compared.
    normalize : bool, default=True
        Whether to divide by both graphs' norms, which count patterns unseen in ``fit`` too.
    edge_labels : bool, default=False
        Whether refinement reads edge labels, where there are any.
    n_jobs : int or None, default=None
        Threads that count patterns.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import WeisfeilerLehmanKernel
    >>> kernel = WeisfeilerLehmanKernel(n_iter=1, normalize=False)
    >>> kernel.fit_transform([nx.path_graph(3), nx.path_graph(4)])
    array([[10., 10.],
           [10., 16.]])
    """

    _depth_parameter = "n_iter"
    _parameter_constraints: dict[str, list[Any]] = {
        **SubtreeFeatures._parameter_constraints,
        **CountingKernel._parameter_constraints,
    }

    def __init__(
        self,
        n_iter: int = 3,
        normalize: bool = True,
        *,
        edge_labels: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.n_iter = n_iter
        self.normalize = normalize
        self.edge_labels = edge_labels
        self.n_jobs = n_jobs

    def _vertex_features(self) -> SubtreeFeatures:
        return SubtreeFeatures(self.n_iter, edge_labels=self.edge_labels)

    def _depth_of(self, keys: np.ndarray) -> np.ndarray:
        return SubtreeFeatures.iteration_of(keys)


class OptimalAssignmentKernel(WeisfeilerLehmanKernel):
    """The WL optimal assignment kernel (WL-OA): the best matching of two graphs' vertices.

    A matched pair scores the number of iterations at which its labels agree. The best total is
    the sum, over all WL labels, of the smaller of the two counts.

    Parameters
    ----------
    n_iter : int, default=3
        Rounds of refinement. With 0, only the given labels are compared.
    normalize : bool, default=True
        Whether to divide by both graphs' norms, which count patterns unseen in ``fit`` too.
    edge_labels : bool, default=False
        Whether refinement reads edge labels, where there are any.
    n_jobs : int or None, default=None
        Threads that count patterns.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import OptimalAssignmentKernel
    >>> kernel = OptimalAssignmentKernel(n_iter=1, normalize=False)
    >>> kernel.fit_transform([nx.path_graph(3), nx.path_graph(4)])
    array([[6., 5.],
           [5., 8.]])
    """

    def _count(self, graphs: Graphs) -> Patterns:
        return _unary(super()._count(graphs))[0]

    def _pattern_names(self, graphs: Graphs, name_of_key: dict[int, str]) -> dict[int, str]:
        unary, keys, ranks = _unary(super()._count(graphs))
        entries = zip(unary.keys.tolist(), keys.tolist(), ranks.tolist(), strict=True)
        return {coded: f"{name_of_key[key]}>{rank}" for coded, key, rank in entries}


def _unary(patterns: Patterns) -> tuple[Patterns, np.ndarray, np.ndarray]:
    """Code a count c as c ones, whose dot products are minima; also return each's key and rank."""
    counts = patterns.counts.astype(np.int64)
    starts = offsets_from_sizes(counts)
    keys = np.repeat(patterns.keys, counts)
    ranks = np.arange(starts[-1]) - np.repeat(starts[:-1], counts)
    # The top byte, which holds the iteration, stays.
    coded = keys ^ (combine_each(keys, ranks) >> np.uint64(8))
    return Patterns(starts[patterns.indptr], coded, np.ones(len(coded))), keys, ranks
