"""PyTorch Geometric's GIN and DGCNN, and the time that one of their epochs takes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from harness import seconds
from torch import nn
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import MLP, GCNConv, GINConv, SortAggregation, global_add_pool

from skdeepmap.graphs import Graphs
from skdeepmap.utils.ragged import row_of_each_item
from skdeepmap.vertex_features import SubtreeFeatures


class GIN(nn.Module):
    """Five ``GINConv`` layers of width 32, a sum over vertices and a two-layer head."""

    def __init__(self, n_columns: int, n_classes: int, n_layers: int = 5, width: int = 32) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            GINConv(MLP([n_inputs, width, width]))
            for n_inputs in [n_columns] + [width] * (n_layers - 1)
        )
        self.head = MLP([width, width, n_classes], norm=None, dropout=0.5)

    def forward(self, batch: Any) -> torch.Tensor:
        hidden = batch.x
        for layer in self.layers:
            hidden = layer(hidden, batch.edge_index).relu()
        return self.head(global_add_pool(hidden, batch.batch, batch.num_graphs))


class DGCNN(nn.Module):
    """``GCNConv`` layers of widths 32, 32, 32 and 1, ``SortAggregation`` and the paper's head."""

    def __init__(self, n_columns: int, n_classes: int, k: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(map(GCNConv, (n_columns, 32, 32, 32), (32, 32, 32, 1)))
        self.pool = SortAggregation(k)
        self.head = nn.Sequential(
            nn.Conv1d(1, 16, 97, 97),
            nn.ReLU(),
            nn.MaxPool1d(2),
            nn.Conv1d(16, 32, 5),
            nn.ReLU(),
            nn.Flatten(),
            MLP([32 * (k // 2 - 4), 128, n_classes], norm=None, dropout=0.5),
        )

    def forward(self, batch: Any) -> torch.Tensor:
        states = [batch.x]
        for layer in self.layers:
            states.append(layer(states[-1], batch.edge_index).tanh())
        return self.head(self.pool(torch.cat(states[1:], dim=1), batch.batch).unsqueeze(1))


def to_data(graphs: Graphs, y: Any) -> list[Data]:
    """Return a ``Data`` for each graph, with one-hot labels (or degrees) and a class number."""
    one_hot = torch.from_numpy(SubtreeFeatures(n_iter=0).fit_transform(graphs).toarray())
    edges = torch.from_numpy(np.stack([graphs.indices, row_of_each_item(graphs.indptr)])).long()
    classes = torch.from_numpy(np.unique(y, return_inverse=True)[1])
    return [
        Data(
            x=one_hot[first:last],
            edge_index=edges[:, graphs.indptr[first] : graphs.indptr[last]] - first,
            y=classes[place : place + 1],
        )
        for place, (first, last) in enumerate(zip(graphs.offsets, graphs.offsets[1:], strict=False))
    ]


def make_epoch(model: nn.Module, data: list[Data], batch_size: int = 32) -> Callable[[], None]:
    """Return a function that trains ``model`` for one epoch."""
    optimizer = torch.optim.Adam(model.parameters())
    loader = DataLoader(data, batch_size, shuffle=True)

    def epoch() -> None:
        for batch in loader:
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(batch), batch.y).backward()
            optimizer.step()

    return epoch


def epoch_seconds(
    graphs: Graphs, y: Any, network: str = "gin", batch_size: int = 32, repeats: int = 3
) -> float:
    """Return the least time of ``repeats`` Adam epochs of ``"gin"`` or ``"dgcnn"``.

    Assembling each shuffled batch is included; converting the graphs to ``Data`` is not.
    """
    data = to_data(graphs, y)
    shape = data[0].num_features, len(np.unique(y))
    k = max(10, int(np.quantile(graphs.sizes, 0.6, method="inverted_cdf")))
    model = {"gin": GIN(*shape), "dgcnn": DGCNN(*shape, k)}[network]
    return seconds(make_epoch(model, data, batch_size), repeats)
