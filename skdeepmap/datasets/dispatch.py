"""One way in for every format: `load_dataset`, and `read_chunks` for files of any size."""

import re
from collections.abc import Callable, Iterator, Mapping
from inspect import signature
from numbers import Integral
from pathlib import Path
from typing import Any

from skdeepmap.datasets.fetch import TU_NAME, fetch_tu, load_mutag
from skdeepmap.datasets.formats.edge_table import (
    SOURCE_COLUMNS,
    TARGET_COLUMNS,
    file_named,
    load_edge_table,
    open_edge_table,
)
from skdeepmap.datasets.formats.graphml import graphml_files, load_graphml, open_graphml
from skdeepmap.datasets.formats.mat import load_mat
from skdeepmap.datasets.formats.sdf import load_sdf, open_sdf
from skdeepmap.datasets.formats.smi import load_smi, open_smi
from skdeepmap.datasets.formats.smiles import SMILES_COLUMNS, load_smiles, open_smiles
from skdeepmap.datasets.formats.tu import load_tu
from skdeepmap.datasets.formats.tu_files import is_edge_file
from skdeepmap.datasets.parsing.table import Table
from skdeepmap.datasets.parsing.text import StrPath
from skdeepmap.datasets.records import Chunk, Columns, Records, chunk_records
from skdeepmap.graphs.forms.keys import Key, Keys

_LOADERS: dict[str, Callable[..., Any]] = {
    "tu": load_tu,
    "mat": load_mat,
    "smiles": load_smiles,
    "smi": load_smi,
    "sdf": load_sdf,
    "graphml": load_graphml,
    "edges": load_edge_table,
}
_STREAMS: dict[str, Callable[..., Records]] = {
    "smiles": open_smiles,
    "smi": open_smi,
    "sdf": open_sdf,
    "graphml": open_graphml,
    "edges": open_edge_table,
}
_FORMAT_OF_SUFFIX = {
    ".zip": "tu",
    ".mat": "mat",
    ".smi": "smi",
    ".smiles": "smi",
    ".ism": "smi",
    ".cxsmiles": "smi",
    ".sdf": "sdf",
    ".sd": "sdf",
    ".mol": "sdf",
    ".graphml": "graphml",
}
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
_EDGE_OPTIONS = {"vertices", "graphs", "graph_column", "end_columns"}
_FILES_OF_FOLDERS = re.compile(
    r"(edges|vertices|nodes|graphs)\.csv|.*\.graphml|.*_(a|(node|edge|graph)_\w+)\.txt",
    re.IGNORECASE,
)
# Options that say what a graph is, in any format, and where files of one format keep things.
_MEANING = Keys._fields
_LAYOUT = ("smiles_column", "id_column", "graph_column", "vertex_column", "end_columns")


def load_dataset(
    source: StrPath,
    *,
    target: Key = None,
    groups: str | None = None,
    skip_invalid: bool = False,
    format: str | None = None,
    return_X_y: bool = False,
    **options: Any,
) -> Any:
    """Load a data set from a file or folder of any known format, or by name.

    Parameters
    ----------
    source : str or path-like
        A path; or else ``"MUTAG"``, or another name for `fetch_tu`.
    target : str or list of str, optional
        The column or columns to predict. TU and ``.mat`` files bring their own.
    groups : str, optional
        A column, or ``"scaffold"``.
    skip_invalid : bool, default=False
        Leave out rows that can't be used and list them in ``skipped``, rather than raise.
    format : {"tu", "mat", "smiles", "smi", "sdf", "graphml", "edges"}, optional
        By default it's told from the suffix, a folder's files or a table's header.
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a `Bunch`.
    **options
        Options of that format's loader. All can be written as JSON.

    Returns
    -------
    Bunch
        ``data``, ``target`` (or None), ``target_names``, ``ids``, ``groups`` (or None),
        ``skipped`` (a list of `Skipped`), ``format``, ``reader_options`` (with every default
        filled in, for `skdeepmap.save`), and whatever else the loader gives.

    Examples
    --------
    >>> mutag = load_dataset("MUTAG")
    >>> len(mutag.data), mutag.ids[0], mutag.skipped
    (188, '1', [])
    """
    format, loader = _choose_loader(source, format, options)
    if format in _STREAMS:
        options.update(target=target, groups=groups, skip_invalid=skip_invalid)
    elif target or groups:
        raise ValueError(
            f"{source} has no columns for {'target' if target else 'groups'} to name: "
            "TU and .mat data bring their own target, and have no groups."
        )
    bunch = loader(source, **options)
    bunch.format = format
    bunch.reader_options = {"format": format} | {
        name: options.get(name, parameter.default)
        for name, parameter in signature(loader).parameters.items()
        if name in (*_MEANING, *_LAYOUT, "decimal", "encoding")
    }
    return (bunch.data, bunch.target) if return_X_y else bunch


