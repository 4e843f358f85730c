"""Graphlet patterns: the shapes of small connected subgraphs."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.utils.hashing import text_key
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.graphlet_counting import count_graphlets, sample_graphlets
from skdeepmap.vertex_features.graphlet_shapes import shape_names, shape_of_mask
from skdeepmap.vertex_features.patterns import Patterns

#: Exact counting refuses a graph with more graphlets than this, by a sampled estimate.
MAX_EXACT_GRAPHLETS = 2_000_000_000


class GraphletFeatures(VertexFeatures):
    """The connected induced subgraphs of ``k`` vertices that hold each vertex, by shape.

    Labels are not read. Each subgraph is worth ``1 / k`` to each of its vertices, so a graph's
    rows add up to its graphlet counts.

    Parameters
    ----------
    k : {3, 4, 5}, default=5
        Vertices in a graphlet.
    n_samples : int or None, default=20
        Subgraphs drawn around each vertex, for an unbiased estimate. None counts exactly, and
        refuses a graph with more than two billion graphlets.
    normalize : bool, default=False
        Whether each vertex's row is scaled to sum to 1.
    random_state : int, RandomState or None, default=None
        Seeds the sampling. A fitted map always gives the same rows for the same graph.
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.vertex_features import GraphletFeatures
    >>> features = GraphletFeatures(k=3, n_samples=None)
    >>> round(float(features.fit_transform([nx.complete_graph(4)]).sum()))
    4
    >>> features.get_feature_names_out().tolist()
    ['graphlet3:triangle']
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **VertexFeatures._parameter_constraints,
        "k": [Interval(Integral, 3, 5, closed="both")],
        "n_samples": [Interval(Integral, 1, None, closed="left"), None],
        "normalize": ["boolean"],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        k: int = 5,
        n_samples: int | None = 20,
        *,
        normalize: bool = False,
        random_state: Any = None,
        min_df: int = 1,
    ) -> None:
        self.k = k
        self.n_samples = n_samples
        self.normalize = normalize
        self.random_state = random_state
        self.min_df = min_df

    def _learn(self, graphs: Graphs) -> Schema:
        self.seed_ = int(check_random_state(self.random_state).randint(2**31 - 1))
        return Schema.of(graphs, labels=False)

    def costs(self, graphs: Graphs) -> np.ndarray:
        return graphs.sizes * 100

    def _sample(self, graphs: Graphs, n_samples: int, seed: int) -> np.ndarray:
        k = int(self.k)
        structure = graphs.offsets, graphs.indptr, graphs.indices
        return sample_graphlets(*structure, k, shape_of_mask(k), n_samples, seed)

    def _check_limits(self, graphs: Graphs) -> None:
        if self.n_samples is not None:
            return
        by_vertex = self._sample(graphs, n_samples=4, seed=0).sum(axis=1) / self.k
        by_graph = np.bincount(graphs.graph_of_vertex, by_vertex, minlength=1)
        if by_graph.max() > MAX_EXACT_GRAPHLETS:
            raise ValueError(
                f"Graph {by_graph.argmax()} has about {by_graph.max():.0e} graphlets of size "
                f"{self.k}, past the limit of {MAX_EXACT_GRAPHLETS:,} for exact counting. "
                "Sample them with n_samples=20, or lower k."
            )

    def emit(self, graphs: Graphs) -> Patterns:
        k = int(self.k)
        if self.n_samples is None:
            counts = count_graphlets(graphs.indptr, graphs.indices, k, shape_of_mask(k))
        else:
            counts = self._sample(graphs, int(self.n_samples), self.seed_)
        counts /= np.maximum(counts.sum(axis=1, keepdims=True), 1e-30) if self.normalize else k
        keys = np.array([text_key(name) for name in shape_names(k)], dtype=np.uint64)
        return Patterns.from_table(keys, counts)

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        return next(name for name in shape_names(int(self.k)) if text_key(name) == key)
