"""Molecules in an SD file."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from skdeepmap.datasets.parsing.cells import NumberReader
from skdeepmap.datasets.parsing.properties import Properties
from skdeepmap.datasets.parsing.text import StrPath, open_text
from skdeepmap.datasets.records import Columns, Record, Records, load_records
from skdeepmap.graphs.forms.keys import Key
from skdeepmap.graphs.forms.molecules import as_molecule, import_chem, read_molecule, silence_rdkit


def load_sdf(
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
    """Load molecules from an SD file, whose data fields serve as columns.

    Parameters
    ----------
    path : path-like
        An SD file, which may be gzipped.
    id_column : str, optional
        The field of ids. By default each record's title or, if that is blank, its number.
    target, descriptors, groups, skip_invalid, decimal, encoding, return_X_y
        As in `load_smiles`.

    Returns
    -------
    Bunch
        As from `load_smiles`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from rdkit import Chem
    >>> block = Chem.MolToMolBlock(Chem.AddHs(Chem.MolFromSmiles("CCO")))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "ethanol.sdf")
    ...     _ = path.write_text(block + "> <logP>\\n-0.31\\n\\n$$$$\\n")
    ...     X, y = load_sdf(path, "logP", return_X_y=True)
    >>> X.labels.tolist(), y
    (['CH3', 'CH2', 'OH'], array([-0.31]))
    """
    columns = Columns.of(target, descriptors, groups, id_column)
    source = open_sdf(path, columns.names, decimal=decimal, encoding=encoding)
    return load_records(source, columns, skip_invalid, return_X_y)


def open_sdf(
    path: StrPath, columns: list[str], *, decimal: str | None = None, encoding: str = "utf-8-sig"
) -> Records:
    """Return the records as a stream."""
    import_chem()
    path = Path(path).expanduser()
    records = _records(path, Properties(path.name, columns), encoding)
    return Records(path.name, records, NumberReader(decimal), are_molecules=True)


def _records(path: Path, properties: Properties, encoding: str) -> Iterator[Record]:
    chem = import_chem()
    with open_text(path, encoding) as stream:
        for count, (line, block) in enumerate(_blocks(stream), 1):
            title = block.partition("\n")[0].strip().removeprefix("$$$$")
            record = Record(title or str(count), f"line {line}", properties.cells({}))
            try:
                parsed = _parse(block)
                fields = {name: parsed.GetProp(name) for name in parsed.GetPropNames()}
                record = record._replace(cells=properties.cells({"_Name": title} | fields))
                molecule = as_molecule(parsed)
                with silence_rdkit():
                    smiles = chem.MolToSmiles(chem.RemoveHs(molecule, sanitize=False))
                record = record._replace(graph=read_molecule(molecule), smiles=smiles)
            except ValueError as error:
                record = record._replace(problem=str(error))
            yield record
    properties.check_all_were_found()


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Cut the file into records here: RDKit, on meeting a bad one, can swallow the next."""
    block: list[str] = []
    start = 1
    for number, line in enumerate(lines, 1):
        block.append(line)
        if line.startswith("$$$$"):
            yield start, "".join(block)
            block, start = [], number + 1
    if (rest := "".join(block)).strip():
        yield start, rest


def _parse(block: str) -> Any:
    if block.count("\nM  END") > 1:
        raise ValueError("The record holds several molecules, with no $$$$ line between them.")
    if not block.rstrip().endswith(("$$$$", "M  END")):
        raise ValueError("The record is cut off: it has no closing $$$$ line.")
    supplier = import_chem().SDMolSupplier()
    with silence_rdkit():
        supplier.SetData(block, sanitize=False, removeHs=False)
        molecule = next(supplier, None)
    if molecule is None:
        raise ValueError("RDKit can't parse the record.")
    if molecule.GetNumAtoms() == 0:
        raise ValueError("The record has no atoms.")
    return molecule
