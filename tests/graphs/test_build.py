import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skdeepmap.graphs import Labels
from skdeepmap.graphs.build import build_graphs
from tests.graphs.compare import assert_same, edges

ENTRIES = st.lists(
    st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(-1, 3), st.sampled_from("abc")),
    min_size=1,
    max_size=25,
)


def build(entries):
    tails, heads, weights, labels = map(np.array, zip(*entries, strict=True))
    return build_graphs(
        np.array([0, 6]), tails, heads, weights=weights, edge_labels=Labels.from_values(labels)
    )


@given(ENTRIES)
def test_entries_merge_as_a_plain_loop_merges_them(entries):
    merged = {}
    for tail, head, weight, label in entries:
        if tail != head and weight != 0:
            merged.setdefault((min(tail, head), max(tail, head)), []).append((weight, label))
    graphs = build(entries)
    weights = np.ones(len(graphs.indices)) if graphs.weights is None else graphs.weights
    assert edges(graphs, weights) == {pair: max(group)[0] for pair, group in merged.items()}
    for pair, label in edges(graphs, graphs.edge_labels).items():
        assert tuple(label) == tuple(sorted({label for _, label in merged[pair]}))
    expected = nx.to_scipy_sparse_array(nx.compose(nx.empty_graph(6), nx.Graph(list(merged))))
    assert graphs.indices.tolist() == expected.indices.tolist()


@given(ENTRIES, st.randoms(use_true_random=False))
def test_order_and_direction_of_entries_do_not_matter(entries, random):
    flipped = [(v, u, *rest) if random.random() < 0.5 else (u, v, *rest) for u, v, *rest in entries]
    random.shuffle(flipped)
    assert_same(build(entries), build(flipped))


@pytest.mark.parametrize(
    ("offsets", "head", "message"),
    [([0, 2, 2, 4], 2, "two different"), ([0, 4], 4, "not exist"), ([0, 10**10], 1, "limit")],
)
def test_impossible_edges_and_sizes_are_refused(offsets, head, message):
    with pytest.raises(ValueError, match=message):
        build_graphs(np.array(offsets), np.array([0]), np.array([head]))
