"""Tell measurements written as text, such as ``5 nM`` or ``<0.5``, from the names of classes."""

import re
from collections import Counter
from collections.abc import Iterable

from skdeepmap.datasets.parsing.text import fold

_AMOUNT = r"[-+\N{MINUS SIGN}]?(?:\d+(?:[.,]\d+)?|[.,]\d+)(?:e[-+]?\d+)?"
_WRITTEN = re.compile(
    rf"(?P<bound>(?:[<>=~≤≥≈]+|ca\.?|approx\.?|about) ?)?(?P<amount>{_AMOUNT})"
    rf"(?P<spread> ?(?:±|\+/-|[-\N{{EN DASH}}]|to) ?{_AMOUNT})?(?P<rest>[^\d.,].*)?"
)
# Bare letters other than these may name a class, as in 1A and 2B.
_UNIT = re.compile(
    r" ?(?:%|°|[fpnuμmck](?:m|mol|g|l|s|da|j|cal|pa|v)\b|(?:mol|da|ev|ppm|ppb|min)\b|\w+/\w)"
    r"| [mgklsh]\b"
)
# More whole numbers than this are not a scale of grades.
_MOST_GRADES = 10


def find_measurements(cells: Iterable[str]) -> set[str]:
    """Return the cells that hold an amount: a fraction, or a number with a unit or a bound."""
    matches = {cell: match for cell in set(cells) if (match := _WRITTEN.fullmatch(fold(cell)))}
    n_amounts = Counter(match["rest"] or "" for match in matches.values())

    def is_measurement(match: re.Match[str]) -> bool:
        rest = match["rest"] or ""
        if rest.startswith("-"):  # as in 1,2-diol
            return False
        has_fraction = not match["amount"].lstrip("-+\N{MINUS SIGN}").isdigit()
        if match["bound"] or has_fraction or _UNIT.match(rest):
            return True
        if match["spread"] and ("±" in match["spread"] or "+/-" in match["spread"]):
            return True
        # A word that follows different numbers is a unit, whichever it is.
        return n_amounts[rest] > (1 if rest.startswith(" ") else _MOST_GRADES)

    return {cell for cell, match in matches.items() if is_measurement(match)}
