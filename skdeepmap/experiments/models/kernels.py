"""The kernel baselines by name, each with the grid that it searches in ``fit``."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from skdeepmap import kernels
from skdeepmap.graphs import as_graphs
from skdeepmap.kernels.base import GraphKernel, Grid, check_gram_fits, gram_matrices
from skdeepmap.kernels.classifier import KernelClassifier
from skdeepmap.kernels.precomputed import GramRows

_DEPTHS = {"n_iter": (0, 1, 2, 3, 4, 5)}
_BASELINES: dict[str, tuple[GraphKernel, Grid]] = {
    "wl": (kernels.WeisfeilerLehmanKernel(), _DEPTHS),
    "sp": (kernels.ShortestPathKernel(), {}),
    # Shapes are few and their shares alike, so often only their raw counts tell graphs apart.
    "gk": (kernels.GraphletKernel(), {"k": (3, 4, 5), "normalize": (True, False)}),
    "wl-oa": (kernels.OptimalAssignmentKernel(), _DEPTHS),
    "tree++": (kernels.TreePlusPlusKernel(), {"label_depth": (0, 1, 2, 3, 4)}),
    "retgk": (kernels.ReturnProbabilityKernel(), {}),
    "dgk": (kernels.DeepGraphKernel(), {"substructure": ("wl", "shortest_path", "graphlet")}),
    "gntk": (
        kernels.NeuralTangentKernel(),
        {"n_blocks": (1, 3, 6, 10), "scale": ("degree", "uniform")},
    ),
    "jensen-shannon": (kernels.JensenShannonKernel(), {}),
    "lovasz": (kernels.GraKeLKernel("LovaszTheta"), {}),
    "svm-theta": (kernels.GraKeLKernel("SvmTheta"), {}),
}


def _make(name: str, random_state: Any = None) -> KernelClassifier:
    template, grid = _BASELINES[name]
    kernel = clone(template)
    if "random_state" in kernel.get_params():
        kernel.set_params(random_state=random_state)
    return KernelClassifier(kernel, dict(grid), random_state=random_state)


#: For each name, a function from ``random_state`` to a new classifier.
KERNEL_MODELS: dict[str, Callable[..., KernelClassifier]] = {
    name: partial(_make, name) for name in _BASELINES
}


def precompute(model: Any, graphs: Any) -> tuple[Any, Any]:
    """Return ``(estimator, X)`` for cross-validation, with Gram matrices computed once.

    That is done for a `KernelClassifier` whose kernel learns nothing from its training graphs,
    and changes no result. Any other model comes back with the graphs. ``X`` holds the matrices,
    so it also serves copies of the model that differ only in their inner folds' seed.

    Examples
    --------
    >>> import networkx as nx
    >>> from sklearn.model_selection import cross_val_score
    >>> graphs = [make(n) for make in (nx.cycle_graph, nx.star_graph) for n in range(5, 11)]
    >>> estimator, X = precompute(KERNEL_MODELS["wl"](0), graphs)
    >>> cross_val_score(estimator, X, [0] * 6 + [1] * 6, cv=2)
    array([1., 1.])
    """
    if not isinstance(model, KernelClassifier) or model.kernel.learns_from_data:
        return model, graphs
    graphs, grid = as_graphs(graphs), model.param_grid or {}
    check_gram_fits(len(graphs), len(graphs), len(ParameterGrid(grid)) + 2)  # two for the folds
    points, grams = zip(*gram_matrices(model.kernel, grid, graphs), strict=True)
    return model, GramRows(points, grams, np.arange(len(graphs)))
