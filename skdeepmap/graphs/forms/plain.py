"""GraKeL's forms: ``[structure, vertex_labels, edge_labels]``, a bare structure, or its Graph.

Loops over vertices and edges run in C (`map`, `chain`, `np.fromiter`): on molecules, a Python
loop here would cost more than the features do.
"""

import reprlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count, repeat
from numbers import Number
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.graphs.forms.matrices import MAKE_IT_PLAIN, nested_matrix, read_matrix
from skdeepmap.graphs.raw import RawGraph

_WRAP = "If X is one graph, wrap it in a list."
_PAIR = itemgetter(0, 1)


class _Edges(NamedTuple):
    pairs: Collection[Any]
    weights: list[Any] | None = None
    vertices: Collection[Any] = ()


def read_grakel(graph: Any) -> RawGraph:
    """Read a ``grakel.Graph`` through its attributes, because its methods change it."""
    if graph.edge_dictionary is None:
        return _read(graph.adjacency_matrix, graph.index_node_labels, graph.index_edge_labels)
    rows = {vertex: graph.edge_dictionary.get(vertex, {}) for vertex in _ordered(graph.vertices)}
    return _read(rows, graph.node_labels, graph.edge_labels)


def read_plain(graph: Any) -> RawGraph:
    """Read a structure, alone or in a list with its labels."""
    return _read(*graph) if _is_structure_with_labels(graph) else _read(graph)


def _is_structure_with_labels(graph: Any) -> bool:
    if not isinstance(graph, list | tuple) or not 1 <= len(graph) <= 3:
        return False
    first = graph[0]
    if isinstance(first, set | Mapping) or getattr(first, "ndim", 0) == 2:
        return True
    if len(graph) > 1:
        labels = graph[1]
        return labels is None or isinstance(labels, Mapping) or _is_flat_after_rows(first, labels)
    if not isinstance(first, list | tuple):
        return isinstance(first, Iterable) and not isinstance(first, str | np.ndarray)
    nested = all(isinstance(part, list | tuple) for part in first)
    if nested and isinstance(first, tuple) and len(first) == 2:
        raise ValueError(f"{graph} may be one edge or two. {MAKE_IT_PLAIN}")
    return nested


def _is_flat_after_rows(first: Any, second: Any) -> bool:
    """Tell ``[edges, list of labels]`` from two edges between vertices named by tuples."""
    if not isinstance(first, list) or not isinstance(second, list | np.ndarray):
        return False
    are_rows = all(isinstance(row, tuple | list) for row in first)
    return are_rows and not any(isinstance(label, tuple | list) for label in second)


def _read(structure: Any, labels: Any = None, edge_labels: Any = None) -> RawGraph:
    if labels is not None and not isinstance(labels, Mapping):
        if not isinstance(labels, list | tuple | np.ndarray) or getattr(labels, "ndim", 1) != 1:
            raise TypeError(f"Vertex labels must be a dict, not {type(labels).__name__}.")
        labels = dict(enumerate(labels))
    if edge_labels is not None and not isinstance(edge_labels, Mapping):
        raise TypeError(f"Edge labels must be a dict, not {type(edge_labels).__name__}.")

    if isinstance(structure, list | tuple) and structure:
        matrix = nested_matrix(structure)
        structure = structure if matrix is None else matrix
    pairs: Collection[Any] = ()
    if hasattr(structure, "__array__") or sp.issparse(structure):
        raw = read_matrix(structure)
        if labels:
            raw = raw._replace(labels=_matrix_labels(labels, raw.ids))
        if edge_labels:
            pairs = list(zip(raw.tails.tolist(), raw.heads.tolist(), strict=True))
    else:
        edges = _dict_edges(structure) if isinstance(structure, Mapping) else _listed(structure)
        raw, pairs = _number(edges, labels), edges.pairs

    if raw.labels and _is_vector(raw.labels[0]):
        raw = raw._replace(labels=None, attributes=raw.labels)
    if edge_labels and (values := values_of_edges(edge_labels, pairs, raw.weights)):
        if _is_vector(values[0]):
            return raw._replace(edge_attributes=values)
        return raw._replace(edge_labels=values)
    return raw


def _is_vector(value: Any) -> bool:
    """GraKeL puts attributes where labels go, as lists or arrays of numbers."""
    return isinstance(value, list | np.ndarray) and np.asarray(value).dtype.kind in "biuf"


