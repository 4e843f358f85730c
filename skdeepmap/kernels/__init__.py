"""Graph kernels, as transformers for ``SVC(kernel="precomputed")``."""

from skdeepmap.kernels.base import GraphKernel, gram_matrices
from skdeepmap.kernels.graphlet import GraphletKernel
from skdeepmap.kernels.shortest_path import ShortestPathKernel
from skdeepmap.kernels.subtree import OptimalAssignmentKernel, WeisfeilerLehmanKernel

__all__ = [
    "GraphKernel",
    "GraphletKernel",
    "OptimalAssignmentKernel",
    "ShortestPathKernel",
    "WeisfeilerLehmanKernel",
    "gram_matrices",
]
