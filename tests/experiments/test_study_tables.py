import csv
import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from skdeepmap.experiments.study.cells import Cell
from skdeepmap.experiments.study.costs import Costs
from skdeepmap.experiments.study.markup import to_csv, to_latex, to_rst
from skdeepmap.experiments.study.plan import make_plan
from skdeepmap.experiments.study.results import collect
from skdeepmap.experiments.study.store import Record, Store
from skdeepmap.experiments.study.summary import summarize
from skdeepmap.experiments.study.tables import write_tables

AWKWARD_NAMES = [
    *("PTC_MR", "set_", "*a* `b` |c| [1]_", ".. note:: x", "- item", "1. first", "#. x", "a::"),
    *(r"50% of C:\data & $x^2$", "me@site", "=1+1", "-2", "@x", "+a", "a\nb", ">>> x", "é, 'q'"),
]


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_docutils_reads_back_the_plain_text(name):
    core = pytest.importorskip("docutils.core")
    page = to_rst([["data set"], [name]], "caption")
    tree = core.publish_doctree(page, settings_overrides={"halt_level": 2})
    _, entry = tree.findall(lambda node: node.tagname == "entry")
    assert [node.tagname for node in entry.findall()] == ["entry", "paragraph", "#text"]
    assert entry.astext() == " ".join(name.split())


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_spreadsheet_finds_no_formula_and_numbers_keep_their_sign(name):
    text = to_csv(pd.DataFrame({"dataset": [name], "mean": [-0.5]}))
    _, row = csv.reader(io.StringIO(text))
    assert row == ["'" * (name[0] in "=+-@") + name, "-0.5"]


def test_latex_gets_no_command_from_a_name():
    lines = to_latex([["set", "x"], [r"[a_b] 5% & \bf{$~^#}", "1 ± 2"]], "A_B").splitlines()
    assert r"\caption{A\_B}" in lines
    assert (
        r"{[}a\_b{]} 5\% \& \textbackslash{}bf\{\$\textasciitilde{}\textasciicircum{}\#\}"
        r" & 1 $\pm$ 2 \\"
    ) in lines


@pytest.fixture
def study(mutag, tmp_path):
    X, _ = mutag
    rows = {"once": np.arange(40), "twice": np.tile(np.arange(40), 2), "other": np.arange(40, 160)}
    sets = {n: SimpleNamespace(data=X[at], target=at % 2, groups=None) for n, at in rows.items()}
    plan = make_plan(sets, ["deepmap-sp", "sp"], ["kernels"], n_folds=4)
    store = Store(tmp_path, plan)

    def fill(dataset, model, scores, seconds=1.0):
        folds = [{"score": score, "seconds": seconds} for score in scores]
        store.write(plan.tuned(dataset, model), Record("", 4, folds))

    return plan, store, fill


def test_the_summary_counts_only_sets_where_both_sides_ran(study):
    plan, store, fill = study
    for dataset in plan.problems:
        fill(dataset, "sp", [0.5, 0.6, 0.7, 0.8])
    fill("once", "deepmap-sp", [0.3, 0.41, 0.5, 0.59])
    fill("twice", "deepmap-sp", [0.9, 0.4, 0.9, 0.8])
    fill("other", "deepmap-sp", [1.0, 1.0])
    (row,) = summarize(plan, collect(plan, store)).itertuples(index=False)
    assert tuple(row) == ("deepmap-sp", "sp", 2, pytest.approx(-0.05), 1, 0, 1)


def test_costs_grow_with_the_data_and_the_search(study):
    plan, store, fill = study
    fill("once", "sp", [0.5] * 4, seconds=2)
    costs, searched = Costs(plan, store), plan.tuned("twice", "deepmap-sp")
    assert costs.of(Cell("twice", "sp")) == pytest.approx(16, rel=0.01)
    assert costs.of(searched) is None
    assert costs.of(searched, roughly=True) == pytest.approx(3 * 16, rel=0.01)


def test_a_wide_table_is_cut_into_parts_that_keep_every_column(mutag, tmp_path):
    core = pytest.importorskip("docutils.core")
    X, y = mutag
    sets = {"mine": SimpleNamespace(data=X, target=y, groups=None)}
    plan = make_plan(sets, ["deepmap-sp", "sp"], ["field-size"], field_sizes=[1, 2, 3, 4, 5])
    write_tables(plan, collect(plan, Store(tmp_path, plan)), tmp_path)
    tree = core.publish_doctree((tmp_path / "field-size.rst").read_text(encoding="utf-8"))
    heads = tree.findall(lambda node: node.tagname == "thead")
    assert [[entry.astext() for entry in head[0]] for head in heads] == [
        ["data set", "model", "r = 1", "r = 2", "r = 3", "r = 4"],
        ["data set", "model", "r = 5", "kernel"],
    ]
    bodies = tree.findall(lambda node: node.tagname == "tbody")
    assert [[row[1].astext() for row in body] for body in bodies] == [["deepmap-sp"]] * 2
    assert (tmp_path / "field-size.tex").read_text(encoding="utf-8").count(r"\begin{table}") == 2
