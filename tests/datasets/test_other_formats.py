import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp

from skdeepmap.datasets import load_dataset, load_graphml, load_mat, read_chunks
from skdeepmap.graphs import as_graphs
from tests.graphs.compare import assert_same, edges
from tests.helpers import random_graphs

TWO_GRAPHS = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="e" for="node" attr.name="element" attr.type="string"><default>C</default></key>
<key id="y" for="graph" attr.name="y" attr.type="double"/>
<graph id="methanol" edgedefault="directed"><data key="y">0.5</data>
<node id="a"/><node id="b"><data key="e">O</data></node><edge source="b" target="a"/></graph>
<graph edgedefault="undirected"><data key="y">2</data><node id="a"/></graph>
</graphml>"""


def test_a_graphml_folder_gives_the_graphs_that_were_written(tmp_path):
    members = random_graphs(3)
    for number, graph in enumerate(members):
        graph.graph.update(y=number, mass=number / 2)
        nx.write_graphml(graph, tmp_path / f"g{number}.graphml")
    (tmp_path / "g1b.graphml").write_text(TWO_GRAPHS[:200])
    bunch = load_dataset(tmp_path, target="y", descriptors="mass", skip_invalid=True)
    assert_same(bunch.data, as_graphs(members, descriptors="mass"))
    assert (bunch.ids.tolist(), bunch.target.tolist()) == (["g0", "g1", "g2"], [0, 1, 2])
    assert [chunk.readable.tolist() for chunk in read_chunks(tmp_path)] == [[1, 1, 0, 1]]


def test_every_graph_of_a_graphml_file_is_read_with_the_defaults_of_keys(tmp_path):
    (path := tmp_path / "m.graphml").write_text(TWO_GRAPHS)
    bunch = load_graphml(path, "y", node_label="element")
    assert (bunch.data.labels.tolist(), edges(bunch.data)) == (["C", "O", "C"], {("a", "b")})
    assert (bunch.ids.tolist(), bunch.target.tolist()) == (["m/methanol", "m/2"], [0.5, 2])
    with pytest.raises(ValueError, match="node_label='element'"):
        load_graphml(path)


def save_mat(path, label=(-1, 1), nl=(6, 8, 6)):
    path_graph = sp.csc_array(nx.to_numpy_array(nx.path_graph(3)))
    structs = [
        (path_graph, {"values": np.array(nl)[:, None]}, [[1, 2, 4], [3, 2, 5]]),
        (np.zeros((1, 1)), [[7]], []),
    ]
    graph = np.array(structs, dtype=[(name, object) for name in ("am", "nl", "el")])
    scipy.io.savemat(path, {"graph": graph, "label": label})
    return path


def test_a_mat_file_worked_by_hand(tmp_path):
    X, y = load_dataset(save_mat(tmp_path / "toy.mat"), return_X_y=True)
    assert (X.labels.tolist(), y.tolist()) == ([6, 8, 6, 7], [-1, 1])
    assert edges(X, X.edge_labels) == {(0, 1): 4, (1, 2): 5}


def test_bad_mat_files_are_refused(tmp_path):
    path = tmp_path / "toy.mat"
    with pytest.raises(ValueError, match="2 graphs, but 'label'"):
        load_mat(save_mat(path, label=[1, 2, 3]))
    with pytest.raises(ValueError, match="Graph 0: nl has 2 rows"):
        load_mat(save_mat(path, nl=[6, 8]))
    content = path.read_bytes()
    for length in (0, 20, 140, 400):
        path.write_bytes(content[:length])
        with pytest.raises(ValueError, match="cut off"):
            load_mat(path)


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("absent.csv", {}, FileNotFoundError, "no file or folder"),
        ("sheet.xlsx", {}, ValueError, "Save a spreadsheet as CSV"),
        ("toy.mat", {"target": "y"}, ValueError, "their own target"),
        ("toy.mat", {"groups": "scaffold"}, ValueError, "no groups"),
        ("toy.mat", {"format": "xml"}, ValueError, "format must be one of"),
        ("sheet.xlsx", {"format": "graphml", "groups": "scaffold"}, ValueError, "need SMILES"),
    ],
)
def test_the_dispatcher_names_mistakes(tmp_path, name, options, error, message):
    save_mat(tmp_path / "toy.mat")
    (tmp_path / "sheet.xlsx").touch()
    with pytest.raises(error, match=message):
        load_dataset(str(tmp_path / name), **options)


def test_formats_read_whole_are_cut_into_chunks(tmp_path):
    chunks = read_chunks(save_mat(tmp_path / "toy.mat"), 1, id_column=None)
    assert [(chunk.ids[0], chunk.data.n_vertices) for chunk in chunks] == [("1", 3), ("2", 1)]
