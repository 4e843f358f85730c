"""Read the TU format: a few text files that each have one line a vertex, edge or graph."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from skdeepmap.datasets.bunch import dataset
from skdeepmap.datasets.formats.tu_files import TUFiles
from skdeepmap.graphs import Labels
from skdeepmap.graphs.build import build_graphs, check_vertex_count
from skdeepmap.utils.ragged import offsets_from_sizes


def load_tu(
    path: str | PathLike[str], *, decimal: str | None = None, return_X_y: bool = False
) -> Any:
    """Load a data set in the format of the TUDataset collection.

    Parameters
    ----------
    path : path-like
        A zip, a folder, or the file ``NAME_A.txt``.
    decimal : {".", ","}, optional
        The decimal mark. It's needed only where lines such as ``0,5`` may be one number or two.
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a `Bunch`.

    Returns
    -------
    Bunch
        ``data`` is `Graphs`, whose vertex ids are the file's. ``target`` is the graph labels or,
        without them, the graph attributes, or None. ``ids`` are the graph ids, and
        ``graph_attributes`` is that file or None.

    Examples
    --------
    >>> import tempfile
    >>> from skdeepmap.datasets import save_tu
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save_tu(f"{folder}/TOY.zip", [[(0, 1), (1, 2)], [(0, 1)]], ["long", "short"])
    ...     X, y = load_tu(f"{folder}/TOY.zip", return_X_y=True)
    >>> X.sizes, y.tolist()
    (array([3, 2]), ['long', 'short'])
    """
    files = TUFiles(Path(path).expanduser(), decimal)
    notes = files.notes()
    indicator = _columns(files, "graph_indicator", 1)[:, 0]
    edges = _columns(files, "A", 2)
    classes = files.table("graph_labels", gaps=True)
    graph_attributes = files.table("graph_attributes", gaps=True)
    target_part = "graph_attributes" if classes is None else "graph_labels"
    target = graph_attributes if classes is None else classes

    graph_ids, graph_of_vertex = _number_graphs(
        files, indicator, notes.get("n_graphs"), target, target_part
    )
    first_id = _first_vertex_id(files, edges, graph_of_vertex, graph_ids)
    tails, heads = edges[:, 0] - first_id, edges[:, 1] - first_id
    order = np.argsort(graph_of_vertex, kind="stable")
    if (np.diff(graph_of_vertex) < 0).any():
        new_number = np.argsort(order)
        tails, heads = new_number[tails], new_number[heads]

    def read(part: str, rows: Any, n_rows: int, counted: str) -> np.ndarray | None:
        table = files.table(part)
        if table is None:
            return None
        _check_length(files, part, table, n_rows, counted)
        return table[rows]

    per_vertex = order, len(indicator), "vertices"
    per_edge = slice(None), len(edges), f"rows in {files.file_name('A')}"
    weights = read("edge_weights", *per_edge)
    graphs = build_graphs(
        offsets_from_sizes(np.bincount(graph_of_vertex, minlength=len(graph_ids))),
        tails,
        heads,
        labels=_labels(files, "node_labels", read("node_labels", *per_vertex), notes),
        attributes=read("node_attributes", *per_vertex),
        vertex_ids=order + first_id,
        edge_labels=_labels(files, "edge_labels", read("edge_labels", *per_edge), notes),
        weights=None if weights is None else weights[:, 0],
        edge_attributes=read("edge_attributes", *per_edge),
        descriptors=read("graph_descriptors", slice(None), len(graph_ids), "graphs"),
    )
    if graph_attributes is not None:
        _check_length(files, "graph_attributes", graph_attributes, len(graphs), "graphs")
    if target is not None:
        _check_length(files, target_part, target, len(graphs), "graphs")
        if (missing := np.isnan(target).all(axis=1)).any():
            raise ValueError(f"{files.locate(target_part, int(missing.argmax()))} has no target.")
        target = target.astype(np.float64) if classes is None else target
        if "graph_labels" in notes:
            target = np.array(notes["graph_labels"])[_codes(files, "graph_labels", target, notes)]
        target = target[:, 0] if target.shape[1] == 1 else target
    return dataset(
        graphs, target, ids=graph_ids, graph_attributes=graph_attributes, return_X_y=return_X_y
    )


def _columns(files: TUFiles, part: str, width: int) -> np.ndarray:
    table = files.table(part, whole=True)
    if table is None:
        raise ValueError(f"{files.path} has no {files.file_name(part)}.")
    if len(table) and table.shape[1] != width:
        raise ValueError(f"{files.locate(part, 0)} should be {width} whole number(s).")
    return table.reshape(-1, width)


def _check_length(files: TUFiles, part: str, table: np.ndarray, n_rows: int, counted: str) -> None:
    if len(table) != n_rows:
        raise ValueError(
            f"{files.file_name(part)} has {len(table):,} rows, but there are {n_rows:,} {counted}."
        )


def _number_graphs(
    files: TUFiles, indicator: np.ndarray, n_graphs: int | None, target: Any, target_part: str
) -> tuple[np.ndarray, np.ndarray]:
    """Return the graph ids and each vertex's graph. Targets tell what a gap in the ids means."""
    present, graph_of_vertex = np.unique(indicator, return_inverse=True)
    if n_graphs is not None:
        check_vertex_count(n_graphs)
        if len(present) and not 1 <= present[0] <= present[-1] <= n_graphs:
            raise ValueError(f"{files.name}_names.json does not match the graph ids: delete it.")
        return np.arange(1, n_graphs + 1), indicator - 1
    if len(present) == 0:
        raise ValueError(f"{files.file_name('graph_indicator')} is empty.")
    if target is None or len(target) == len(present):
        return present, graph_of_vertex
    first = min(present[0], 1)
    if first >= 0 and len(target) == present[-1] - first + 1:  # the gaps are graphs with no vertex
        return np.arange(first, present[-1] + 1), indicator - first
    raise ValueError(
        f"{files.file_name(target_part)} has {len(target):,} rows, but there are "
        f"{len(present):,} graphs, with ids from {present[0]} to {present[-1]}."
    )


