"""Transformers that count substructures at each vertex."""

from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.graphlet import GraphletFeatures
from skdeepmap.vertex_features.shortest_path import ShortestPathFeatures
from skdeepmap.vertex_features.subtree import SubtreeFeatures

__all__ = ["GraphletFeatures", "ShortestPathFeatures", "SubtreeFeatures", "VertexFeatures"]
