"""Slow, plain versions of each definition, on networkx graphs."""

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
from scipy.spatial.distance import cdist

from tests.helpers import labelled

#: A path, a triangle with a tail, and a star beside an isolated vertex.
SMALL = [
    labelled(nx.path_graph(3), [0, 1, 0]),
    labelled(nx.Graph([(0, 1), (1, 2), (0, 2), (2, 3)]), [0, 0, 1, 2]),
    labelled(nx.disjoint_union(nx.star_graph(3), nx.empty_graph(1)), [1, 0, 2, 2, 0]),
]


def upper(gram):
    return gram[np.triu_indices(len(gram))]


def pairwise(function, items):
    return np.array([[function(first, second) for second in items] for first in items], float)


def dot(first, second):
    return sum(count * second[pattern] for pattern, count in first.items())


def labels_of(graph):
    return dict(graph.nodes(data="label"))


def colours(graph, n_iter):
    """Return each iteration's colour of each vertex, as nested tuples."""
    rounds = [labels_of(graph)]
    for _ in range(n_iter):
        last = rounds[-1]
        rounds.append({v: (last[v], tuple(sorted(last[u] for u in graph[v]))) for v in graph})
    return rounds


def subtrees(graph, n_iter):
    return Counter((i, c) for i, row in enumerate(colours(graph, n_iter)) for c in row.values())


def paths(graph):
    label = labels_of(graph)
    rings = nx.all_pairs_shortest_path_length(graph)
    return Counter((label[u], label[v], d) for u, ring in rings for v, d in ring.items() if d)


def graphlets(graph, k):
    subgraphs = map(graph.subgraph, combinations(graph, k))
    return Counter(
        (tuple(sorted(d for _, d in part.degree)), sum(nx.triangles(part).values()))
        for part in subgraphs
        if nx.is_connected(part)
    )


def tree_paths(graph, centrality, path_depth, label_depth):
    label = labels_of(graph)

    def search(root, depth):
        def in_order(vertices):
            return sorted(vertices, key=lambda v: (label[v], centrality[v]))

        found = {root: (root,)}
        for parent, child in nx.bfs_edges(graph, root, sort_neighbors=in_order):
            found[child] = (*found[parent], child)
        return [path for path in found.values() if len(path) <= depth + 1]

    counts = Counter()
    for level in range(label_depth + 1):
        coarse = {v: tuple(label[path[-1]] for path in search(v, level)) for v in graph}
        for root in graph:
            counts.update((level, *map(coarse.get, path)) for path in search(root, path_depth))
    return counts


def lazy_adjacency(graph):
    return nx.to_numpy_array(graph) + np.eye(len(graph))


def returns(graph, n_steps):
    adjacency = lazy_adjacency(graph)
    step = adjacency / adjacency.sum(axis=1, keepdims=True)
    powers = (np.linalg.matrix_power(step, s + 1) for s in range(n_steps))
    return np.column_stack([power.diagonal() for power in powers])


def same_label(first, second):
    return np.equal.outer(*(list(labels_of(graph).values()) for graph in (first, second)))


def return_distances(graphs, n_steps, of_returns, attributes=None, of_attributes=None):
    """Return RetGK's distances, given the vertex kernel's factors as functions of distance."""
    vectors = [returns(graph, n_steps) for graph in graphs]

    def mean(i, j):
        values = of_returns(cdist(vectors[i], vectors[j])) * same_label(graphs[i], graphs[j])
        if attributes is not None:
            values *= of_attributes(cdist(attributes[i], attributes[j]))
        return values.mean()

    means = pairwise(mean, range(len(graphs)))
    return np.sqrt(np.maximum(means.diagonal()[:, None] + means.diagonal() - 2 * means, 0))


def tangent(first, second, n_blocks, n_layers, scale, jumping, variances=None):
    """Return GNTK's value and, for a graph with itself, each block's variances."""
    left, right = map(lazy_adjacency, (first, second))
    if scale == "degree":
        left, right = left / left.sum(axis=1)[:, None], right / right.sum(axis=1)[:, None]
    sigma = theta = total = same_label(first, second) * 1.0
    found = []
    for block in range(n_blocks):
        sigma, theta = left @ sigma @ right.T, left @ theta @ right.T
        found.append(np.diagonal(sigma))
        one, other = (found, found) if variances is None else variances
        s = np.sqrt(np.outer(one[block], other[block]))
        for _ in range(n_layers):
            rho = np.clip(sigma / s, -1, 1)
            kappa = 1 - np.arccos(rho) / np.pi
            sigma = s * (rho * kappa + np.sqrt(1 - rho**2) / np.pi)
            theta = theta * kappa + sigma
        total = total + theta
    return 2 * (total if jumping else theta).sum(), found


def entropy(graph, kind):
    graph = graph.subgraph(v for v in graph if graph.degree[v])
    n, degree = len(graph), graph.degree
    if n == 0:
        return 0.0
    if kind == "quadratic":
        return 1 - 1 / n - 2 / n**2 * sum(1 / (degree[u] * degree[v]) for u, v in graph.edges)
    shares = np.array([d for _, d in degree]) / (2 * graph.size())
    if kind == "von_neumann":
        shares = nx.normalized_laplacian_spectrum(graph) / n
    return -sum(share * np.log(share) for share in shares if share > 0)
