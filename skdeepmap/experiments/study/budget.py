"""Early estimates of a cell's cost, so that one past the time limit is given up cheaply."""

from typing import Any

import numpy as np
from sklearn.model_selection import ParameterGrid

from skdeepmap.experiments.stopwatch import Stopwatch
from skdeepmap.experiments.study.cells import stops_early
from skdeepmap.experiments.trial import FoldResult, Trial
from skdeepmap.experiments.watching import EpochWatcher, is_search, network_of
from skdeepmap.graphs import Graphs
from skdeepmap.kernels.base import gram_matrices

_EPOCHS_TO_JUDGE_BY = 3
_FIRST_SAMPLE = 16
# The sample stops growing when it takes this share of the limit.
_PILOT_SHARE = 0.005


class OverBudget(Exception):
    """A cell would pass the time limit. The one argument is its estimated cost in seconds."""


class EpochBudget(EpochWatcher):
    """A callback that raises `OverBudget` if a trial's epochs would together pass the limit."""

    def __init__(self, trial: Trial, limit: float) -> None:
        super().__init__()
        n_fits = len(trial.folds)
        if is_search(trial.model):
            n_fits *= len(ParameterGrid(trial.model.param_grid)) + 1
        network = network_of(trial.model)
        n_epochs = network.max_epochs
        if stops_early(network, trial.folds):
            n_epochs = min(n_epochs, network.n_iter_no_change + 1)
        self.n_fits, self.least_epochs, self.limit = n_fits, n_epochs, limit

    def on_fit_task_end(self, estimator: Any, context: Any) -> None:  # type: ignore[override]
        super().on_fit_task_end(estimator, context, fitted_estimator=None)
        if len(self.seconds) >= _EPOCHS_TO_JUDGE_BY:
            n_epochs = max(self.least_epochs, len(self.seconds))
            _check(self.n_fits * n_epochs * min(self.seconds), self.limit)


def check_kernel(trial: Trial, graphs: Graphs, limit: float) -> None:
    """Raise `OverBudget` if Gram matrices of growing samples show that all would take too long."""
    kernel, grid = trial.model.kernel, trial.model.param_grid or {}
    n_times = len(trial.folds) if kernel.learns_from_data else 1
    by_size = np.argsort(graphs.sizes, kind="stable")

    def seconds_for(n: int) -> float:
        sample = graphs[by_size[((np.arange(n) + 0.5) * len(graphs) / n).astype(int)]]
        stopwatch = Stopwatch()
        list(gram_matrices(kernel, grid, sample))
        return stopwatch.seconds

    n = _FIRST_SAMPLE
    if len(graphs) < 4 * n or np.isinf(limit):
        return
    seconds_for(4)  # Compiles.
    latest = seconds_for(n)
    # The cost grows between linearly and quadratically.
    while n_times * latest * (len(graphs) / n) ** 2 > limit:
        n, earlier = 2 * n, latest
        latest = seconds_for(n)
        if latest > _PILOT_SHARE * limit or 4 * n > len(graphs):
            power = np.clip(np.log2(latest / earlier), 1, 2)
            return _check(n_times * latest * (len(graphs) / n) ** power, limit)


def check_folds(done: list[FoldResult], n_folds: int, limit: float) -> None:
    """Raise `OverBudget` if the folds so far show that all would take too long.

    The first fold alone tells little, since it compiles; past half way, finishing is worth more.
    """
    if 2 <= len(done) <= n_folds / 2:
        _check(n_folds * min(fold["seconds"] for fold in done), limit)


def _check(seconds: float, limit: float) -> None:
    if seconds > limit:
        raise OverBudget(float(seconds))