def _listed(edges: Any) -> _Edges:
    if isinstance(edges, str | bytes) or not isinstance(edges, Iterable):
        raise TypeError(f"{reprlib.repr(edges)} is not a graph. {_WRAP}")
    if not isinstance(edges, set | list):
        edges = list(edges)
    kinds = set(map(type, edges))
    if kinds != {tuple}:
        if not all(issubclass(kind, tuple | list | np.ndarray) for kind in kinds):
            raise TypeError(f"{reprlib.repr(edges)} is not a graph or a list of edges. {_WRAP}")
        edges = list(map(tuple, edges))
    lengths = set(map(len, edges))
    if lengths <= {2}:
        return _Edges(edges)
    if not lengths <= {2, 3}:
        raise ValueError("An edge must be (u, v) or (u, v, weight), and a matrix must be square.")
    return _Edges(list(map(_PAIR, edges)), [edge[2] if len(edge) == 3 else 1 for edge in edges])


def _dict_edges(rows: Mapping[Any, Any]) -> _Edges:
    kinds = set(map(type, rows.values()))
    if all(issubclass(kind, Collection) and not issubclass(kind, str) for kind in kinds):
        tails = chain.from_iterable(map(repeat, rows, map(len, rows.values())))
        pairs = list(zip(tails, chain.from_iterable(rows.values()), strict=True))
        if not any(issubclass(kind, Mapping) for kind in kinds):
            return _Edges(pairs, None, rows)
        weights = map(dict.values if kinds == {dict} else _weights_of_row, rows.values())
        return _Edges(pairs, list(chain.from_iterable(weights)), rows)
    numbers = all(issubclass(kind, Number | np.bool_) for kind in kinds)
    if numbers and set(map(type, rows)) == {tuple} and set(map(len, rows)) == {2}:
        return _Edges(rows, list(rows.values()))
    raise ValueError(
        f"{reprlib.repr(rows)} is none of {{u: [v, ...]}}, {{u: {{v: weight}}}} and "
        f"{{(u, v): weight}}. {_WRAP}"
    )


def _weights_of_row(row: Any) -> Iterable[Any]:
    return row.values() if isinstance(row, Mapping) else repeat(1, len(row))


def _ordered(vertices: Collection[Any]) -> list[Any]:
    """Give a set an order that is the same in every process."""
    try:
        return sorted(vertices)
    except TypeError:
        return sorted(vertices, key=repr)


def _number(edges: _Edges, labels: Mapping[Any, Any] | None) -> RawGraph:
    if labels:
        ids = list(labels)
    else:
        others = set(chain.from_iterable(edges.pairs)).difference(edges.vertices)
        ids = [*edges.vertices, *_ordered(others)]
    position = dict(zip(ids, count())).__getitem__
    n_ends = 2 * len(edges.pairs)
    try:
        named = chain(chain.from_iterable(edges.pairs), edges.vertices)
        ends = np.fromiter(map(position, named), np.int32, n_ends + len(edges.vertices))
    except KeyError as error:
        raise _unlabelled(error.args[0], ids) from None
    values = list(labels.values()) if labels else None
    return RawGraph(ids, ends[0:n_ends:2], ends[1:n_ends:2], values, weights=edges.weights)


def _unlabelled(vertex: Any, labelled: Iterable[Any]) -> ValueError:
    return ValueError(
        f"Vertex {vertex!r} has no label; the labels are for {reprlib.repr(list(labelled))}."
    )


def _matrix_labels(labels: Mapping[Any, Any], ids: Sequence[int]) -> list[Any]:
    if missing := set(ids).difference(labels):
        raise _unlabelled(min(missing), labels)
    if len(labels) > len(ids):
        stray = next(vertex for vertex in labels if vertex not in ids)
        raise ValueError(f"There is a label for {stray!r}, but the matrix has {len(ids)} rows.")
    return list(map(labels.__getitem__, ids))


def values_of_edges(given: Mapping[Any, Any], pairs: Collection[Any], weights: Any) -> list[Any]:
    """Return the label of each pair, which may be keyed in either direction."""
    if given.keys() == (pairs if isinstance(pairs, set) else set(pairs)):
        return list(map(given.__getitem__, pairs))
    edges = {*pairs, *(pair[::-1] for pair in pairs)}
    for pair in given:
        if pair not in edges:
            raise ValueError(f"There is an edge label for {pair!r}, which is not an edge.")
    spare = next(iter(given.values()))  # for the entries that are no edges, and will be dropped
    values = []
    for (tail, head), weight in zip(pairs, repeat(1) if weights is None else weights, strict=False):
        if (tail, head) not in given:
            tail, head = head, tail
        if (tail, head) not in given and tail != head and weight != 0:
            raise ValueError(f"Edge {(head, tail)!r} has no label, but other edges have.")
        values.append(given.get((tail, head), spare))
    return values
