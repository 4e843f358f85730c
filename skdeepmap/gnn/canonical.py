"""Canonical labelling: a numbering of a graph's vertices that depends on its structure alone."""

import numpy as np

from skdeepmap.graphs import Graphs
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.ragged import row_of_each_item

#: The search for a canonical labelling is quadratic or worse on graphs with many symmetries.
MAX_VERTICES = 10_000


def canonical_numbers(graphs: Graphs, colours: np.ndarray) -> np.ndarray:
    """Number each graph's vertices from 0, so that isomorphic coloured graphs become equal."""
    if (large := np.flatnonzero(graphs.sizes > MAX_VERTICES)).size:
        raise ValueError(
            f"Graph {large[0]} has {graphs.sizes[large[0]]:,} vertices, but PATCHY-SAN's canonical "
            f"labelling takes at most {MAX_VERTICES:,}."
        )
    colours = _tell_twins_apart(graphs, colours)
    edges = np.column_stack([row_of_each_item(graphs.indptr), graphs.indices])
    edges = edges[edges[:, 0] < edges[:, 1]]
    edge_offsets = graphs.indptr[graphs.offsets] // 2
    numbers = np.empty(graphs.n_vertices, dtype=np.int64)
    for graph in range(len(graphs)):
        first, last = graphs.offsets[graph : graph + 2]
        distinct, codes = np.unique(colours[first:last], return_inverse=True)
        if len(distinct) < len(codes):
            own_edges = edges[edge_offsets[graph] : edge_offsets[graph + 1]] - first
            codes = _search(own_edges.tolist(), codes.tolist())
        numbers[first:last] = codes
    return numbers


def _search(edges: list[list[int]], colours: list[int]) -> np.ndarray:
    import igraph  # it imports Matplotlib, which would slow every import of skdeepmap

    graph = igraph.Graph(len(colours), edges)
    # igraph 1.0 inverted the meaning of a permutation, so let igraph apply its own.
    graph.vs["number"] = range(len(colours))
    canonical = graph.permute_vertices(graph.canonical_permutation(color=colours))
    return np.argsort(canonical.vs["number"])


def _tell_twins_apart(graphs: Graphs, colours: np.ndarray) -> np.ndarray:
    """Give distinct colours to vertices of one colour that have the same neighbours.

    Swapping such twins changes nothing, so any order among them is canonical. The search would
    take long to find that out for the leaves of a star or the members of a clique.
    """
    vertices = np.arange(graphs.n_vertices, dtype=np.uint64)
    own = combine_each(vertices, vertices)
    running = np.zeros(len(graphs.indices) + 1, dtype=np.uint64)
    np.cumsum(own[graphs.indices], out=running[1:])
    around = np.diff(running[graphs.indptr]) + graphs.graph_of_vertex.astype(np.uint64)
    turns = np.zeros(graphs.n_vertices, dtype=np.uint64)
    for neighbourhood in (around, around + own):
        groups = combine_each(colours, neighbourhood)
        order = np.argsort(groups)
        turns[order] += vertices - np.searchsorted(groups[order], groups[order]).astype(np.uint64)
    return combine_each(colours, turns)
