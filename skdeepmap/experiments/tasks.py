"""What kind of target ``y`` is."""

from typing import Any

import numpy as np
import pandas as pd

TASKS = ("classification", "multilabel", "regression")
# Whole numbers with more distinct values than this may as well be counts as classes.
_MANY_CLASSES = 20


def check_task(task: str) -> None:
    """Refuse a name that is not in `TASKS`."""
    if task not in TASKS:
        raise ValueError(f"task must be one of {', '.join(TASKS)}, not {task!r}.")


def read_target(y: Any, task: str | None = None) -> tuple[np.ndarray, str]:
    """Return ``y`` as an array, and its task: the given one if it suits, or else the plain one."""
    if y is None:
        raise ValueError("There is no target y.")
    y = np.asarray(y)
    if y.ndim not in (1, 2) or not y.size:
        raise ValueError(f"y must have a value or a row for each graph, not the shape {y.shape}.")
    if y.ndim == 2:
        y = y[:, 0] if y.shape[1] == 1 else np.where(pd.isna(y), np.nan, y).astype(float)
    if y.ndim == 1 and (missing := np.flatnonzero(pd.isna(y))).size:
        raise ValueError(f"Graph {missing[0]} has no target.")
    if y.dtype == object:
        y = pd.Series(y).infer_objects().to_numpy()
    task = _plain_task(y) if task is None else task
    check_task(task)
    if problem := _mismatch(y, task):
        raise ValueError(f"The task is {task}, but the target {problem}.")
    return y, task


def _plain_task(y: np.ndarray) -> str:
    if y.ndim == 2:
        return "multilabel" if _are_labels(y) else "regression"
    if _has_fractions(y):
        return "regression"
    n_values = len(pd.unique(y))
    if y.dtype.kind in "iuf" and n_values > _MANY_CLASSES:
        raise ValueError(
            f"The target has {n_values} different whole numbers, which may be classes or amounts. "
            "Say which with task= (--task): classification or regression."
        )
    return "classification"


def _mismatch(y: np.ndarray, task: str) -> str | None:
    if task == "regression":
        return None if y.dtype.kind in "biuf" else "is not numbers"
    if task == "multilabel":
        return None if y.ndim == 2 and _are_labels(y) else "is not several columns of 0 and 1"
    if y.ndim == 2:
        return "has several columns"
    if _has_fractions(y):
        return "is continuous"
    return "has only one class" if len(pd.unique(y)) < 2 else None


def _are_labels(table: np.ndarray) -> bool:
    return bool(np.isin(table[~np.isnan(table)], (0, 1)).all())


def _has_fractions(y: np.ndarray) -> bool:
    return y.dtype.kind == "f" and bool((y != np.round(y)).any())
