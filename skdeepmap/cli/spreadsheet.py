"""CSV in which a user's text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

# A spreadsheet that expects semicolons or tabs starts a cell after each, whatever the quotes.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-+=@\uff0d\uff0b\uff1d\uff20])")
_SIGNED_NUMBER = re.compile(r"[-+]\d+(\.\d+)?")
# What Excel may turn into a number, a date or a truth value. It takes no literal past 255 letters.
_CONVERTIBLE = re.compile(r"(?=.*\d)[\w .:/%+$()-]{1,255}|true|false", re.IGNORECASE)


def csv_bytes(rows: Iterable[Iterable[Any]], for_excel: bool = False) -> bytes:
    """Return rows as UTF-8 CSV, with strings quoted, and None as an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([_as_text(c, for_excel) if isinstance(c, str) else c for c in r] for r in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _as_text(cell: str, for_excel: bool) -> str:
    if for_excel and _CONVERTIBLE.fullmatch(cell):
        return f'="{cell}"'
    return cell if _SIGNED_NUMBER.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)
