"""Molecules in a ``.smi`` file: on each line a SMILES and, after a space or tab, its name."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from skdeepmap.datasets.formats.smiles import SMILES_COLUMNS, open_smiles, with_molecule
from skdeepmap.datasets.parsing.cells import NumberReader
from skdeepmap.datasets.parsing.table import DELIMITERS
from skdeepmap.datasets.parsing.text import (
    StrPath,
    find_column,
    fold,
    no_such_column,
    open_text,
    tidy,
)
from skdeepmap.datasets.records import Columns, Record, Records, load_records
from skdeepmap.graphs.forms.keys import Key
from skdeepmap.graphs.forms.molecules import import_chem

# CXSMILES carry an extension between bars, after a space.
_LINE = re.compile(r"(\S*(?: \|[^|]*\|(?!\S))?)\s*(.*)", re.DOTALL)
_DEFAULT_COLUMNS = ["smiles", "name"]


def load_smi(
    path: StrPath,
    target: Key = None,
    *,
    id_column: str | None = None,
    descriptors: Key = None,
    groups: str | None = None,
    skip_invalid: bool = False,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    return_X_y: bool = False,
) -> Any:
    """Load molecules from a ``.smi`` file.

    Without a header, the columns are ``smiles`` and ``name``, which is the rest of the line. A
    first line that starts with ``smiles`` names the columns. Lines that start with ``#`` are
    comments.

    Parameters
    ----------
    path : path-like
        A ``.smi`` file, which may be gzipped.
    id_column : str, optional
        The column of ids. By default the second or, where that is blank, the row's number.
    target, descriptors, groups, skip_invalid, decimal, encoding, return_X_y
        As in `load_smiles`.

    Returns
    -------
    Bunch
        As from `load_smiles`.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "two.smi").write_text("CCO ethyl alcohol\\nc1ccccc1\\n")
    ...     load_smi(Path(folder, "two.smi")).ids.tolist()
    ['ethyl alcohol', '2']
    """
    columns = Columns.of(target, descriptors, groups, id_column)
    source = open_smi(path, columns.names, decimal=decimal, encoding=encoding)
    return load_records(source, columns, skip_invalid, return_X_y)


def open_smi(
    path: StrPath, columns: list[str], *, decimal: str | None = None, encoding: str = "utf-8-sig"
) -> Records:
    """Check the header, if there is one, and return the lines as a stream."""
    import_chem()
    path = Path(path).expanduser()
    with closing(_lines(path, encoding)) as lines:
        number, first = next(lines, (0, ""))
    names, skip, by_tabs = _DEFAULT_COLUMNS, 0, False
    if fold(_split(first, 2, "\t" in first)[0]) in SMILES_COLUMNS:
        skip, by_tabs = number, "\t" in first
        names = list(map(tidy, first.split("\t" if by_tabs else None)))
    elif any(
        fold(cell.strip('" ')) in SMILES_COLUMNS for cell in re.split(f"[{DELIMITERS}]", first)
    ):
        return open_smiles(path, columns, decimal=decimal, encoding=encoding)
    positions = []
    for name in columns:
        if (position := find_column(names, name, path.name)) is None:
            raise no_such_column(names, name, path.name)
        positions.append(position)

    def records() -> Iterator[Record]:
        rows = (row for row in _lines(path, encoding) if row[0] > skip)
        for count, (number, line) in enumerate(rows, 1):
            cells = _split(line, len(names), by_tabs)
            fault = None
            if any(cells[max(len(names), 2) :]):
                fault = f"It has {len(cells)} cells, but the header has {len(names)}."
            chosen = [cells[position] for position in positions]
            record = Record(cells[1] or str(count), f"line {number}", chosen, smiles=cells[0])
            yield record._replace(problem=fault) if fault else with_molecule(record)

    return Records(path.name, records(), NumberReader(decimal), are_molecules=True)


def _lines(path: Path, encoding: str) -> Generator[tuple[int, str], None, None]:
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            if line.strip() and not line.lstrip().startswith("#"):
                yield number, line.lstrip(" ").rstrip()


def _split(line: str, width: int, by_tabs: bool) -> list[str]:
    """Return at least ``width`` cells, and at least two. Of just two, the last may hold spaces."""
    if by_tabs:
        cells = line.split("\t")
    else:
        smiles, rest = _LINE.findall(line)[0]
        cells = [smiles, rest] if width <= 2 else [smiles, *rest.split()]
    return [*map(tidy, cells), *[""] * (max(width, 2) - len(cells))]
