"""Draws one graph, for the displays that colour its vertices."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.stats import variation

from skdeepmap.graphs import Graphs
from skdeepmap.plotting.base import as_text

#: A larger graph can't be read in a figure, and its layout takes minutes.
MAX_VERTICES = 500


def check_drawable(graph: Graphs) -> None:
    """Refuse anything but one graph of a size that can be drawn."""
    if len(graph) != 1:
        raise ValueError(f"One graph is drawn at a time, not {len(graph)}.")
    if not 1 <= graph.n_vertices <= MAX_VERTICES:
        raise ValueError(
            f"Graphs of 1 to {MAX_VERTICES} vertices can be drawn; this has {graph.n_vertices:,}."
        )


def draw_graph(ax: Any, graph: Graphs, texts: Sequence[object], **style: Any) -> Any:
    """Draw a graph with a text on each vertex; ``style`` goes to the scatter, which is returned."""
    check_drawable(graph)
    network = nx.from_scipy_sparse_array(graph.adjacency())
    points, shrink = _lay_out(network), min(1, 20 / len(network))
    nx.draw_networkx_edges(network, dict(enumerate(points)), ax=ax, edge_color="0.6")
    style = {"s": 420 * shrink, "edgecolors": "0.3", "zorder": 2, **style}
    vertices = ax.scatter(*points.T, **style)
    for point, text in zip(points, texts, strict=True):
        ax.text(*point, as_text(text), ha="center", va="center", fontsize=9 * shrink**0.35)
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.08)
    ax.set_axis_off()
    return vertices


def _lay_out(network: nx.Graph) -> np.ndarray:
    """Return each vertex's place, with the graph's long axis level."""
    distances, n = nx.floyd_warshall_numpy(network), len(network)
    if n == 1:
        return np.zeros((1, 2))
    # Components lie just further apart than any two joined vertices.
    distances[np.isinf(distances)] = distances[np.isfinite(distances)].max() + 1
    wanted = {vertex: dict(enumerate(row)) for vertex, row in enumerate(distances)}
    # One start often leaves a ring twisted, so small graphs keep the best of several.
    starts = (nx.random_layout(network, seed=seed) for seed in range(min(12, MAX_VERTICES // n)))
    layouts = (np.array([*nx.kamada_kawai_layout(network, wanted, s).values()]) for s in starts)
    points = min(layouts, key=lambda points: variation(pdist(points) / squareform(distances)))
    return points @ np.linalg.svd(points, full_matrices=False)[2].T
