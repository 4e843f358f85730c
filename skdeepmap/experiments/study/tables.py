"""Lays out each experiment's table for a page, and writes it in three formats."""

from pathlib import Path
from typing import Any

import pandas as pd

from skdeepmap.experiments.study.costs import duration
from skdeepmap.experiments.study.markup import to_csv, to_latex, to_rst
from skdeepmap.experiments.study.plan import KERNEL_OF, Plan
from skdeepmap.experiments.study.summary import LEVEL, summarize

_COLUMNS_ON_A_PAGE = 4
_DEEP_MAP_OF = {kernel: model for model, kernel in KERNEL_OF.items()}
_ACCURACY = "Accuracy in percent, mean ± deviation over {folds} folds"
_NESTED = "Nothing is chosen on test folds."
_CAPTIONS = {
    "field-size": f"{_ACCURACY}, by the size of the receptive field. {_NESTED}",
    "power": "Training accuracy in percent, mean ± deviation over {folds} folds; for networks, "
    "after the last epoch.",
    "kernels": f"{_ACCURACY}: each deep map beside its kernel. {_NESTED} {{search}}",
    "baselines": f"{_ACCURACY}. {_NESTED} {{search}}",
    "time": "Milliseconds for one epoch on a training fold, mean ± deviation, without compiling.",
    "protocol": f"{_ACCURACY}. The paper's protocol chooses the epoch on the test folds.",
    "rate": f"{_ACCURACY}, by learning rate. {_NESTED}",
    "summary": "Mean difference in points of accuracy, over the sets where both sides ran, and the "
    f"number of sets with a lead. A lead is clear at p < {LEVEL} in the corrected t-test.",
}
_SEARCH = {
    True: "The paper's models search their depth or graphlet size, and the batch size.",
    False: "The paper's models keep their fixed settings, with no search.",
}


def write_tables(plan: Plan, results: dict[str, pd.DataFrame], folder: Path) -> None:
    """Write ``NAME.csv``, ``NAME.rst`` and ``NAME.tex`` for each experiment, and ``summary``."""
    n_folds, summary = len(next(iter(plan.problems.values())).folds), summarize(plan, results)
    for name, table in {**results, "summary": summary}.items():
        rows = _lay_out_summary(table) if table is summary else _lay_out(name, table)
        caption = _CAPTIONS[name].format(folds=n_folds, search=_SEARCH[plan.search]).strip()
        if any(cell.startswith("not run (") for row in rows for cell in row[1:]):
            caption += " In brackets: the estimated cost on one core."
        parts = [rows] if table is summary else _split(rows, 1 + (name == "field-size"))
        captions = [caption] + ["Continued."] * (len(parts) - 1)
        texts = {"csv": to_csv(table)}
        for suffix, mark_up in (("rst", to_rst), ("tex", to_latex)):
            texts[suffix] = "\n".join(map(mark_up, parts, captions))
        for suffix, text in texts.items():
            (folder / f"{name}.{suffix}").write_text(text, encoding="utf-8")


def _split(rows: list[list[str]], n_labels: int) -> list[list[list[str]]]:
    """Cut a table into parts that fit across a page, each with the first ``n_labels`` columns."""
    return [
        [row[:n_labels] + row[start : start + _COLUMNS_ON_A_PAGE] for row in rows]
        for start in range(n_labels, len(rows[0]), _COLUMNS_ON_A_PAGE)
    ]


def _lay_out_summary(table: pd.DataFrame) -> list[list[str]]:
    table = table.assign(difference=[f"{100 * lead:+.1f}" for lead in table["difference"]])
    return [[name.replace("_", " ") for name in table], *table.astype(str).to_numpy().tolist()]


def _lay_out(name: str, table: pd.DataFrame) -> list[list[str]]:
    """Return rows of text: a column for each model, or for each field size."""
    if name == "power":
        table = table.drop_duplicates(["dataset", "model"], keep="last").assign(setting=None)
    scale = 1000 if name == "time" else 100
    grid: dict[tuple[str, ...], dict[str, Any]] = {}
    for item in table.itertuples():
        setting = "" if pd.isna(item.setting) else str(item.setting)
        row: tuple[str, ...] = (item.dataset,)
        column = f"{item.model}, {setting}" if setting else item.model
        if name == "field-size":
            row = item.dataset, _DEEP_MAP_OF.get(item.model, item.model)
            column = f"r = {setting}" if setting else "kernel"
        grid.setdefault(row, {})[column] = item
    columns = list(dict.fromkeys(column for items in grid.values() for column in items))
    rows = [["data set", *["model"] * (name == "field-size"), *columns]]
    rows += [[*row, *(_cell(items.get(c), scale) for c in columns)] for row, items in grid.items()]
    if len(grid) > 1 and name not in ("field-size", "time"):
        means = (pd.Series([items[c].mean for items in grid.values()]) for c in columns)
        rows.append(["mean", *("" if m.hasnans else f"{scale * m.mean():.1f}" for m in means)])
    return rows


def _cell(item: Any, scale: int) -> str:
    if item is None:
        return ""
    if item.status == "done":
        return f"{scale * item.mean:.1f} ± {scale * item.std:.1f}"
    has_estimate = item.status == "not run" and pd.notna(item.seconds)
    return f"not run ({duration(item.seconds)})" if has_estimate else item.status
