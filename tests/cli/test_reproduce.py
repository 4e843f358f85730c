import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import skdeepmap
from skdeepmap.cli import main
from skdeepmap.cli.reproduce import EXPERIMENT_NAMES
from skdeepmap.datasets import save_tu
from skdeepmap.experiments import compare, make_model
from skdeepmap.experiments.models import deep
from skdeepmap.experiments.study import code_version, plan

EPOCHS = 4

# Dies, as under kill -9, once the third fold is on disk.
DYING_RUN = """
import os, sys
from skdeepmap.cli import main
from skdeepmap.experiments.study.store import Store

def write_then_die(store, cell, record, write=Store.write):
    write(store, cell, record)
    if len(record.folds) == 3:
        os._exit(9)

Store.write = write_then_die
main(sys.argv[1:])
"""


@pytest.fixture(scope="module")
def toy(mutag):
    X, y = mutag
    return X[::3], y[::3]


@pytest.fixture
def command(toy, tmp_path):
    save_tu(tmp_path / "data" / "toy", *toy)
    places = ["--data", tmp_path / "data", "--out", tmp_path / "out"]
    return ["reproduce", *map(str, places), "--datasets", "toy", "--folds", "4"]


@pytest.fixture
def folds_run(monkeypatch):
    """The index of each fold that this process runs."""
    from skdeepmap.experiments import workers

    indices, run_fold = [], workers.run_fold
    monkeypatch.setattr(workers, "run_fold", lambda *a: indices.append(a[-1]) or run_fold(*a))
    return indices


@pytest.fixture
def short_training(monkeypatch):
    monkeypatch.setitem(deep.PAPER_NETWORK, "max_epochs", EPOCHS)


def table(tmp_path, name):
    return pd.read_csv(tmp_path / "out" / f"{name}.csv")


def test_every_experiment_gives_what_compare_gives(command, toy, tmp_path, short_training, capsys):
    options = "--models deepmap-wl wl --field-sizes 1 5 --no-search"
    assert main([*command, *options.split()]) == 0
    assert " left" in capsys.readouterr().err
    written = {path.name for path in (tmp_path / "out").glob("*.*")}
    assert written >= {f"{n}.{s}" for n in EXPERIMENT_NAMES for s in ("csv", "rst", "tex")}
    assert tuple(plan.EXPERIMENTS) == EXPERIMENT_NAMES

    models = {
        "wl": "wl",
        "plain": "deepmap-wl",
        "narrow": make_model("deepmap-wl").set_params(deepmapfeaturizer__receptive_field_size=1),
        "fast": make_model("deepmap-wl").set_params(deepmapclassifier__learning_rate=0.01),
    }
    expected = compare(models, *toy, cv=4).set_index("model")
    wl, plain, narrow, fast = expected["mean"]
    (paper,) = compare("deepmap-wl", *toy, cv=4, protocol="paper")["mean"]
    for name, means in {
        "field-size": [narrow, plain, wl],
        "kernels": [wl, plain],
        "baselines": [plain],
        "protocol": [plain, paper],
        "rate": [plain, fast],
    }.items():
        assert table(tmp_path, name)["mean"].tolist() == pytest.approx(means, abs=1e-4)
    p_value = expected["p_value"]["plain"]
    assert table(tmp_path, "kernels")["p_value"][1] == pytest.approx(p_value, rel=1e-3)
    leads = [plain - wl, plain - narrow, paper - plain, fast - plain]
    assert table(tmp_path, "summary")["difference"].tolist() == pytest.approx(leads, abs=1e-4)
    assert table(tmp_path, "power")["setting"].dropna().tolist() == list(range(1, EPOCHS + 1))
    assert (table(tmp_path, "time")["mean"] > 0).all()


def test_the_inner_search_never_sees_a_test_fold(command, short_training, monkeypatch):
    sizes, fit = [], skdeepmap.DeepMapClassifier.fit

    def spy(self, X, y, **params):
        sizes.append((len(X), self.batch_size))
        return fit(self.set_params(batch_size=32), X, y, **params)

    monkeypatch.setattr(skdeepmap.DeepMapClassifier, "fit", spy)
    assert main([*command, "--models", "deepmap-sp", "--experiments", "kernels"]) == 0
    assert sizes[:2] == [(37, 32), (37, 256)]
    assert [n for n, _ in sizes[2::3]] == [47, 47, 47, 48]


def test_a_killed_run_resumes_at_the_next_fold(command, toy, tmp_path, folds_run):
    command += ["--models", "sp", "--experiments", "kernels"]
    assert subprocess.run([sys.executable, "-c", DYING_RUN, *command]).returncode == 9
    assert main([*command, "--report-only"]) == 0
    assert table(tmp_path, "kernels")["status"].tolist() == ["not run"]
    assert main(command) == main(command) == 0
    assert folds_run == [3]
    scores = np.array(table(tmp_path, "kernels")["scores"][0].split(), dtype=float)
    np.testing.assert_allclose(scores, compare("sp", *toy, cv=4)["scores"][0], atol=1e-4)


def other_seed(command, toy, tmp_path, monkeypatch):
    command += ["--seed", "1"]


