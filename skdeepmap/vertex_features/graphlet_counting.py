"""Count, or estimate without bias, the connected induced subgraphs that hold each vertex."""

import numpy as np

from skdeepmap.utils.hashing import combine, random_below
from skdeepmap.utils.jit import jit

_BITS_SET = np.array([bits.bit_count() for bits in range(32)])


@jit
def count_graphlets(
    indptr: np.ndarray, indices: np.ndarray, k: int, shape_of_mask: np.ndarray
) -> np.ndarray:
    """Visit each subgraph once, from its lowest vertex (Wernicke's ESU)."""
    n_vertices = len(indptr) - 1
    counts = np.zeros((n_vertices, shape_of_mask.max() + 1))
    touches = np.zeros(n_vertices, dtype=np.int64)  # bit i: a neighbour of members[i]
    candidates = np.empty(n_vertices, dtype=np.int64)
    members, masks = np.empty(k, dtype=np.int64), np.zeros(k, dtype=np.int64)
    next_at, end_at = np.zeros(k, dtype=np.int64), np.zeros(k, dtype=np.int64)
    for root in range(n_vertices):
        candidates[0], next_at[0], end_at[0], depth = root, 0, 1, 0
        while depth >= 0:
            if next_at[depth] == end_at[depth]:
                depth -= 1
                if depth >= 0:
                    for edge in range(indptr[members[depth]], indptr[members[depth] + 1]):
                        touches[indices[edge]] &= ~(1 << depth)
                continue
            vertex = members[depth] = candidates[next_at[depth]]
            next_at[depth] += 1
            mask = masks[depth] | touches[vertex] << (depth * (depth - 1) // 2)
            if depth == k - 1:
                for member in members:
                    counts[member, shape_of_mask[mask]] += 1
                continue
            end = end_at[depth]
            for edge in range(indptr[vertex], indptr[vertex + 1]):
                neighbour = indices[edge]
                if neighbour > root and touches[neighbour] == 0:
                    candidates[end] = neighbour
                    end += 1
                touches[neighbour] |= 1 << depth
            depth += 1
            masks[depth], next_at[depth], end_at[depth] = mask, next_at[depth - 1], end
    return counts


@jit
def sample_graphlets(
    offsets: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    k: int,
    shape_of_mask: np.ndarray,
    n_samples: int,
    seed: int,
) -> np.ndarray:
    """Grow subgraphs along random boundary edges, and weigh each by its inverse probability."""
    counts = np.zeros((len(indptr) - 1, shape_of_mask.max() + 1))
    members, degrees = np.empty(k, dtype=np.int64), np.empty(k, dtype=np.int64)
    touches = np.empty(k, dtype=np.int64)
    chance, boundary = np.empty(1 << (k - 1)), np.empty(1 << (k - 1), dtype=np.int64)
    for graph in range(len(offsets) - 1):
        first, last = offsets[graph], offsets[graph + 1]
        graph_seed = combine(combine(seed, last - first), indptr[last] - indptr[first])
        for root in range(first, last):
            state = combine(graph_seed, root - first)
            for _ in range(n_samples):
                members[0], degrees[0], touches[0] = root, indptr[root + 1] - indptr[root], 0
                size, mask, ends, inner_ends = 1, 0, degrees[0], 0
                while size < k and ends > inner_ends:
                    state, pick = random_below(state, ends)
                    via = 0
                    while pick >= degrees[via]:
                        pick -= degrees[via]
                        via += 1
                    vertex = indices[indptr[members[via]] + pick]
                    is_member = False
                    for place in range(size):
                        is_member |= members[place] == vertex
                    if is_member:
                        continue
                    joins = 0
                    for place in range(size):
                        if place == via or _adjacent(indptr, indices, vertex, members[place]):
                            joins |= 1 << place
                            touches[place] |= 1 << size
                    members[size], touches[size] = vertex, joins
                    degrees[size] = indptr[vertex + 1] - indptr[vertex]
                    mask |= joins << (size * (size - 1) // 2)
                    ends += degrees[size]
                    inner_ends += 2 * _BITS_SET[joins]
                    size += 1
                if size < k:
                    break  # the component is too small for any graphlet
                weight = 1 / _growth_probability(degrees, touches, chance, boundary)
                counts[root, shape_of_mask[mask]] += weight / n_samples
    return counts


@jit
def _adjacent(indptr: np.ndarray, indices: np.ndarray, vertex: int, other: int) -> bool:
    low, length = indptr[vertex], indptr[vertex + 1] - indptr[vertex]
    while length > 1:
        half = length >> 1
        low += half * (indices[low + half] <= other)
        length -= half
    return indices[low] == other


@jit
def _growth_probability(
    degrees: np.ndarray, touches: np.ndarray, chance: np.ndarray, boundary: np.ndarray
) -> float:
    """Sum over all orders of growth from member 0. Bit i of a subset stands for member i + 1."""
    chance[:] = 0.0
    chance[0], boundary[0] = 1.0, degrees[0]
    for subset in range(len(chance) - 1):
        if chance[subset] > 0:
            chance_of_edge = chance[subset] / boundary[subset]
            for member in range(1, len(degrees)):
                grown = subset | 1 << (member - 1)
                if grown != subset:
                    joins = _BITS_SET[touches[member] & (2 * subset + 1)]
                    chance[grown] += chance_of_edge * joins
                    boundary[grown] = boundary[subset] + degrees[member] - 2 * joins
    return chance[-1]
