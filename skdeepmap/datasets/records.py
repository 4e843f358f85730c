"""Files with one record for each graph: from records to a data set, or to chunks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from skdeepmap.datasets.bunch import Skipped, dataset, narrow
from skdeepmap.datasets.parsing.cells import Faults, NumberReader
from skdeepmap.datasets.scaffolds import scaffold_groups
from skdeepmap.graphs import Graphs
from skdeepmap.graphs.assemble import assemble
from skdeepmap.graphs.forms.keys import Key, as_list
from skdeepmap.graphs.raw import EMPTY_GRAPH, RawGraph

MAX_ROWS_LISTED = 20


class Record(NamedTuple):
    """One graph of a file, with the text of the columns that were asked for."""

    id: str
    place: str
    cells: Sequence[str]
    graph: RawGraph = EMPTY_GRAPH
    problem: str | None = None
    smiles: str | None = None


class Records(NamedTuple):
    """An open source of records. ``name`` is for messages."""

    name: str
    items: Iterable[Record]
    numbers: NumberReader
    are_molecules: bool = False


class Columns(NamedTuple):
    """The columns to read beside each graph, by their use."""

    target: list[str]
    descriptors: list[str]
    groups: list[str]
    ids: list[str]
    by_scaffold: bool

    @classmethod
    def of(cls, target: Key, descriptors: Key, groups: str | None, ids: str | None) -> "Columns":
        by_scaffold = isinstance(groups, str) and groups == "scaffold"
        grouping = [] if by_scaffold else as_list(groups)
        columns = cls(as_list(target), as_list(descriptors), grouping, as_list(ids), by_scaffold)
        if not all(isinstance(name, str) for name in columns.names):
            raise TypeError("target, descriptors, groups and id_column take names of columns.")
        if len(columns.groups) > 1 or len(columns.ids) > 1:
            raise ValueError("groups and id_column each take one column.")
        targets = {name.casefold() for name in columns.target}
        if leaked := [name for name in columns.descriptors if name.casefold() in targets]:
            raise ValueError(f"{leaked[0]!r} is a target, so it can't be a descriptor too.")
        return columns

    @property
    def names(self) -> list[str]:
        """Every column, in the order of a record's ``cells``."""
        return list(dict.fromkeys(self.target + self.descriptors + self.groups + self.ids))

    def cells(self, records: Sequence[Record], name: str) -> list[str]:
        position = self.names.index(name)
        return [record.cells[position] for record in records]


@dataclass(frozen=True, eq=False)
class Chunk:
    """Consecutive rows of a file, each in its place whether or not it could be read.

    Attributes
    ----------
    data : Graphs
        One graph for each row; that of an unreadable row has no vertices.
    ids : ndarray of str
        The id of each row.
    problems : list of str or None
        Why each row couldn't be read, or None where it could.
    """

    data: Graphs
    ids: np.ndarray
    problems: list[str | None]

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def readable(self) -> np.ndarray:
        """A mask of the rows that were read."""
        return np.array([problem is None for problem in self.problems], dtype=bool)


def _read_batch(
    records: Sequence[Record], numbers: NumberReader, columns: Columns
) -> tuple[list[RawGraph], list[str], Faults]:
    """Return each record's graph (with its descriptors) and id, and the faults by row."""
    graphs = [record.graph for record in records]
    faults = {row: record.problem for row, record in enumerate(records) if record.problem}
    if columns.descriptors:
        cells = [columns.cells(records, name) for name in columns.descriptors]
        table, wrong = numbers.read_filled(columns.descriptors, cells)
        faults = wrong | faults
        rows = np.nan_to_num(table)
        graphs = [graph._replace(descriptors=row) for graph, row in zip(graphs, rows, strict=True)]
    ids = columns.cells(records, *columns.ids) if columns.ids else [item.id for item in records]
    return graphs, ids, faults


def chunk_records(source: Records, columns: Columns, chunk_size: int) -> Iterator[Chunk]:
    """Yield every record, holding only one chunk in memory."""
    items = iter(source.items)
    while records := list(islice(items, chunk_size)):
        graphs, ids, faults = _read_batch(records, source.numbers, columns)
        for row in faults:
            graphs[row] = EMPTY_GRAPH._replace(descriptors=graphs[row].descriptors)
        problems = [faults.get(row) for row in range(len(records))]
        yield Chunk(assemble(graphs), np.array(ids, dtype=object), problems)


def load_records(source: Records, columns: Columns, skip_invalid: bool, return_X_y: bool) -> Any:
    """Read every record; bad ones are an error, or leave all the results together."""
    if columns.by_scaffold and not source.are_molecules:
        raise ValueError(f"Scaffolds need SMILES or an SDF file, which {source.name} is not.")
    records = list(source.items)
    if not records:
        raise ValueError(f"{source.name} holds no graphs.")
    graphs, ids, faults = _read_batch(records, source.numbers, columns)
    target = groups = None
    if columns.target:
        cells = [columns.cells(records, name) for name in columns.target]
        target, wrong = source.numbers.read_target(columns.target, cells)
        faults = wrong | faults
    if columns.groups:
        groups = np.array(columns.cells(records, *columns.groups), dtype=object)
        faults = (
            dict.fromkeys(np.flatnonzero(groups == "").tolist(), "The group is empty.") | faults
        )

    skipped = [Skipped(ids[row], records[row].place, faults[row]) for row in sorted(faults)]
    if skipped and (not skip_invalid or len(skipped) == len(records)):
        raise _bad_rows(source.name, skipped, len(records))
    kept = np.ones(len(records), dtype=bool)
    kept[list(faults)] = False
    extras = {}
    if source.are_molecules:
        extras["smiles"] = np.array([item.smiles for item in records], dtype=object)[kept]
    if columns.by_scaffold:
        groups = scaffold_groups(extras["smiles"])
    elif groups is not None:
        groups = groups[kept]
    return dataset(
        assemble(list(compress(graphs, kept))),
        None if target is None else narrow(target[kept]),
        ids=compress(ids, kept),
        target_names=columns.target,
        groups=groups,
        skipped=skipped,
        return_X_y=return_X_y,
        **extras,
    )


def _bad_rows(name: str, skipped: list[Skipped], n_rows: int) -> ValueError:
    places = ", ".join(row.place for row in skipped[:MAX_ROWS_LISTED])
    if len(skipped) > MAX_ROWS_LISTED:
        places += f" and {len(skipped) - MAX_ROWS_LISTED:,} more"
    advice = "Fix them, or leave them out with skip_invalid=True (--skip-invalid)."
    return ValueError(
        f"{name}: {len(skipped):,} of {n_rows:,} rows can't be used: {places}. "
        f"At {skipped[0].place}: {skipped[0].reason.rstrip('.')}. "
        + (advice if len(skipped) < n_rows else "No row is left to load.")
    )
