"""The baseline networks: their layers and speed against PyTorch Geometric, and their accuracy."""

import json
import time
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import load, parser, report, seconds

from skdeepmap.experiments import compare, make_folds, make_model
from skdeepmap.experiments.models.networks import GNN_MODELS
from skdeepmap.gnn import DGCNNClassifier, GINClassifier


def check_layers(sets: dict[str, Any]) -> None:
    """Train briefly, copy the weights into PyTorch Geometric's layers, and compare the scores."""
    from geometric_twins import twin_scores

    rows = []
    for (name, (X, y)), model in product(sets.items(), ("gin", "gcn", "gat", "graphsage")):
        fitted = make_model(model).set_params(max_epochs=2, early_stopping=False).fit(X, y)
        ours, theirs = fitted._scores(X), twin_scores(fitted, X, y)
        error = np.abs(ours - theirs).max() / np.abs(theirs).max()
        rows.append({"set": name, "model": model, "relative error": error})
    report(rows)
    if not all(row["relative error"] < 1e-4 for row in rows):
        raise SystemExit("A network differs from PyTorch Geometric's.")


def epoch_seconds(model: Any, X: Any, y: Any, repeats: int) -> np.ndarray:
    """Return the time of each epoch, batch assembly included, with one more first that compiles."""
    ends = [time.perf_counter()]
    # The loop reports the end of each epoch, and stops if it gets a true answer.
    model._report = lambda *_: ends.append(time.perf_counter())
    model.set_params(max_epochs=1 + repeats, early_stopping=False, random_state=0).fit(X, y)
    return np.diff(ends)


def compare_speed(sets: dict[str, Any], repeats: int) -> None:
    """Time an epoch of each network and of its peers."""
    import geometric_peers as peers
    from geometric_twins import TwinGIN

    # Imported here, so that no timing includes it.
    import skdeepmap.network.runtime  # noqa: F401

    rows = []
    for name, (X, y) in sets.items():
        data = peers.to_data(X, y)
        shape = data[0].num_features, len(np.unique(y))
        gin, dgcnn = GINClassifier(n_layers=5), DGCNNClassifier()
        gin_time, dgcnn_time = (epoch_seconds(model, X, y, repeats) for model in (gin, dgcnn))
        for network, ours, peer in (
            ("GIN 5x32", gin_time, TwinGIN(*shape, n_layers=5, width=32)),
            ("GIN 5x32, lighter peer", gin_time, peers.GIN(*shape)),
            ("DGCNN", dgcnn_time, peers.DGCNN(*shape, dgcnn.k_)),
        ):
            theirs = seconds(peers.make_epoch(peer, data), repeats)
            least = ours[1:].min()
            times = {"ours (s)": least, "PyG (s)": theirs, "speed-up": theirs / least}
            start_up = ours.sum() - least * len(ours)
            rows.append({"set": name, "network": network, **times, "our start-up (s)": start_up})
    report(rows)


def cross_validate(sets: dict[str, Any], models: list[str], n_folds: int, log: Path) -> None:
    """Score the first ``n_folds`` of ten folds, skipping those that ``log`` already holds."""
    log.touch()
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    done = {(row["set"], row["model"], row["fold"]) for row in rows}
    for (name, (X, y)), model in product(sets.items(), models):
        for number, fold in enumerate(make_folds(y, random_state=7)[:n_folds]):
            if (name, model, number) in done:
                continue
            start = time.process_time()
            score = 100 * compare(model, X, y, cv=[fold], random_state=number)["mean"][0]
            spent = time.process_time() - start
            rows.append({"set": name, "model": model, "fold": number, "score": score, "cpu": spent})
            with log.open("a") as file:
                print(json.dumps(rows[-1]), file=file)
    cells = pd.DataFrame(rows).groupby(["set", "model"], as_index=False)
    summary = {"accuracy": ("score", "mean"), "standard error": ("score", "sem")}
    summary |= {"folds": ("fold", "size"), "CPU s a fold": ("cpu", "median")}
    report(cells.agg(**summary).to_dict("records"))


def main() -> None:
    arguments = parser(__doc__, ["MUTAG", "PROTEINS", "NCI1"])
    arguments.add_argument("task", choices=["layers", "speed", "accuracy"])
    arguments.add_argument("--repeats", type=int, default=5, help="timed epochs")
    arguments.add_argument("--models", nargs="+", choices=GNN_MODELS, default=list(GNN_MODELS))
    arguments.add_argument("--folds", type=int, default=10, help="how many of the ten to run")
    arguments.add_argument("--log", type=Path, default=Path("gnn_accuracy.jsonl"))
    options = arguments.parse_args()
    sets = {name: load(options.data, name) for name in options.datasets}
    if options.task == "layers":
        check_layers(sets)
    elif options.task == "speed":
        compare_speed(sets, options.repeats)
    else:
        cross_validate(sets, options.models, options.folds, options.log)


if __name__ == "__main__":
    main()
