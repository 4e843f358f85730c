"""Opening text files, and finding the columns that a user names."""

import codecs
import gzip
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

StrPath = str | PathLike[str]


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open a text file, which may be gzipped; what goes wrong in decoding names the file."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        "".encode(encoding)
        encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        raise ValueError(f"{encoding!r} is not the name of a text encoding.") from None
    try:
        with opener(path, "rt", encoding=encoding) as stream:
            yield stream
    except UnicodeError:
        raise ValueError(
            f"{path} is not {encoding.removesuffix('-sig')} text. Save it as UTF-8, or name its "
            "encoding, as in encoding='cp1252' or 'utf-16' (--encoding)."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise ValueError(f"{path} is cut off, or is not a gzip file.") from None


def tidy(cell: object) -> str:
    """Return a cell's text without outer spaces, and with one spelling of each accent."""
    return normalize("NFC", str(cell).strip())


def fold(name: object) -> str:
    """Return a name without its differences of case, spacing and character width."""
    return " ".join(normalize("NFKC", str(name)).split()).casefold()


def find_column(columns: Sequence[str], name: str, source: object) -> int | None:
    """Return the position of a column: spelt exactly so or else in another case or spacing."""
    matches = [i for i, column in enumerate(columns) if column == name]
    matches = matches or [i for i, column in enumerate(columns) if fold(column) == fold(name)]
    if len(matches) > 1:
        raise ValueError(f"{source} has {len(matches)} columns named {name!r}: rename them.")
    return matches[0] if matches else None


def no_such_column(columns: Sequence[str], name: str, source: object) -> ValueError:
    """Return the error for a missing column, with those that there are."""
    shown = ", ".join(repr(column[:60]) for column in columns[:20]) or "none"
    more = ", ..." if len(columns) > 20 else ""
    return ValueError(f"{source} has no column {name!r}; it has {shown}{more}.")
