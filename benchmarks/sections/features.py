"""WL features at depth 3, and the whole featurizer, against GraKeL's WL ``fit``."""

from functools import partial
from pathlib import Path

from grakel import WeisfeilerLehman
from harness import Rows, load, megabytes, race

from skdeepmap import DeepMapFeaturizer
from skdeepmap.vertex_features import SubtreeFeatures


def compare_features(name: str, data: Path) -> Rows:
    """All on one thread. GraKeL's ``fit`` builds no kernel matrix."""
    X, _ = load(data, name)
    lists = X.to_grakel()
    featurizer = DeepMapFeaturizer(SubtreeFeatures(n_iter=3), receptive_field_size=5)
    jobs = {
        "GraKeL": lambda: WeisfeilerLehman(n_iter=3).fit(lists),
        "features": partial(SubtreeFeatures(n_iter=3).fit_transform, X),
        "featurizer": partial(featurizer.fit_transform, X),
        "featurizer, from lists": partial(featurizer.fit_transform, lists),
    }
    times = dict(zip(jobs, race(*jobs.values()), strict=True))
    return [
        {"job": job, "seconds": times[job], "speed-up": times["GraKeL"] / times[job]}
        | {"peak (MB)": megabytes(work)}
        for job, work in jobs.items()
    ]


CASES = {
    name: partial(compare_features, name) for name in ("MUTAG", "NCI1", "PROTEINS", "IMDB-BINARY")
}
