"""A CSV file as people save it, or a data frame, as rows of text."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import Any

import pandas as pd

from skdeepmap.datasets.parsing.text import find_column, fold, no_such_column, open_text, tidy

DELIMITERS = ",;\t|"
MAX_TITLE_LINES = 100


class Table:
    """Finds the header and the delimiter by looking for a column that must be there.

    Parameters
    ----------
    source : path-like or DataFrame
    landmarks : list of str
        Names that this column may have, the likeliest first.
    option : str
        The loader's option that names it, for the message if it's missing.
    """

    def __init__(self, source: Any, landmarks: Sequence[str], option: str, encoding: str) -> None:
        self._encoding = encoding
        self.delimiter = ","
        if isinstance(source, pd.DataFrame):
            self._frame, self.name, self._unit = source, "The data frame", "row"
            self.columns = [str(column) for column in source.columns]
        else:
            self._frame, self._path, self._unit = None, Path(source).expanduser(), "line"
            self.name = self._path.name
            self._find_header(landmarks)
        self.landmark = self.position(landmarks, option)

    def _find_header(self, landmarks: Sequence[str]) -> None:
        with open_text(self._path, self._encoding) as stream:
            lines = [line[: csv.field_size_limit()] for line in islice(stream, MAX_TITLE_LINES)]
        splits = []
        for start, delimiter in product(range(len(lines)), DELIMITERS):
            # A quoted name may run over several lines, as in a spreadsheet's wrapped header.
            reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
            with suppress(csv.Error):
                if any(cells := list(map(tidy, next(reader)))):
                    splits.append((start + reader.line_num - 1, delimiter, cells))
        if not splits:
            raise ValueError(f"{self._path} is empty.")
        names = set(map(fold, landmarks))

        def rank(split: tuple[int, str, list[str]]) -> tuple[bool, int, int]:
            # A title may hold the word too, but has fewer cells than the header.
            number, _, cells = split
            return not names.isdisjoint(map(fold, cells)), sum(map(bool, cells)), -number

        self._header_line, self.delimiter, self.columns = max(splits, key=rank)

    def find(self, names: Sequence[str]) -> int | None:
        """Return the position of the first of these names that is a column."""
        found = (find_column(self.columns, name, self.name) for name in names)
        return next((position for position in found if position is not None), None)

    def position(self, names: Sequence[str], option: str | None = None) -> int:
        """As `find`, but the column must be there."""
        if (position := self.find(names)) is None:
            error = no_such_column(self.columns, names[0], self.name)
            raise ValueError(f"{error} Name it with {option}=." if option else str(error))
        return position

    def place(self, number: int) -> str:
        """Name a row by the number that `rows` gave it."""
        return f"{self._unit} {number}"

    def rows(self, positions: Sequence[int]) -> Iterator[tuple[int, list[str], str | None]]:
        """Yield, for each row that isn't empty, its number, the chosen cells and any fault."""
        if self._frame is not None:
            chosen = self._frame.iloc[:, list(positions)].astype(object)
            for number, row in enumerate(chosen.where(chosen.notna(), "").to_numpy().tolist()):
                yield number, list(map(tidy, row)), None
            return
        width = len(self.columns)
        with open_text(self._path, self._encoding) as stream:
            reader = csv.reader(
                islice(stream, self._header_line + 1, None),
                delimiter=self.delimiter,
                skipinitialspace=True,
                strict=True,
            )
            number = first = self._header_line + 2
            try:
                for row in reader:
                    if "".join(row).strip():
                        fault = None
                        if len(row) < width:
                            row += [""] * (width - len(row))
                        elif len(row) > width and "".join(row[width:]).strip():
                            fault = f"It has {len(row)} cells, but the header has {width}."
                        yield number, [tidy(row[position]) for position in positions], fault
                    number = first + reader.line_num
            except csv.Error as error:
                raise ValueError(
                    f"{self.name}, line {number}: {error}. Check the quotation marks."
                ) from None
