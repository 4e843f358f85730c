"""Predicting with a warm pipeline, from networkx, against GIN's ``from_networkx`` and forward."""

from functools import partial
from pathlib import Path
from typing import Any

import geometric_peers as peers
import networkx as nx
import numpy as np
import torch
from harness import Rows, load, race
from torch_geometric.data import Batch
from torch_geometric.utils import from_networkx

from skdeepmap.experiments import make_model

N_GRAPHS = 200


def compare_prediction(model: str, data: Path) -> Rows:
    """Predict 200 graphs of NCI1 one at a time, then together; give the time for a graph."""
    X, y = load(data, "NCI1")
    pipeline = make_model(model, random_state=0)
    pipeline[-1].set_params(max_epochs=1)
    pipeline.fit(X, y)
    graphs = X[np.random.default_rng(0).choice(len(X), N_GRAPHS)].to_networkx()
    n_labels = 1 + max(X.labels.in_use())
    gin, one_hot = peers.GIN(n_labels, 2).eval(), torch.eye(n_labels)

    @torch.inference_mode()
    def gin_predict(batch: list[nx.Graph]) -> Any:
        parts = list(map(from_networkx, batch))
        if len(parts) == 1:  # collating one graph would only slow the peer down
            [joined] = parts
            joined.num_graphs = 1
        else:
            joined = Batch.from_data_list(parts)
        joined.x = one_hot[joined.label]
        return gin(joined).argmax(dim=1)

    def each(predict: Any, size: int) -> None:
        for start in range(0, N_GRAPHS, size):
            predict(graphs[start : start + size])

    rows = []
    for size in (1, N_GRAPHS):
        jobs = (partial(each, predict, size) for predict in (pipeline.predict, gin_predict))
        ours, theirs = (1000 * time / N_GRAPHS for time in race(*jobs, repeats=4))
        rows.append({"at once": size, "ours (ms)": ours, "GIN (ms)": theirs})
        rows[-1]["speed-up"] = theirs / ours
    return rows


CASES = {model: partial(compare_prediction, model) for model in ("deepmap", "deepmap-wl")}
