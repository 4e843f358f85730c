"""networkx graphs of all four classes."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count
from operator import itemgetter
from typing import Any

import numpy as np

from skdeepmap.graphs.forms.keys import Keys
from skdeepmap.graphs.raw import RawGraph


def read_networkx(graph: Any, keys: Keys) -> RawGraph:
    """Read a networkx graph."""
    nodes = dict(graph.nodes(data=True))
    ids, node_data = list(nodes), list(nodes.values())
    position = dict(zip(ids, count())).__getitem__
    rows = dict(graph.adjacency())
    neighbours = list(map(rows.__getitem__, ids))
    tails = np.arange(len(ids), dtype=np.int32).repeat(list(map(len, neighbours)))
    heads = np.fromiter(map(position, chain.from_iterable(neighbours)), np.int32, len(tails))
    edge_data = [data for row in neighbours for data in row.values()]
    if graph.is_multigraph():
        repeats = list(map(len, edge_data))
        tails, heads = tails.repeat(repeats), heads.repeat(repeats)
        edge_data = [data for parallel in edge_data for data in parallel.values()]
    if np.count_nonzero(loops := tails == heads):  # they needn't have labels
        edge_data = [data for data, loop in zip(edge_data, loops, strict=True) if not loop]
        tails, heads = tails[~loops], heads[~loops]

    def vertex(item: int) -> str:
        return f"Vertex {ids[item]!r}"

    def edge(item: int) -> str:
        return f"Edge {(ids[tails[item]], ids[heads[item]])!r}"

    labels = _values(node_data, keys, "node_label", vertex)
    if labels is None:
        keys.refuse_unread_labels(chain.from_iterable(node_data))
    descriptors = _values([graph.graph], keys, "descriptors", lambda _: "G.graph")
    return RawGraph(
        ids,
        tails,
        heads,
        labels=labels,
        attributes=_values(node_data, keys, "node_attributes", vertex),
        edge_labels=_values(edge_data, keys, "edge_label", edge),
        weights=_values(edge_data, keys, "weight", edge),
        edge_attributes=_values(edge_data, keys, "edge_attributes", edge),
        descriptors=None if descriptors is None else descriptors[0],
    )


def _values(
    data: Sequence[Mapping[Any, Any]], keys: Keys, option: str, describe: Callable[[int], str]
) -> list[Any] | None:
    """Return what each item holds under the option's keys."""
    optional = keys.is_default(option)
    if not data or (optional and not any(data)) or not (names := keys.names(option)):
        return None
    try:
        values = list(map(itemgetter(*names), data))
    except KeyError as error:
        missing = error.args[0]
        if optional and missing not in chain.from_iterable(data):
            return None
        if optional and option == "weight":
            return [item.get(missing, 1) for item in data]
        item = next(i for i, held in enumerate(data) if missing not in held)
        raise ValueError(
            f"{describe(item)} has no {missing!r} (it has {list(data[item])}), "
            f"which {option} asks of all."
        ) from None
    if len(names) > 1 and not option.endswith("label"):
        return [np.hstack(parts) for parts in values]
    return values
