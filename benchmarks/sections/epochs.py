"""An epoch of each of the paper's models, batch assembly included, against GIN's."""

import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import geometric_peers as peers
from gnn import epoch_seconds
from harness import Rows, load

from skdeepmap.experiments import make_model

MODELS = ("deepmap-wl", "deepmap-sp", "deepmap-gk")
SETS = (
    *("Synthie", "KKI", "BZR_MD", "COX2_MD", "DHFR", "NCI1", "PTC_MM", "PTC_MR", "PTC_FM"),
    *("PTC_FR", "ENZYMES", "PROTEINS", "IMDB-BINARY", "IMDB-MULTI", "COLLAB"),
)


def compare_epochs(X: Any, y: Any) -> Rows:
    """Time the best of a few epochs: fewer on large sets, where GIN's take seconds."""
    repeats = 5 if len(X.indices) < 500_000 else 2
    theirs = peers.epoch_seconds(X, y, repeats=repeats if len(X.indices) < 10_000_000 else 1)
    rows = []
    for name in MODELS:
        featurizer, network = make_model(name, random_state=0)
        featurizer.fit(X[:1])  # loads the compiled loops
        start = time.perf_counter()
        fields = featurizer.fit_transform(X)
        featurizing = time.perf_counter() - start
        ours = epoch_seconds(network, fields, y, repeats).min()
        rows.append(
            {"model": name, "features (s)": featurizing, "fields (MB)": fields.nbytes / 1e6}
            | {"epoch (s)": ours, "GIN (s)": theirs, "speed-up": theirs / ours}
        )
    return rows


def on_set(name: str, data: Path) -> Rows:
    """Compare epochs on a named set."""
    return compare_epochs(*load(data, name))


def summary(rows: Rows) -> Rows:
    """Return each model's geometric mean and least speed-up."""
    ratios = {name: [row["speed-up"] for row in rows if row["model"] == name] for name in MODELS}
    return [
        {"model": name, "sets": len(each), "mean": geometric_mean(each), "least": min(each)}
        for name, each in ratios.items()
    ]


CASES = {name: partial(on_set, name) for name in SETS}
