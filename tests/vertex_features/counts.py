"""Views of a vertex feature matrix that are easy to compare."""

import numpy as np


def gram(features, graphs):
    """Return the kernel matrix of the rows summed by graph."""
    matrix = features.fit_transform(graphs)
    sums = np.add.reduceat(matrix.toarray(), graphs.offsets[:-1], dtype=np.float64)
    return sums @ sums.T


def named_rows(features, graphs):
    """Fit, and return ``{name: count}`` for each vertex."""
    matrix = features.fit_transform(graphs)
    names = features.get_feature_names_out()
    return [dict(zip(names[row.indices], row.data.tolist(), strict=True)) for row in matrix]
