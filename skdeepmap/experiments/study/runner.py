"""Fills the cells that a study still lacks."""

import warnings
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from time import perf_counter

import numpy as np
from tqdm.auto import tqdm

from skdeepmap.experiments.study.budget import EpochBudget, OverBudget, check_folds, check_kernel
from skdeepmap.experiments.study.cells import Cell
from skdeepmap.experiments.study.plan import Plan
from skdeepmap.experiments.study.store import Record, Store
from skdeepmap.experiments.workers import Workers
from skdeepmap.kernels.classifier import KernelClassifier


def run_study(plan: Plan, store: Store, limit: float, say: Callable[[str], None]) -> None:
    """Fill each cell that isn't done or known to take over ``limit`` seconds, saving every fold.

    A cell that fails is recorded with its error, and tried again by the next run.
    """
    distinct = {key: cell for cell, key in reversed(store.keys.items())}
    cells = [cell for cell, key in store.keys.items() if distinct[key] == cell]
    waiting = [cell for cell in cells if _is_due(store.read(cell), limit)]
    say(f"{len(cells)} cells, of which {len(waiting)} to run.")
    spent: dict[Cell, float] = {}
    workers = Workers()
    for count, cell in enumerate(waiting, start=1):
        started = perf_counter()
        record = _fill(cell, plan, store, workers, limit)
        spent[cell] = perf_counter() - started
        line = f"[{count}/{len(waiting)}] {cell}: {_outcome(record)} after {duration(spent[cell])}"
        if rest := waiting[count:]:
            line += f"; about {duration(time_left(rest, spent, plan, limit))} left"
        say(line)


def time_left(cells: list[Cell], spent: dict[Cell, float], plan: Plan, limit: float) -> float:
    """Estimate each cell from the latest like it, scaled by the size of the data."""
    rates = {replace(c, dataset=""): seconds / plan.size(c.dataset) for c, seconds in spent.items()}
    usual = float(np.median(list(rates.values())))
    costs = (rates.get(replace(c, dataset=""), usual) * plan.size(c.dataset) for c in cells)
    return sum(min(cost, limit) for cost in costs)


def duration(seconds: float) -> str:
    """Return a rough time, such as ``12 min``."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _is_due(record: Record, limit: float) -> bool:
    return record.status != "done" and (record.estimated_seconds or 0) <= limit


def _outcome(record: Record) -> str:
    if record.status == "done":
        return "done"
    if record.status == "failed":
        return f"failed ({record.error})"
    return f"would take about {duration(record.estimated_seconds or 0)}, so given up"


def _fill(cell: Cell, plan: Plan, store: Store, workers: Workers, limit: float) -> Record:
    trial, graphs = store.trials[cell], plan.problems[cell.dataset].graphs
    record = replace(store.read(cell), estimated_seconds=None, error=None)
    try:
        if not isinstance(trial.model, KernelClassifier):
            trial = replace(trial, first_fold_callback=EpochBudget(trial, limit))
        elif not record.folds:
            check_kernel(trial, graphs, limit)
        done = len(record.folds)
        results = workers.run(trial, graphs, done)
        bar = tqdm(None, str(cell), record.n_folds, False, initial=done, unit="fold", disable=None)
        with warnings.catch_warnings(), closing(results), bar:
            warnings.filterwarnings("ignore", ".*adjusting the input task iterator")
            for result in results:
                record.folds.append(result)
                store.write(cell, record)
                bar.update()
                check_folds(record.folds, record.n_folds, limit)
    except OverBudget as estimate:
        record.estimated_seconds = estimate.args[0]
    except (ValueError, MemoryError) as error:
        record.error = str(error) or type(error).__name__
    store.write(cell, record)
    return record
