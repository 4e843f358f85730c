"""Graphs as tables: one row an edge and, optionally, one a vertex and one a graph."""

from collections.abc import Iterator
from itertools import chain, count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from skdeepmap.datasets.parsing.cells import NumberReader
from skdeepmap.datasets.parsing.item_table import ItemTable
from skdeepmap.datasets.parsing.table import Table
from skdeepmap.datasets.records import Columns, Record, Records, load_records
from skdeepmap.graphs.forms.keys import Key, Keys
from skdeepmap.graphs.raw import RawGraph

GRAPH_COLUMNS = ("graph", "graph_id", "graph id")
SOURCE_COLUMNS = ("source", "src", "from", "u")
TARGET_COLUMNS = ("target", "dst", "to", "v")
VERTEX_COLUMNS = ("vertex", "node", "vertex_id", "node_id", "vertex id", "node id", "id")


def load_edge_table(
    edges: Any,
    vertices: Any = None,
    graphs: Any = None,
    *,
    target: Key = None,
    graph_column: str | None = None,
    end_columns: tuple[str, str] | list[str] | None = None,
    vertex_column: str | None = None,
    node_label: Key = "label",
    edge_label: Key = "label",
    node_attributes: Key = "attributes",
    edge_attributes: Key = "attributes",
    weight: str | None = "weight",
    id_column: str | None = None,
    descriptors: Key = None,
    groups: str | None = None,
    skip_invalid: bool = False,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    return_X_y: bool = False,
) -> Any:
    """Load graphs from tables of edges, vertices and graphs, joined by their ids.

    Parameters
    ----------
    edges : path-like or DataFrame
        One row an edge. Or a folder with ``edges.csv`` and, optionally, ``vertices.csv`` (or
        ``nodes.csv``) and ``graphs.csv``.
    vertices : path-like or DataFrame, optional
        One row a vertex, for labels, attributes and isolated vertices.
    graphs : path-like or DataFrame, optional
        One row a graph, in the order to return, with the target, descriptors and groups. Without
        it these are columns of ``edges``, and graphs come in order of first appearance.
    graph_column : str, optional
        The graph id, in every table. By default ``graph`` or ``graph_id``.
    end_columns : pair of str, optional
        By default ``source`` and ``target``, ``src`` and ``dst``, ``from`` and ``to``, or ``u``
        and ``v``.
    vertex_column : str, optional
        By default ``vertex``, ``node``, either with ``_id``, or ``id``.
    node_label, edge_label, node_attributes, edge_attributes, weight
        Columns, named as the keys of `as_graphs` are.
    target, id_column, descriptors, groups, skip_invalid, decimal, encoding, return_X_y
        As in `load_smiles`. A bad edge or vertex row makes its whole graph invalid.

    Returns
    -------
    Bunch
        As from `load_smiles`, without ``smiles``.

    Examples
    --------
    >>> import pandas as pd
    >>> edges = pd.DataFrame({"graph": [7, 7, 9], "source": list("aba"), "target": list("bcb")})
    >>> classes = pd.DataFrame({"graph": [9, 7], "y": ["short", "long"]})
    >>> X, y = load_edge_table(edges, graphs=classes, target="y", return_X_y=True)
    >>> X.sizes, y.tolist()
    (array([2, 3]), ['short', 'long'])
    """
    columns = Columns.of(target, descriptors, groups, id_column)
    source = open_edge_table(
        edges,
        columns.names,
        vertices=vertices,
        graphs=graphs,
        graph_column=graph_column,
        end_columns=end_columns,
        vertex_column=vertex_column,
        decimal=decimal,
        encoding=encoding,
        **Keys(node_label, edge_label, node_attributes, edge_attributes, weight).item_options(),
    )
    return load_records(source, columns, skip_invalid, return_X_y)


def file_named(folder: Path, *names: str) -> Path | None:
    """Return the file of a folder that has one of these names, in any case."""
    return next((file for file in sorted(folder.iterdir()) if file.name.lower() in names), None)


