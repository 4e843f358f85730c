"""Choose a Gram matrix and C on inner folds, without waiting for hopeless fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

#: Once this many graphs are held out, further folds cost much and rarely change the choice.
ENOUGH_HELD_OUT = 700
#: Against SVC's default, this halves the time and changes about one prediction in a hundred.
SEARCH_TOLERANCE = 0.1
_SLOW_STEPS_A_GRAPH = 3


def held_out_masks(codes: np.ndarray, cv: int, random: np.random.RandomState) -> list[np.ndarray]:
    """Return stratified folds. Unlike scikit-learn's, they allow classes of any size."""
    order = random.permutation(len(codes))
    folds = np.empty(len(codes), dtype=np.int64)
    folds[order[np.argsort(codes[order], kind="stable")]] = np.arange(len(codes)) % cv
    masks: list[np.ndarray] = []
    for held in (folds == fold for fold in np.unique(folds)):
        if len(np.unique(codes[~held])) > 1 and np.sum(masks) < ENOUGH_HELD_OUT:
            masks.append(held)
    return masks


def make_svm(gram: np.ndarray, rows: np.ndarray, C: float, class_weight: Any) -> SVC:
    """Return an SVM for which C means the same whatever the scale of the kernel's values."""
    scale = np.abs(gram[rows, rows]).mean() or 1.0
    return SVC(C=C / scale, kernel="precomputed", class_weight=class_weight)


def choose(
    grams: Sequence[np.ndarray],
    rows: np.ndarray,
    y: np.ndarray,
    Cs: Sequence[float],
    class_weight: Any,
    masks: list[np.ndarray],
) -> tuple[int, int]:
    """Return the positions of the best matrix and C; ties go to the earliest.

    ``Cs`` rise. A weak kernel with a large C can take fifty times as long as the winner. So a
    pair is dropped once it trails the leader by two standard errors and, if it was slow to solve
    as well, so are its matrix's larger Cs. Those are also skipped once C bounds no coefficient,
    as they would give the same machine.
    """
    worth = compute_sample_weight(class_weight, y)
    best, leader = (0, 0), np.zeros(0)
    # The last matrices are the deepest: they are quick to solve, and set a high mark.
    for at in reversed(range(len(grams)) if masks else ()):
        splits = [_split(grams[at], rows, held) for held in masks]
        for column, C in enumerate(Cs):
            svm = make_svm(grams[at], rows, C, class_weight).set_params(tol=SEARCH_TOLERANCE)
            gains, n_unbound = np.zeros(0), 0
            for held, (train, test) in zip(masks, splits, strict=True):
                is_right = svm.fit(train, y[~held]).predict(test) == y[held]
                gains = np.append(gains, is_right * worth[held])
                n_unbound += np.abs(svm.dual_coef_).max() < svm.C * svm.class_weight_.min()
                if _trails(gains, leader):
                    break
            if not _trails(gains, leader):
                if not len(leader) or (gains.sum(), best) > (leader.sum(), (at, column)):
                    best, leader = (at, column), gains
            elif svm.n_iter_.max() > _SLOW_STEPS_A_GRAPH * len(rows):
                break
            if n_unbound == len(masks):
                break
    return best


def _split(gram: np.ndarray, rows: np.ndarray, held: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return gram[np.ix_(rows[~held], rows[~held])], gram[np.ix_(rows[held], rows[~held])]


def _trails(gains: np.ndarray, leader: np.ndarray) -> bool:
    if not len(leader):
        return False
    behind = leader[: len(gains)] - gains
    return bool(behind.sum() > 2 * np.linalg.norm(behind))
