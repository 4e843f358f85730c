"""Generated collections: molecule-like graphs in any number, and shapes at the extremes."""

import networkx as nx
import numpy as np

from skdeepmap import Graphs, as_graphs
from skdeepmap.graphs import Labels
from skdeepmap.graphs.build import build_graphs
from skdeepmap.utils.hashing import random_below
from skdeepmap.utils.jit import jit
from skdeepmap.utils.ragged import offsets_from_sizes
from skdeepmap.vertex_features import SubtreeFeatures

_ELEMENTS = ("C", "N", "O", "S", "F", "Cl", "Br", "P")
_VALENCES = np.array([3, 3, 2, 2, 1, 1, 1, 4])
_CHAIN_ATOMS = np.repeat(np.arange(8), [55, 14, 22, 3, 2, 2, 1, 1])
_RING_ATOMS = np.repeat(np.arange(4), [90, 8, 1, 1])


@jit
def _grow(offsets: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join atoms and rings of five or six, each to a recent atom that has a bond to spare."""
    elements, degrees = np.zeros(offsets[-1], dtype=np.int32), np.zeros(offsets[-1], dtype=np.int8)
    tails, heads = np.empty((2, offsets[-1] * 6 // 5 + 1), dtype=np.int32)
    state, n_bonds = np.uint64(seed), 0
    for graph in range(len(offsets) - 1):
        first = atom = offsets[graph]
        while atom < offsets[graph + 1]:
            state, draw = random_below(state, 20)
            size = 6 if draw < 3 else 5 if draw == 3 else 1
            size = size if atom + size <= offsets[graph + 1] else 1
            state, back = random_below(state, 3)
            anchor = max(first, atom - 1 - back)
            while anchor > first and degrees[anchor] >= _VALENCES[elements[anchor]]:
                anchor -= 1
            for member in range(atom, atom + size):
                state, draw = random_below(state, 100)
                elements[member] = (_RING_ATOMS if size > 1 else _CHAIN_ATOMS)[draw]
                if member > first:
                    tails[n_bonds], heads[n_bonds] = anchor, member
                    degrees[anchor] += 1
                    degrees[member] += 1
                    n_bonds += 1
                anchor = member
            if size > 1:
                tails[n_bonds], heads[n_bonds] = anchor, atom
                degrees[anchor] += 1
                degrees[atom] += 1
                n_bonds += 1
            atom += size
    return elements, tails[:n_bonds], heads[:n_bonds]


def molecules(n_graphs: int, mean_size: int = 25, seed: int = 0) -> tuple[Graphs, np.ndarray]:
    """Return molecule-like graphs, no two isomorphic, and a noisy class that their bonds decide."""
    random = np.random.default_rng(seed)
    drawn = n_graphs + n_graphs // 50 + 10
    offsets = offsets_from_sizes(random.integers(3 * mean_size // 5, 7 * mean_size // 5 + 1, drawn))
    elements, tails, heads = _grow(offsets, int(random.integers(2**63)))
    graphs = build_graphs(offsets, tails, heads, labels=Labels(elements, _ELEMENTS))
    worth = random.normal(size=(len(_ELEMENTS), len(_ELEMENTS)))
    worth[0, 0] = 0
    bonds = (worth + worth.T)[elements[tails], elements[heads]]
    scores = np.bincount(graphs.graph_of_vertex[tails], bonds, drawn) / graphs.sizes
    scores += 0.3 * scores.std() * random.normal(size=drawn)
    # Graphs whose WL patterns differ are not isomorphic.
    features = SubtreeFeatures(n_iter=3).prepare(graphs)
    keys = [
        features.count(graphs[start : start + 10_000], by_graph=True).row_keys()
        for start in range(0, drawn, 10_000)
    ]
    distinct = np.sort(np.unique(np.concatenate(keys), return_index=True)[1])[:n_graphs]
    if len(distinct) < n_graphs:
        raise ValueError(f"Only {len(distinct):,} of these graphs are distinct.")
    return graphs[distinct], scores[distinct] > np.median(scores)


def extreme(shape: str) -> tuple[Graphs, np.ndarray]:
    """Return 64 stars or paths of 500 to 1,500 vertices, or half-full graphs of 100 to 300."""
    random = np.random.default_rng(0)
    sizes = random.integers(500, 1501, 64).tolist()
    make = {
        "stars": lambda size: nx.star_graph(size - 1),
        "long paths": nx.path_graph,
        "dense graphs": lambda size: np.triu(random.random((size // 5, size // 5)) < 0.5, 1),
    }[shape]
    return as_graphs(map(make, sizes)), np.array(sizes) > 1000
