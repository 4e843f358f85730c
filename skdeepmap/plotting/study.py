"""The figures of the paper's study: one an experiment, with a panel for each data set."""

from math import ceil
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from skdeepmap.experiments.study.plan import KERNEL_OF
from skdeepmap.plotting.base import as_text
from skdeepmap.plotting.comparison import ComparisonDisplay
from skdeepmap.plotting.curves import FieldSizeDisplay, TrainingCurveDisplay

_CURVES = ("field-size", "power")


def save_figures(results: dict[str, pd.DataFrame], folder: Path) -> None:
    """Write ``NAME.png`` for each experiment's table, if any of its cells has run."""
    for name, table in results.items():
        (path := folder / f"{name}.png").unlink(missing_ok=True)
        if table["mean"].notna().any():
            draw_experiment(name, table).savefig(path, dpi=110)


def draw_experiment(name: str, table: pd.DataFrame) -> Figure:
    """Return a figure with a panel for each data set that has any result."""
    table = table[table.groupby("dataset")["mean"].transform("count") > 0]
    panels, is_curve = table.groupby("dataset", sort=False), name in _CURVES
    n_columns = min(len(panels), 3 if is_curve or len(panels) < 10 else 5)
    n_rows = ceil(len(panels) / n_columns)
    width, height = (4, 3.6) if is_curve else (2.5, 1 + 0.22 * panels.size().max())
    figure = Figure((2.2 + width * n_columns, height * n_rows), layout="constrained")
    names = dict.fromkeys([*KERNEL_OF, *table["model"][table["setting"].notna()]])
    colors = {model: f"C{at}" for at, model in enumerate(names)}
    colors |= {kernel: colors[model] for model, kernel in KERNEL_OF.items()}
    axes = figure.subplots(n_rows, n_columns, sharey=not is_curve, squeeze=False).ravel()
    for ax, (dataset, rows) in zip(axes, panels, strict=False):
        scale = 1000 if name == "time" else 100
        _panel(name, rows.assign(mean=rows["mean"] * scale, std=rows["std"] * scale), ax, colors)
        ax.set_title(as_text(dataset))
    for ax in axes[len(panels) :]:
        ax.remove()
    if is_curve:
        lines = {line.get_label(): line for ax in figure.axes for line in ax.lines}
        figure.legend(handles=lines.values(), loc="outside right center")
    return figure


def _panel(name: str, rows: pd.DataFrame, ax: Any, colors: dict[str, str]) -> None:
    if name in _CURVES:
        display = FieldSizeDisplay if name == "field-size" else TrainingCurveDisplay
        score = "accuracy (%)" if name == "field-size" else "training accuracy (%)"
        display(rows.drop(columns="std"), score_name=score, colors=colors).plot(ax)
        ax.get_legend().remove()
        return
    settings = rows["setting"].map(lambda setting: "" if pd.isna(setting) else f", {setting}")
    score = "ms for an epoch" if name == "time" else "accuracy (%)"
    ComparisonDisplay(rows.assign(model=rows["model"] + settings), score_name=score).plot(ax)
    if name == "time":
        ax.set_xscale("log")
        ax.set_xlim(rows["mean"].min() / 2, rows["mean"].max() * 2)
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter(NullFormatter())
