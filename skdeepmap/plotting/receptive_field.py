"""A graph as DeepMap sees it."""

from typing import Any, Self

import numpy as np
from matplotlib.lines import Line2D
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from skdeepmap.graphs import as_graphs
from skdeepmap.plotting.base import Display
from skdeepmap.plotting.drawing import check_drawable, draw_graph

_COLORS = {"centre": "#f5a04a", "its field": "#a6cee8", "other vertices": "white"}


class ReceptiveFieldDisplay(Display):
    """A graph whose vertices are numbered by centrality from 1, with one field coloured.

    Parameters
    ----------
    graph : Graphs
        One graph.
    order : array-like of shape (n_vertices,)
        The vertices' positions in the graph, most central first.
    centre : int
        The position of the vertex whose field is shown.
    field : array-like
        The positions of the field's vertices.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap import DeepMapFeaturizer
    >>> featurizer = DeepMapFeaturizer("wl", receptive_field_size=3)
    >>> display = ReceptiveFieldDisplay.from_estimator(featurizer, nx.path_graph(7))
    >>> display.centre, sorted(display.field.tolist())
    (3, [2, 3, 4])
    """

    def __init__(self, graph: Any, order: Any, centre: int, field: Any) -> None:
        self.graph, self.order, self.centre, self.field = graph, order, centre, field

    @classmethod
    def from_estimator(
        cls, featurizer: Any, graph: Any, *, vertex: Any = None, ax: Any = None
    ) -> Self:
        """Plot the field of the ``vertex`` with this id, or else of the most central one.

        ``featurizer`` is a `~skdeepmap.DeepMapFeaturizer`, or a pipeline that ends in one and a
        network. If it isn't fitted, a copy is fitted to the one graph.
        """
        if isinstance(featurizer, Pipeline):
            featurizer = featurizer[-2]
        graph = as_graphs([graph])
        check_drawable(graph)
        if not hasattr(featurizer, "families_"):
            featurizer = clone(featurizer).fit(graph)
        fields = featurizer.transform(graph)
        ids = graph.original_ids[fields.centres].tolist()
        if vertex is not None and vertex not in ids:
            raise ValueError(f"The graph has no vertex {vertex!r}; its most central is {ids[0]!r}.")
        rank = 0 if vertex is None else ids.index(vertex)
        field = fields.index[rank]
        return cls(graph, fields.centres, int(fields.centres[rank]), field[field >= 0]).plot(ax)

    def _draw(self, ax: Any) -> None:
        colors = np.full(len(self.order), _COLORS["other vertices"], dtype=object)
        colors[self.field], colors[self.centre] = _COLORS["its field"], _COLORS["centre"]
        ranks = (np.argsort(self.order) + 1).tolist()
        self.vertices_ = draw_graph(ax, self.graph, ranks, c=colors.tolist())
        dot: dict[str, Any] = {"marker": "o", "linestyle": "", "mec": "0.3", "markersize": 10}
        keys = [Line2D([], [], mfc=color, label=name, **dot) for name, color in _COLORS.items()]
        ax.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, frameon=False)
