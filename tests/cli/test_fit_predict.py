import csv
import io
import os
import shutil
import signal
import subprocess
import sys
from contextlib import redirect_stderr
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.io
from sklearn.pipeline import make_pipeline

from skdeepmap import DeepMapFeaturizer, as_graphs, load, save
from skdeepmap.cli import main
from skdeepmap.cli.fit import NETWORKS_HELP
from skdeepmap.cli.spreadsheet import csv_bytes
from skdeepmap.datasets import load_tu, save_tu
from skdeepmap.experiments import MODEL_NAMES
from skdeepmap.experiments.models.kernels import KERNEL_MODELS
from skdeepmap.graphs import GraphConverter
from skdeepmap.persistence import read_model_file
from skdeepmap.vertex_features import shortest_path
from tests.persistence import zoo

Chem = pytest.importorskip("rdkit.Chem")

FIXTURES = Path(__file__).parents[1] / "persistence" / "format_1"
RINGS = ["c1ccccc1", "C1CCCCC1", "c1ccncc1", "C1CCCC1"]
NEW = ["NCCCCc1ccccc1", "OCCCCC1CCCC1", "NCC"]
SHAPES = [make(n) for n in range(4, 12) for make in (nx.cycle_graph, nx.star_graph)]


def words(command, **paths):
    return [str(paths.get(word, word)) for word in command.split()]


def predict(capsys, *arguments):
    assert main(["predict", *map(str, arguments)]) == 0
    return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))


def numbers(rows, *columns):
    return np.array([[float(row[column]) for column in columns] for row in rows]).squeeze()


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    """Amines against alcohols, as a European spreadsheet saves them, with one bad row."""
    rows = [
        f"m{n};{end}{'C' * n}{ring};{kind};{end == 'N':d};{n},5;{'' if n == 2 else int(n > 1)}"
        for ring in RINGS
        for end, kind in (("N", "amine"), ("O", "=alcohol"))
        for n in (1, 2, 3)
    ]
    path = tmp_path_factory.mktemp("training") / "monday.csv"
    path.write_text(
        "\n".join(["code;structure;kind;amine;length;long", "m;C1CC;amine;1;1;0", *rows])
    )
    return path


def fit(sheet, out, options):
    command = f"fit DATA -o OUT --smiles-column structure --skip-invalid {options}"
    with redirect_stderr(io.StringIO()) as notes:
        assert main(words(command, DATA=sheet, OUT=out)) == 0
    assert "Skipped 1 of 25" in notes.getvalue()
    return out


@pytest.fixture(scope="module")
def model(sheet):
    return fit(sheet, sheet.with_name("kind.skdm"), "--target kind --id-column code")


@pytest.fixture
def new(tmp_path):
    lines = [f"{smiles},n{at}" for at, smiles in enumerate(NEW)]
    (tmp_path / "new.csv").write_text("\n".join(["structure,code", *lines]))
    return tmp_path / "new.csv"


def test_the_columns_are_what_the_library_gives(capsys, model, new):
    rows, pipeline = predict(capsys, model, new), load(model)
    chances = ["probability_=alcohol", "probability_amine"]
    assert list(rows[0]) == ["id", "prediction", *chances, "coverage", "problem"]
    assert [row["id"] for row in rows] == ["n0", "n1", "n2"]
    assert [row["prediction"] for row in rows] == ["amine", "'=alcohol", "amine"]
    np.testing.assert_allclose(numbers(rows, *chances), pipeline.predict_proba(NEW), rtol=1e-6)
    np.testing.assert_allclose(numbers(rows, "coverage"), pipeline[0].coverage(NEW), rtol=1e-6)


