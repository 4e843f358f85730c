"""The return-probability kernels, RetGK I and II."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, Options, StrOptions

from skdeepmap.graphs import Graphs, Schema, as_graphs
from skdeepmap.kernels.base import GraphKernel, check_gram_fits
from skdeepmap.kernels.mean_embeddings import (
    ExactEmbedding,
    FourierMap,
    RandomEmbedding,
    Vertices,
    distances,
)
from skdeepmap.vertex_features import ReturnProbabilityFeatures

Embedding = ExactEmbedding | RandomEmbedding

#: ``variant="auto"`` is exact up to this many ordered pairs of vertices with equal labels.
MAX_EXACT_PAIRS = 2_000_000_000
_SAMPLED_A_GRAPH, _SAMPLED_IN_ALL = 5, 2_000
_POSITIVE = Interval(Real, 0, None, closed="neither")


class ReturnProbabilityKernel(GraphKernel):
    """RetGK: compares two graphs' distributions of random-walk return probabilities.

    Vertices are compared by their return probabilities and attributes, and only with vertices of
    the same label, where there are labels. That gives a distance between graphs, and the value is
    ``exp(-(distance / bandwidth_) ** power)``. `ReturnProbabilityFeatures` gives the limit on a
    graph's size.

    Parameters
    ----------
    variant : {"auto", "I", "II"}, default="auto"
        I compares all pairs of vertices with a Laplacian kernel. II estimates a Gaussian kernel
        with random features, in time linear in the vertices. "auto" is I up to two billion pairs
        of training vertices with equal labels.
    n_steps : int, default=50
        The longest walk.
    attributes : bool, default=True
        Whether to read vertex attributes, where there are any. They are standardised over the
        training vertices, and their bandwidth is the square root of their number.
    power : {1, 2}, default=1
        The power of the distance between graphs.
    vertex_bandwidth : float or None, default=None
        For I, the bandwidth of return probabilities. None takes the median distance in a sample
        of five vertices from each training graph, and 2,000 at most.
    gamma : float, default=10
        For II, the inverse of that bandwidth.
    n_components, n_attribute_components : int, default=200 and 32
        For II, the random features of return probabilities and of attributes. A graph takes
        their product in numbers for each of its labels.
    normalize : bool, default=True
        Changes nothing, as a graph's value with itself is 1. It lets one grid serve all kernels.
    random_state : int, RandomState or None, default=None
        Seeds the sample of I and the features of II.

    Attributes
    ----------
    variant_ : {"I", "II"}
        The variant used.
    vertex_bandwidth_, bandwidth_ : float
        The bandwidth between vertices, and the median distance between training graphs.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import ReturnProbabilityKernel
    >>> triangle = nx.cycle_graph(3)
    >>> graphs = [triangle, nx.disjoint_union(triangle, triangle), nx.cycle_graph(6)]
    >>> ReturnProbabilityKernel(random_state=0).fit_transform(graphs)[0] == 1
    array([ True,  True, False])
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **GraphKernel._parameter_constraints,
        "variant": [StrOptions({"auto", "I", "II"})],
        "n_steps": ReturnProbabilityFeatures._parameter_constraints["n_steps"],
        "attributes": ["boolean"],
        "power": [Options(Integral, {1, 2})],
        "vertex_bandwidth": [_POSITIVE, None],
        "gamma": [_POSITIVE],
        "n_components": [Interval(Integral, 1, None, closed="left")],
        "n_attribute_components": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        variant: str = "auto",
        n_steps: int = 50,
        *,
        attributes: bool = True,
        power: int = 1,
        vertex_bandwidth: float | None = None,
        gamma: float = 10,
        n_components: int = 200,
        n_attribute_components: int = 32,
        normalize: bool = True,
        random_state: Any = None,
    ) -> None:
        self.variant = variant
        self.n_steps = n_steps
        self.attributes = attributes
        self.power = power
        self.vertex_bandwidth = vertex_bandwidth
        self.gamma = gamma
        self.n_components = n_components
        self.n_attribute_components = n_attribute_components
        self.normalize = normalize
        self.random_state = random_state

    @property
    def learns_from_data(self) -> bool:
        """True: the bandwidths come from the training graphs."""
        return True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the bandwidths, which takes as long as the Gram matrix of ``X``."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit, and return the (n, n) Gram matrix of ``X``."""
        graphs = as_graphs(X)
        check_gram_fits(len(graphs), len(graphs), 2)  # the median sorts a copy
        super().fit(graphs)
        between = distances(self.training_, self.training_)
        self.bandwidth_ = float(np.median(between)) or 1.0
        return self._from_distances(between)

    def _fit(self, graphs: Graphs) -> Embedding:
        self.schema_ = Schema.of(graphs, attributes=self.attributes)
        random = check_random_state(self.random_state)
        vertices = self._vertices(graphs)
        width = vertices.attributes.shape[1]
        self._centre, self._spread = np.zeros(width), np.ones(width)
        if graphs.n_vertices:
            varies = np.ptp(vertices.attributes, axis=0) > 0
            self._centre = vertices.attributes.mean(axis=0)
            self._spread = np.where(varies, vertices.attributes.std(axis=0), 1) * np.sqrt(width)
        self.variant_ = self.variant
        if self.variant == "auto":
            n_pairs = np.sum(np.unique_counts(vertices.labels).counts ** 2)
            self.variant_ = "I" if n_pairs <= MAX_EXACT_PAIRS else "II"
        if self.variant_ == "I":
            self.vertex_bandwidth_ = self.vertex_bandwidth or _median_distance(vertices, random)
        else:
            self.vertex_bandwidth_ = 1 / self.gamma
            self._maps = (
                FourierMap.draw(self.n_steps, self.n_components, random),
                FourierMap.draw(width, self.n_attribute_components, random),
            )
        return self._embedding(vertices)

    def _vertices(self, graphs: Graphs) -> Vertices:
        self.schema_.check(graphs)
        labels = np.zeros(graphs.n_vertices, dtype=np.uint64)
        if self.schema_.labelled and graphs.labels is not None:
            labels = graphs.labels.keys
        attributes = np.empty((graphs.n_vertices, self.schema_.n_attributes))
        if attributes.size:
            attributes[:] = graphs.attributes
        returns = ReturnProbabilityFeatures(self.n_steps).probabilities(graphs)
        return Vertices(graphs.sizes, graphs.graph_of_vertex, labels, returns, attributes)

    def _embedding(self, vertices: Vertices) -> Embedding:
        scaled = vertices._replace(
            returns=vertices.returns / self.vertex_bandwidth_,
            attributes=(vertices.attributes - self._centre) / self._spread,
        )
        if self.variant_ == "I":
            return ExactEmbedding(scaled)
        return RandomEmbedding(scaled, *self._maps)

    def _embed(self, graphs: Graphs) -> Embedding:
        return self._embedding(self._vertices(graphs))

    def _compare(self, rows: Embedding, columns: Embedding) -> np.ndarray:
        return self._from_distances(distances(rows, columns))

    def _own_values(self, embedded: Embedding) -> np.ndarray:
        return np.ones_like(embedded.squares)

    def _from_distances(self, between: np.ndarray) -> np.ndarray:
        between /= self.bandwidth_
        between **= self.power
        return np.exp(np.negative(between, out=between), out=between)


def _median_distance(vertices: Vertices, random: np.random.RandomState) -> float:
    """Return the median of the distance matrix of a sample that ignores the numbering."""
    owners = vertices.owners
    by_content = np.lexsort((vertices.returns.sum(axis=1), owners))
    shuffled = by_content[np.lexsort((random.random_sample(len(owners)), owners))]
    is_early = np.arange(len(owners)) - np.searchsorted(owners, owners) < _SAMPLED_A_GRAPH
    sample = random.permutation(shuffled[is_early])[:_SAMPLED_IN_ALL]
    median = float(np.median(squareform(pdist(vertices.returns[sample]))))
    # Vertices that are equal in exact arithmetic can differ by rounding.
    return median if median > 1e-12 else 1.0
