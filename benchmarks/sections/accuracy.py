"""The accuracy of the GIN that the `fits` section times, after 100 epochs on each fold of NCI1."""

from functools import partial
from pathlib import Path

import geometric_peers as peers
import numpy as np
import torch
from harness import Rows, load
from torch_geometric.data import Batch

from sections.fits import FOLDS, GIN_EPOCHS


def gin_fold(number: int, data: Path) -> Rows:
    """Train on one fold, and score the last epoch."""
    X, y = load(data, "NCI1")
    train, test = list(FOLDS.split(X, y))[number]
    graphs = peers.to_data(X, y)
    torch.manual_seed(number)
    model = peers.GIN(graphs[0].num_features, 2)
    epoch = peers.make_epoch(model, [graphs[i] for i in train])
    for _ in range(GIN_EPOCHS):
        epoch()
    held = Batch.from_data_list([graphs[i] for i in test])
    return [{"GIN": (model.eval()(held).argmax(dim=1) == held.y).float().mean().item()}]


def summary(rows: Rows) -> Rows:
    """Return the mean over the folds that have run."""
    return [{"folds": len(rows), "mean": np.mean([row["GIN"] for row in rows])}]


CASES = {f"fold {number}": partial(gin_fold, number) for number in range(FOLDS.n_splits)}
