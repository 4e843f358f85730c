"""One graph, back in another library's form."""

from typing import Any

import numpy as np

from skdeepmap.graphs.raw import RawGraph


def _pairs(raw: RawGraph) -> list[tuple[Any, Any]]:
    name = raw.ids.__getitem__
    return list(zip(map(name, raw.tails.tolist()), map(name, raw.heads.tolist()), strict=True))


def _data(n_items: int, **columns: Any) -> list[dict[str, Any]]:
    given = {
        key: values.tolist() if isinstance(values, np.ndarray) else values
        for key, values in columns.items()
        if values is not None
    }
    return [{key: values[item] for key, values in given.items()} for item in range(n_items)]


def to_networkx(raw: RawGraph) -> Any:
    """Return a networkx graph whose data are under the default keys of `as_graphs`."""
    import networkx as nx

    graph = nx.Graph()
    if raw.descriptors is not None:
        graph.graph["descriptors"] = raw.descriptors.tolist()
    vertex_data = _data(len(raw.ids), label=raw.labels, attributes=raw.attributes)
    graph.add_nodes_from(zip(raw.ids, vertex_data, strict=True))
    edge_data = _data(
        len(raw.tails), label=raw.edge_labels, weight=raw.weights, attributes=raw.edge_attributes
    )
    graph.add_edges_from((*pair, data) for pair, data in zip(_pairs(raw), edge_data, strict=True))
    return graph


def to_grakel(raw: RawGraph, attributes: bool) -> list[Any]:
    """Return ``[{u: {v: weight}}, vertex_labels, edge_labels]``."""
    pairs = _pairs(raw)
    weights = [1.0] * len(pairs) if raw.weights is None else raw.weights.tolist()
    rows: dict[Any, dict[Any, float]] = {vertex: {} for vertex in raw.ids}
    for (tail, head), weight in zip(pairs, weights, strict=True):
        rows[tail][head] = weight
    values = raw.attributes.tolist() if attributes else raw.labels
    return [
        rows,
        {} if values is None else dict(zip(raw.ids, values, strict=True)),
        {} if raw.edge_labels is None else dict(zip(pairs, raw.edge_labels, strict=True)),
    ]
