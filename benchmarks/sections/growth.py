"""Time and memory with ten times the graphs, and with graphs ten times the size."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from generated import molecules
from harness import Rows, megabytes, race

from skdeepmap.experiments import make_model
from skdeepmap.vertex_features import SubtreeFeatures

BASE = {"n_graphs": 4000, "mean_size": 25}


def stages(n_graphs: int, mean_size: int) -> dict[str, Callable[[], object]]:
    """Return a call for each stage of ``deepmap-wl``."""
    X, y = molecules(n_graphs, mean_size)
    featurizer, network = make_model("deepmap-wl", random_state=0)
    network.set_params(max_epochs=2, early_stopping=False)
    return {
        "WL features": partial(SubtreeFeatures(n_iter=3).fit_transform, X),
        "fields": partial(featurizer.fit_transform, X),
        "training": partial(network.fit, featurizer.fit_transform(X), y),
    }


def tenfold(quantity: str, data: Path) -> Rows:
    """Compare generated molecules with those that have ten times this quantity."""
    small, large = stages(**BASE), stages(**BASE | {quantity: 10 * BASE[quantity]})
    rows = []
    for job in small:
        times, memory = race(small[job], large[job]), (megabytes(small[job]), megabytes(large[job]))
        rows.append(
            {"job": job, "1x (s)": times[0], "time ratio": times[1] / times[0]}
            | {"1x (MB)": memory[0], "memory ratio": memory[1] / memory[0]}
        )
    return rows


CASES = {"graphs": partial(tenfold, "n_graphs"), "size": partial(tenfold, "mean_size")}
