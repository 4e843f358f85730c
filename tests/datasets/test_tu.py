import zipfile
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skdeepmap.datasets import load_dataset, load_tu, save_tu
from skdeepmap.datasets.formats import tu_files
from skdeepmap.graphs import as_graphs
from tests.graphs.compare import assert_same
from tests.helpers import random_graphs

# A path and a loose vertex; an edge; a graph with no edge.
FILES = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n5, 6\n6, 5\n",
    "graph_indicator": "1\n1\n1\n1\n2\n2\n3\n",
    "node_labels": "0\n1\n2\n3\n4\n5\n6\n",
    "graph_labels": "1\n-1\n2\n",
}
EXPECTED = [
    [{(0, 1), (1, 2)}, {0: 0, 1: 1, 2: 2, 3: 3}],
    [{(0, 1)}, {0: 4, 1: 5}],
    [set(), {0: 6}],
]


def write(folder, change=str, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for part, text in (FILES | files).items():
        if text is not None:
            (folder / f"TOY_{part}.txt").write_bytes(change(text).encode())
    return folder


def assert_is_the_toy(bunch):
    assert_same(bunch.data, as_graphs(EXPECTED))
    assert bunch.target.tolist() == [1, -1, 2]


def zipped(folder):
    with zipfile.ZipFile(path := folder.parent / "other.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in folder.iterdir():
            archive.write(file, f"deep/TOY/{file.name}")
            archive.writestr(f"__MACOSX/._{file.name}", b"\0")
    return path


def test_a_zip_or_a_renamed_folder_from_anywhere(tmp_path, monkeypatch):
    folder = write(tmp_path / "renamed [1]")
    monkeypatch.chdir(folder)
    for path in (folder, ".", "..", zipped(folder), "TOY_A.txt"):
        assert_is_the_toy(load_dataset(path))
    assert load_tu(folder).data.original_ids.tolist() == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    "change",
    [
        str.rstrip,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: "\n" + text.replace("\n", "\n \n"),
        lambda text: text.replace(", ", ","),
        lambda text: text.replace(", ", " ,\t").replace("\n", " \n"),
        lambda text: text.replace("\n", ".0\n"),
        lambda text: text.replace(", ", ";"),
        lambda text: text.replace(", ", "\t"),
        lambda text: text.replace("\n", ",,\n") + ",,\n",
    ],
)
def test_files_as_people_save_them(tmp_path, change):
    assert_is_the_toy(load_tu(write(tmp_path, change)))


def test_the_case_of_a_file_name_hides_no_file(tmp_path):
    for file in write(tmp_path).glob("*.txt"):
        file.rename(file.with_name(file.name.upper()))
    assert_is_the_toy(load_tu(tmp_path))


@pytest.mark.parametrize(
    "files",
    [
        {"A": "6,5\n1,2\n3,2\n1,2\n7,7\n"},
        {"graph_indicator": "3\n3\n3\n3\n7\n7\n20\n"},
        {"graph_indicator": "0\n0\n0\n0\n1\n1\n2\n"},
        {"A": "0,1\n1,2\n4,5\n"},
        {
            "A": "1,3\n3,5\n4,7\n",
            "graph_indicator": "1\n3\n1\n2\n1\n1\n2\n",
            "node_labels": "0\n6\n1\n4\n2\n3\n5\n",
        },
    ],
    ids=["repeats", "gaps", "graphs from 0", "vertices from 0", "interleaved"],
)
def test_other_numberings_never_shift_the_targets(tmp_path, files):
    assert_is_the_toy(load_tu(write(tmp_path, **files)))


def test_a_gap_that_has_a_target_is_an_empty_graph(tmp_path):
    write(tmp_path, graph_indicator="1\n1\n1\n1\n3\n3\n4\n", graph_labels="5\n6\n7\n8\n")
    assert load_tu(tmp_path).data.sizes.tolist() == [4, 0, 2, 1]


def test_graph_attributes_are_targets_only_without_graph_labels(tmp_path):
    assert load_tu(write(tmp_path, graph_labels=None)).target is None
    write(tmp_path, graph_labels=None, graph_attributes="1\n2\n3.5\n")
    assert load_tu(tmp_path).target.tolist() == [1, 2, 3.5]
    assert_is_the_toy(bunch := load_tu(write(tmp_path)))
    assert (bunch.graph_attributes.shape, bunch.data.descriptors) == ((3, 1), None)


@pytest.mark.skipif(find_spec("grakel") is None, reason="GraKeL carries the files")
def test_cuneiform_has_tuples_for_labels():
    folder = Path(find_spec("grakel").origin).parent / "tests" / "data" / "Cuneiform"
    graphs = load_tu(folder).data
    rows = np.loadtxt(folder / "Cuneiform_node_labels.txt", delimiter=",", dtype=int)
    assert graphs.labels.tolist() == list(map(tuple, rows.tolist()))
    assert (len(graphs), graphs.attributes.shape[1], graphs.edge_attributes.shape[1]) == (267, 3, 2)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"node_labels": "0,0\n0,0,5,1\n" + "0,0\n" * 5}, "Temporal"),
        ({"node_labels": "0,0,5,1\n" + "0,0\n" * 6}, "line 2.*Temporal"),
        ({"node_labels": "0\n1\n"}, "node_labels.txt has 2 rows, but there are 7"),
        ({"edge_labels": "0\n"}, "edge_labels.txt has 1 rows, but there are 6"),
        ({"graph_labels": "1\n2\n3\n4\n"}, "has 4 rows, but there are 3 graphs"),
        ({"graph_labels": "1\nnan\n3\n"}, "line 2.*no target"),
        ({"A": "1,2\n\n4,5\n"}, "TOY_A.txt, line 3.*two different graphs"),
        ({"A": "1,2\n1,99999999999\n"}, "line 2.*outside 1 to 7"),
        ({"A": "1,2\n1," + "9" * 30}, "line 2.*whole numbers"),
        ({"A": "1,2\n2"}, "line 2"),
        ({"A": "1,2,\n,,\n2,,\n"}, "line 3"),
        ({"graph_attributes": "1, 2\n3\n4, 5\n"}, "line 2"),
        ({"node_attributes": "0,5;1.5\n" * 7}, "line 1"),
        ({"A": "from,to\n1,2\n"}, "line 1"),
        ({"A": "1 2\n"}, "line 1"),
        ({"A": "1,2\n", "graph_indicator": "0\n0\n0\n0\n1\n1\n2\n"}, "may start at 0 or 1"),
        ({"node_attributes": "1.5\n" * 6 + "inf\n"}, "line 7.*finite"),
        ({"graph_indicator": None}, "no TOY_graph_indicator.txt"),
        ({"graph_labels": ",\n,\n"}, "has 0 rows"),
        ({"A": None}, "no TU data set"),
    ],
)
def test_bad_files_are_refused_with_the_place(tmp_path, files, message):
    with pytest.raises(ValueError, match=message):
        load_tu(write(tmp_path, **files))


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ("0,5\n1,25\n-2,0\n", ",", [0.5, 1.25, -2]),
        ("0,5\n1,25\n-2,0\n", ".", [[0, 5], [1, 25], [-2, 0]]),
        ("0,05\r\n1\r\n2,5e3\r\n", None, [0.05, 1, 2500]),
        ("-0,5\n1,5\n2\n", None, [-0.5, 1.5, 2]),
        ("0,5;1\n2;3,5\n4;5\n", None, [[0.5, 1], [2, 3.5], [4, 5]]),
        ("0, 5\n1, 25\n-2, 0\n", None, [[0, 5], [1, 25], [-2, 0]]),
        ("0.5,1\n2,3\n4,5\n", None, [[0.5, 1], [2, 3], [4, 5]]),
        ("0,1\n1,1\n1,0\n", None, [[0, 1], [1, 1], [1, 0]]),
    ],
)
def test_decimal_commas(tmp_path, text, decimal, expected):
    write(tmp_path, A="1,2\n", graph_labels=None, graph_attributes=text)
    assert load_dataset(tmp_path, decimal=decimal).target.tolist() == expected


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("graph_attributes", "3\n1,25\n2,5\n"),
        ("graph_labels", "1,0\n0,0\n1,0\n"),
        ("node_attributes", "0,5\n" * 7),
        ("edge_weights", "1,5\n" * 6),
    ],
)
def test_a_comma_that_may_be_decimal_is_never_guessed(tmp_path, part, text):
    with pytest.raises(ValueError, match=rf"TOY_{part}.txt, line \d.*decimal comma.*--decimal"):
        load_tu(write(tmp_path, **{part: text}))


