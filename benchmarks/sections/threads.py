"""Two jobs against one, on generated molecules."""

from functools import partial
from pathlib import Path

import processes
from generated import molecules
from harness import Rows, race
from sklearn.model_selection import cross_val_score

from skdeepmap.experiments import make_model


def row(one: float, two: float) -> Rows:
    """Return the times of one job and of two, and their ratio."""
    return [{"n_jobs=1 (s)": one, "n_jobs=2 (s)": two, "speed-up": one / two}]


def featurizer(model: str, data: Path) -> Rows:
    """Learn from and transform 40,000 graphs."""
    X, _ = molecules(40_000)
    steps = (make_model(model)[0].set_params(n_jobs=n_jobs) for n_jobs in (1, 2))
    return row(*race(*(partial(step.fit_transform, X) for step in steps)))


def four_folds(n_jobs: int) -> None:
    """Cross-validate ``deepmap-wl``, for five epochs, on 20,000 graphs."""
    model = make_model("deepmap-wl", random_state=0)
    model[-1].set_params(max_epochs=5, early_stopping=False)
    cross_val_score(model, *molecules(20_000), cv=4, n_jobs=n_jobs, error_score="raise")


def cross_validation(data: Path) -> Rows:
    """Start from cold, so that the workers' imports and compiling count."""
    return row(*(processes.call(four_folds, n_jobs)[0].seconds for n_jobs in (1, 2)))


CASES = {f"featurizer of {name}": partial(featurizer, name) for name in ("deepmap", "deepmap-wl")}
CASES |= {"cross_val_score": cross_validation}
