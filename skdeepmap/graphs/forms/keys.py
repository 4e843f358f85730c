"""Which named data of a graph to read."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

Key = str | Sequence[str] | None


class Keys(NamedTuple):
    """The options of `as_graphs`. A default key may be absent; any other must be there."""

    node_label: Key = "label"
    edge_label: Key = "label"
    node_attributes: Key = "attributes"
    edge_attributes: Key = "attributes"
    weight: Key = "weight"
    descriptors: Key = "descriptors"

    def is_default(self, option: str) -> bool:
        return getattr(self, option) == self._field_defaults[option]

    def is_named(self, option: str) -> bool:
        return not self.is_default(option) and bool(self.names(option))

    def item_options(self) -> dict[str, Any]:
        """Return the options that are about vertices and edges."""
        return {name: key for name, key in self._asdict().items() if name != "descriptors"}

    def names(self, option: str) -> list[Any]:
        return as_list(getattr(self, option))

    def refuse_unread_labels(self, present: Iterable[Any]) -> None:
        """Raise if vertices that gave no label hold data that may have been meant as one."""
        unread = sorted(set(present).difference(self.names("node_attributes")), key=str)
        if unread and self.is_default("node_label"):
            raise ValueError(
                f"Its vertices have no 'label', but have {unread}. Name the key, as in "
                f"node_label={unread[0]!r}, to as_graphs, GraphConverter or the loader; "
                "or pass node_label=None for unlabelled graphs."
            )


def as_list(names: Any) -> list[Any]:
    """Return no name, one name or several as a list."""
    if names is None:
        return []
    return [names] if isinstance(names, str) or not isinstance(names, Iterable) else list(names)
