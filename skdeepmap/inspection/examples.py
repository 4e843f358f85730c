"""`example_subgraph`: what a named feature looks like."""

from collections.abc import Iterable, Iterator
from functools import singledispatch
from typing import Any

import networkx as nx
import numpy as np

from skdeepmap.graphs import Graphs
from skdeepmap.inspection.pipelines import take_apart
from skdeepmap.utils.ragged import split_by_cost
from skdeepmap.vertex_features import (
    EdgeFeatures,
    GraphletFeatures,
    PathPatternFeatures,
    ShortestPathFeatures,
    SubtreeFeatures,
)
from skdeepmap.vertex_features.edge import edge_triples
from skdeepmap.vertex_features.graphlet_shapes import shape_names, shape_of_mask

#: The search for a graphlet gives up after this many sets of vertices.
MAX_GRAPHLET_TRIES = 1_000_000
_VERTICES_AT_ONCE = 20_000


def example_subgraph(model: Any, name: str, X: Any) -> nx.Graph:
    """Return the first occurrence of a named feature in some graphs.

    That is a WL pattern's whole neighbourhood, a shortest path, an edge, a graphlet, the
    neighbourhood that holds a path pattern, or, for the other features, the vertex alone.

    Parameters
    ----------
    model : DeepMapFeaturizer, or a pipeline or search with one
        The fitted model.
    name : str
        One of the featurizer's ``get_feature_names_out()``, as `explain` lists them.
    X : graphs
        Where to look, such as the graph that was explained.

    Returns
    -------
    networkx.Graph
        It has the original vertex ids and data. Its ``graph["root"]`` is the vertex that counts
        the pattern, and ``graph["position"]`` the position of its graph in ``X``.

    Examples
    --------
    >>> from skdeepmap import DeepMapFeaturizer
    >>> ethanol = [[(0, 1), (1, 2)], {0: "C", 1: "C", 2: "O"}]
    >>> featurizer = DeepMapFeaturizer("shortest_path").fit([ethanol])
    >>> dict(example_subgraph(featurizer, "sp:O-1-C", [ethanol]).nodes(data="label"))
    {1: 'C', 2: 'O'}
    """
    graphs, featurizer, _ = take_apart(model, X)
    for feature_map in featurizer.maps_:
        if len(columns := np.flatnonzero(feature_map.get_feature_names_out() == name)):
            break
    else:
        raise ValueError(f"The model has no feature {name!r}; see its get_feature_names_out().")
    position, root = _first_occurrence(feature_map, int(columns[0]), graphs, name)
    graph = graphs[position]
    vertices = _extent(feature_map, int(columns[0]), graph, root)
    whole, ids = graph.to_networkx()[0], graph.original_ids.tolist()
    example = whole.subgraph(ids[vertex] for vertex in vertices).copy()
    example.graph.update(root=ids[root], position=position)
    return example


def _first_occurrence(feature_map: Any, column: int, graphs: Graphs, name: str) -> tuple[int, int]:
    for run in split_by_cost(graphs.sizes, _VERTICES_AT_ONCE):
        chunk = graphs[run]
        if len(vertices := feature_map.transform(chunk)[:, column].nonzero()[0]):
            graph = int(chunk.graph_of_vertex[vertices[0]])
            return run.start + graph, int(vertices[0] - chunk.offsets[graph])
    raise ValueError(f"No graph in X has the feature {name!r}.")


def _network(graph: Graphs) -> nx.Graph:
    return nx.from_scipy_sparse_array(graph.adjacency())


@singledispatch
def _extent(feature_map: Any, column: int, graph: Graphs, root: int) -> Iterable[int]:
    """Return the vertices of one occurrence of a pattern that ``root`` counts."""
    return [root]


@_extent.register
def _subtree(feature_map: SubtreeFeatures, column: int, graph: Graphs, root: int) -> Iterable[int]:
    radius = feature_map.iteration_of(feature_map.vocabulary_.keys[column])
    return nx.ego_graph(_network(graph), root, int(radius))


@_extent.register
def _paths(
    feature_map: PathPatternFeatures, column: int, graph: Graphs, root: int
) -> Iterable[int]:
    key = feature_map.vocabulary_.keys[column]
    radius = feature_map.level_of(key) + feature_map.length_of(key)
    return nx.ego_graph(_network(graph), root, int(radius))


@_extent.register
def _path(
    feature_map: ShortestPathFeatures, column: int, graph: Graphs, root: int
) -> Iterable[int]:
    _, label, distance = feature_map.descriptions_[column].tolist()
    paths = nx.single_source_shortest_path(_network(graph), root, distance)
    labels = graph.labels_or_degrees.keys.tolist()
    return next(
        path for end, path in paths.items() if len(path) > distance and labels[end] == label
    )


@_extent.register
def _edge(feature_map: EdgeFeatures, column: int, graph: Graphs, root: int) -> Iterable[int]:
    edges = np.arange(graph.indptr[root], graph.indptr[root + 1])
    triples = np.column_stack(edge_triples(graph, np.full(len(edges), root), edges))
    matches = (triples == feature_map.descriptions_[column]).all(axis=1)
    return [root, int(graph.indices[edges[matches][0]])]


@_extent.register
def _graphlet(
    feature_map: GraphletFeatures, column: int, graph: Graphs, root: int
) -> Iterable[int]:
    k, network = int(feature_map.k), _network(graph)
    name = feature_map.get_feature_names_out()[column]
    shape, pairs = shape_names(k).index(name), np.transpose(np.tril_indices(k, -1)).tolist()
    candidates = _connected_sets(network, [root], list(network[root]), k)
    for _, members in zip(range(MAX_GRAPHLET_TRIES), candidates, strict=False):
        edges = (network.has_edge(members[i], members[j]) for i, j in pairs)
        if shape_of_mask(k)[sum(edge << bit for bit, edge in enumerate(edges))] == shape:
            return members
    raise ValueError(
        f"No {name} is among the first {MAX_GRAPHLET_TRIES:,} tried: use a smaller graph."
    )


def _connected_sets(
    network: nx.Graph, members: list[int], frontier: list[int], k: int
) -> Iterator[list[int]]:
    """Yield, once each, the connected sets of ``k`` vertices that extend ``members``."""
    if len(members) == k:
        yield members
        return
    reached = {*members, *(other for member in members for other in network[member])}
    for place, vertex in enumerate(frontier):
        fresh = [other for other in network[vertex] if other not in reached]
        yield from _connected_sets(network, [*members, vertex], frontier[place + 1 :] + fresh, k)
