"""A table whose rows each belong to a graph."""

from typing import Any

import numpy as np
import pandas as pd

from skdeepmap.datasets.parsing.cells import NumberReader, as_values
from skdeepmap.datasets.parsing.table import Table
from skdeepmap.graphs.forms.keys import Keys

_NO_ROWS = np.empty(0, dtype=np.int64)


class ItemTable:
    """Holds the cells, grouped by graph id. Reading a column notes its faults against the graph."""

    def __init__(self, table: Table, decimal: str | None) -> None:
        self.table = table
        self._numbers = NumberReader(decimal, comma_is_likely=table.delimiter == ";")
        self._row_numbers: list[int] = []
        faults, cells = {}, []
        for number, row, fault in table.rows(range(len(table.columns))):
            if fault:
                faults[len(self._row_numbers)] = fault
            self._row_numbers.append(number)
            cells += row
        self._cells = np.array(cells, dtype=object).reshape(-1, len(table.columns))
        self._graph_ids = self._parse(table.landmark)
        if len(blank := np.flatnonzero(self._graph_ids == "")):
            raise ValueError(f"The graph id is empty at {self.place(blank[0])}.")
        codes, distinct = pd.factorize(self._graph_ids)
        groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        self.rows_of: dict[Any, np.ndarray] = dict(zip(distinct, groups, strict=False))
        self._faults: dict[Any, str] = {}
        self._note(faults)

    def place(self, row: int) -> str:
        return f"{self.table.place(self._row_numbers[row])} of {self.table.name}"

    def rows(self, graph_id: Any) -> np.ndarray:
        return self.rows_of.get(graph_id, _NO_ROWS)

    def spelling(self, graph_id: Any) -> str:
        """Return a graph's id as it is written."""
        return self._cells[self.rows_of[graph_id][0], self.table.landmark]

    def check(self, graph_id: Any) -> None:
        """Raise the first fault found in a graph's rows."""
        if graph_id in self._faults:
            raise ValueError(self._faults[graph_id])

    def shared_cell(self, graph_id: Any, position: int) -> str:
        """Return what a graph's rows say in a column; some may leave it empty."""
        cells = sorted(set(self._cells[self.rows(graph_id), position]) - {""})
        if len(cells) > 1:
            raise ValueError(
                f"The rows of graph {graph_id!r} disagree in {self.table.columns[position]!r}: "
                f"{cells[0]!r} and {cells[1]!r}."
            )
        return cells[0] if cells else ""

    def positions(self, keys: Keys, option: str) -> list[int]:
        """Return the columns that an option names; a default one may be absent."""
        if keys.is_default(option) and self.table.find(keys.names(option)) is None:
            return []
        return [self.table.position([name]) for name in keys.names(option)]

    def values(self, position: int) -> np.ndarray:
        """Return a column of ids or labels."""
        values = self._parse(position)
        fault = f"{self.table.columns[position]!r} is empty."
        self._note(dict.fromkeys(np.flatnonzero(values == "").tolist(), fault))
        return values

    def labels(self, keys: Keys, option: str) -> np.ndarray | None:
        """Return the labels in an option's columns: tuples, if there are several."""
        columns = [self.values(position) for position in self.positions(keys, option)]
        if len(columns) > 1:
            return np.fromiter(zip(*columns, strict=True), object, len(self._cells))
        return columns[0] if columns else None

    def numbers(self, keys: Keys, option: str) -> np.ndarray | None:
        """Return the numbers in an option's columns."""
        if not (positions := self.positions(keys, option)):
            return None
        names = [self.table.columns[position] for position in positions]
        table, faults = self._numbers.read_filled(names, self._cells[:, positions].T.tolist())
        self._note(faults)
        return table

    def _parse(self, position: int) -> np.ndarray:
        codes, distinct = pd.factorize(self._cells[:, position])
        return np.array(as_values(distinct), dtype=object)[codes]

    def _note(self, faults: dict[int, str]) -> None:
        for row, fault in faults.items():
            self._faults.setdefault(self._graph_ids[row], f"{fault[:-1]} ({self.place(row)}).")