@pytest.mark.parametrize("chunk_size", [1, 3, 100])
def test_rows_with_a_problem_keep_their_places(capsys, model, new, chunk_size, monkeypatch):
    expected = numbers(predict(capsys, model, new), "probability_amine")
    cells = ["C(", NEW[0], "", "C" * 40, NEW[1], "C,C", NEW[2]]
    new.write_text("code,structure\n" + "".join(f"r{at},{c}\n\n" for at, c in enumerate(cells)))
    monkeypatch.setattr(shortest_path, "MAX_PAIRS", 1000)
    assert main(words(f"predict M D --chunk-size {chunk_size}", M=model, D=new)) == 0
    output = capsys.readouterr()
    rows = list(csv.DictReader(io.StringIO(output.out)))
    assert [row["id"] for row in rows] == [f"r{at}" for at in range(7)]
    causes = ["not valid SMILES", "is empty", "The graph has 40 vertices", "3 cells"]
    for at, cause in zip((0, 2, 3, 5), causes, strict=True):
        assert cause in rows[at]["problem"]
        assert list(rows[at].values())[1:-1] == [""] * 4
    good = [row for row in rows if not row["problem"]]
    np.testing.assert_allclose(numbers(good, "probability_amine"), expected, rtol=1e-5)
    assert "4 of 7 rows have no prediction" in output.err


def test_a_model_fitted_to_a_table_reads_other_files_of_molecules(capsys, model, new, tmp_path):
    expected = predict(capsys, model, new)
    (tmp_path / "new.smi").write_text("".join(f"{s} n{at}\n" for at, s in enumerate(NEW)))
    with Chem.SDWriter(str(tmp_path / "new.sdf")) as writer:
        for at, molecule in enumerate(map(Chem.MolFromSmiles, NEW)):
            molecule.SetProp("_Name", f"n{at}")
            writer.write(Chem.AddHs(molecule))
    for name in ("new.smi", "new.sdf"):
        rows = predict(capsys, model, tmp_path / name)
        assert [row["id"] for row in rows] == ["n0", "n1", "n2"]
        np.testing.assert_allclose(
            *(numbers(r, "probability_amine") for r in (rows, expected)), 1e-5
        )


def test_remembered_columns_may_be_set_aside(capsys, model, new):
    new.write_text("\n".join(["SMILES", *NEW]))
    rows = predict(capsys, model, new, "--smiles-column", "", "--id-column", "")
    assert [row["id"] for row in rows] == ["1", "2", "3"]


def test_several_labels(capsys, sheet, new, tmp_path):
    path = fit(sheet, tmp_path / "model", "--target amine long --groups scaffold")
    rows = predict(capsys, path, new)
    assert [row["prediction_amine"] for row in rows] == ["1", "0", "1"]
    chances = numbers(rows, "probability_amine", "probability_long")
    np.testing.assert_allclose(chances, load(path).predict_proba(NEW), rtol=1e-6)


def test_regression_takes_over_descriptors_but_not_the_decimal_mark(capsys, sheet, new, tmp_path):
    path = fit(sheet, tmp_path / "model", "--target length --descriptors amine --decimal ,")
    saved = read_model_file(path)
    assert (saved.target_names, saved.reader_options["encoding"]) == (["length"], "utf-8-sig")
    new.write_text("structure,amine\nNCc1ccccc1,1.000\nOCCCc1ccccc1,0\nCO,\n")
    *rows, gap = predict(capsys, path, new)
    assert list(gap.values()) == ["3", "", "", "'amine' is empty."]
    X = ["NCc1ccccc1", "OCCCc1ccccc1"]
    expected = saved.model.predict(as_graphs(X, descriptors=[1, 0]))
    np.testing.assert_allclose(numbers(rows, "prediction"), expected, rtol=1e-6)
    np.testing.assert_allclose(expected, [1.5, 3.5], atol=0.5)


