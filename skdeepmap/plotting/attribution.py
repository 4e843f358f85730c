"""A prediction's parts, drawn on the graph."""

from typing import Any, Self

import numpy as np
from matplotlib.colors import Normalize

from skdeepmap.inspection import explain
from skdeepmap.inspection.pipelines import take_apart
from skdeepmap.plotting.base import Display, as_text
from skdeepmap.plotting.drawing import check_drawable, draw_graph


class AttributionDisplay(Display):
    """A graph whose vertices are red where they raise a score, and blue where they lower it.

    Parameters
    ----------
    graph : Graphs
        One graph. Its labels, or else its ids, are written on the vertices.
    contributions : array-like of shape (n_vertices,)
        Each vertex's part of the score.
    title : str, optional
        What was explained.
    """

    def __init__(self, graph: Any, contributions: Any, title: str = "") -> None:
        self.graph, self.contributions, self.title = graph, contributions, title

    @classmethod
    def from_estimator(cls, model: Any, graph: Any, *, target: Any = None, ax: Any = None) -> Self:
        """Plot what `~skdeepmap.inspection.explain` gives for one graph and a fitted pipeline."""
        converted = take_apart(model, [graph])[0]
        check_drawable(converted)
        why = explain(model, [graph], target=target)
        (row,) = why.graphs.itertuples()
        title = f"Target {row.target}: score {row.score:.3g}, baseline {row.baseline:.3g}"
        return cls(converted, why.vertices["contribution"].to_numpy(), title).plot(ax)

    def _draw(self, ax: Any) -> None:
        labels = self.graph.labels
        texts = (self.graph.original_ids if labels is None else labels).tolist()
        # The ends of the colour map are too dark to read a label on.
        limit = 1.3 * np.abs(self.contributions).max() or 1.0
        style = {"c": self.contributions, "cmap": "coolwarm", "norm": Normalize(-limit, limit)}
        self.vertices_ = draw_graph(ax, self.graph, texts, **style)
        ax.figure.colorbar(self.vertices_, ax=ax, label="contribution", shrink=0.8)
        ax.set_title(as_text(self.title))
