"""The folds that every model of a comparison shares."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    check_cv,
)
from sklearn.utils import check_consistent_length, check_random_state, check_scalar

from skdeepmap.experiments.tasks import read_target

Fold = tuple[np.ndarray, np.ndarray]


def make_folds(
    y: Any,
    groups: Any = None,
    *,
    cv: Any = 10,
    n_repeats: int = 1,
    task: str | None = None,
    random_state: Any = 0,
) -> list[Fold]:
    """Return the ``(train, test)`` rows that `compare` uses, for any function's ``cv``.

    Parameters
    ----------
    y, groups, cv, n_repeats, task, random_state
        As in `compare`.

    Returns
    -------
    list of (ndarray, ndarray)

    Examples
    --------
    >>> sorted(test.tolist() for _, test in make_folds([0, 1, 0, 1], list("aabb"), cv=2))
    [[0, 1], [2, 3]]
    """
    y, task = read_target(y, task)
    check_consistent_length(y, groups)
    check_scalar(n_repeats, "n_repeats", Integral, min_val=1)
    if not isinstance(cv, Integral):
        if n_repeats != 1:
            raise ValueError("n_repeats needs cv to be a number: a splitter sets its own repeats.")
        return list(check_cv(cv).split(y, y, groups))
    n_units, units = (len(y), "graphs") if groups is None else (len(np.unique(groups)), "groups")
    if not 2 <= int(cv) <= n_units:
        raise ValueError(
            f"Can't make {cv} folds of {n_units} {units}: at least 2, at most one each."
        )
    if task == "classification":
        splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    else:
        splitter = KFold if groups is None else GroupKFold
    seed = as_seed(random_state)
    return [
        fold
        for repeat in range(n_repeats)
        for fold in splitter(cv, shuffle=True, random_state=seed + repeat).split(y, y, groups)
    ]


def as_seed(random_state: Any) -> int:
    """Return an integer as it is, and otherwise draw one."""
    random = check_random_state(random_state)
    return int(random_state if isinstance(random_state, Integral) else random.randint(2**31 - 1))
