import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from skdeepmap import as_graphs
from skdeepmap.gnn.canonical import canonical_numbers
from skdeepmap.gnn.neighbourhoods import normalized_fields
from skdeepmap.gnn.sort_pooling import top_rows
from tests.helpers import labelled, random_graphs, renumbered

SYMMETRIC = [
    nx.frucht_graph(),
    nx.petersen_graph(),
    nx.disjoint_union_all([nx.cycle_graph(n) for n in (3, 3, 4, 6)]),
    nx.barbell_graph(5, 2),
    nx.complete_bipartite_graph(3, 4),
    nx.balanced_tree(3, 2),
    nx.empty_graph(4),
    *(nx.random_regular_graph(3, 14, seed) for seed in range(5)),
]


def fields_of(graphs, n_fields, size, stride=1):
    keys = np.zeros(graphs.n_vertices, dtype=np.uint64)
    index = normalized_fields(graphs, keys, n_fields, size, stride)
    return index.reshape(len(graphs), n_fields, size)


def test_fields_of_a_star_and_an_isolated_vertex():
    star = nx.star_graph(3)
    star.add_node(4)
    graphs = as_graphs([labelled(star, "baaac")])
    spelt = ["".join("baaac."[vertex] for vertex in field) for field in fields_of(graphs, 6, 3)[0]]
    assert spelt == ["baa", "aba", "aba", "aba", "c..", "..."]


def test_a_field_holds_the_nearest_vertices_by_distance_then_degree_within_it():
    graphs = random_graphs(20, sizes=(2, 16), density=0.25)
    for graph, fields in zip(graphs, fields_of(as_graphs(graphs), 16, 5), strict=True):
        roots = fields[: len(graph), 0].tolist()
        assert sorted(roots) == list(graph)
        assert roots == sorted(roots, key=graph.degree, reverse=True)
        for root, field in zip(roots, fields, strict=False):
            members = field[field >= 0].tolist()
            distance, within = nx.shortest_path_length(graph, root), graph.subgraph(members)
            assert [distance[vertex] for vertex in members] == sorted(distance.values())[:5]
            assert members == sorted(
                within, key=lambda v: (distance[v], -within.degree[v], members.index(v))
            )


def test_stride_skips_roots():
    graphs = as_graphs(random_graphs(5))
    assert_array_equal(fields_of(graphs, 4, 3, stride=2), fields_of(graphs, 8, 3)[:, ::2])


@pytest.mark.parametrize("seed", range(3))
def test_canonical_numbers_make_renumbered_graphs_equal(seed):
    def canonical_form(graph):
        order = np.argsort(canonical_numbers(graph, np.zeros(graph.n_vertices, dtype=np.uint64)))
        return graph.adjacency().toarray()[np.ix_(order, order)]

    graphs = as_graphs(SYMMETRIC, node_label=None)
    for graph, other in zip(graphs, renumbered(graphs, seed), strict=True):
        assert_array_equal(canonical_form(other), canonical_form(graph))


def test_ties_that_colours_leave_are_settled_the_same_in_any_numbering():
    def triangles_in_fields(graph):
        adjacency = graph.adjacency().toarray()
        return np.append(np.diag(np.linalg.matrix_power(adjacency, 3)), -1)[fields_of(graph, 9, 6)]

    graphs = as_graphs(SYMMETRIC, node_label=None)
    for graph, other in zip(graphs, renumbered(graphs), strict=True):
        assert_array_equal(triangles_in_fields(other), triangles_in_fields(graph))


def test_a_large_star_works_and_a_larger_one_is_refused():
    assert fields_of(as_graphs([nx.star_graph(9_999)]), 10, 3)[0, 0, 0] == 0
    with pytest.raises(ValueError, match=r"Graph 1 has 10,001 vertices.*at most 10,000"):
        fields_of(as_graphs([nx.path_graph(2), nx.star_graph(10_000)]), 10, 3)


def test_sort_pooling_breaks_ties_from_right_to_left():
    rows = np.random.default_rng(0).integers(-2, 0, size=(30, 3)).astype(np.float32)
    chosen = top_rows(rows, np.array([25, 0, 5], dtype=np.int32), 8)
    assert_array_equal(chosen[0], np.lexsort(-rows[:25].T)[:8])
    assert_array_equal(chosen[1], [30] * 8)
    assert_array_equal(chosen[2], [*(25 + np.lexsort(-rows[25:].T)), 30, 30, 30])
