"""From the records of a study to a tidy table for each experiment."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from skdeepmap.experiments.significance import corrected_t_test, size_ratio
from skdeepmap.experiments.study.costs import Costs
from skdeepmap.experiments.study.plan import Entry, Plan
from skdeepmap.experiments.study.store import Record, Store
from skdeepmap.experiments.trial import best_epoch

_NUMBERS = ["mean", "std", "p_value", "seconds"]
_COLUMNS = ["dataset", "model", "setting", "status", *_NUMBERS, "scores"]


def collect(plan: Plan, store: Store) -> dict[str, pd.DataFrame]:
    """Return the table of each experiment that has any cell.

    ``setting`` is the field size, epoch, protocol or rate that the experiment varies. ``seconds``
    is the cell's cost, which is an estimate if it hasn't run, and ``scores`` are by fold.
    """
    costs = Costs(plan, store)
    return {
        name: pd.DataFrame(
            [row for entry in entries for row in _rows(entry, plan, store, costs)],
            columns=_COLUMNS,
            dtype=object,
        ).astype(dict.fromkeys(_NUMBERS, float))
        for name in plan.experiments
        if (entries := plan.entries(name))
    }


def _rows(entry: Entry, plan: Plan, store: Store, costs: Costs) -> Iterator[dict[str, Any]]:
    cell, record = entry.cell, store.read(entry.cell)
    row = {"dataset": cell.dataset, "model": cell.model, "setting": entry.setting}
    row |= {"status": record.status, "seconds": costs.of(cell)}
    if record.status != "done":
        yield row
        return
    values = _read(record, entry.reading)
    if entry.reading == "train_curve":
        for epoch, scores in enumerate(values.T, start=1):
            yield {**row, "setting": epoch, "mean": scores.mean(), "std": scores.std()}
        return
    if entry.against in store.keys and (other := store.read(entry.against)).status == "done":
        ratio = size_ratio(plan.problems[cell.dataset].folds)
        row["p_value"] = corrected_t_test(values, _read(other, "score"), ratio)
    yield {**row, "mean": values.mean(), "std": values.std(), "scores": values.tolist()}


def _read(record: Record, reading: str) -> np.ndarray:
    values = np.array([fold[reading] for fold in record.folds])
    if reading == "curve":
        return values[:, best_epoch(values)]
    # The first epoch includes compiling.
    return values[0, 1:] if reading == "epoch_seconds" else values
