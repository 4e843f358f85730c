"""Transformers that count substructures at each vertex."""

from skdeepmap.vertex_features.attribute_tree import AttributeTreeFeatures
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.degree import DegreeFeatures
from skdeepmap.vertex_features.edge import EdgeFeatures
from skdeepmap.vertex_features.graphlet import GraphletFeatures
from skdeepmap.vertex_features.path_pattern import PathPatternFeatures
from skdeepmap.vertex_features.return_probability import ReturnProbabilityFeatures
from skdeepmap.vertex_features.shortest_path import ShortestPathFeatures
from skdeepmap.vertex_features.subtree import SubtreeFeatures

__all__ = [
    "AttributeTreeFeatures",
    "DegreeFeatures",
    "EdgeFeatures",
    "GraphletFeatures",
    "PathPatternFeatures",
    "ReturnProbabilityFeatures",
    "ShortestPathFeatures",
    "SubtreeFeatures",
    "VertexFeatures",
]
