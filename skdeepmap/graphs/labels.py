"""Discrete labels of vertices or edges, with the same meaning in every collection."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isfinite
from numbers import Integral, Real
from typing import Any
from unicodedata import normalize

import numpy as np

from skdeepmap.utils.hashing import text_key


def plain_label(label: Any) -> Hashable:
    """Return the one spelling of a label: an ``int``, ``float``, ``str`` or tuple of them.

    >>> plain_label(1.0), plain_label(np.int64(1)), plain_label([np.str_("C"), 2.5])
    (1, 1, ('C', 2.5))
    """
    if isinstance(label, str):
        return normalize("NFC", str(label))  # macOS stores accents as separate characters
    if isinstance(label, Integral | np.bool_):
        return int(label)
    if isinstance(label, Real):
        number = float(label)
        if not isfinite(number):
            raise ValueError(f"A label is {number}; labels must be finite.")
        return int(number) if number.is_integer() else number
    if isinstance(label, np.ndarray):
        return plain_label(label.tolist())
    if isinstance(label, tuple | list):
        parts = tuple(plain_label(part) for part in label)
        return parts[0] if len(parts) == 1 else parts
    raise TypeError(f"A label must be a number, a string or a tuple of them, not {label!r}.")


@lru_cache(maxsize=1 << 16)
def label_key(label: Hashable) -> int:
    """Return the 64-bit key of a plain label."""
    return text_key(ascii(label))


@dataclass(frozen=True, eq=False)
class Labels:
    """One label for each item: item ``i`` has the label ``values[codes[i]]``.

    ``values`` are distinct plain labels, and some may be unused. Codes mean nothing outside this
    object; compare `keys` across collections.
    """

    codes: np.ndarray
    values: tuple[Hashable, ...]

    def __post_init__(self) -> None:
        codes = np.ascontiguousarray(self.codes, dtype=np.int32).view()
        codes.flags.writeable = False
        object.__setattr__(self, "codes", codes)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Labels, (self.codes, self.values)

    @classmethod
    def from_table(cls, codes: np.ndarray, table: Iterable[Any]) -> "Labels":
        """Build from codes into a table that may spell one label in several ways."""
        code_of: dict[Hashable, int] = {}
        merged = [code_of.setdefault(plain_label(label), len(code_of)) for label in table]
        return cls(np.array(merged, dtype=np.int32)[codes], tuple(code_of))

    @classmethod
    def from_values(cls, labels: Sequence[Any] | np.ndarray) -> "Labels":
        """Build from one label for each item; a 2-D array gives tuples."""
        if isinstance(labels, np.ndarray) and labels.dtype != object:
            if labels.ndim == 2 and labels.shape[1] > 1:
                table, codes = np.unique(labels, axis=0, return_inverse=True)
            else:
                table, codes = np.unique(labels.ravel(), return_inverse=True)
            return cls.from_table(codes.ravel(), table.tolist())
        try:
            distinct = dict.fromkeys(labels)
        except TypeError:  # lists and arrays, which become tuples
            labels = [plain_label(label) for label in labels]
            distinct = dict.fromkeys(labels)
        code_of = {label: code for code, label in enumerate(distinct)}
        codes = np.fromiter(map(code_of.__getitem__, labels), np.int32, len(labels))
        return cls.from_table(codes, distinct)

    @classmethod
    def concatenate(cls, parts: Sequence["Labels"]) -> "Labels":
        """Lay several label arrays end to end."""
        start_of: dict[int, int] = {}  # slices of one collection share their table
        table: list[Hashable] = []
        for part in parts:
            if id(part.values) not in start_of:
                start_of[id(part.values)] = len(table)
                table.extend(part.values)
        codes = np.concatenate([part.codes + start_of[id(part.values)] for part in parts])
        return cls.from_table(codes, table)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, items: np.ndarray | slice) -> "Labels":
        return Labels(self.codes[items], self.values)

    @cached_property
    def value_keys(self) -> np.ndarray:
        """The 64-bit key of each of ``values``."""
        return np.fromiter(map(label_key, self.values), np.uint64, len(self.values))

    @property
    def keys(self) -> np.ndarray:
        """The 64-bit key of each item's label."""
        return self.value_keys[self.codes]

    def in_use(self) -> list[Hashable]:
        """Return the distinct labels that some item has."""
        return [self.values[code] for code in self._codes_in_use]

    @cached_property
    def _codes_in_use(self) -> list[int]:
        return np.flatnonzero(np.bincount(self.codes)).tolist()

    def tolist(self) -> list[Hashable]:
        """Return each item's label."""
        return [self.values[code] for code in self.codes.tolist()]
