"""The MATLAB files that the DeepMap authors' code reads."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io

from skdeepmap.datasets.bunch import dataset, narrow
from skdeepmap.datasets.parsing.text import StrPath
from skdeepmap.graphs.assemble import assemble, at_graph
from skdeepmap.graphs.forms.matrices import read_matrix
from skdeepmap.graphs.forms.plain import values_of_edges
from skdeepmap.graphs.raw import RawGraph


def load_mat(path: StrPath, *, return_X_y: bool = False) -> Any:
    """Load a ``.mat`` file with a struct array ``graph`` and, optionally, a vector ``label``.

    Each graph has the field ``am`` (adjacency matrix), and may have ``nl`` (vertex labels), ``na``
    (vertex attributes) and ``el`` (rows of two vertices, counted from 1, and their edge's label).

    Parameters
    ----------
    path : path-like
        A file of MATLAB's format 7 or older.
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a `Bunch`.

    Returns
    -------
    Bunch
        ``data``, ``target`` (None without ``label``) and ``ids``, which count from 1.

    Examples
    --------
    >>> import tempfile
    >>> graph = np.array([(1 - np.eye(3),), (1 - np.eye(2),)], dtype=[("am", object)])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     scipy.io.savemat(f"{folder}/toy.mat", {"graph": graph, "label": [1, 2]})
    ...     X, y = load_mat(f"{folder}/toy.mat", return_X_y=True)
    >>> X.edge_counts, y
    (array([3, 1]), array([1, 2]))
    """
    path = Path(path).expanduser()
    variables = _variables(path)
    structs = variables.get("graph")
    if not isinstance(structs, np.ndarray) or "am" not in (structs.dtype.names or ()):
        raise ValueError(f"{path} has no struct array 'graph' with the field 'am'.")
    raws: list[RawGraph] = []
    for struct in structs.ravel(order="F"):
        try:
            raws.append(_read_struct(struct))
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path}: {at_graph(len(raws), error)}") from None
    target = _target(path, variables["label"], len(raws)) if "label" in variables else None
    return dataset(assemble(raws), target, return_X_y=return_X_y)


def _variables(path: Path) -> dict[str, Any]:
    with path.open("rb") as stream:
        try:
            return scipy.io.loadmat(stream, variable_names=["graph", "label"])
        except NotImplementedError:
            raise ValueError(f"{path} is in MATLAB's format 7.3: save it with -v7.") from None
        except (
            scipy.io.matlab.MatReadError,
            zlib.error,
            OSError,
            ValueError,
            TypeError,
            IndexError,
        ):
            raise ValueError(f"{path} is not a MATLAB file, or is cut off.") from None


def _field(struct: Any, name: str) -> np.ndarray | None:
    if name not in struct.dtype.names:
        return None
    values = struct[name]
    if "values" in (values.dtype.names or ()) and values.size == 1:  # nl.values, el.values
        values = values["values"].item()
    values = values.toarray() if hasattr(values, "toarray") else values
    if values.size and (values.dtype.kind not in "biuf" or values.ndim != 2):
        raise ValueError(f"{name} must be a matrix of numbers.")
    return values if values.size else None


def _per_vertex(struct: Any, name: str, n_vertices: int) -> np.ndarray | None:
    values = _field(struct, name)
    if values is not None and values.shape == (1, n_vertices):
        return values.T
    if values is not None and len(values) != n_vertices:
        raise ValueError(f"{name} has {len(values)} rows, but am has {n_vertices}.")
    return values


def _as_labels(table: np.ndarray) -> list[Any]:
    return table[:, 0].tolist() if table.shape[1] == 1 else list(map(tuple, table.tolist()))


def _read_struct(struct: Any) -> RawGraph:
    raw = read_matrix(struct["am"])
    raw = raw._replace(attributes=_per_vertex(struct, "na", len(raw.ids)))
    if (labels := _per_vertex(struct, "nl", len(raw.ids))) is not None:
        raw = raw._replace(labels=_as_labels(labels))
    if (rows := _field(struct, "el")) is not None:
        if rows.shape[1] < 3:
            raise ValueError("el must have rows of two vertices and a label.")
        given = dict(zip(_as_labels(rows[:, :2]), _as_labels(rows[:, 2:]), strict=True))
        pairs = list(zip((raw.tails + 1).tolist(), (raw.heads + 1).tolist(), strict=True))
        raw = raw._replace(edge_labels=values_of_edges(given, pairs, raw.weights))
    return raw


def _target(path: Path, label: Any, n_graphs: int) -> np.ndarray:
    if not isinstance(label, np.ndarray) or label.dtype.kind not in "biuf" or label.ndim != 2:
        raise ValueError(f"{path}: 'label' must be a vector of numbers.")
    target = label.ravel() if label.size == n_graphs and 1 in label.shape else label
    if len(target) != n_graphs:
        raise ValueError(f"{path} has {n_graphs:,} graphs, but 'label' has shape {label.shape}.")
    if len(missing := np.flatnonzero(~np.isfinite(target.reshape(n_graphs, -1)).any(axis=1))):
        raise ValueError(f"{path}: graph {missing[0]} has no target.")
    return narrow(target.astype(np.float64))