def test_two_written_columns_are_not_taken_for_decimal_commas(tmp_path):
    save_tu(tmp_path / "TOY", EXPECTED, y := [[1, 2], [3, 4], [5, 6]])
    assert load_tu(tmp_path / "TOY").target.tolist() == y


def test_a_cut_off_or_oversized_zip_is_refused(tmp_path, monkeypatch):
    path = zipped(write(tmp_path / "TOY"))
    monkeypatch.setattr(tu_files, "MAX_UNPACKED_BYTES", 50)
    with pytest.raises(ValueError, match="past the limit"):
        load_tu(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ValueError, match="cut off"):
        load_tu(path)


LABELS = st.sampled_from(
    [[0, -1, 7], ["C", "1", "é,\n"], [(1, 2), (1, 3), (0, 2)], [1, (1, "a"), 0.5]]
)
TARGETS = st.sampled_from([[1, -1], ["a", "b"], [True, False], [0.1, 2.0], [[1, np.nan], [0, 1]]])


@given(st.integers(0, 10**6), LABELS, TARGETS, st.sampled_from(["TOY", "TOY.zip"]))
def test_writing_then_reading_changes_nothing(seed, labels, targets, name):
    rng = np.random.default_rng(seed)
    members = random_graphs(4, seed, sizes=(0, 5))
    for graph in members:
        for *_, data in [*graph.nodes(data=True), *graph.edges(data=True)]:
            data.update(label=labels[rng.integers(3)], attributes=rng.normal(size=2))
        for *_, data in graph.edges(data=True):
            data.update(weight=rng.random())
    graphs, y = as_graphs(members, descriptors=rng.normal(size=4)), np.array(targets * 2)
    with TemporaryDirectory() as folder:
        save_tu(Path(folder, name), graphs, y)
        bunch = load_tu(Path(folder, name))
    assert_same(bunch.data, graphs)
    np.testing.assert_array_equal(bunch.target, y, strict=True)