def test_every_format_of_graphs(capsys, tmp_path):
    y = [0, 1] * 8
    save_tu(tmp_path / "tu.zip", SHAPES, y)
    structs = np.array([(nx.to_numpy_array(graph),) for graph in SHAPES], dtype=[("am", object)])
    scipy.io.savemat(tmp_path / "g.mat", {"graph": structs, "label": y})
    (tmp_path / "xml").mkdir()
    edges = ["set;a;b;kind"]
    for at, graph in enumerate(SHAPES):
        nx.write_graphml(nx.Graph(graph, kind=y[at]), tmp_path / "xml" / f"{at:02}.graphml")
        edges += [f"g{at};{u};{v};{y[at]}" for u, v in graph.edges]
    (tmp_path / "e.csv").write_text("\n".join(edges))
    options = {
        "tu.zip": "",
        "g.mat": "",
        "xml": "--target kind",
        "e.csv": "--target kind --graph-column set --end-columns a b",
    }
    for name, flags in options.items():
        paths = {"DATA": tmp_path / name, "OUT": tmp_path / "model"}
        assert main(words(f"fit DATA -o OUT {flags}", **paths)) == 0
        assert numbers(predict(capsys, paths["OUT"], paths["DATA"]), "prediction").tolist() == y
    for name in options:
        assert numbers(predict(capsys, paths["OUT"], tmp_path / name), "prediction").tolist() == y


def test_a_baseline_is_fitted_by_name(capsys, sheet, new, tmp_path):
    path = fit(sheet, tmp_path / "model", "--target amine --model dcnn --seed 3")
    assert (type(load(path)).__name__, load(path).random_state) == ("DCNNClassifier", 3)
    new.write_text("structure\nNCC\n")
    # Training saw NH2 and CH2, but no CH3.
    assert numbers(predict(capsys, path, new), "coverage") == pytest.approx(2 / 3)


def test_models_saved_from_python(capsys):
    graphs = FIXTURES / "graphs.zip"
    rows, gin = predict(capsys, FIXTURES / "gin.skdm", graphs), load(FIXTURES / "gin.skdm")
    featurizer = DeepMapFeaturizer(gin.vertex_features).fit(zoo.training_graphs())
    expected = featurizer.coverage(load_tu(graphs).data)
    np.testing.assert_allclose(numbers(rows, "coverage"), expected, rtol=1e-5)
    assert {row["prediction"] for row in rows} <= {"True", "False"}
    rows = predict(capsys, FIXTURES / "hashed_multilabel.skdm", graphs, "--chunk-size", 1)
    assert {(row["coverage"], row["problem"]) for row in rows} == {("", "")}
    rows = predict(capsys, FIXTURES / "regressor.skdm", graphs)
    assert list(rows[0])[1:3] == ["prediction_1", "prediction_2"]


def test_the_keys_of_a_converter_are_those_that_are_read(capsys, tmp_path):
    (graph := nx.path_graph(3)).add_nodes_from(range(3), element="C")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    model = make_pipeline(GraphConverter(node_label="element"), load(FIXTURES / "gcn.skdm"))
    save(model, tmp_path / "model")
    rows = predict(capsys, tmp_path / "model", tmp_path / "g.graphml")
    assert numbers(rows, "probability_True") == pytest.approx(model.predict_proba([graph])[0, 1])


@pytest.mark.parametrize(
    ("cell", "plain", "for_excel"),
    [
        ("=1+1", "'=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)", "' @SUM(A1)"),
        ("+", "'+", "'+"),
        ("a;=b", "a;'=b", "a;'=b"),
        ('1"&A1&"', '1"&A1&"', '1"&A1&"'),
        ('β, "b"\nc', 'β, "b"\nc', 'β, "b"\nc'),
        ("-1", "-1", '="-1"'),
        ("007", "007", '="007"'),
        ("75-05-8", "75-05-8", '="75-05-8"'),
        ("1E5", "1E5", '="1E5"'),
    ],
)
def test_text_stays_text(cell, plain, for_excel):
    for flag, expected in ((False, plain), (True, for_excel)):
        text = csv_bytes([[cell, -1.5, -1]], flag).decode()
        assert list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC)) == [
            [expected, -1.5, -1]
        ]


