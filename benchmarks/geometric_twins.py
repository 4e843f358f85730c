"""Our networks rebuilt from PyTorch Geometric's layers, to take the same weights."""

from typing import Any

import numpy as np
import torch
from geometric_peers import to_data
from torch import nn
from torch_geometric.data import Batch
from torch_geometric.nn import MLP, GATConv, GCNConv, GINConv, SAGEConv, global_add_pool

from skdeepmap.gnn import GINClassifier
from skdeepmap.graphs import Graphs


class TwinGIN(nn.Module):
    """GIN as in its paper: two normalisations a layer, and class scores from every depth."""

    def __init__(self, n_columns: int, n_classes: int, n_layers: int, width: int) -> None:
        super().__init__()
        widths = [n_columns] + [width] * n_layers
        self.layers = nn.ModuleList(
            GINConv(MLP([n_inputs, width, width], plain_last=False, bias=False))
            for n_inputs in widths[:-1]
        )
        self.readouts = nn.ModuleList(nn.Linear(n_inputs, n_classes) for n_inputs in widths)
        self.dropout = nn.Dropout(0.5)

    def forward(self, batch: Any) -> torch.Tensor:
        states = [batch.x]
        for layer in self.layers:
            states.append(layer(states[-1], batch.edge_index))
        return sum(
            self.dropout(read(global_add_pool(state, batch.batch, batch.num_graphs)))
            for read, state in zip(self.readouts, states, strict=True)
        )


@torch.no_grad()
def twin_scores(fitted: Any, graphs: Graphs, y: Any) -> np.ndarray:
    """Return PyTorch Geometric's scores of a GIN, GCN, GAT or GraphSAGE's training graphs."""
    weights = {name: torch.tensor(value) for name, value in fitted.weights_.body.items()}
    weights["projection_1/kernel"] = torch.tensor(fitted.weights_.full_kernel())
    run = _gin_scores if isinstance(fitted, GINClassifier) else _stack_scores
    return run(fitted, weights, Batch.from_data_list(to_data(graphs, y))).numpy()


def _gin_scores(fitted: Any, weights: dict[str, torch.Tensor], batch: Any) -> torch.Tensor:
    twin = TwinGIN(batch.num_features, fitted.n_outputs_, fitted.n_layers, fitted.width).eval()
    for number, layer in enumerate(twin.layers, start=1):
        own = f"convolution_{number}"
        layer.nn.lins[0].weight.copy_(weights[f"projection_{number}/kernel"].T[: fitted.width])
        layer.nn.lins[1].weight.copy_(weights[f"{own}/dense/kernel"].T)
        for norm, name in zip(layer.nn.norms, ("inner_norm", "outer_norm"), strict=True):
            norm.module.weight.copy_(weights[f"{own}/{name}/gamma"])
            norm.module.bias.copy_(weights[f"{own}/{name}/beta"])
            norm.module.running_mean.copy_(weights[f"{own}/{name}/moving_mean"])
            norm.module.running_var.copy_(weights[f"{own}/{name}/moving_variance"])
    kernels = weights["projection_1/kernel"][:, fitted.width :], *weights["score_kernel"]
    for read, kernel, bias in zip(twin.readouts, kernels, weights["score_bias"], strict=True):
        read.weight.copy_(kernel.T)
        read.bias.copy_(bias[0])
    return twin(batch)


def _stack_scores(fitted: Any, weights: dict[str, torch.Tensor], batch: Any) -> torch.Tensor:
    hidden, width = batch.x, fitted.width
    for number in range(1, fitted.n_layers + 1):
        own, kernel = f"convolution_{number}", weights[f"projection_{number}/kernel"].T
        if fitted.layer == "gcn":
            layer, state = GCNConv(hidden.shape[1], width), {"lin.weight": kernel}
        elif fitted.layer == "gat":
            layer = GATConv(hidden.shape[1], width // fitted.n_heads, fitted.n_heads)
            state = {
                "lin.weight": kernel,
                "att_src": weights[f"{own}/sender_kernel"][None],
                "att_dst": weights[f"{own}/receiver_kernel"][None],
            }
        else:
            # SAGEConv adds its two products: giving each half of the columns joins them instead.
            is_own = (torch.arange(width) < width // 2)[:, None]
            layer = SAGEConv(hidden.shape[1], width)
            state = {"lin_r.weight": kernel * is_own, "lin_l.weight": kernel * ~is_own}
        state["lin_l.bias" if fitted.layer == "graphsage" else "bias"] = weights[f"{own}/bias"]
        layer.load_state_dict(state)
        activation = nn.functional.elu if fitted.layer == "gat" else nn.functional.relu
        hidden = activation(layer(hidden, batch.edge_index))
    if fitted.layer == "graphsage":
        hidden = nn.functional.normalize(hidden)
    return global_add_pool(hidden, batch.batch) @ weights["scores/kernel"] + weights["scores/bias"]
