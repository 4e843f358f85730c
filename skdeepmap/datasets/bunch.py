"""What every loader returns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import Bunch

from skdeepmap.graphs import Graphs


class Skipped(NamedTuple):
    """A row that could not be used: its id, its place in the file, and why."""

    id: str
    place: str
    reason: str


def narrow(target: np.ndarray) -> np.ndarray:
    """Return a column of whole numbers as integers, so that classes print as they were written."""
    if target.ndim == 1 and target.dtype.kind == "f":
        whole = (target == np.round(target)) & (np.abs(target) < 2**53)
        return target.astype(np.int64) if whole.all() else target
    return target


def dataset(
    data: Graphs,
    target: np.ndarray | None,
    *,
    return_X_y: bool = False,
    ids: Any = None,
    target_names: Sequence[str] = (),
    groups: np.ndarray | None = None,
    skipped: Sequence[Skipped] = (),
    **extras: Any,
) -> Any:
    """Return ``(data, target)`` or a `Bunch`. Ids are text, by default counting from 1."""
    if return_X_y:
        return data, target
    ids = range(1, len(data) + 1) if ids is None else ids
    return Bunch(
        data=data,
        target=target,
        ids=np.fromiter(map(str, ids), object, len(data)),
        target_names=list(target_names),
        groups=groups,
        skipped=list(skipped),
        **extras,
    )
