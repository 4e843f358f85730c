"""Fills the cells that a study still lacks."""

import warnings
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from time import perf_counter

from tqdm.auto import tqdm

from skdeepmap.experiments.stopwatch import Stopwatch
from skdeepmap.experiments.study.budget import EpochBudget, OverBudget, check_folds, check_kernel
from skdeepmap.experiments.study.cells import Cell
from skdeepmap.experiments.study.costs import Costs, duration
from skdeepmap.experiments.study.plan import Plan
from skdeepmap.experiments.study.store import Record, Store
from skdeepmap.experiments.workers import Workers
from skdeepmap.kernels.classifier import KernelClassifier

_PRIOR_SECONDS = 60


def run_study(plan: Plan, store: Store, limit: float, say: Callable[[str], None]) -> None:
    """Fill each cell that isn't done or known to take over ``limit`` seconds, saving every fold.

    A cell that fails is recorded with its error, and tried again by the next run.
    """
    distinct = {key: cell for cell, key in reversed(store.keys.items())}
    cells = [cell for cell, key in store.keys.items() if distinct[key] == cell]
    waiting = [cell for cell in cells if _is_due(store.read(cell), limit)]
    say(f"{len(cells)} cells, of which {len(waiting)} to run.")
    workers, costs, started = Workers(), Costs(plan, store), perf_counter()
    for count, cell in enumerate(waiting, start=1):
        cell_started = perf_counter()
        record = _fill(cell, plan, store, workers, limit)
        costs.learn(cell)
        now = perf_counter()
        line = f"[{count}/{len(waiting)}] {cell}: {_outcome(record)}"
        line += f" after {duration(now - cell_started)}"
        past, rest = (_work(part, costs, limit) for part in (waiting[:count], waiting[count:]))
        if past and rest:
            # The pace so far allows for the workers and the load; at first it is mostly compiling.
            pace = (now - started + _PRIOR_SECONDS) / (past + _PRIOR_SECONDS)
            line += f"; about {duration(pace * rest)} left"
        say(line)


def _work(cells: list[Cell], costs: Costs, limit: float) -> float:
    """Return the seconds that these cells take; those past the limit are given up early."""
    seconds = (costs.of(cell, roughly=True) or 0 for cell in cells)
    return sum(each for each in seconds if each <= limit)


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
        done, stopwatch = len(record.folds), Stopwatch()
        results = workers.run(trial, graphs, done)
        record.setup_seconds = stopwatch.seconds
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
