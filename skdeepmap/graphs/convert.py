"""Turn what users have into `Graphs`."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import replace
from math import isnan
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from skdeepmap.graphs.assemble import assemble, at_graph, number_table
from skdeepmap.graphs.collection import Graphs
from skdeepmap.graphs.forms.geometric import read_geometric
from skdeepmap.graphs.forms.keys import Key, Keys, as_list
from skdeepmap.graphs.forms.molecules import as_molecule, read_molecule
from skdeepmap.graphs.forms.networkx import read_networkx
from skdeepmap.graphs.forms.plain import read_grakel, read_plain
from skdeepmap.graphs.raw import RawGraph, take_apart

Reader = Callable[[Any, Keys], RawGraph]

# Classes are known by package and name, so that no library is imported to test for them.
_READERS: dict[tuple[str, str], Reader] = {
    ("networkx", "Graph"): read_networkx,
    ("torch_geometric", "BaseData"): read_geometric,
    ("grakel", "Graph"): lambda graph, _: read_grakel(graph),
    ("rdkit", "Mol"): lambda molecule, _: read_molecule(as_molecule(molecule)),
    ("builtins", "str"): lambda smiles, _: read_molecule(as_molecule(smiles)),
}
_FIELD_OF_OPTION = {
    "node_label": "labels",
    "edge_label": "edge_labels",
    "node_attributes": "attributes",
    "edge_attributes": "edge_attributes",
    "weight": "weights",
    "descriptors": "descriptors",
}


def as_graphs(
    X: Any,
    *,
    node_label: Key = "label",
    edge_label: Key = "label",
    node_attributes: Key = "attributes",
    edge_attributes: Key = "attributes",
    weight: str | None = "weight",
    descriptors: Any = "descriptors",
) -> Graphs:
    """Convert a collection of graphs to `Graphs`.

    Direction and self-loops are dropped, repeated edges are merged, and a weight of 0 is no edge.
    The options name data of networkx graphs and of PyTorch Geometric's ``Data``. A default key
    may be absent, any other must be there, and None leaves that data out of every form.

    Parameters
    ----------
    X : iterable
        A list, tuple, array, Series, one-column data frame or generator of: SMILES, RDKit
        molecules, networkx graphs, dense or sparse adjacency matrices, PyTorch Geometric ``Data``,
        `Graphs`, ``grakel.Graph``, or GraKeL's ``[structure, vertex_labels, edge_labels]``.
    node_label, edge_label : str, list of str or None, default="label"
        The key of the discrete label. Several keys make a tuple.
    node_attributes, edge_attributes : str, list of str or None, default="attributes"
        The keys of continuous values, each a number or a vector.
    weight : str or None, default="weight"
        The key of the edge weight.
    descriptors : str, list of str, array-like or None, default="descriptors"
        Continuous values of whole graphs: keys of ``G.graph``, or one row for each graph.

    Returns
    -------
    Graphs

    Examples
    --------
    >>> import networkx as nx
    >>> as_graphs([nx.path_graph(3), {"a": ["b"], "c": []}, np.ones((4, 4))]).edge_counts
    array([2, 1, 6])
    >>> as_graphs([[[(0, 1)], {0: "C", 1: "O"}]]).labels.tolist()
    ['C', 'O']
    """
    table = None
    if hasattr(descriptors, "columns") or not all(isinstance(k, str) for k in as_list(descriptors)):
        table, descriptors = descriptors, None
    options = node_label, edge_label, node_attributes, edge_attributes, weight, descriptors
    keys = Keys(*(key if isinstance(key, str | None) else as_list(key) for key in options))
    dropped: dict[str, Any] = {
        field: None for option, field in _FIELD_OF_OPTION.items() if getattr(keys, option) is None
    }
    if isinstance(X, Graphs):
        graphs = replace(X, **dropped) if dropped else X
    else:
        raws = _read_each(list_graphs(X), keys)
        graphs = assemble([raw._replace(**dropped) for raw in raws] if dropped else raws)
    _check_named_data_was_found(graphs, keys)
    return graphs if table is None else _with_descriptors(graphs, table)


def list_graphs(X: Any) -> Iterable[Any]:
    """Return the members of a collection, refusing a single graph."""
    kind = type(X).__name__
    if isinstance(X, PathLike):
        raise TypeError("X is a path: read it with skdeepmap.datasets.load_dataset.")
    if isinstance(X, Mapping) and "data" in X and "target" in X:
        raise TypeError("X is a whole data set: pass its .data.")
    if hasattr(X, "columns"):
        if len(X.columns) != 1:
            raise ValueError(f"X has {len(X.columns)} columns: pass the one that holds the graphs.")
        X = X.to_numpy()
    single = _reader_of(type(X)) or isinstance(X, Mapping) or sp.issparse(X)
    if isinstance(X, np.ndarray):
        single = X.ndim == 0 or (X.ndim == 2 and X.dtype.kind in "biuf")
    if single:
        raise TypeError(f"X is one graph ({kind}), not a collection: wrap it in a list, as [X].")
    if isinstance(X, Set):
        raise TypeError("X is a set, which has no order. If it is one graph, wrap it in a list.")
    if isinstance(X, np.ndarray) and X.ndim == 2:
        return X[:, 0] if X.shape[1] == 1 else X.tolist()
    if not isinstance(X, Iterable) and not hasattr(X, "__getitem__"):
        raise TypeError(f"X must be a collection of graphs, not {kind}.")
    return X


def _reader_of(kind: type) -> Reader | None:
    for base in kind.__mro__:
        if reader := _READERS.get((base.__module__.partition(".")[0], base.__name__)):
            return reader
    return None


def _read_each(members: Iterable[Any], keys: Keys) -> list[RawGraph]:
    raws: list[RawGraph] = []
    for member in members:
        try:
            if isinstance(member, Graphs):
                raws.extend(take_apart(member))
            elif reader := _reader_of(type(member)):
                raws.append(reader(member, keys))
            elif member is None or member is pd.NA or (isinstance(member, float) and isnan(member)):
                raise ValueError(f"It is missing ({member}): drop that row from X and y.")
            else:
                raws.append(read_plain(member))
        except (ValueError, TypeError) as error:
            raise at_graph(len(raws), error) from None
    return raws


def _check_named_data_was_found(graphs: Graphs, keys: Keys) -> None:
    """Catch a key named for a form that has no keys, such as a matrix."""
    for option in ("node_label", "node_attributes", "edge_label", "edge_attributes", "descriptors"):
        n_items = len(graphs.indices) if option.startswith("edge") else graphs.n_vertices
        absent = n_items and getattr(graphs, _FIELD_OF_OPTION[option]) is None
        if absent and keys.is_named(option):
            raise ValueError(f"{option} names {keys.names(option)}, which these graphs don't have.")


def _with_descriptors(graphs: Graphs, rows: Any) -> Graphs:
    table = number_table(np.atleast_1d(rows), "descriptors")
    if len(table) != len(graphs):
        raise ValueError(f"There are {len(table)} rows of descriptors for {len(graphs)} graphs.")
    if len(bad := np.flatnonzero(~np.isfinite(table).all(axis=1))):
        raise ValueError(f"Graph {bad[0]}: The descriptors hold NaN or infinity.")
    return replace(graphs, descriptors=table)
