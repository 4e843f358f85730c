"""The Tree++ kernel."""

from typing import Any

import numpy as np

from skdeepmap.kernels.counting import CountingKernel
from skdeepmap.vertex_features import PathPatternFeatures


class TreePlusPlusKernel(CountingKernel):
    """The Tree++ kernel: pairs of breadth-first paths with equal labels, at several levels.

    `PathPatternFeatures` defines the paths and levels, and gives the limit on a graph's size.

    Parameters
    ----------
    path_depth : int, default=6
        Edges in the longest path.
    label_depth : int, default=2
        Hops that the last level's labels cover. With 0, only the given labels are read.
    normalize : bool, default=True
        Whether to divide by both graphs' norms, which count patterns unseen in ``fit`` too.
    n_jobs : int or None, default=None
        Threads that count patterns.

    Examples
    --------
    >>> from skdeepmap.kernels import TreePlusPlusKernel
    >>> water = [[(0, 1), (0, 2)], {0: "O", 1: "H", 2: "H"}]
    >>> TreePlusPlusKernel(path_depth=2, label_depth=0, normalize=False).fit_transform([water])
    array([[17.]])
    """

    _depth_parameter = "label_depth"
    _parameter_constraints: dict[str, list[Any]] = {
        **PathPatternFeatures._parameter_constraints,
        **CountingKernel._parameter_constraints,
    }

    def __init__(
        self,
        path_depth: int = 6,
        label_depth: int = 2,
        *,
        normalize: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.path_depth = path_depth
        self.label_depth = label_depth
        self.normalize = normalize
        self.n_jobs = n_jobs

    def _vertex_features(self) -> PathPatternFeatures:
        return PathPatternFeatures(self.path_depth, self.label_depth)

    def _depth_of(self, keys: np.ndarray) -> np.ndarray:
        return PathPatternFeatures.level_of(keys)