def test_grakel_reads_what_is_written(tmp_path, monkeypatch, mutag):
    datasets = pytest.importorskip("grakel.datasets.base")
    save_tu(tmp_path / "MUTAG", *mutag)
    monkeypatch.chdir(tmp_path)
    theirs = datasets.read_data("MUTAG")
    assert_same(as_graphs(theirs.data), mutag[0])
    assert theirs.target.tolist() == mutag[1].tolist()


def test_writing_harms_nothing_that_is_there(tmp_path):
    with pytest.raises(FileExistsError):
        save_tu(write(tmp_path / "TOY"), EXPECTED[:1])
    save_tu(tmp_path / "TOY.zip", EXPECTED, [1, -1, 2])
    with pytest.raises(ValueError, match="3 graphs"):
        save_tu(tmp_path / "TOY.zip", EXPECTED, [1])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["TOY", "TOY.zip"]
    for path in tmp_path.iterdir():
        assert_is_the_toy(load_tu(path))


def test_several_targets_may_have_gaps(tmp_path):
    write(tmp_path, graph_labels=None, graph_attributes="1, nan\nNaN, 2.5\n3, 4\n")
    np.testing.assert_array_equal(load_tu(tmp_path).target, [[1, np.nan], [np.nan, 2.5], [3, 4]])
