"""What the text in a column means: numbers, classes or nothing."""

import math
import re
from collections.abc import Sequence

import numpy as np

from skdeepmap.datasets.parsing.measurements import find_measurements
from skdeepmap.datasets.parsing.text import fold

MISSING = frozenset({"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "nd", "n.d.", "?"})
_DASHES = frozenset("-\N{EN DASH}\N{EM DASH}")
_TRUTH = {"false": 0.0, "true": 1.0}
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_COMMA_NUMBER = re.compile(r"[-+]?\d*,\d+([eE][-+]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
# Measurements that are not plain numbers, and a spreadsheet's own errors. None is a class name.
_SPOILT = re.compile(r"[^\w]*\d[\d\s.,']*[^\w]*|[-+]?inf(inity)?|#[A-Z/0]+[!?]", re.IGNORECASE)

Faults = dict[int, str]


class NumberReader:
    """Reads columns of numbers, with a decimal point or comma, and never guesses which.

    Parameters
    ----------
    decimal : {".", ",", None}
        None works it out from each column.
    comma_is_likely : bool
        The file is separated by semicolons, so ``1.234`` may be over a thousand.
    """

    def __init__(self, decimal: str | None, comma_is_likely: bool = False) -> None:
        self._decimal = check_decimal(decimal)
        self._comma_is_likely = comma_is_likely
        self._shown: dict[str, set[str]] = {}  # by column, the marks that earlier cells proved

    def _mark(self, name: str, cells: Sequence[str]) -> str:
        if self._decimal is not None:
            return self._decimal
        shown = self._shown.setdefault(name, set())
        doubtful: dict[str, str] = {}
        for cell in cells:
            for mark, other, pattern in ((".", ",", _NUMBER), (",", ".", _COMMA_NUMBER)):
                if mark not in cell:
                    continue
                if pattern.fullmatch(cell) and _GROUPED[other].fullmatch(cell):
                    doubtful.setdefault(mark, cell)
                elif pattern.fullmatch(cell) or _GROUPED[mark].fullmatch(cell):
                    shown.add(mark)
        marks = shown | doubtful.keys()
        unproved = not shown and doubtful and ("," in doubtful or self._comma_is_likely)
        if len(marks) > 1 or unproved:
            cell = next((cell for cell in cells if "," in cell), None) or doubtful.get(".", "1.234")
            raise ValueError(
                f"In the column {name!r}, the mark in {cell!r} may be a decimal mark or part "
                "thousands. Pass decimal='.' or decimal=',' (--decimal)."
            )
        return "," if "," in marks else "."

    def read(self, name: str, cells: Sequence[str]) -> tuple[np.ndarray, Faults]:
        """Return the values, NaN where a cell is empty or at fault, and the faults by row."""
        plain = {cell: cell.replace("\N{MINUS SIGN}", "-") for cell in cells}
        mark = self._mark(name, list(plain.values()))
        value_of = {cell: _number(text, mark) for cell, text in plain.items()}
        values = np.fromiter(map(value_of.__getitem__, cells), np.float64, len(cells))
        faults = {
            row: f"{name!r} is {cells[row]!r}, which is not a finite number."
            for row in np.flatnonzero(np.isnan(values)).tolist()
            if not is_missing(cells[row]) and cells[row] not in _DASHES
        }
        return values, faults

    def read_filled(
        self, names: Sequence[str], columns: Sequence[Sequence[str]]
    ) -> tuple[np.ndarray, Faults]:
        """Return columns as a table of numbers, where an empty cell is a fault too."""
        table = []
        faults: Faults = {}
        for name, cells in zip(names, columns, strict=True):
            values, wrong = self.read(name, cells)
            for row in np.flatnonzero(np.isnan(values)).tolist():
                faults.setdefault(row, wrong.get(row, f"{name!r} is empty."))
            table.append(values)
        return np.column_stack(table), faults

    def read_target(
        self, names: Sequence[str], columns: Sequence[Sequence[str]]
    ) -> tuple[np.ndarray, Faults]:
        """Return one column as numbers or class names, or several as numbers with gaps."""
        read = [self.read(name, cells) for name, cells in zip(names, columns, strict=True)]
        table = np.column_stack([values for values, _ in read])
        faults = {row: fault for _, wrong in read for row, fault in wrong.items()}
        if len(names) == 1:
            name, cells = names[0], columns[0]
            measured = find_measurements(cells) if faults else set()
            words = [row for row in faults if cells[row] not in measured]
            if _are_classes(cells, table[:, 0], faults, words):
                return _classes(name, cells, measured)
            for row in faults.keys() - words:
                faults[row] = f"{name!r} is {cells[row]!r}: write no unit or bound."
        for row in np.flatnonzero(np.isnan(table).all(axis=1)).tolist():
            faults.setdefault(row, "The target is empty.")
        return table[:, 0] if len(names) == 1 else table, faults


def check_decimal(decimal: str | None) -> str | None:
    """Return the option ``decimal``, if it's valid."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.', ',' or None, not {decimal!r}.")
    return decimal


def is_missing(cell: str) -> bool:
    """Return whether a cell is empty, or a usual way to write that."""
    return cell.casefold() in MISSING


def _is_gap(cell: str) -> bool:
    return is_missing(cell) or (cell.startswith("#") and bool(_SPOILT.fullmatch(cell)))


def _number(text: str, mark: str) -> float:
    thousands = "," if mark == "." else "."
    if thousands in text:
        if not _GROUPED[mark].fullmatch(text):
            return math.nan
        text = text.replace(thousands, "")
    text = text.replace(",", ".")
    value = float(text) if _NUMBER.fullmatch(text) else _TRUTH.get(text.casefold(), math.nan)
    return value if math.isfinite(value) else math.nan


def _are_classes(
    cells: Sequence[str], values: np.ndarray, faults: Faults, words: list[int]
) -> bool:
    """Words must be the majority: one stray word must not turn measurements into classes."""
    n_words = sum(not _SPOILT.fullmatch(cells[row]) for row in words)
    signs_only = "+" in cells and bool(np.isnan(values).all())
    n_truths = sum(cell.casefold() in _TRUTH for cell in cells)
    n_numbers = int(np.count_nonzero(~np.isnan(values)))
    n_amounts = n_numbers + len(faults) - len(words)
    return signs_only or n_words > n_amounts or 0 < n_truths == n_numbers + len(faults)


def _classes(name: str, cells: Sequence[str], measured: set[str]) -> tuple[np.ndarray, Faults]:
    faults = {row: "The target is empty." for row, cell in enumerate(cells) if _is_gap(cell)}
    faults |= {
        row: f"{name!r} is {cell!r}, a measurement among classes."
        for row, cell in enumerate(cells)
        if cell in measured
    }
    spelling: dict[str, str] = {}
    names = dict.fromkeys(cell for row, cell in enumerate(cells) if row not in faults)
    if all(cell.casefold() in _TRUTH for cell in names):
        return np.array([cell.casefold() == "true" for cell in cells]), faults
    for cell in names:
        if (first := spelling.setdefault(fold(cell).rstrip("."), cell)) != cell:
            raise ValueError(
                f"The column {name!r} has the classes {first!r} and {cell!r}, which differ only "
                "in case, spacing or a full stop. Spell them alike, or give them different names."
            )
    return np.array(cells, dtype=object), faults


def as_values(cells: Sequence[str]) -> list[int | float | str]:
    """Return a column's labels or ids. ``NA`` is a gap (``""``) among numbers, and else a name."""
    values = list(map(_as_value, cells))
    words = [value for value in values if isinstance(value, str)]
    if len(words) < len(values) and all(map(_is_gap, words)):
        return ["" if isinstance(value, str) else value for value in values]
    return values


def _as_value(cell: str) -> int | float | str:
    """Return a number if it's written as Python writes one, so ``007`` stays text."""
    if len(cell) < 20 and _NUMBER.fullmatch(cell):
        if cell.lstrip("-").isdigit():
            return int(cell) if str(int(cell)) == fold(cell) else cell
        if repr(number := float(cell)) == cell:
            return int(number) if number.is_integer() else number
    return cell