def read_chunks(
    source: StrPath, chunk_size: int = 4096, *, format: str | None = None, **options: Any
) -> Iterator[Chunk]:
    """Read a data set in order, a chunk at a time, marking the rows that can't be read.

    SMILES tables, ``.smi`` and SD files stream, as does a folder of GraphML files. The other
    formats don't keep a graph's lines together, so they are read whole and then cut. Targets are
    not returned.

    Parameters
    ----------
    source, format
        As in `load_dataset`.
    chunk_size : int, default=4096
        The number of rows in each chunk but the last.
    **options
        Options of that format's loader, such as ``id_column`` and ``descriptors``.

    Returns
    -------
    iterator of Chunk

    Examples
    --------
    >>> [len(chunk.data[chunk.readable]) for chunk in read_chunks("MUTAG", 100)]
    [100, 88]
    """
    if not isinstance(chunk_size, Integral) or chunk_size < 1:
        raise ValueError(f"chunk_size must be a positive integer, not {chunk_size!r}.")
    if unwanted := sorted(options.keys() & {"target", "groups", "skip_invalid", "return_X_y"}):
        raise TypeError(f"read_chunks gives every row and no target, so it takes no {unwanted[0]}.")
    format, loader = _choose_loader(source, format, options)
    if format in _STREAMS:
        descriptors, id_column = options.pop("descriptors", None), options.pop("id_column", None)
        columns = Columns.of(None, descriptors, None, id_column)
        return chunk_records(
            _STREAMS[format](source, columns.names, **options), columns, chunk_size
        )
    bunch = loader(source, **options)
    parts = (slice(start, start + chunk_size) for start in range(0, len(bunch.ids), chunk_size))
    return (Chunk(bunch.data[p], bunch.ids[p], [None] * len(bunch.ids[p])) for p in parts)


def options_for(
    source: StrPath, earlier: Mapping[str, Any], given: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the options that read ``source`` as a file with these ``reader_options`` was read.

    The ``given`` ones prevail. The encoding and the decimal mark are not taken over: they belong to
    one file, and would misread another without a sign.
    """
    layout = {name: earlier[name] for name in _LAYOUT if name in earlier}
    hints = {name: value for name, value in (layout | dict(given)).items() if name != "format"}
    format = given.get("format")
    if format is None and (path := Path(source).expanduser()).exists():
        format = _detect(path, hints)
    known = signature(_LOADERS[format or "tu"]).parameters
    options = {name: earlier[name] for name in _MEANING if name in earlier and name in known}
    if format == earlier.get("format"):
        options |= layout
    return {**options, **given, "format": format}


def is_part_of(file: Path, source: StrPath) -> bool:
    """Return whether a file is ``source``, or may be one of the files that are read with it."""
    path = Path(source).expanduser()
    if not (file.is_file() and path.exists()):
        return False
    folder = path.parent if is_edge_file(path.name) else path
    inside = file.resolve().is_relative_to(folder.resolve())
    return file.samefile(path) or (inside and bool(_FILES_OF_FOLDERS.fullmatch(file.name)))


def _choose_loader(
    source: StrPath, format: str | None, options: dict[str, Any]
) -> tuple[str, Callable[..., Any]]:
    """Return the format and its loader, and check ``options``, dropping those that are unset."""
    if format is not None and format not in _LOADERS:
        raise ValueError(f"format must be one of {', '.join(_LOADERS)}, not {format!r}.")
    loader: Callable[..., Any]
    if (path := Path(source).expanduser()).exists():
        format = format or _detect(path, options)
        loader = _LOADERS[format]
    elif not isinstance(source, str) or not TU_NAME.fullmatch(source) or format not in (None, "tu"):
        raise FileNotFoundError(f"There is no file or folder {source}.")
    else:
        format, loader = "tu", _load_bundled if source == "MUTAG" else fetch_tu
    known = list(signature(loader).parameters)[1:]
    for option in [option for option in options if option not in known]:
        if options.pop(option) is not None:
            raise ValueError(f"The option {option} does not apply to {source} (format {format}).")
    return format, loader


def _load_bundled(name: str) -> Any:
    return load_mutag()


def _detect(path: Path, options: dict[str, Any]) -> str:
    if path.is_dir():
        if file_named(path, "edges.csv"):
            return "edges"
        return "graphml" if graphml_files(path) else "tu"
    if is_edge_file(path.name):
        return "tu"
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[suffix]
    if suffix not in _TABLE_SUFFIXES:
        known = ", ".join([*_TABLE_SUFFIXES, *_FORMAT_OF_SUFFIX])
        raise ValueError(
            f"Can't tell the format of {path}: its suffix is none of {known}. "
            "Save a spreadsheet as CSV, or pass format= (--format)."
        )
    if options.get("smiles_column") is not None:
        return "smiles"
    if any(options.get(option) is not None for option in _EDGE_OPTIONS):
        return "edges"
    encoding = options.get("encoding", "utf-8-sig")
    table = Table(path, [*SMILES_COLUMNS, *SOURCE_COLUMNS], "smiles_column", encoding)
    are_edges = table.find(SMILES_COLUMNS) is None and table.find(TARGET_COLUMNS) is not None
    return "edges" if are_edges else "smiles"
