"""Epochs on sets that are large or skewed, and on generated extremes."""

from functools import partial
from pathlib import Path

from generated import extreme
from harness import Rows

from sections.epochs import compare_epochs, on_set


def on_shape(shape: str, data: Path) -> Rows:
    """Compare epochs on generated graphs."""
    return compare_epochs(*extreme(shape))


CASES = {name: partial(on_set, name) for name in ("DD", "REDDIT-BINARY", "HIV")}
CASES |= {shape: partial(on_shape, shape) for shape in ("stars", "long paths", "dense graphs")}