def _first_vertex_id(
    files: TUFiles, edges: np.ndarray, graph_of_vertex: np.ndarray, graph_ids: np.ndarray
) -> int:
    """Return whether vertices count from 1, as the format says, or from 0. Check every edge."""
    if len(edges) == 0:
        return 1
    n_vertices, lowest, highest = len(graph_of_vertex), edges.min(), edges.max()
    first = 0 if lowest == 0 else 1
    if lowest < first or highest >= n_vertices + first:
        row = ((edges < first) | (edges >= n_vertices + first)).any(axis=1).argmax()
        raise ValueError(
            f"{files.locate('A', int(row))} names a vertex outside "
            f"{first} to {n_vertices + first - 1}, as in {files.file_name('graph_indicator')}."
        )

    def crossing(first: int) -> np.ndarray:
        return graph_of_vertex[edges[:, 0] - first] != graph_of_vertex[edges[:, 1] - first]

    crosses = crossing(first)
    if first == 1 and graph_ids[0] == 0 and highest < n_vertices and not crossing(0).any():
        if crosses.any():
            return 0
        raise ValueError(
            f"Graph ids in {files.path} start at 0, and its vertex ids may start at 0 or 1: "
            "number both from 1."
        )
    if crosses.any():
        raise ValueError(f"{files.locate('A', int(crosses.argmax()))} joins two different graphs.")
    return first


def _codes(files: TUFiles, part: str, table: np.ndarray, notes: dict[str, Any]) -> np.ndarray:
    if table.dtype.kind != "i" or ((table < 0) | (table >= len(notes[part]))).any():
        raise ValueError(f"{files.name}_names.json does not match {files.file_name(part)}.")
    return table


def _labels(
    files: TUFiles, part: str, table: np.ndarray | None, notes: dict[str, Any]
) -> Labels | None:
    if table is None:
        return None
    if part in notes:
        return Labels.from_table(_codes(files, part, table, notes)[:, 0], notes[part])
    return Labels.from_values(table)
