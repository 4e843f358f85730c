"""Columns of formats in which each record names its own: SDF and GraphML."""

from collections.abc import Mapping
from typing import Any

from skdeepmap.datasets.parsing.text import find_column, no_such_column, tidy


class Properties:
    """Takes the wanted cells from each record, and tells a gap from a misspelt name."""

    def __init__(self, source: str, wanted: list[str]) -> None:
        self._source = source
        self._wanted = wanted
        self._seen: dict[str, None] = {}
        self._unseen = dict.fromkeys(wanted)

    def cells(self, properties: Mapping[str, Any]) -> list[str]:
        """Return the text of each wanted property, empty where the record lacks it."""
        names, cells = list(properties), []
        if self._unseen:
            self._seen.update(dict.fromkeys(names))
        for name in self._wanted:
            if (position := find_column(names, name, self._source)) is None:
                cells.append("")
            else:
                cells.append(tidy(properties[names[position]]))
                self._unseen.pop(name, None)
        return cells

    def check_all_were_found(self) -> None:
        """Raise if some record was read, but none had a wanted property."""
        if self._seen and self._unseen:
            raise no_such_column(list(self._seen), next(iter(self._unseen)), self._source)
