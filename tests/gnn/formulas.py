"""Each network's scores for one graph, in plain NumPy: ``a`` is dense, and ``x`` is one-hot."""

import numpy as np
from scipy.special import softmax


def relu(x):
    return np.maximum(x, 0)


def dense(x, w, name):
    return x @ w[f"{name}/kernel"] + w.get(f"{name}/bias", 0)


def norm(x, w, name):
    standard = (x - w[f"{name}/moving_mean"]) / np.sqrt(w[f"{name}/moving_variance"] + 1e-5)
    return standard * w[f"{name}/gamma"] + w[f"{name}/beta"]


def pool(x, model):
    return x.sum(axis=0) / (max(len(x), 1) if model.pooling == "mean" else 1)


def head(rows, w):
    kernel = w["head/convolution/kernel"]
    starts = range(len(rows) - len(kernel) + 1)
    windows = [np.einsum("ij,ijk", rows[at : at + len(kernel)], kernel) for at in starts]
    flat = relu(windows + w["head/convolution/bias"]).ravel()
    return dense(relu(dense(flat, w, "head/dense")), w, "head/scores")


def gin(model, w, graph, a, x):
    scores = pool(x, model) @ w["projection_1/kernel"][:, model.width :]
    for i in range(1, model.n_layers + 1):
        own = f"convolution_{i}"
        x = a @ x + (1 + w.get(f"{own}/epsilon", 0)) * x
        x = relu(norm(x @ w[f"projection_{i}/kernel"][:, : model.width], w, f"{own}/inner_norm"))
        x = relu(norm(dense(x, w, f"{own}/dense"), w, f"{own}/outer_norm"))
        scores += pool(x, model) @ w["score_kernel"][i - 1]
    return scores + w["score_bias"].sum(axis=(0, 1))


def dgcnn(model, w, graph, a, x):
    closed, states = a + np.eye(len(a)), []
    for i in range(1, model.n_layers + 2):
        x = np.tanh(
            (dense(closed @ x, w, f"projection_{i}") + w[f"bias_{i}"]) / closed.sum(1)[:, None]
        )
        states.append(x)
    rows = np.hstack(states)
    rows = np.vstack([rows[np.lexsort(-rows.T)], np.zeros((model.k_, rows.shape[1]))])[: model.k_]
    rows = relu(rows @ w["row_kernel"] + w["row_bias"])
    return head(np.array([rows[i : i + 2].max(axis=0) for i in range(0, model.k_ - 1, 2)]), w)


def dcnn(model, w, graph, a, x):
    walk = a / np.maximum(a.sum(axis=1, keepdims=True), 1)
    hops = [np.linalg.matrix_power(walk, j) @ x for j in range(model.n_hops + 1)]
    means = np.hstack(hops).sum(axis=0) / max(len(a), 1)
    kernel = w["projection_1/kernel"]
    return np.tanh(kernel[:, 0] * means) @ kernel[:, 1:] + w["bias"]


def patchy_san(model, w, graph, a, x):
    fields = np.vstack([x, np.zeros(x.shape[1])])[model._batches(graph).rows.index]
    kernel = w["projection_1/kernel"].reshape(x.shape[1], model.field_size, 16)
    return head(relu(np.einsum("fsc,cso->fo", fields, kernel) + w["bias"]), w)


def attend(z, closed, sender, receiver):
    logits = (z @ receiver)[:, None] + z @ sender
    weights = np.exp(np.maximum(logits, 0.2 * logits)) * closed
    return weights / weights.sum(axis=1, keepdims=True) @ z


def stack(model, w, graph, a, x):
    closed = a + np.eye(len(a))
    for i in range(1, model.n_layers + 1):
        z, own = x @ w[f"projection_{i}/kernel"], f"convolution_{i}"
        if model.layer == "gcn":
            z = closed / np.sqrt(np.outer(closed.sum(1), closed.sum(1))) @ z
        elif model.layer == "gat":
            kernels = w[f"{own}/sender_kernel"], w[f"{own}/receiver_kernel"]
            heads = zip(np.hsplit(z, model.n_heads), *kernels, strict=True)
            z = np.hstack([attend(part, closed, *pair) for part, *pair in heads])
        else:
            kept, sent = np.hsplit(z, 2)
            z = np.hstack([kept, a @ sent / np.maximum(a.sum(1), 1)[:, None]])
        z += w[f"{own}/bias"]
        x = np.where(z > 0, z, np.expm1(z) if model.layer == "gat" else 0)
    if model.layer == "graphsage":
        x /= np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-6)
    return dense(pool(x, model), w, "scores")


def fingerprint(model, w, graph, a, x):
    bonds = np.zeros((len(a), len(a), len(model.edge_label_keys_)))
    bonds[a > 0] = graph.edge_labels.keys[:, None] == model.edge_label_keys_
    logits = x @ w["projection_1/kernel"][:, 6 * model.width :] + w["bias"]
    total = pool(softmax(logits, axis=1), model)
    for i in range(1, model.n_layers + 1):
        own, *by_degree = np.hsplit(w[f"projection_{i}/kernel"][:, : 6 * model.width], 6)
        by_bond, z = np.hsplit(w[f"convolution_{i}/edge_kernel"], 5), x @ own
        for u, v in zip(*a.nonzero(), strict=True):
            degree = min(int(a[u].sum()), 5) - 1
            z[u] += x[v] @ by_degree[degree] + bonds[u, v] @ by_bond[degree]
        x = relu(norm(z, w, f"convolution_{i}/norm"))
        total += pool(softmax(dense(x, w, f"readout_{i}"), axis=1), model)
    return dense(relu(dense(total, w, "dense")), w, "scores")
