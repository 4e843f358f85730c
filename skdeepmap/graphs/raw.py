"""`RawGraph`: one graph as its source gave it, before any rule is applied."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from skdeepmap.utils.ragged import row_of_each_item

if TYPE_CHECKING:
    from skdeepmap.graphs.collection import Graphs


class RawGraph(NamedTuple):
    """One graph, whose ``tails`` and ``heads`` are positions in ``ids``.

    The other fields hold one item for each vertex or each entry of ``tails``, or are None.
    """

    ids: Sequence[Any]
    tails: np.ndarray
    heads: np.ndarray
    labels: Any = None
    attributes: Any = None
    edge_labels: Any = None
    weights: Any = None
    edge_attributes: Any = None
    descriptors: Any = None


NO_ENDS = np.empty(0, dtype=np.int32)
EMPTY_GRAPH = RawGraph(range(0), NO_ENDS, NO_ENDS)


def take_apart(graphs: "Graphs") -> Iterator[RawGraph]:
    """Yield each graph of a collection, with every edge in both directions."""
    ids, tails = graphs.original_ids, row_of_each_item(graphs.indptr)

    def part(values: Any, items: slice | int) -> Any:
        return None if values is None else values[items]

    def listed(values: Any, items: slice) -> Any:
        return None if values is None else values[items].tolist()

    for position, (start, stop) in enumerate(pairwise(graphs.offsets.tolist())):
        vertices, edges = slice(start, stop), slice(graphs.indptr[start], graphs.indptr[stop])
        yield RawGraph(
            listed(ids, vertices),
            tails[edges] - start,
            graphs.indices[edges] - start,
            labels=listed(graphs.labels, vertices),
            attributes=part(graphs.attributes, vertices),
            edge_labels=listed(graphs.edge_labels, edges),
            weights=part(graphs.weights, edges),
            edge_attributes=part(graphs.edge_attributes, edges),
            descriptors=part(graphs.descriptors, position),
        )
