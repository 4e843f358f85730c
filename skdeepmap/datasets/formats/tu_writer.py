"""Write the TU format."""

import json
import os
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from skdeepmap.datasets.parsing.text import StrPath
from skdeepmap.graphs import Graphs, Labels, as_graphs
from skdeepmap.utils.ragged import row_of_each_item


def save_tu(path: StrPath, X: Any, y: Any = None, *, name: str | None = None) -> None:
    """Write graphs in the TU format, so that `load_tu` gives them back.

    The format has only integer labels. Others are written as codes, with their names in
    ``NAME_names.json``. Vertices are renumbered from 1, as the format demands.

    Parameters
    ----------
    path : path-like
        A ``.zip``, which is replaced once the new one is complete, or a new or empty folder.
    X : collection of graphs
        Anything that `as_graphs` takes.
    y : array-like of shape (n_graphs,) or (n_graphs, n_targets), optional
        Floats are written as graph attributes, and anything else as graph labels.
    name : str, optional
        The prefix of the files; by default the name of ``path``, without ``.zip``.

    Examples
    --------
    >>> with TemporaryDirectory() as folder:
    ...     save_tu(f"{folder}/TOY", [[(0, 1), (1, 2)], [(0, 1)]], [0, 1])
    ...     print(*sorted(os.listdir(f"{folder}/TOY")))
    TOY_A.txt TOY_graph_indicator.txt TOY_graph_labels.txt
    """
    path = Path(path).expanduser().resolve()
    zipped = path.suffix.lower() == ".zip"
    name = name or (path.stem if zipped else path.name)
    if Path(name).name != name or name == "..":
        raise ValueError(f"name must be a plain file name, not {name!r}.")
    if not zipped and path.exists() and not (path.is_dir() and not any(path.iterdir())):
        # Files left from another data set would be read as part of this one.
        raise FileExistsError(f"{path} exists and is not an empty folder.")
    tables, notes = _tables(as_graphs(X), y)

    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as scratch:
        result = folder = Path(scratch, "files")
        folder.mkdir()
        for part, table in tables.items():
            text = pd.DataFrame(table).to_csv(
                header=False, index=False, na_rep="nan", lineterminator="\n"
            )
            # With the space, two whole numbers can't be taken for one with a decimal comma.
            (folder / f"{name}_{part}.txt").write_bytes(text.replace(",", ", ").encode())
        if notes:
            (folder / f"{name}_names.json").write_text(json.dumps(notes), encoding="utf-8")
        if zipped:
            result = Path(scratch, "files.zip")
            with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
                for file in sorted(folder.iterdir()):
                    archive.write(file, f"{name}/{file.name}")
        elif path.exists():
            path.rmdir()
        os.replace(result, path)


def _tables(graphs: Graphs, y: Any) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    notes: dict[str, Any] = {}
    if len(graphs) == 0 or not graphs.sizes.all():
        notes["n_graphs"] = len(graphs)
    tables: dict[str, Any] = {
        "A": np.column_stack([row_of_each_item(graphs.indptr), graphs.indices]) + 1,
        "graph_indicator": graphs.graph_of_vertex + 1,
        "node_attributes": graphs.attributes,
        "edge_weights": graphs.weights,
        "edge_attributes": graphs.edge_attributes,
        "graph_descriptors": graphs.descriptors,
    }
    for part, labels in (("node_labels", graphs.labels), ("edge_labels", graphs.edge_labels)):
        if labels is not None and len(labels):
            tables[part] = _integers(labels, part, notes)
    if y is not None:
        y = np.asarray(y)
        if y.ndim not in (1, 2) or len(y) != len(graphs):
            raise ValueError(f"There are {len(graphs)} graphs, but y has shape {y.shape}.")
        if pd.isna(y).reshape(len(y), -1).all(axis=1).any():
            raise ValueError("y has a row with no target.")
        if y.dtype.kind in "fiu":
            tables["graph_attributes" if y.dtype.kind == "f" else "graph_labels"] = y
        else:
            codes, classes = pd.factorize(y.ravel(), sort=True, use_na_sentinel=False)
            tables["graph_labels"], notes["graph_labels"] = codes.reshape(y.shape), classes.tolist()
    return {part: table for part, table in tables.items() if table is not None}, notes


def _integers(labels: Labels, part: str, notes: dict[str, Any]) -> np.ndarray:
    """Return labels as the integers that they are or, failing that, as codes."""
    rows = [value if isinstance(value, tuple) else (value,) for value in labels.values]
    plain = all(isinstance(item, int) and abs(item) < 2**53 for row in rows for item in row)
    if plain and len(set(map(len, rows))) == 1 and rows[0]:
        return np.array(rows, dtype=np.int64)[labels.codes]
    notes[part] = labels.values
    return labels.codes
