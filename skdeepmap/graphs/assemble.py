"""Lay single graphs end to end, checking that they carry the same kinds of data."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from skdeepmap.graphs.build import build_graphs, check_vertex_count
from skdeepmap.graphs.collection import Graphs
from skdeepmap.graphs.labels import Labels
from skdeepmap.graphs.raw import NO_ENDS, RawGraph
from skdeepmap.utils.ragged import offsets_from_sizes

# For each field: what users call it, and the option of `as_graphs` that leaves it out.
_FIELDS = {
    "labels": ("vertex labels", "node_label"),
    "attributes": ("vertex attributes", "node_attributes"),
    "edge_labels": ("edge labels", "edge_label"),
    "edge_attributes": ("edge attributes", "edge_attributes"),
    "descriptors": ("descriptors", "descriptors"),
}


def at_graph(position: int, error: Exception) -> Exception:
    """Return the same kind of error, naming the graph that caused it."""
    kind = TypeError if isinstance(error, TypeError) else ValueError
    return kind(f"Graph {position}: {error}")


def assemble(raws: Sequence[RawGraph]) -> Graphs:
    """Join single graphs into a collection; an error names the first graph at fault."""
    check_vertex_count(sum(len(raw.ids) for raw in raws))
    try:
        return _join(raws)
    except (ValueError, TypeError):
        # Checks run on whole arrays, for speed. Only a failure pays to find its graph.
        for position, raw in enumerate(raws):
            try:
                check_one(raw)
            except (ValueError, TypeError) as error:
                raise at_graph(position, error) from None
        raise


def check_one(raw: RawGraph) -> RawGraph:
    """Return a graph if `assemble` would take it alone, and otherwise raise."""
    _join([raw])
    return raw


def number_table(rows: Any, name: str) -> np.ndarray:
    """Return a new 2-D float array with one row for each of ``rows``."""
    try:
        table = np.array(rows, dtype=np.float64)
    except (ValueError, TypeError, OverflowError):
        raise ValueError(f"The {name} must be numbers, in rows of equal length.") from None
    return table.reshape(len(table), -1) if table.size else table.reshape(len(table), 0)


def id_array(ids: list[Any]) -> np.ndarray:
    """Return ids as integers where they all are, and otherwise as they came."""
    if all(kind is int or issubclass(kind, np.integer) for kind in set(map(type, ids))):
        try:
            return np.fromiter(ids, np.int64, len(ids))
        except OverflowError:
            pass
    return np.fromiter(ids, object, len(ids))


def _join(raws: Sequence[RawGraph]) -> Graphs:
    sizes = [len(raw.ids) for raw in raws]
    n_entries = [len(raw.tails) for raw in raws]
    offsets = offsets_from_sizes(sizes)
    shift = np.repeat(offsets[:-1].astype(np.int32), n_entries)
    numbered = all(
        raw.ids == range(len(raw.ids)) or raw.ids == [*range(len(raw.ids))] for raw in raws
    )
    return build_graphs(
        offsets,
        np.concatenate([NO_ENDS, *(raw.tails for raw in raws)]) + shift,
        np.concatenate([NO_ENDS, *(raw.heads for raw in raws)]) + shift,
        labels=_labels(_parts(raws, "labels", sizes)),
        attributes=_table(raws, "attributes", sizes),
        vertex_ids=None if numbered else id_array([*chain.from_iterable(raw.ids for raw in raws)]),
        edge_labels=_labels(_parts(raws, "edge_labels", n_entries)),
        weights=_weights(raws),
        edge_attributes=_table(raws, "edge_attributes", n_entries),
        descriptors=_table(raws, "descriptors", [1] * len(raws)),
    )


def _parts(raws: Sequence[RawGraph], field: str, counts: list[int]) -> dict[int, Any]:
    """Return a field by graph. A graph with no items for it to describe needn't have it."""
    parts = {i: part for i, raw in enumerate(raws) if (part := getattr(raw, field)) is not None}
    parts = {i: part for i, part in parts.items() if counts[i]}
    if parts and len(parts) < np.count_nonzero(counts):
        name, option = _FIELDS[field]
        for i, raw in enumerate(raws):
            if counts[i] and i not in parts:
                if not field.startswith("edge") or (raw.tails != raw.heads).any():
                    raise ValueError(
                        f"Graph {i} has no {name}, but graph {next(iter(parts))} has. "
                        f"Give them to every graph, or pass {option}=None to as_graphs."
                    )
                parts[i] = [next(iter(parts.values()))[0]] * counts[i]  # loops, soon dropped
    return dict(sorted(parts.items()))


def _labels(parts: dict[int, Any]) -> Labels | None:
    return Labels.from_values([*chain.from_iterable(parts.values())]) if parts else None


def _table(raws: Sequence[RawGraph], field: str, counts: list[int]) -> np.ndarray | None:
    name = _FIELDS[field][0]
    tables = {
        i: number_table([part] if field == "descriptors" else part, name)
        for i, part in _parts(raws, field, counts).items()
    }
    if not tables:
        return None
    first = next(iter(tables))
    for i, table in tables.items():
        if table.shape[1] != tables[first].shape[1]:
            raise ValueError(
                f"Graph {i} has {table.shape[1]} {name}, "
                f"but graph {first} has {tables[first].shape[1]}."
            )
    return np.concatenate(list(tables.values()))


def _weights(raws: Sequence[RawGraph]) -> np.ndarray | None:
    if all(raw.weights is None for raw in raws):
        return None
    parts = [np.ones(len(raw.tails)) if raw.weights is None else raw.weights for raw in raws]
    weights = np.concatenate([np.empty(0), *(part for part in parts if len(part))])
    if weights.dtype.kind not in "fO":
        raise ValueError("The weights must be real numbers.")
    return number_table(weights, "weights").ravel()
