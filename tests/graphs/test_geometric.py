import pytest

from skdeepmap.graphs import as_graphs
from tests.graphs.compare import edges

torch = pytest.importorskip("torch")
geometric = pytest.importorskip("torch_geometric.data")


def data(**fields):
    tensors = {name: torch.tensor(values) for name, values in fields.items()}
    return geometric.Data(**{"edge_index": torch.tensor([[0], [1]]), "num_nodes": 3} | tensors)


@pytest.mark.parametrize(
    ("x", "labels"),
    [
        ([[0.0, 1.0], [1.0, 0.0], [0.0, 1.0]], [1, 0, 1]),
        ([6, 8, 6], [6, 8, 6]),
        ([[6, 0], [8, 1], [6, 0]], [(6, 0), (8, 1), (6, 0)]),
    ],
)
def test_one_hot_and_integer_features_are_labels(x, labels):
    graphs = as_graphs([data(x=x, edge_attr=[[0.0, 0.0, 1.0]], edge_weight=[2.0])])
    assert (graphs.labels.tolist(), graphs.attributes) == (labels, None)
    assert (edges(graphs, graphs.edge_labels), graphs.weights[0]) == ({(0, 1): 2}, 2)


def test_other_features_are_attributes_unless_named():
    graph = data(x=[[6.0], [8.0], [6.0]], z=[1, 2, 3], mass=[[4.0, 5.0]])
    assert as_graphs([graph]).attributes.ravel().tolist() == [6, 8, 6]
    assert as_graphs([graph], node_label="x").labels.tolist() == [6, 8, 6]
    named = as_graphs([graph], node_label="z", descriptors="mass")
    assert (named.labels.tolist(), named.descriptors.tolist()) == ([1, 2, 3], [[4, 5]])


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (data(z=[1, 2, 3]), "node_label='z'"),
        (data(edge_index=[[0], [3]]), "from 0 to 2"),
        (data(x=[1, 2]), "3 rows"),
        (geometric.Batch.from_data_list([data(), data()]), "not a batch"),
    ],
)
def test_bad_data_is_refused(graph, message):
    with pytest.raises((ValueError, TypeError), match=f"Graph 0: .*{message}"):
        as_graphs([graph])
