import json
import os
import signal
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score

from skdeepmap.cli import main
from skdeepmap.cli.run_options import MODELS_HELP
from skdeepmap.datasets import save_tu
from skdeepmap.experiments import MODEL_NAMES, make_model

RINGS = ["c1ccccc1", "C1CCCCC1", "c1ccncc1", "C1CCCC1"]


def evaluate(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments), "--json"]) == 0
    output = capsys.readouterr()
    return json.loads(output.out), output.err


@pytest.fixture
def molecules(tmp_path):
    """Amines against alcohols, with one row that doesn't parse."""
    pytest.importorskip("rdkit")
    rows = [
        f"{end}{'C' * n}{ring},{end == 'N':d},{n + 0.5},{'' if n == 2 else int(n > 1)}"
        for ring in RINGS
        for end in "NO"
        for n in (1, 2, 3)
    ]
    rows.insert(3, "C1CC,1,0.5,0")
    (tmp_path / "m.csv").write_text("\n".join(["smiles,amine,length,long", *rows]))
    return tmp_path / "m.csv"


def test_json_holds_scikit_learns_scores_and_progress_stays_out_of_it(capsys, mutag):
    (row,), progress = evaluate(capsys, "MUTAG", "--model", "sp", "--folds", 3, "--seed", 4)
    folds = StratifiedKFold(3, shuffle=True, random_state=4)
    scores = cross_val_score(make_model("sp", random_state=4), *mutag, cv=folds)
    assert row["model"] == "sp"
    np.testing.assert_allclose(
        [row["mean"], row["std"], *row["scores"]], [scores.mean(), scores.std(), *scores]
    )
    assert row["seconds"] > 0
    assert "/3" in progress


def test_the_table_has_a_row_for_each_model(capsys):
    arguments = ["MUTAG", "--model", "sp", "--model", "wl", "--folds", "2", "--quiet"]
    rows, _ = evaluate(capsys, *arguments)
    main(["evaluate", *arguments])
    output = capsys.readouterr()
    shown = [line.split()[:2] for line in output.out.splitlines()[2:4]]
    assert shown == [[row["model"], f"{100 * row['mean']:.1f}%"] for row in rows]
    assert output.err == ""


def test_skipped_rows_are_reported_and_shift_no_label(capsys, molecules):
    options = "--target amine --skip-invalid --groups scaffold --model sp --folds 4"
    (row,), notes = evaluate(capsys, molecules, *options.split(), "--scoring", "roc_auc")
    assert row["scores"] == [1, 1, 1, 1]
    assert "Skipped 1 of 25" in notes
    assert "line 5" in notes


def test_regression_and_missing_labels_get_their_own_scorers(capsys, molecules):
    options = ["--skip-invalid", "--model", "deepmap-wl", "--folds", "2", "--target"]
    (row,), _ = evaluate(capsys, molecules, *options, "length", "long")
    assert row["scoring"] == "neg_root_mean_squared_error"
    assert np.isfinite(row["scores"]).all()
    assert max(row["scores"]) < 0
    (row,), _ = evaluate(capsys, molecules, *options, "amine", "long")
    assert row["scoring"] == "roc_auc"
    assert row["mean"] > 0.75


def test_other_formats_and_their_options(capsys, tmp_path):
    graphs = [make(n) for n in range(4, 10) for make in (nx.cycle_graph, nx.star_graph)]
    save_tu(tmp_path / "shapes", graphs, [0, 1] * 6)
    (tmp_path / "xml").mkdir()
    edges = ["set;a;b;kind"]
    for at, graph in enumerate(graphs):
        graph.graph["kind"] = at % 2
        nx.write_graphml(graph, tmp_path / "xml" / f"{at}.graphml")
        edges += [f"g{at};{u};{v};{at % 2}" for u, v in graph.edges]
    (tmp_path / "e.csv").write_text("\n".join(edges))
    for name, options in {
        "shapes": "",
        "xml": "--target kind",
        "e.csv": "--target kind --graph-column set --end-columns a b",
    }.items():
        (row,), _ = evaluate(capsys, tmp_path / name, *options.split(), "--model=wl", "--folds=2")
        assert row["mean"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("./absent.zip", "no file"),
        ("MUTAG --model deepmap_wl", "Did you mean deepmap-wl"),
        ("MUTAG --folds 1", "--folds"),
        ("MUTAG --folds 500", "500 folds of 188"),
        ("MUTAG --seed -1", "--seed"),
        ("MUTAG --jobs 0", "--jobs"),
        ("MUTAG --scoring auc", "no scorer 'auc'"),
        ("MUTAG --target y", "no columns"),
        ("MUTAG --task multilabel", "several columns"),
        ("CSV --skip-invalid", "--target"),
        ("CSV --target amine", "--skip-invalid"),
        ("CSV --target colour", "colour"),
        ("CSV --target amine --encoding klingon", "klingon"),
    ],
)
def test_a_mistake_is_one_line(arguments, message, molecules, capsys):
    words = [str(molecules) if word == "CSV" else word for word in arguments.split()]
    with pytest.raises(SystemExit) as ending:
        sys.exit(main(["evaluate", *words]))
    output = capsys.readouterr()
    (line,) = output.err.splitlines()
    assert ending.value.code in (1, 2)
    assert message in line
    assert output.out == ""


def test_the_help_names_every_model():
    assert MODELS_HELP.split(", ") == list(MODEL_NAMES)


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
def test_neither_tensorflow_nor_ctrl_c_makes_noise():
    command = "-m skdeepmap evaluate MUTAG --model deepmap-wl --folds 2 --repeats 500"
    with subprocess.Popen(
        [sys.executable, *command.split()],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        lines = []
        for line in process.stderr:
            lines.append(line)
            if " 1/1000" in line:
                os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130
    assert [line for line in lines if line.strip() and "/1000 [" not in line] == []
