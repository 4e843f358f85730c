"""Comparing `Graphs`, and reading them as plain Python."""

import numpy as np

from skdeepmap.utils.ragged import row_of_each_item


def assert_same(first, second, ignore=()):
    """Assert that two collections hold the same graphs, whatever the vertices are called."""
    tables = "attributes", "weights", "edge_attributes", "descriptors"
    for name in {"offsets", "indptr", "indices", "labels", "edge_labels", *tables} - set(ignore):
        left, right = (getattr(graphs, name) for graphs in (first, second))
        left, right = ([] if value is None else value.tolist() for value in (left, right))
        assert left == right, name


def edges(graphs, values=None):
    """Return the edges by original id, each once: as a set, or as a dict of their ``values``."""
    tails, ids = row_of_each_item(graphs.indptr), graphs.original_ids.tolist()
    once = np.flatnonzero(tails < graphs.indices)
    pairs = [(ids[tails[entry]], ids[graphs.indices[entry]]) for entry in once]
    return set(pairs) if values is None else dict(zip(pairs, values[once].tolist(), strict=True))
