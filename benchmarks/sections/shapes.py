"""Epochs on sets that are large or skewed, and on generated extremes."""

from functools import partial
from pathlib import Path

from generated import extreme
from harness import Rows, load

from sections.epochs import compare_epochs


def on_set(name: str, data: Path) -> Rows:
    """Compare epochs on every fourth graph of a named set."""
    X, y = load(data, name)
    return compare_epochs(X[::4], y[::4])


def on_shape(shape: str, data: Path) -> Rows:
    """Compare epochs on generated graphs."""
    return compare_epochs(*extreme(shape))


CASES = {name: partial(on_set, name) for name in ("DD", "REDDIT-BINARY", "HIV")}
CASES |= {shape: partial(on_shape, shape) for shape in ("stars", "long paths", "dense graphs")}
