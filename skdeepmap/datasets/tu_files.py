"""The files of one TU data set, in a folder or a zip, each read as a table of numbers."""

import io
import json
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

MAX_UNPACKED_BYTES = 16 * 2**30
_EDGES = "_A.txt"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


class TUFiles:
    """Finds ``NAME_A.txt`` and its siblings, whatever the folder or the zip is called."""

    def __init__(self, path: Path) -> None:
        chosen = None
        if path.name.endswith(_EDGES) and path.is_file():
            path, chosen = path.parent, path.name
        self.path = path
        members = self._list()
        found = [
            member
            for member in members
            if member.endswith(_EDGES) and not PurePosixPath(member).name.startswith("._")
        ]
        if chosen is not None:
            found = [chosen]
        if not found:
            raise ValueError(f"{path} holds no TU data set: there is no file NAME{_EDGES} in it.")
        if len(found) > 1:
            raise ValueError(f"{path} holds several TU data sets: pass one of {found[:5]}.")
        self._prefix = found[0].removesuffix(_EDGES)
        self._members = set(members)
        self.name = PurePosixPath(self._prefix).name

    def _list(self) -> list[str]:
        if self.path.is_dir():
            for pattern in ("*", "*/*", "*/*/*"):
                if any(self.path.glob(pattern + _EDGES)):
                    files = self.path.glob(pattern)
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
        member = f"{self._prefix}_{ending}"
        if member not in self._members:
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
        try:
            frame = pd.read_csv(
                io.BytesIO(content),
                header=None,
                skipinitialspace=True,
                encoding="utf-8-sig",
                low_memory=False,
                keep_default_na=False,
                na_values=["nan", "NaN"],
            )
        except pd.errors.EmptyDataError:
            return np.empty((0, 1), dtype=np.int64)
        except UnicodeDecodeError:
            raise ValueError(f"{name} is not UTF-8 text: save it as UTF-8.") from None
        except pd.errors.ParserError as error:
            hint = " Temporal label files are not supported." if "label" in part else ""
            cause = str(error).rpartition("error: ")[2].strip()
            raise ValueError(f"{name} has rows of different lengths: {cause}.{hint}") from None
        if all(dtype.kind == "i" for dtype in frame.dtypes):
            return frame.to_numpy()

        numbers = frame.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=np.float64)
        good = np.isfinite(numbers)
        if gaps:
            good |= frame.isna().to_numpy()
        if whole:
            good &= (numbers == np.round(numbers)) & (np.abs(numbers) < 2**53)
        if not good.all():
            row = int(np.flatnonzero(~good.all(axis=1))[0])
            wanted = "whole numbers below 2**53" if whole else "finite numbers"
            hint = " Temporal label files are not supported." if "label" in part else ""
            raise ValueError(
                f"{self.locate(part, row)} should be {frame.shape[1]} {wanted}, "
                f"with commas between.{hint if frame.shape[1] > 1 else ''}"
            )
        return numbers.astype(np.int64) if whole else numbers

    def locate(self, part: str, row: int) -> str:
        """Name the line that holds a row of `table`, which leaves out blank lines."""
        lines = (self._bytes(f"{part}.txt") or b"").decode("utf-8-sig").splitlines()
        filled = [number for number, line in enumerate(lines) if line.strip()]
        number = filled[min(row, len(filled) - 1)]
        return f"{self.file_name(part)}, line {number + 1} ({lines[number][:60]!r})"
