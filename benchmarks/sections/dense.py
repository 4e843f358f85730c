"""``deepmap-wl`` against the same network on the dense tensor."""

import time
from functools import partial
from itertools import product
from math import prod
from pathlib import Path

import numpy as np
import processes
from harness import Rows, load, seconds
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from skdeepmap.experiments import make_model

FIELD_SIZES, BATCH_SIZES, N_FOLDS, N_EPOCHS = (2, 4, 6, 8), (32, 256), 5, 100
TIMED_EPOCHS = 5


def dense_epoch(data: str, name: str) -> float:
    """Time a step on one batch that is already built, and scale it to the whole set."""
    import keras
    from dense_peer import dense_network

    X, y = load(Path(data), name)
    fields = make_model("deepmap-wl")[0].fit_transform(X)
    batch = keras.ops.convert_to_tensor(fields[:32].toarray())
    classes = np.unique(y, return_inverse=True)[1]
    model = dense_network(fields.shape, fields.field_size, int(classes.max()) + 1)
    return seconds(partial(model.train_on_batch, batch, classes[:32]), repeats=4) * len(X) / 32


def epoch(name: str, data: Path) -> Rows:
    """Compare epochs, and the size of the inputs."""
    from gnn import epoch_seconds

    X, y = load(data, name)
    featurizer, network = make_model("deepmap-wl", random_state=0)
    fields = featurizer.fit_transform(X)
    ours = epoch_seconds(network, fields, y, repeats=5).min()
    _, theirs = processes.call(dense_epoch, data, name)
    return [
        {"epoch (s)": ours, "dense (s)": theirs, "speed-up": theirs / ours}
        | {"fields (MB)": fields.nbytes / 1e6, "tensor (MB)": 4 * prod(fields.shape) / 1e6}
    ]


def sparse_grid(data: str) -> None:
    """Search the whole grid."""
    grid = {
        "deepmapfeaturizer__receptive_field_size": FIELD_SIZES,
        "deepmapclassifier__batch_size": BATCH_SIZES,
    }
    model = make_model("deepmap-wl", random_state=0)
    model[-1].set_params(max_epochs=N_EPOCHS, early_stopping=False)
    search = GridSearchCV(model, grid, cv=N_FOLDS, refit=False, error_score="raise")
    search.fit(*load(Path(data), "MUTAG"))


def dense_grid(data: str) -> float:
    """Run a few epochs of each point's first fold; return the seconds that the rest would add."""
    import keras
    from dense_peer import dense_network

    X, y = load(Path(data), "MUTAG")
    y = np.unique(y, return_inverse=True)[1]
    train, test = next(StratifiedKFold(N_FOLDS).split(X, y))
    featurizer = make_model("deepmap-wl")[0].fit(X)
    ends: list[float] = []
    clock = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: ends.append(time.perf_counter()))
    untimed = 0.0
    for size, batch_size in product(FIELD_SIZES, BATCH_SIZES):
        start = time.perf_counter()
        tensor = featurizer.set_params(receptive_field_size=size).fit_transform(X[train]).toarray()
        model = dense_network(tensor.shape, size, 2)
        model.fit(tensor, y[train], batch_size, TIMED_EPOCHS, verbose=0, callbacks=[clock])
        model.predict(featurizer.transform(X[test]).toarray(), verbose=0)
        timed = time.perf_counter() - start
        whole = timed + (N_EPOCHS - TIMED_EPOCHS) * np.diff(ends[-TIMED_EPOCHS:]).min()
        untimed += N_FOLDS * whole - timed
    return untimed


def grid(data: Path) -> Rows:
    """Time both searches from a cold process."""
    ours, _ = processes.call(sparse_grid, data)
    theirs, untimed = processes.call(dense_grid, data)
    whole = theirs.seconds + untimed
    return [
        {"ours (s)": ours.seconds, "dense (s)": whole, "speed-up": whole / ours.seconds}
        | {"ours (GB)": ours.gigabytes, "dense (GB)": theirs.gigabytes}
    ]


CASES = {name: partial(epoch, name) for name in ("NCI1", "IMDB-BINARY")} | {"grid": grid}
