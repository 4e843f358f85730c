"""Which training graphs are held out to make choices on."""

import numpy as np
from sklearn.model_selection import GroupShuffleSplit

from skdeepmap.network.targets import Targets

#: A set with fewer graphs holds none out by default: so few would give a noisy answer.
MIN_GRAPHS_FOR_HOLDOUT = 1500
#: More held-out graphs than this would tell no more.
MAX_HELD_OUT = 5000


def hold_out(
    targets: Targets, fraction: float, groups: np.ndarray | None, random: np.random.Generator
) -> np.ndarray:
    """Return a mask of held-out graphs: whole groups, or else a like share of each class.

    Without groups, a class keeps at least one graph. A single group can't be split, so then none
    is held out.
    """
    n = len(targets)
    fraction = min(fraction, MAX_HELD_OUT / n)
    held = np.zeros(n, dtype=bool)
    if groups is not None:
        if (n_groups := len(np.unique(groups))) > 1:
            size = max(1, int(fraction * n_groups))
            split = GroupShuffleSplit(1, test_size=size, random_state=int(random.integers(2**31)))
            held[next(split.split(held, groups=groups))[1]] = True
        return held
    strata = targets.values.argmax(axis=1) if targets.loss == "softmax" else np.zeros(n)
    order = np.lexsort((random.random(n), strata))
    spaced = np.diff(np.floor(np.arange(n + 1) * fraction + random.random())) > 0
    held[order] = spaced & (np.diff(strata[order], prepend=-1) == 0)
    return held
