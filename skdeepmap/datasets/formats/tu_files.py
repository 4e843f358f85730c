"""The files of one TU data set, in a folder or a zip, each read as a table of numbers."""

import codecs
import io
import json
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from skdeepmap.datasets.parsing.cells import check_decimal

MAX_UNPACKED_BYTES = 16 * 2**30
_EDGES = "_a.txt"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_MAY_HAVE_FRACTIONS = ("attributes", "descriptors", "weights", "graph_labels")
# What no column of numbers with decimal commas holds, and what no two columns of integers do.
_NOT_DECIMAL = re.compile(rb"\.|,\D|,[^\r\n;\t]*,")
_NOT_COLUMNS = re.compile(rb",0\d|-0,|\d;|\d\t[-+\d]")


def is_edge_file(name: str) -> bool:
    """Return whether a file is a ``NAME_A.txt``, and not the shadow that macOS makes of one."""
    return name.lower().endswith(_EDGES) and not PurePosixPath(name).name.startswith("._")


class TUFiles:
    """Finds ``NAME_A.txt`` and its siblings, in any case, whatever holds them."""

    def __init__(self, path: Path, decimal: str | None = None) -> None:
        self._decimal = check_decimal(decimal)
        chosen = None
        if is_edge_file(path.name) and path.is_file():
            path, chosen = path.parent, path.name
        self.path = path
        members = self._list()
        found = list(filter(is_edge_file, members)) if chosen is None else [chosen]
        if not found:
            raise ValueError(f"{path} holds no TU data set: there is no file NAME_A.txt in it.")
        if len(found) > 1:
            raise ValueError(f"{path} holds several TU data sets: pass one of {found[:5]}.")
        self._prefix = found[0][: -len(_EDGES)]
        self._member_of_ending = {
            member.removeprefix(f"{self._prefix}_").lower(): member
            for member in members
            if member.startswith(f"{self._prefix}_")
        }
        self.name = PurePosixPath(self._prefix).name

    def _list(self) -> list[str]:
        if self.path.is_dir():
            for pattern in ("*", "*/*", "*/*/*"):
                files = list(self.path.glob(pattern))
                if any(is_edge_file(file.name) for file in files):
                    return sorted(file.relative_to(self.path).as_posix() for file in files)
            return []
        try:
            with zipfile.ZipFile(self.path) as archive:
                # zipfile never reads past the size that a member declares.
                size = sum(member.file_size for member in archive.infolist())
                if size > MAX_UNPACKED_BYTES:
                    raise ValueError(
                        f"{self.path} unpacks to {size:,} bytes, "
                        f"past the limit of {MAX_UNPACKED_BYTES:,}."
                    )
                return sorted(archive.namelist())
        except _ZIP_ERRORS as error:
            raise ValueError(f"{self.path} is not a zip file, or is cut off: {error}.") from None

    def file_name(self, part: str) -> str:
        return f"{self.name}_{part}.txt"

    def _bytes(self, ending: str) -> bytes | None:
        if (member := self._member_of_ending.get(ending.lower())) is None:
            return None
        if self.path.is_dir():
            return (self.path / member).read_bytes()
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.read(member)
        except _ZIP_ERRORS as error:
            raise ValueError(f"{self.path} is damaged or encrypted: {error}.") from None

    def notes(self) -> dict[str, Any]:
        """Return what `save_tu` recorded that the format can't hold."""
        content = self._bytes("names.json")
        try:
            notes = {} if content is None else json.loads(content)
            lists = (value for key, value in notes.items() if key != "n_graphs")
            if isinstance(notes.get("n_graphs", 0), int) and all(type(v) is list for v in lists):
                return notes
        except (ValueError, AttributeError):
            pass
        raise ValueError(f"{self.name}_names.json is damaged.")

    def table(self, part: str, *, whole: bool = False, gaps: bool = False) -> np.ndarray | None:
        """Return a file's numbers, or None if it's absent.

        ``whole`` demands integers, and ``gaps`` lets NaN through.
        """
        content = self._bytes(f"{part}.txt")
        if content is None:
            return None
        name = self.file_name(part)
        if self._has_decimal_commas(part, content):
            content = content.replace(b",", b".")
        try:
            frame = pd.read_csv(
                io.BytesIO(content),
                sep=_separator(content),
                header=None,
                skipinitialspace=True,
                encoding="utf-8-sig",
                low_memory=False,
                na_filter=False,  # or a short row would pass for a row with gaps
            )
        except pd.errors.EmptyDataError:
            return np.empty((0, 1), dtype=np.int64)
        except UnicodeDecodeError:
            raise ValueError(f"{name} is not UTF-8 text: save it as UTF-8.") from None
        except pd.errors.ParserError as error:
            hint = " Temporal label files are not supported." if "label" in part else ""
            cause = str(error).rpartition("error: ")[2].strip()
            raise ValueError(f"{name} has rows of different lengths: {cause}.{hint}") from None
        if not all(dtype.kind in "if" for dtype in frame.dtypes):
            frame = _without_padding(frame)
        if all(dtype.kind == "i" for dtype in frame.dtypes):
            return frame.to_numpy()

        numbers = frame.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=np.float64)
        good = np.isfinite(numbers)
        if gaps:
            good |= frame.isin(["nan", "NaN"]).to_numpy()
        if whole:
            good &= (numbers == np.round(numbers)) & (np.abs(numbers) < 2**53)
        if not good.all():
            row = int(np.flatnonzero(~good.all(axis=1))[0])
            wanted = "whole numbers below 2**53" if whole else "finite numbers"
            hint = " Temporal label files are not supported." if "label" in part else ""
            raise ValueError(
                f"{self.locate(part, row)} should hold only {wanted}, as many as the other lines, "
                f"with commas between.{hint if frame.shape[1] > 1 else ''}"
            )
        return numbers.astype(np.int64) if whole else numbers

    def _has_decimal_commas(self, part: str, content: bytes) -> bool:
        """Tell ``0,5`` from two columns, or raise: a guess would change the data unseen."""
        if self._decimal == "." or not part.endswith(_MAY_HAVE_FRACTIONS):
            return False
        if b"," not in content or _NOT_DECIMAL.search(content):
            return False
        if self._decimal == "," or _NOT_COLUMNS.search(content):
            return True
        rows = content.removeprefix(codecs.BOM_UTF8).split()
        if b",1" in content and set(rows) <= {b"0,0", b"0,1", b"1,0", b"1,1"}:
            return False
        row = next(row for row, text in enumerate(rows) if b"," in text)
        raise ValueError(
            f"{self.locate(part, row)} may be one number with a decimal comma, or two numbers. "
            "Pass decimal=',' for one or decimal='.' for two (--decimal)."
        )

    def locate(self, part: str, row: int) -> str:
        """Name the line that holds a row of `table`, which leaves out blank lines."""
        lines = (self._bytes(f"{part}.txt") or b"").decode("utf-8-sig").splitlines()
        filled = [number for number, line in enumerate(lines) if line.strip(" \t,;")]
        number = filled[min(row, len(filled) - 1)]
        return f"{self.file_name(part)}, line {number + 1} ({lines[number][:60]!r})"


def _separator(content: bytes) -> str:
    """Return the format's comma, or what a spreadsheet put in its place."""
    return next((mark for mark in ";,\t" if mark.encode() in content), ",")


def _without_padding(frame: pd.DataFrame) -> pd.DataFrame:
    """Drop the empty rows and trailing empty columns that spreadsheets add."""
    filled = frame.to_numpy(dtype=object) != ""
    width = np.flatnonzero(filled.any(axis=0)).max(initial=0) + 1
    kept = frame.iloc[filled.any(axis=1), :width]
    numbers = kept.apply(pd.to_numeric, errors="coerce")
    return kept if numbers.isna().any(axis=None) else numbers