def test_a_file_holds_what_standard_output_does(capsys, model, new, tmp_path):
    main(words("predict M D", M=model, D=new))
    printed = capsys.readouterr().out
    assert predict(capsys, model, new, "-o", tmp_path / "out.csv") == []
    assert (tmp_path / "out.csv").read_bytes() == printed.encode()
    predict(capsys, model, new, "-o", tmp_path / "out.csv", "--excel")
    assert (tmp_path / "out.csv").read_bytes().startswith(b'\xef\xbb\xbf"id"')


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit MUTAG", "-o"),
        ("fit MUTAG -o OUT --model wl", "joblib"),
        ("fit MUTAG -o OUT --model gin --task regression", "can't do"),
        ("fit MUTAG -o LOST", "no folder"),
        ("fit NEW -o OUT --smiles-column structure", "--target"),
        ("fit NEW -o NEW", "is an input"),
        ("fit TU -o TU_FILE", "is an input"),
        ("predict MODEL NEW -o MODEL", "is an input"),
        ("predict NEW NEW -o OUT", "not a skdeepmap model"),
        ("predict LOST NEW -o OUT", "No such file"),
        ("predict MODEL LOST -o OUT", "no file"),
        ("predict MODEL TU -o OUT", "can't take these graphs"),
        ("predict MODEL TU", "but these"),
        ("predict MODEL EMPTY -o OUT", "no graphs"),
        ("predict MODEL LATE -o OUT --chunk-size 1", "quotation"),
        ("predict MODEL NEW --id-column name", "no column 'name'"),
        ("predict FEATURIZER NEW", "holds only DeepMapFeaturizer"),
        ("predict NETWORK NEW", "whole pipeline"),
    ],
)
def test_a_mistake_is_one_line_and_harms_no_file(command, message, model, new, tmp_path, capsys):
    paths = {name: tmp_path / name for name in ("OUT", "MODEL", "TU", "FEATURIZER", "NETWORK")}
    paths |= {name: tmp_path / f"{name}.csv" for name in ("EMPTY", "LATE")}
    paths |= {"NEW": new, "LOST": tmp_path / "no" / "x", "TU_FILE": tmp_path / "TU" / "TU_A.txt"}
    paths["OUT"].write_text("earlier")
    paths["EMPTY"].write_text("structure,code\n")
    paths["LATE"].write_text('structure,code\nCO,a\nCN,"b\n')
    shutil.copy(model, paths["MODEL"])
    save_tu(paths["TU"], SHAPES[:3])
    for name, step in zip(("FEATURIZER", "NETWORK"), load(model), strict=True):
        save(step, paths[name])

    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    before = files()
    with pytest.raises(SystemExit) as ending:
        sys.exit(main(words(command, **paths)))
    output = capsys.readouterr()
    (line,) = output.err.splitlines()
    assert (ending.value.code in (1, 2), output.out, files()) == (True, "", before)
    assert message in line


def test_a_file_with_no_readable_row_is_marked_and_fails(capsys, model, new):
    new.write_text("structure,code\nC(,a\n")
    assert main(words("predict M D", M=model, D=new)) == 1
    assert capsys.readouterr().out.splitlines()[1].startswith('"a","",')


def test_the_help_names_every_model_that_can_be_saved():
    assert NETWORKS_HELP.split(", ") == [name for name in MODEL_NAMES if name not in KERNEL_MODELS]


@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143)])
def test_a_signal_leaves_no_draft(name, status, model, new, tmp_path, monkeypatch):
    (out := tmp_path / "out.csv").write_text("earlier")
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(getattr(signal, name)))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(SystemExit) as ending:
            sys.exit(main(words("predict M D -o OUT", M=model, D=new, OUT=out)))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert (ending.value.code, out.read_text()) == (status, "earlier")
    assert set(tmp_path.iterdir()) == {new, out}


def test_rows_stream_and_tensorflow_is_silent(model, tmp_path):
    (tmp_path / "long.smi").write_text("CCO\n" * 200_000)
    command = words("-m skdeepmap predict M D --chunk-size 50", M=model, D=tmp_path / "long.smi")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = {name: v for name, v in os.environ.items() if not name.startswith("TF_")}
    with subprocess.Popen([sys.executable, *command], env=environment, **pipes) as process:
        lines = [process.stdout.readline() for _ in range(3)]
        process.stdout.close()
        noise = process.stderr.read()
    assert ([line[:4] for line in lines], noise) == ([b'"id"', b'"1",', b'"2",'], b"")
    assert process.returncode == 141
