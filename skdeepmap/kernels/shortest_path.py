"""The shortest-path kernel."""

from typing import Any

from skdeepmap.kernels.counting import CountingKernel
from skdeepmap.vertex_features import ShortestPathFeatures


class ShortestPathKernel(CountingKernel):
    """The shortest-path kernel (SP): pairs of paths with equal end labels and length.

    Lengths are hops, and each path counts from both ends. `ShortestPathFeatures` gives the limit
    on a graph's size.

    Parameters
    ----------
    normalize : bool, default=True
        Whether to divide by both graphs' norms, which count patterns unseen in ``fit`` too.
    max_distance : int or None, default=None
        Longer paths are not counted.
    max_steps : int or None, default=None
        Bounds each vertex's search, as in `ShortestPathFeatures`, for very large graphs.
    n_jobs : int or None, default=None
        Threads that count patterns.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import ShortestPathKernel
    >>> ShortestPathKernel(normalize=False).fit_transform([nx.cycle_graph(3), nx.cycle_graph(4)])
    array([[36., 48.],
           [48., 80.]])
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **ShortestPathFeatures._parameter_constraints,
        **CountingKernel._parameter_constraints,
    }

    def __init__(
        self,
        normalize: bool = True,
        *,
        max_distance: int | None = None,
        max_steps: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.normalize = normalize
        self.max_distance = max_distance
        self.max_steps = max_steps
        self.n_jobs = n_jobs

    def _vertex_features(self) -> ShortestPathFeatures:
        return ShortestPathFeatures(max_distance=self.max_distance, max_steps=self.max_steps)
