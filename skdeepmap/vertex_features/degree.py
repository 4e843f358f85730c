"""Degrees as patterns."""

import numpy as np

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.utils.hashing import combine_each, text_key
from skdeepmap.vertex_features.base import VertexFeatures
from skdeepmap.vertex_features.patterns import Patterns

_KIND = np.uint64(text_key("degree"))


class DegreeFeatures(VertexFeatures):
    """Each vertex's number of neighbours, whatever the labels.

    Where labels are many, every labelled pattern is rare, and this keeps the graph's shape in view.

    Parameters
    ----------
    min_df : int, default=1
        Degrees in fewer training graphs than this get no column.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.vertex_features import DegreeFeatures
    >>> sorted(DegreeFeatures().fit([nx.star_graph(4)]).get_feature_names_out())
    ['degree:1', 'degree:4']
    """

    def __init__(self, *, min_df: int = 1) -> None:
        self.min_df = min_df

    def _learn(self, graphs: Graphs) -> Schema:
        return Schema.of(graphs, labels=False)

    def costs(self, graphs: Graphs) -> np.ndarray:
        return graphs.sizes

    def emit(self, graphs: Graphs) -> Patterns:
        keys = combine_each(np.full(graphs.n_vertices, _KIND), graphs.degrees.astype(np.uint64))
        return Patterns.from_table(keys[:, None])

    def _describe(self, graphs: Graphs, witnesses: np.ndarray) -> np.ndarray:
        return graphs.degrees[witnesses, None].astype(np.uint64)

    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        return f"degree:{description[0]}"
