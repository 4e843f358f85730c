"""How each type of value is written as JSON and arrays, and checked when it's read."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from skdeepmap.graphs.labels import plain_label


class Codec(NamedTuple):
    """From a value to its stored form, and back."""

    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


#: By its name in the file: each field's attribute in memory, and its codec.
Fields = Mapping[str, tuple[str, Codec]]


def write_fields(owner: Any, fields: Fields) -> dict[str, Any]:
    """Return the stored form of an object's fields."""
    return {name: codec.write(getattr(owner, attr)) for name, (attr, codec) in fields.items()}


def read_fields(stored: Any, fields: Fields) -> dict[str, Any]:
    """Return the values by attribute. No field may be missing, so no default ever fills in."""
    check_names(stored, *fields)
    return {attr: codec.read(stored[name]) for name, (attr, codec) in fields.items()}


def check_names(stored: Any, *names: str) -> None:
    """Raise unless a JSON object has exactly these fields."""
    if odd := sorted(_expect(stored, dict).keys() ^ set(names)):
        raise ValueError(f"the field {odd[0]!r} is {'missing' if odd[0] in names else 'unknown'}")


def record(make: Callable[..., Any], fields: Fields) -> Codec:
    """An object that ``make`` builds from its fields."""
    return Codec(
        lambda owner: write_fields(owner, fields),
        lambda stored: make(**read_fields(stored, fields)),
    )


def optional(codec: Codec) -> Codec:
    """A value, or None."""
    return Codec(
        lambda value: None if value is None else codec.write(value),
        lambda stored: None if stored is None else codec.read(stored),
    )


def sequence(codec: Codec, make: Callable[[Any], Any] = list) -> Codec:
    """A list of values, which is read back into ``make``."""
    return Codec(
        lambda values: list(map(codec.write, values)),
        lambda stored: make(map(codec.read, _expect(stored, list))),
    )


def mapping(codec: Codec) -> Codec:
    """Values by name."""
    return Codec(
        lambda values: {_expect(name, str): codec.write(v) for name, v in values.items()},
        lambda stored: {name: codec.read(v) for name, v in _expect(stored, dict).items()},
    )


def array(dtype: str, ndim: int | None) -> Codec:
    """An array with this type of number, little-endian, and this many axes, or any number."""
    stored_type = np.dtype(dtype).newbyteorder("<")

    def read(stored: Any) -> np.ndarray:
        if _expect(stored, np.ndarray).dtype != stored_type or ndim not in (None, stored.ndim):
            raise ValueError(f"an array of {stored.dtype} {stored.shape} is out of place")
        return np.asarray(stored, dtype, order="C")

    return Codec(lambda value: np.asarray(value).astype(stored_type, "C", "safe", copy=False), read)


def _expect(stored: Any, kind: type) -> Any:
    if type(stored) is not kind:
        raise TypeError(f"expected {kind.__name__}, not {type(stored).__name__}")
    return stored


def _scalar(kind: type) -> Codec:
    return Codec(kind, lambda stored: _expect(stored, kind))


def _plain(value: Any) -> Any:
    """Return None, a boolean, a number, a string or a list of them, in Python's own types."""
    if isinstance(value, np.generic | np.ndarray) and value.dtype.kind in "biufUO":
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return list(map(_plain, value))
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise TypeError(f"{value!r} is not a number, a string or a list of them")


BOOLEAN, INTEGER, NUMBER, TEXT = map(_scalar, (bool, int, float, str))
PLAIN = Codec(_plain, _plain)
LABEL = Codec(_plain, plain_label)
# Many JSON readers round integers past 2**53.
KEY = Codec("{:016x}".format, lambda stored: int(stored, 16))
