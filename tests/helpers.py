"""Graphs and files that several test modules share."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from skdeepmap.graphs import Graphs
from skdeepmap.graphs.collection import EDGE_DATA, VERTEX_DATA
from skdeepmap.utils.ragged import offsets_from_sizes, row_of_each_item

BENCHMARK_DATA = Path(__file__).resolve().parents[2] / "shared" / "datasets"


def benchmark_file(name):
    """Return a public benchmark file such as ``tu/NCI1.zip``, or skip where it is absent."""
    path = BENCHMARK_DATA / name
    if not path.exists():
        pytest.skip(f"the benchmark file {name} is not beside the checkout")
    return path


def labelled(graph, labels):
    """Return a copy of a networkx graph with these vertex labels, in vertex order."""
    graph = nx.Graph(graph)
    nx.set_node_attributes(graph, dict(zip(graph, labels, strict=True)), "label")
    return graph


def random_graphs(n_graphs, seed=0, sizes=(4, 10), density=0.35, n_labels=3):
    """Return small labelled networkx graphs, some of them disconnected."""
    rng = np.random.default_rng(seed)
    return [
        labelled(
            nx.gnp_random_graph(n, density, seed=int(rng.integers(1 << 30))),
            rng.integers(n_labels, size=n).tolist(),
        )
        for n in rng.integers(*sizes, size=n_graphs).tolist()
    ]


def renumbered(graphs, seed=0):
    """Return the same `Graphs` with each graph's vertices in a random order."""
    old = np.lexsort(
        (np.random.default_rng(seed).random(graphs.n_vertices), graphs.graph_of_vertex)
    )
    new = np.argsort(old)
    heads = new[graphs.indices]
    edges = np.lexsort((heads, new[row_of_each_item(graphs.indptr)]))
    data = {
        name: getattr(graphs, name)[items]
        for names, items in ((VERTEX_DATA, old), (EDGE_DATA, edges))
        for name in names
        if getattr(graphs, name) is not None
    }
    indptr = offsets_from_sizes(graphs.degrees[old])
    return Graphs(graphs.offsets, indptr, heads[edges], descriptors=graphs.descriptors, **data)
