import io

import pandas as pd
import pytest

from skdeepmap.datasets import load_dataset, load_edge_table, read_chunks
from tests.graphs.compare import assert_same, edges

TABLES = {
    "edges": "graph,source,target,label,weight\n1,a,b,x,2\n2,1,01,y,1\n1,c,b,y,0.5\n1,b,a,x,2\n",
    "vertices": "graph,id,label,size\n2,1,6,1\n2,01,8,2\n1,a,C,3\n1,b,C,4\n1,c,O,5\n3,z,N,6\n",
    "graphs": "graph,y,mass\n3,no,14\n1.0,yes,40\n2,no,28\n",
}
OPTIONS = {"target": "y", "node_attributes": "size", "descriptors": "mass"}


def write(folder, change=str, **tables):
    for name, text in (TABLES | tables).items():
        (folder / f"{name}.csv").write_text(change(text))
    return folder


@pytest.mark.parametrize(
    "change", [str, lambda text: "My graphs\n\n" + text.replace(",", "; ").replace("0.5", "0,5")]
)
def test_tables_are_joined_by_their_ids(tmp_path, change):
    bunch = load_dataset(write(tmp_path, change), **OPTIONS)
    graphs = bunch.data
    assert (bunch.ids.tolist(), bunch.target.tolist()) == (["3", "1.0", "2"], ["no", "yes", "no"])
    assert graphs.labels.tolist() == ["N", "C", "C", "O", 6, 8]
    assert graphs.attributes.ravel().tolist() == [6, 3, 4, 5, 1, 2]
    assert graphs.descriptors.ravel().tolist() == [14, 40, 28]
    assert edges(graphs, graphs.weights) == {("a", "b"): 2, ("b", "c"): 0.5, (1, "01"): 1}
    assert edges(graphs, graphs.edge_labels) == {("a", "b"): "x", ("b", "c"): "y", (1, "01"): "y"}


def test_frames_read_as_files_do(tmp_path):
    frames = [pd.read_csv(io.StringIO(text)) for text in TABLES.values()]
    assert_same(
        load_edge_table(*frames, **OPTIONS).data, load_edge_table(write(tmp_path), **OPTIONS).data
    )


def test_one_table_may_hold_the_target_too(tmp_path):
    (path := tmp_path / "one.csv").write_text("Graph,From,To,y\nb,1,2,5\na,1,2,6\nb,2,3,\n")
    X, y = load_dataset(path, target="y", return_X_y=True)
    assert (X.sizes.tolist(), y.tolist(), X.labels) == ([3, 2], [5, 6], None)
    with pytest.raises(ValueError, match="an end of the edges"):
        load_dataset(path, target="to")


@pytest.mark.parametrize(
    ("table", "row", "message"),
    [
        ("edges", "1,a,q,x,1", "'q', at line 6 of edges.csv, is not in"),
        ("edges", "1,a,c,x,heavy", "'heavy'.*line 6 of edges.csv"),
        ("edges", "1,a,c,,1", "'label' is empty"),
        ("edges", "1,a,c,x,1,5", "6 cells"),
        ("vertices", "1,a,O,1", "listed again at line 8 of vertices.csv"),
        ("graphs", "1,no,40", "disagree in 'y'"),
    ],
)
def test_a_bad_row_spoils_only_its_graph(tmp_path, table, row, message):
    write(tmp_path, **{table: f"{TABLES[table]}{row}\n"})
    with pytest.raises(ValueError, match=message):
        load_edge_table(tmp_path, **OPTIONS)
    bunch = load_edge_table(tmp_path, **OPTIONS, skip_invalid=True)
    assert (bunch.ids.tolist(), bunch.data.sizes.tolist()) == (["3", "2"], [1, 2])


def test_a_graph_missing_from_the_graph_table_is_marked(tmp_path):
    (chunk,) = read_chunks(write(tmp_path, graphs="graph\n1\n2\n"))
    assert chunk.problems == [None, None, "Graph 3 has no row in graphs.csv."]


def test_labels_under_another_name_are_not_ignored(tmp_path):
    write(tmp_path, vertices=TABLES["vertices"].replace("label", "element"))
    with pytest.raises(ValueError, match="node_label='element'"):
        load_edge_table(tmp_path)
    assert load_edge_table(tmp_path, node_label=["element", "size"]).data.labels.tolist()[0] == (
        "N",
        6,
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [("NA,2,3", "graph id is empty at line 3"), ("1,2,#REF!", "'target' is empty .line 3")],
)
def test_a_gap_among_numbered_ids_is_no_new_graph_or_vertex(tmp_path, row, message):
    (path := tmp_path / "edges.csv").write_text(f"graph,source,target\n1,1,2\n{row}\n")
    with pytest.raises(ValueError, match=message):
        load_edge_table(path)


def test_sodium_is_not_a_gap(tmp_path):
    (path := tmp_path / "edges.csv").write_text("graph,source,target\n1,Na,Cl\n1,K,Cl\n")
    assert load_edge_table(path).data.original_ids.tolist() == ["Na", "Cl", "K"]