def other_parameters(command, toy, tmp_path, monkeypatch):
    from skdeepmap.experiments.models import names

    changed = make_model("sp").set_params(Cs=(1, 10))
    monkeypatch.setitem(names._BASELINES, "sp", lambda seed: changed)


def other_vertex_label(command, toy, tmp_path, monkeypatch):
    (labels,) = (tmp_path / "data").rglob("*_node_labels.txt")
    labels.write_text("5" + labels.read_text()[1:])


def other_target(command, toy, tmp_path, monkeypatch):
    shutil.rmtree(tmp_path / "data")
    save_tu(tmp_path / "data" / "toy", toy[0], np.roll(toy[1], 1))


def other_library(command, toy, tmp_path, monkeypatch):
    monkeypatch.setattr(code_version, "_library_versions", lambda: ["0.0"])


def damaged_record(command, toy, tmp_path, monkeypatch):
    (record,) = (tmp_path / "out" / "cells").iterdir()
    record.write_text(record.read_text()[:40])


def edit(module, line):
    def change(command, toy, tmp_path, monkeypatch):
        copy = tmp_path / "code"
        shutil.copytree(code_version.ROOT, copy, ignore=shutil.ignore_patterns("__pycache__"))
        (copy / module).write_text(f"{(copy / module).read_text('utf-8')}{line}\n", "utf-8")
        monkeypatch.setattr(code_version, "ROOT", copy)

    return change


@pytest.mark.parametrize(
    ("change", "is_reused"),
    [
        (other_seed, False),
        (other_parameters, False),
        (other_vertex_label, False),
        (other_target, False),
        (other_library, False),
        (damaged_record, False),
        pytest.param(edit("utils/hashing.py", "CHANGED = 1"), False, id="imported code"),
        pytest.param(edit("experiments/trial.py", "CHANGED = 1"), False, id="running code"),
        pytest.param(edit("utils/hashing.py", "# changed"), True, id="comment"),
        pytest.param(edit("gnn/gin.py", "CHANGED = 1"), True, id="another model's code"),
    ],
)
def test_a_result_is_reused_only_if_nothing_it_depends_on_changed(
    change, is_reused, command, toy, tmp_path, monkeypatch, folds_run
):
    monkeypatch.setattr("skdeepmap.cli.reproduce._save_figures", lambda *_: None)
    command += ["--models", "sp", "--experiments", "kernels"]
    assert main(command) == 0
    change(command, toy, tmp_path, monkeypatch)
    assert main(command) == 0
    assert len(folds_run) == (4 if is_reused else 8)


@pytest.mark.parametrize("model", ["wl", "deepmap-wl"])
def test_a_cell_past_the_limit_stands_as_not_run_until_the_limit_is_raised(
    model, command, tmp_path, folds_run, short_training
):
    command += ["--models", model, "--experiments", "kernels", "--no-search"]
    assert main([*command, "--time-limit", "1e-9"]) == 0
    (row,) = table(tmp_path, "kernels").itertuples()
    assert (row.status, np.isnan(row.mean), row.seconds > 0) == ("not run", True, True)
    assert "not run (" in (tmp_path / "out" / "kernels.tex").read_text("utf-8")
    tried = len(folds_run)
    assert main([*command, "--time-limit", "1e-9"]) == 0
    assert len(folds_run) == tried < 4
    assert main(command) == 0
    assert table(tmp_path, "kernels")["status"].tolist() == ["done"]


def test_a_failed_cell_stops_no_other_and_is_tried_again(command, tmp_path, monkeypatch, capsys):
    from skdeepmap.experiments import workers

    def refuse_wl(model, graphs, precompute=workers.precompute):
        if model.param_grid:
            raise MemoryError("too large")
        return precompute(model, graphs)

    command += ["--models", "sp", "wl", "--experiments", "kernels"]
    with monkeypatch.context() as patch:
        patch.setattr(workers, "precompute", refuse_wl)
        assert main(command) == 1
    assert "toy: wl: too large" in capsys.readouterr().err.splitlines()[-1]
    assert table(tmp_path, "kernels")["status"].tolist() == ["done", "failed"]
    assert main(command) == 0
    records = (json.loads(path.read_text()) for path in (tmp_path / "out" / "cells").iterdir())
    assert [record["error"] for record in records] == [None, None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--datasets absent", "no absent.zip"),
        ("--models wl_oa", "Did you mean wl-oa"),
        ("--models wl --experiments time", "None of these experiments"),
        ("--folds 100", "toy: Can't make 100 folds"),
        ("--time-limit 0", "above 0"),
        ("--field-sizes 0", "--field-sizes"),
        ("--field-sizes 300", "--field-sizes"),
        ("--datasets ./elsewhere/toy", "Two data sets are called toy"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(options, message, command, tmp_path, capsys):
    with pytest.raises(SystemExit) as ending:
        sys.exit(main([*command, *options.split()]))
    (line,) = capsys.readouterr().err.splitlines()
    assert ending.value.code in (1, 2)
    assert message in line
    assert not (tmp_path / "out").exists()
