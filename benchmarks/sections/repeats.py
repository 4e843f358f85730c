"""Many fits in one process: time and memory stay flat, and compiled code is reused."""

import time
from pathlib import Path

import numpy as np
import processes
import psutil
from harness import Rows, load
from sklearn.base import clone
from sklearn.model_selection import ShuffleSplit

from sections.fits import FOLDS
from skdeepmap.experiments import make_model


def many_fits(data: str) -> Rows:
    """Fit the default pipeline, for five epochs, to 500 random parts of MUTAG, and predict."""
    X, y = load(Path(data), "MUTAG")
    template = make_model("deepmap", random_state=0)
    template[-1].set_params(max_epochs=5)
    times, memory = [], []
    for train, test in ShuffleSplit(500, random_state=0).split(X):
        model = clone(template)
        start = time.process_time()
        model.fit(X[train], y[train])
        times.append(time.process_time() - start)
        model.predict(X[test])
        memory.append(psutil.Process().memory_info().rss / 1e6)
    return [
        {"fits": f"{stop - 49} to {stop}", "median (CPU s)": np.median(times[stop - 50 : stop])}
        | {"resident (MB)": memory[stop - 1]}
        for stop in (50, 250, 500)
    ]


def compilations(data: str, name: str) -> Rows:
    """Count, in each of NCI1's ten folds, the new traces and the new shapes that XLA compiles."""
    from skdeepmap.network.program import Program

    # XLA compiles a traced function once for each set of argument shapes.
    seen, run = set(), Program._run

    def noting_shapes(program: Program, function: str, *arguments: np.ndarray) -> list[np.ndarray]:
        shapes = () if function == "infer" else tuple(array.shape for array in arguments)
        seen.add((id(program), function, shapes))
        return run(program, function, *arguments)

    Program._run = noting_shapes
    X, y = load(Path(data), "NCI1")
    counts = []
    for fold, (train, test) in enumerate(FOLDS.split(X, y)):
        model = make_model(name, random_state=fold)
        model[-1].set_params(max_epochs=3)
        model.fit(X[train], y[train]).predict(X[test])
        counts.append(len(seen))
    return [
        {"first fit": counts[0], "second": counts[1] - counts[0]}
        | {"the other eight": counts[-1] - counts[1]}
    ]


CASES = {
    "500 fits": lambda data: processes.call(many_fits, data)[1],
    "compilations": lambda data: processes.call(compilations, data, "deepmap-wl")[1],
}
