"""From the records of a study to a tidy table for each experiment."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from skdeepmap.experiments.significance import corrected_t_test, size_ratio
from skdeepmap.experiments.study.plan import Entry, Plan
from skdeepmap.experiments.study.store import Record, Store
from skdeepmap.experiments.trial import best_epoch

_COLUMNS = ["dataset", "model", "setting", "mean", "std", "p_value", "status", "estimated_seconds"]


def collect(plan: Plan, store: Store) -> dict[str, pd.DataFrame]:
    """Return the table of each experiment that has any cell.

    ``setting`` is the field size, epoch, protocol or rate that the experiment varies.
    """
    return {
        name: pd.DataFrame(
            [row for entry in entries for row in _rows(entry, plan, store)],
            columns=_COLUMNS,
            dtype=object,
        ).astype(dict.fromkeys(["mean", "std", "p_value", "estimated_seconds"], float))
        for name in plan.experiments
        if (entries := plan.entries(name))
    }


def _rows(entry: Entry, plan: Plan, store: Store) -> Iterator[dict[str, Any]]:
    cell, record = entry.cell, store.read(entry.cell)
    row = {"dataset": cell.dataset, "model": cell.model, "setting": entry.setting}
    row["status"] = record.status
    if record.status != "done":
        yield {**row, "estimated_seconds": record.estimated_seconds}
        return
    values = _read(record, entry.reading)
    if entry.reading == "train_curve":
        for epoch, scores in enumerate(values.T, start=1):
            yield {**row, "setting": epoch, "mean": scores.mean(), "std": scores.std()}
        return
    if entry.against in store.keys and (other := store.read(entry.against)).status == "done":
        ratio = size_ratio(plan.problems[cell.dataset].folds)
        row["p_value"] = corrected_t_test(values, _read(other, "score"), ratio)
    yield {**row, "mean": values.mean(), "std": values.std()}


def _read(record: Record, reading: str) -> np.ndarray:
    values = np.array([fold[reading] for fold in record.folds])
    if reading == "curve":
        return values[:, best_epoch(values)]
    # The first epoch includes compiling.
    return values[0, 1:] if reading == "epoch_seconds" else values
