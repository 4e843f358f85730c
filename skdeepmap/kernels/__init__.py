"""Graph kernels, as transformers for ``SVC(kernel="precomputed")``."""

from skdeepmap.kernels.base import GraphKernel, gram_matrices
from skdeepmap.kernels.classifier import KernelClassifier
from skdeepmap.kernels.deep_graph import DeepGraphKernel
from skdeepmap.kernels.explicit import ExplicitFeatures
from skdeepmap.kernels.grakel_adapter import GraKeLKernel
from skdeepmap.kernels.graphlet import GraphletKernel
from skdeepmap.kernels.jensen_shannon import JensenShannonKernel
from skdeepmap.kernels.neural_tangent import NeuralTangentKernel
from skdeepmap.kernels.return_probability import ReturnProbabilityKernel
from skdeepmap.kernels.shortest_path import ShortestPathKernel
from skdeepmap.kernels.subtree import OptimalAssignmentKernel, WeisfeilerLehmanKernel
from skdeepmap.kernels.tree_plus_plus import TreePlusPlusKernel

__all__ = [
    "DeepGraphKernel",
    "ExplicitFeatures",
    "GraKeLKernel",
    "GraphKernel",
    "GraphletKernel",
    "JensenShannonKernel",
    "KernelClassifier",
    "NeuralTangentKernel",
    "OptimalAssignmentKernel",
    "ReturnProbabilityKernel",
    "ShortestPathKernel",
    "TreePlusPlusKernel",
    "WeisfeilerLehmanKernel",
    "gram_matrices",
]
