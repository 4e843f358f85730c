"""Time and memory with ten times the graphs, and with graphs ten times the size."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from generated import molecules
from harness import Rows, megabytes, seconds

from skdeepmap.experiments import make_model
from skdeepmap.vertex_features import SubtreeFeatures

BASE = {"n_graphs": 4000, "mean_size": 25}


def measure(n_graphs: int, mean_size: int) -> dict[str, tuple[float, float]]:
    """Return the seconds and megabytes of each stage of ``deepmap-wl``."""
    X, y = molecules(n_graphs, mean_size)
    featurizer, network = make_model("deepmap-wl", random_state=0)
    network.set_params(max_epochs=2, early_stopping=False)
    jobs: dict[str, Callable[[], object]] = {
        "WL features": partial(SubtreeFeatures(n_iter=3).fit_transform, X),
        "fields": partial(featurizer.fit_transform, X),
        "training": partial(network.fit, featurizer.fit_transform(X), y),
    }
    return {job: (seconds(work, repeats=2), megabytes(work)) for job, work in jobs.items()}


def tenfold(quantity: str, data: Path) -> Rows:
    """Compare generated molecules with those that have ten times this quantity."""
    small, large = measure(**BASE), measure(**BASE | {quantity: 10 * BASE[quantity]})
    return [
        {"job": job, "1x (s)": time, "time ratio": large[job][0] / time}
        | {"1x (MB)": memory, "memory ratio": large[job][1] / memory}
        for job, (time, memory) in small.items()
    ]


CASES = {"graphs": partial(tenfold, "n_graphs"), "size": partial(tenfold, "mean_size")}
