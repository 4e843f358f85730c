"""Eigenvector centrality that is the same, to the last bit, however vertices are numbered.

Floating-point sums depend on their order, so every sum over vertices here is made in fixed point.
"""

import numpy as np

from skdeepmap.graphs.collection import Graphs
from skdeepmap.utils.jit import jit

_TOLERANCE = 1e-10
_MAX_ITERATIONS = 500
# Entries of a unit vector sum to at most sqrt(n) in size, which leaves room for 2**30 vertices.
_FIXED_POINT = 2.0**47


def eigenvector_centrality(graphs: Graphs) -> np.ndarray:
    """Return the centrality of each vertex; each graph's values form a unit vector.

    Each connected component has its own leading eigenvector, scaled by the square root of the
    component's share of the graph's vertices and edges. A component that converges slowly, such
    as a path of thousands of vertices, stops after 500 steps.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap import as_graphs
    >>> eigenvector_centrality(as_graphs([nx.path_graph(3)])).round(3)
    array([0.5  , 0.707, 0.5  ])
    """
    return _centrality(graphs.offsets, graphs.indptr, graphs.indices)


@jit
def _centrality(offsets: np.ndarray, indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    centrality = np.empty(len(indptr) - 1)
    place = np.full(len(centrality), -1, dtype=np.int32)  # within the component
    for graph in range(len(offsets) - 1):
        first, last = offsets[graph], offsets[graph + 1]
        n_ends = indptr[last] - indptr[first]
        members = np.empty(last - first, dtype=np.int32)
        starts = np.zeros(last - first + 1, dtype=np.uint32)
        neighbours = np.empty(n_ends, dtype=np.uint32)
        for root in range(first, last):
            if place[root] >= 0:
                continue
            members[0], place[root], size, done, filled = root, 0, 1, 0, 0
            while done < size:
                for edge in range(indptr[members[done]], indptr[members[done] + 1]):
                    neighbour = indices[edge]
                    if place[neighbour] < 0:
                        members[size], place[neighbour] = neighbour, size
                        size += 1
                    neighbours[filled] = place[neighbour]
                    filled += 1
                done += 1
                starts[done] = filled
            vector = _leading_eigenvector(starts[: size + 1], neighbours)
            share = np.sqrt((size + filled / 2) / (last - first + n_ends / 2))
            for at in range(size):
                centrality[members[at]] = share * abs(vector[at])
    return centrality


@jit
def _leading_eigenvector(starts: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Maximise the Rayleigh quotient by conjugate gradients on the unit sphere.

    This takes the square root of power iteration's steps, and doesn't oscillate on trees.
    """
    n = len(starts) - 1
    vector, direction = np.full(n, 1 / np.sqrt(n)), np.zeros(n)
    image, direction_image, residual = np.empty(n), np.empty(n), np.empty(n)
    scratch = np.empty(n, dtype=np.int64), np.zeros(starts[n] + 1, dtype=np.int64)
    residual_bits = residual.view(np.int64)
    _multiply(starts, neighbours, vector, image, scratch)
    # Every product below is of vectors that are no longer than the largest degree allows.
    bound = 1.0 + np.diff(starts).max()
    value, previous, length = _dot(vector, image, bound), bound * bound, 0.0
    for _ in range(_MAX_ITERATIONS):
        for i in range(n):
            residual[i] = image[i] - value * vector[i]
        largest = _largest_size(residual_bits)
        if largest <= _TOLERANCE * bound:
            break
        square = _dot(residual, residual, n * largest * largest)
        carried = length * square / previous
        reach = carried + np.sqrt(square)
        for i in range(n):
            direction[i] = residual[i] + carried * direction[i]
        overlap = _dot(direction, vector, reach)
        length = np.sqrt(_dot(direction, direction, reach * reach) - overlap * overlap)
        for i in range(n):
            direction[i] = (direction[i] - overlap * vector[i]) / length
        _multiply(starts, neighbours, direction, direction_image, scratch)
        slope = _dot(residual, direction, np.sqrt(square))
        half_gap = (value - _dot(direction, direction_image, bound)) / 2
        # The best rotation in the plane of the two vectors, without trigonometry, whose last
        # bits differ between machines.
        tangent = slope / (half_gap + np.sqrt(half_gap * half_gap + slope * slope))
        cosine = 1 / np.sqrt(1 + tangent * tangent)
        sine = tangent * cosine
        for i in range(n):
            old = vector[i]
            vector[i] = cosine * old + sine * direction[i]
            direction[i] = cosine * direction[i] - sine * old
            image[i] = cosine * image[i] + sine * direction_image[i]
        value, previous = value + tangent * slope, square
    return vector


@jit
def _largest_size(bits: np.ndarray) -> float:
    """Return the largest absolute value of floats viewed as integers, whose maximum vectorises."""
    largest = 0
    for i in range(len(bits)):
        largest = max(largest, bits[i] & 0x7FFF_FFFF_FFFF_FFFF)
    return np.int64(largest).view(np.float64)


@jit
def _dot(first: np.ndarray, second: np.ndarray, bound: float) -> float:
    """Return a dot product, given a bound on the product of the two vectors' lengths."""
    scale = 2.0**61 / bound
    total = np.int64(0)
    for i in range(len(first)):
        total += np.int64(first[i] * second[i] * scale)
    return float(total / scale)


@jit
def _multiply(
    starts: np.ndarray,
    neighbours: np.ndarray,
    vector: np.ndarray,
    image: np.ndarray,
    scratch: tuple[np.ndarray, np.ndarray],
) -> None:
    fixed, sum_before = scratch
    for i in range(len(vector)):
        fixed[i] = np.int64(vector[i] * _FIXED_POINT)
    # One running sum has no branch at each vertex to mispredict. If it wraps, differences hold.
    total = 0
    for edge in range(len(sum_before) - 1):
        total += fixed[neighbours[edge]]
        sum_before[edge + 1] = total
    for i in range(len(vector)):
        image[i] = (sum_before[starts[i + 1]] - sum_before[starts[i]]) / _FIXED_POINT
