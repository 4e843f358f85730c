"""The graphlet kernel."""

from typing import Any

from skdeepmap.kernels.counting import CountingKernel
from skdeepmap.vertex_features import GraphletFeatures


class GraphletKernel(CountingKernel):
    """The graphlet kernel (GK): pairs of connected induced subgraphs with the same shape.

    Labels are not read.

    Parameters
    ----------
    k : {3, 4, 5}, default=5
        Vertices in a graphlet.
    n_samples : int or None, default=20
        Subgraphs drawn around each vertex (not in each graph, as in GraKeL), for an unbiased
        estimate of the counts. None counts exactly.
    normalize : bool, default=True
        Whether to divide by both graphs' norms, which count shapes unseen in ``fit`` too.
    random_state : int, RandomState or None, default=None
        Seeds the sampling. A fitted kernel always gives the same values for the same graph.
    n_jobs : int or None, default=None
        Threads that count patterns.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import GraphletKernel
    >>> kernel = GraphletKernel(k=3, n_samples=None, normalize=False)
    >>> kernel.fit_transform([nx.complete_graph(4), nx.cycle_graph(3)]).round()
    array([[16.,  4.],
           [ 4.,  1.]])
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **GraphletFeatures._parameter_constraints,
        **CountingKernel._parameter_constraints,
    }

    def __init__(
        self,
        k: int = 5,
        n_samples: int | None = 20,
        *,
        normalize: bool = True,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.n_samples = n_samples
        self.normalize = normalize
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _vertex_features(self) -> GraphletFeatures:
        return GraphletFeatures(self.k, self.n_samples, random_state=self.random_state)