def open_edge_table(
    edges: Any,
    columns: list[str],
    *,
    vertices: Any = None,
    graphs: Any = None,
    graph_column: str | None = None,
    end_columns: tuple[str, str] | list[str] | None = None,
    vertex_column: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    **options: Any,
) -> Records:
    """Read the tables, and return their graphs as records."""
    if isinstance(edges, str | PathLike) and (folder := Path(edges).expanduser()).is_dir():
        edges = file_named(folder, "edges.csv") or folder / "edges.csv"
        vertices = file_named(folder, "vertices.csv", "nodes.csv") if vertices is None else vertices
        graphs = file_named(folder, "graphs.csv") if graphs is None else graphs
    if end_columns is not None and (isinstance(end_columns, str) or len(end_columns) != 2):
        raise ValueError(f"end_columns must be two names, not {end_columns!r}.")
    keys = Keys(**options)

    def read(source: Any) -> ItemTable:
        names = GRAPH_COLUMNS if graph_column is None else [graph_column]
        return ItemTable(Table(source, names, "graph_column", encoding), decimal)

    edge_rows = read(edges)
    names = (SOURCE_COLUMNS, TARGET_COLUMNS) if end_columns is None else [[n] for n in end_columns]
    ends = [edge_rows.table.position(choices, "end_columns") for choices in names]
    edge_data = {
        "ends": [edge_rows.values(position) for position in ends],
        "edge_labels": edge_rows.labels(keys, "edge_label"),
        "edge_attributes": edge_rows.numbers(keys, "edge_attributes"),
        "weights": edge_rows.numbers(keys, "weight"),
    }
    vertex_rows, vertex_data = None, {}
    if vertices is not None:
        vertex_rows = read(vertices)
        vertex_data = _vertex_data(vertex_rows, vertex_column, keys)
    elif any(keys.is_named(option) for option in ("node_label", "node_attributes")):
        raise ValueError("node_label and node_attributes need a table of vertices.")

    graph_rows = edge_rows if graphs is None else read(graphs)
    positions = [graph_rows.table.position([name]) for name in columns]
    if graphs is None and not set(ends).isdisjoint(positions):
        raise ValueError(f"One of {columns} is an end of the edges, not a column about graphs.")
    records = _records(graph_rows, positions, edge_rows, edge_data, vertex_rows, vertex_data)
    numbers = NumberReader(decimal, comma_is_likely=graph_rows.table.delimiter == ";")
    return Records(edge_rows.table.name, records, numbers)


def _vertex_data(rows: ItemTable, vertex_column: str | None, keys: Keys) -> dict[str, Any]:
    table = rows.table
    names = VERTEX_COLUMNS if vertex_column is None else [vertex_column]
    position = table.position(names, "vertex_column")
    labels = rows.labels(keys, "node_label")
    if labels is None:
        used = {position, table.landmark, *rows.positions(keys, "node_attributes")}
        keys.refuse_unread_labels(c for i, c in enumerate(table.columns) if c and i not in used)
    attributes = rows.numbers(keys, "node_attributes")
    return {"ids": rows.values(position), "labels": labels, "attributes": attributes}


def _records(
    graphs: ItemTable,
    positions: list[int],
    edges: ItemTable,
    edge_data: dict[str, Any],
    vertices: ItemTable | None,
    vertex_data: dict[str, Any],
) -> Iterator[Record]:
    tables = list(dict.fromkeys(table for table in (graphs, edges, vertices) if table is not None))
    for graph_id in dict.fromkeys(chain.from_iterable(table.rows_of for table in tables)):
        first = next(table for table in tables if graph_id in table.rows_of)
        place = first.place(first.rows_of[graph_id][0])
        record = Record(first.spelling(graph_id), place, [""] * len(positions))
        try:
            if graphs is not edges and first is not graphs:
                raise ValueError(f"Graph {graph_id!r} has no row in {graphs.table.name}.")
            record = record._replace(cells=[graphs.shared_cell(graph_id, p) for p in positions])
            for table in tables:
                table.check(graph_id)
            record = record._replace(
                graph=_graph(graph_id, edges, edge_data, vertices, vertex_data)
            )
        except ValueError as error:
            record = record._replace(problem=str(error))
        yield record


def _graph(
    graph_id: Any,
    edges: ItemTable,
    edge_data: dict[str, Any],
    vertices: ItemTable | None,
    vertex_data: dict[str, Any],
) -> RawGraph:
    rows = edges.rows(graph_id)
    ends = np.column_stack([column[rows] for column in edge_data["ends"]]).ravel().tolist()
    data = {k: v[rows] for k, v in edge_data.items() if k != "ends" and v is not None}
    if "weights" in data:
        data["weights"] = data["weights"][:, 0]
    if vertices is None:
        ids = list(dict.fromkeys(ends))
    else:
        data |= {k: v[vertices.rows(graph_id)] for k, v in vertex_data.items() if v is not None}
        ids = data.pop("ids").tolist()
    position = dict(zip(ids, count()))
    if vertices is not None and len(position) < len(ids):
        item = next(i for i, vertex in enumerate(ids) if position[vertex] != i)
        place = vertices.place(vertices.rows(graph_id)[position[ids[item]]])
        raise ValueError(f"Vertex {ids[item]!r} is listed again at {place}.")
    try:
        numbers = np.fromiter(map(position.__getitem__, ends), np.int32, len(ends))
    except KeyError as error:
        place = edges.place(rows[ends.index(error.args[0]) // 2])
        raise ValueError(f"Vertex {error}, at {place}, is not in the table of vertices.") from None
    return RawGraph(ids, numbers[0::2], numbers[1::2], **data)
