"""PyTorch Geometric's ``Data``, read without importing that library."""

from typing import Any

import numpy as np

from skdeepmap.graphs.build import check_vertex_count
from skdeepmap.graphs.forms.keys import Keys
from skdeepmap.graphs.raw import NO_ENDS, RawGraph


def read_geometric(data: Any, keys: Keys) -> RawGraph:
    """Read a ``Data``; ``x`` and ``edge_attr`` are labels if integer or one-hot."""
    if "batch" in data or "adj_t" in data or hasattr(data, "node_types"):
        raise TypeError("Pass a plain Data with edge_index, not a batch, adj_t or HeteroData.")
    n_vertices = int(data.num_nodes or 0)
    check_vertex_count(n_vertices)
    ends = _array(data, "edge_index") if "edge_index" in data else NO_ENDS
    if ends.size == 0:
        ends = ends.reshape(2, 0)
    elif (
        len(ends) != 2 or ends.dtype.kind not in "iu" or ends.min() < 0 or ends.max() >= n_vertices
    ):
        raise ValueError(f"edge_index must be two rows of integers from 0 to {n_vertices - 1}.")
    tails, heads = ends.astype(np.int32)

    labels, attributes = _features(data, keys, "node_label", "node_attributes", "x", n_vertices)
    if labels is None and "x" not in data:
        keys.refuse_unread_labels(set(data.node_attrs()) - {"y", "pos"})
    edge_labels, edge_attributes = _features(
        data, keys, "edge_label", "edge_attributes", "edge_attr", len(tails)
    )
    weights = _named(data, keys, "weight", len(tails))
    if keys.is_default("weight") and "edge_weight" in data:
        weights = _rows(data, "edge_weight", len(tails))
    return RawGraph(
        range(n_vertices),
        tails,
        heads,
        labels=labels,
        attributes=attributes,
        edge_labels=edge_labels,
        weights=None if weights is None else weights[:, 0],
        edge_attributes=edge_attributes,
        descriptors=_named(data, keys, "descriptors", None),
    )


def _array(data: Any, name: str) -> np.ndarray:
    if name not in data:
        raise ValueError(f"It has no {name!r}, only {sorted(data.keys())}.")
    value = data[name]
    return np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)


def _rows(data: Any, name: str, n_rows: int | None) -> np.ndarray:
    values = _array(data, name)
    if n_rows is None:
        return values.ravel()
    if values.shape[:1] != (n_rows,):
        raise ValueError(f"{name} has shape {values.shape}, but should have {n_rows} rows.")
    return values.reshape(n_rows, -1 if n_rows else 1)


def _named(data: Any, keys: Keys, option: str, n_rows: int | None) -> np.ndarray | None:
    if not keys.is_named(option):
        return None
    return np.hstack([_rows(data, name, n_rows) for name in keys.names(option)])


def _is_one_hot(table: np.ndarray) -> bool:
    if table.dtype.kind != "f" or table.shape[1] < 2:
        return False
    return bool(((table == 0) | (table == 1)).all() and (table.sum(axis=1) == 1).all())


def _features(
    data: Any, keys: Keys, label_option: str, attribute_option: str, usual: str, n_rows: int
) -> tuple[list[Any] | None, np.ndarray | None]:
    labels = _named(data, keys, label_option, n_rows)
    attributes = _named(data, keys, attribute_option, n_rows)
    if usual in data and usual not in keys.names(label_option) + keys.names(attribute_option):
        table = _rows(data, usual, n_rows)
        if table.dtype.kind != "f" or _is_one_hot(table):
            labels = table if labels is None else labels
        elif attributes is None:
            attributes = table
    if labels is None:
        return None, attributes
    if _is_one_hot(labels):
        return labels.argmax(axis=1).tolist(), attributes
    return list(map(tuple, labels.tolist())), attributes
