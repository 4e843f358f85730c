"""The default pipeline on NCI1 against GIN: a warm fit, and cross-validation from cold."""

from functools import partial
from pathlib import Path

import numpy as np
import processes
from harness import Rows, load, race, seconds
from sklearn.model_selection import StratifiedKFold, cross_val_score

from skdeepmap.experiments import make_model

FOLDS = StratifiedKFold(10, shuffle=True, random_state=7)
GIN_EPOCHS, TIMED_EPOCHS = 100, 10


def warm_fit(data: Path) -> Rows:
    """Time a fit, features included, in GIN's epochs."""
    import geometric_peers as peers

    X, y = load(data, "NCI1")
    graphs = peers.to_data(X, y)
    epoch = peers.make_epoch(peers.GIN(graphs[0].num_features, 2), graphs)
    ours, theirs = race(partial(make_model("deepmap", random_state=0).fit, X, y), epoch)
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


def cross_validation(data: Path) -> Rows:
    """Time both from a cold process."""
    theirs, untimed = processes.call(gin_folds, data)
    whole, rows = theirs.seconds + untimed, []
    for n_jobs in (1, 2):
        ours, scores = processes.call(our_folds, data, n_jobs)
        rows.append(
            {"n_jobs": n_jobs, "ours (s)": ours.seconds, "GIN (s)": whole}
            | {"speed-up": whole / ours.seconds}
            | {"ours (GB)": ours.gigabytes, "GIN (GB)": theirs.gigabytes}
            | {"accuracy": np.mean(scores), "on folds 0 to 2": np.mean(scores[:3])}
        )
    return rows


CASES = {"warm fit": warm_fit, "ten folds": cross_validation}
