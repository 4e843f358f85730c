"""Molecules as SMILES in a CSV file."""

from collections.abc import Iterator
from typing import Any

from skdeepmap.datasets.parsing.cells import NumberReader
from skdeepmap.datasets.parsing.table import Table
from skdeepmap.datasets.records import Columns, Record, Records, load_records
from skdeepmap.graphs.forms.keys import Key
from skdeepmap.graphs.forms.molecules import as_molecule, import_chem, read_molecule

SMILES_COLUMNS = (
    "smiles",
    "canonical_smiles",
    "canonical smiles",
    "canonicalsmiles",
    "isomeric_smiles",
    "isomeric smiles",
    "isomericsmiles",
    "mol",
)


def load_smiles(
    path: Any,
    target: Key = None,
    *,
    smiles_column: str | None = None,
    id_column: str | None = None,
    descriptors: Key = None,
    groups: str | None = None,
    skip_invalid: bool = False,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    return_X_y: bool = False,
) -> Any:
    """Load molecules from a table of SMILES.

    Commas, semicolons, tabs or bars may part the cells. A title above the header, empty rows, and
    the case and spacing of column names make no difference.

    Parameters
    ----------
    path : path-like or DataFrame
        A CSV file, which may be gzipped.
    target : str or list of str, optional
        The column to predict. Several give a 2-D target, with NaN for empty cells.
    smiles_column : str, optional
        By default ``smiles``, or a usual variant such as ``canonical_smiles``.
    id_column : str, optional
        The column of ids. By default the rows are counted from 1, bad ones too.
    descriptors : str or list of str, optional
        Columns of numbers that describe whole molecules. None are taken by default.
    groups : str, optional
        A column to return as ``groups``, or ``"scaffold"`` for `scaffold_groups`.
    skip_invalid : bool, default=False
        Leave out rows that can't be used and list them in ``skipped``, rather than raise.
    decimal : {".", ","}, optional
        The decimal mark. It's needed only where the numbers themselves leave a doubt.
    encoding : str, default="utf-8-sig"
        The encoding of the file.
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a `Bunch`.

    Returns
    -------
    Bunch
        ``data``, ``target``, ``ids``, ``groups`` and ``smiles``, all aligned; ``target_names``;
        and ``skipped``, a list of `Skipped`.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"SMILES": ["CCO", "C(", "c1ccccc1"], "toxic": [0, 0, 1]})
    >>> molecules = load_smiles(table, "toxic", skip_invalid=True)
    >>> molecules.target, molecules.ids.tolist(), molecules.skipped[0].reason
    (array([0, 1]), ['1', '3'], "'C(' is not valid SMILES.")
    """
    columns = Columns.of(target, descriptors, groups, id_column)
    source = open_smiles(
        path, columns.names, smiles_column=smiles_column, decimal=decimal, encoding=encoding
    )
    return load_records(source, columns, skip_invalid, return_X_y)


def open_smiles(
    path: Any,
    columns: list[str],
    *,
    smiles_column: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> Records:
    """Check the header, and return the rows as a stream."""
    import_chem()
    names = SMILES_COLUMNS if smiles_column is None else [smiles_column]
    table = Table(path, names, "smiles_column", encoding)
    positions = [table.landmark, *(table.position([name]) for name in columns)]
    numbers = NumberReader(decimal, comma_is_likely=table.delimiter == ";")
    return Records(table.name, _records(table, positions), numbers, are_molecules=True)


def _records(table: Table, positions: list[int]) -> Iterator[Record]:
    for count, (number, (smiles, *cells), fault) in enumerate(table.rows(positions), 1):
        record = Record(str(count), table.place(number), cells, problem=fault, smiles=smiles)
        yield record if fault else with_molecule(record)


def with_molecule(record: Record) -> Record:
    """Return a record with the graph of its SMILES, or with the reason why there is none."""
    try:
        return record._replace(graph=read_molecule(as_molecule(record.smiles)))
    except ValueError as error:
        return record._replace(problem=str(error))
