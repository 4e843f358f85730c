"""Featurize, train on and predict many distinct molecule-like graphs, in one process."""

import time
from functools import partial
from pathlib import Path
from typing import Any

import processes
from generated import molecules
from harness import Rows

from skdeepmap.experiments import make_model

N_EPOCHS, N_NEW_GRAPHS = 2, 10_000


def whole_job(name: str, n_graphs: int) -> dict[str, Any]:
    """Fit for two epochs, so that one set of best weights replaces another; predict all."""
    X, y = molecules(n_graphs + N_NEW_GRAPHS)
    model = make_model(name, random_state=0)
    model[-1].set_params(max_epochs=N_EPOCHS)
    start = time.process_time()
    model.fit(X[:n_graphs], y[:n_graphs])
    fitted = time.process_time()
    is_right = model.predict(X) == y
    return {
        "columns": model[0].families_[-1].stop,
        "fit (CPU s)": fitted - start,
        "predict (CPU s)": time.process_time() - fitted,
        "accuracy on new graphs": is_right[n_graphs:].mean(),
    }


def measure(name: str, n_graphs: int, data: Path) -> Rows:
    """Run the job in a process of its own, for its peak memory."""
    finished, row = processes.call(whole_job, name, n_graphs)
    return [row | {"peak (GB)": finished.gigabytes}]


CASES = {
    f"{name} {n_graphs}": partial(measure, name, n_graphs)
    for n_graphs in (100_000, 1_000_000)
    for name in ("deepmap-wl", "deepmap")
}
