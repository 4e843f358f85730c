"""A vertex order, and one vertex for each orbit, that don't depend on the numbering."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from skdeepmap.graphs import Graphs
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.ragged import row_of_each_item


def break_ties(graphs: Graphs, colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each vertex's canonical place in its graph, and the first vertex of its orbit.

    Orbits are those of the automorphisms that keep ``colours``, integers of which only the
    order within a graph matters.
    """
    import igraph

    # Twins can be swapped freely, so numbering them costs no generality. It spares the search
    # for automorphisms its quadratic time on stars and cliques.
    first_twin, twin_number = _twins(graphs, colours)
    colours = colours.astype(np.int64) * (graphs.sizes.max(initial=0) + 1) + twin_number
    tails = row_of_each_item(graphs.indptr)
    places = np.empty(graphs.n_vertices, dtype=np.int64)
    moved, images = [np.arange(graphs.n_vertices)], [first_twin]
    for first, last in zip(graphs.offsets[:-1].tolist(), graphs.offsets[1:].tolist(), strict=True):
        distinct, local = np.unique(colours[first:last], return_inverse=True)
        if len(distinct) == last - first:
            places[first:last] = local
            continue
        ends = slice(graphs.indptr[first], graphs.indptr[last])
        edges = np.column_stack([tails[ends], graphs.indices[ends]]) - first
        graph = igraph.Graph(last - first, edges[edges[:, 0] < edges[:, 1]].tolist())
        places[first:last] = _canonical_places(graph, local.tolist())
        for image in map(np.array, graph.automorphism_group(color=local.tolist())):
            vertices = np.flatnonzero(image != np.arange(last - first))
            moved.append(first + vertices)
            images.append(first + image[vertices])
    links = np.concatenate(moved), np.concatenate(images)
    linked = sp.coo_array((np.ones(len(links[0])), links), shape=(len(places), len(places)))
    _, orbits = connected_components(linked, directed=False)
    order = np.lexsort((places, orbits))
    return places, order[np.searchsorted(orbits[order], orbits)]


def _canonical_places(graph: Any, colours: list[int]) -> np.ndarray:
    # igraph documents only that the permutation suits permute_vertices, not which way it runs.
    graph.vs["vertex"] = range(len(colours))
    canonical = graph.permute_vertices(graph.canonical_permutation(color=colours))
    return np.argsort(canonical.vs["vertex"])


def _twins(graphs: Graphs, colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Group vertices of equal colour and neighbours: return each's first twin, and its number."""
    vertices = np.arange(graphs.n_vertices)
    keys = combine_each(vertices, vertices)
    running = np.append(np.uint64(0), np.cumsum(keys[graphs.indices]))
    around = np.diff(running[graphs.indptr])
    kinds = combine_each(graphs.graph_of_vertex.astype(np.int64), colours.astype(np.int64))
    first_twin, number = vertices.copy(), np.zeros_like(vertices)
    # No vertex has both a twin that it touches and one that it doesn't.
    for neighbourhoods in (around, around + keys):
        groups = combine_each(kinds, neighbourhoods)
        order = np.argsort(groups, kind="stable")
        starts = np.searchsorted(groups[order], groups[order])
        first_twin[order] = np.minimum(first_twin[order], order[starts])
        number[order] += vertices - starts
    return first_twin, number
