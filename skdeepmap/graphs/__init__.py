"""The collection type that every later stage reads, and conversion to it."""

from skdeepmap.graphs.collection import Graphs
from skdeepmap.graphs.convert import as_graphs
from skdeepmap.graphs.converter import GraphConverter
from skdeepmap.graphs.labels import Labels
from skdeepmap.graphs.schema import Schema

__all__ = ["GraphConverter", "Graphs", "Labels", "Schema", "as_graphs"]
