"""The default pipeline on NCI1 against GIN: a warm fit, and cross-validation from cold."""

from functools import partial
from pathlib import Path

import numpy as np
import processes
from harness import Rows, load, seconds
from sklearn.model_selection import StratifiedKFold, cross_val_score

from skdeepmap.experiments import make_model

FOLDS = StratifiedKFold(10, shuffle=True, random_state=7)
GIN_EPOCHS, TIMED_EPOCHS = 100, 10


def warm_fit(data: Path) -> Rows:
    """Time a fit, features included, in GIN's epochs."""
    import geometric_peers as peers

    X, y = load(data, "NCI1")
    ours = seconds(partial(make_model("deepmap", random_state=0).fit, X, y), repeats=3)
    theirs = peers.epoch_seconds(X, y)
    return [{"fit (s)": ours, "GIN's epoch (s)": theirs, "in GIN's epochs": ours / theirs}]


def our_folds(data: str, n_jobs: int) -> list[float]:
    """Return the accuracy on each fold."""
    model, (X, y) = make_model("deepmap", random_state=0), load(Path(data), "NCI1")
    return cross_val_score(model, X, y, cv=FOLDS, n_jobs=n_jobs, error_score="raise").tolist()


def gin_folds(data: str) -> float:
    """Run a few epochs of the first fold; return the seconds that the rest would add."""
    import geometric_peers as peers

    X, y = load(Path(data), "NCI1")
    graphs = peers.to_data(X, y)
    train, _ = next(FOLDS.split(X, y))
    epoch = peers.make_epoch(peers.GIN(graphs[0].num_features, 2), [graphs[i] for i in train])
    typical = np.median([seconds(epoch, repeats=1) for _ in range(TIMED_EPOCHS)])
    return typical * (FOLDS.n_splits * GIN_EPOCHS - TIMED_EPOCHS)


def cross_validation(n_jobs: int, data: Path) -> Rows:
    """Time both from a cold process."""
    ours, scores = processes.call(our_folds, data, n_jobs)
    theirs, untimed = processes.call(gin_folds, data)
    whole = theirs.seconds + untimed
    return [
        {"ours (s)": ours.seconds, "GIN (s)": whole, "speed-up": whole / ours.seconds}
        | {"ours (GB)": ours.gigabytes, "GIN (GB)": theirs.gigabytes, "accuracy": np.mean(scores)}
    ]


CASES = {"warm fit": warm_fit}
CASES |= {f"10 folds, n_jobs={n_jobs}": partial(cross_validation, n_jobs) for n_jobs in (1, 2)}
