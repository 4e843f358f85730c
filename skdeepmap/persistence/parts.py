"""The values that estimators hold, under their names in format 1."""

from typing import Any

import numpy as np

from skdeepmap.estimators.wide import WidePath
from skdeepmap.graphs import Schema
from skdeepmap.network.weights import Weights
from skdeepmap.persistence.codecs import (
    BOOLEAN,
    INTEGER,
    LABEL,
    PLAIN,
    Codec,
    array,
    check_names,
    mapping,
    optional,
    record,
    sequence,
)
from skdeepmap.vertex_features.vocabulary import Vocabulary

VECTOR, MATRIX, KEYS = array("float64", 1), array("float64", 2), array("uint64", 1)

SCHEMA = record(
    Schema,
    {
        "has_vertex_labels": ("labelled", optional(BOOLEAN)),
        "vertex_labels": ("labels", sequence(LABEL, tuple)),
        "has_edge_labels": ("edge_labelled", BOOLEAN),
        "n_attributes": ("n_attributes", INTEGER),
        "n_descriptors": ("n_descriptors", INTEGER),
    },
)

VOCABULARY = record(Vocabulary, {"keys": ("keys", KEYS)})

WEIGHTS = record(
    Weights,
    {
        "row_of_column": ("row_of_column", array("int32", 1)),
        "first_layer": ("kernel", array("float32", 2)),
        "later_layers": ("body", mapping(array("float32", None))),
    },
)

WIDE_PATH = record(
    WidePath,
    {
        "step_offsets": ("step_offsets", array("int64", 1)),
        "unit_length": ("unit_length", BOOLEAN),
        "group_scales": ("family_scales", VECTOR),
        "coefficients": ("coef", MATRIX),
        "intercepts": ("intercept", VECTOR),
        "penalties": ("alphas", VECTOR),
    },
)

HISTORY = mapping(Codec(VECTOR.write, lambda stored: VECTOR.read(stored).tolist()))

# A generator has moved on since the fit, so it could not repeat it. What fit drew from it is kept.
SEED = Codec(
    lambda seed: None if isinstance(seed, np.random.RandomState) else PLAIN.write(seed), PLAIN.read
)

# JSON's objects have only strings as keys, so weights by class are pairs.
CLASS_WEIGHT = Codec(
    lambda value: PLAIN.write(list(value.items()) if isinstance(value, dict) else value),
    lambda stored: dict(PLAIN.read(stored)) if isinstance(stored, list) else PLAIN.read(stored),
)

_CLASS_TYPES = (
    *("bool", "str", "object", "float16", "float32", "float64"),
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)


def _write_classes(classes: np.ndarray | list[np.ndarray]) -> Any:
    if isinstance(classes, list):
        return list(map(_write_classes, classes))
    name = "str" if classes.dtype.kind == "U" else classes.dtype.name
    return {"type": name, "values": PLAIN.write(classes)}


def _read_classes(stored: Any) -> Any:
    if isinstance(stored, list):
        return list(map(_read_classes, stored))
    check_names(stored, "type", "values")
    if stored["type"] not in _CLASS_TYPES:
        raise TypeError(f"classes can't be of the type {stored['type']!r}")
    return np.array(sequence(PLAIN).read(stored["values"]), dtype=stored["type"])


#: One set of classes or, with several labels, a list of them.
CLASSES = Codec(_write_classes, _read_classes)
