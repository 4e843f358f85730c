"""The connected graphs on three to five vertices, and how to tell which one a subgraph is."""

from functools import cache

import numpy as np

# By rising degrees, and a "t" where two shapes share those and this one has a triangle.
_SHAPES = {
    3: {"112": "path", "222": "triangle"},
    4: {
        "1122": "path",
        "1113": "star",
        "2222": "cycle",
        "1223": "paw",
        "2233": "diamond",
        "3333": "clique",
    },
    5: {
        "11222": "path",
        "11123": "fork",
        "11114": "star",
        "22222": "cycle",
        "11233": "bull",
        "11224": "cricket",
        "12223": "banner",
        "12223t": "tadpole",
        "22233": "biclique",
        "22233t": "house",
        "22224": "butterfly",
        "12234": "dart",
        "12333": "kite",
        "13334": "lollipop",
        "22334": "gem",
        "22244": "book",
        "23333": "wheel-less-spoke",
        "33334": "wheel",
        "23344": "clique-less-path",
        "33444": "clique-less-edge",
        "44444": "clique",
    },
}


def shape_names(k: int) -> list[str]:
    """Return the name of each connected graph on ``k`` vertices."""
    return [f"graphlet{k}:{name}" for name in _SHAPES[k].values()]


@cache
def shape_of_mask(k: int) -> np.ndarray:
    """Return the position in `shape_names` for each connected edge mask.

    Bit ``i * (i - 1) / 2 + j`` of a mask joins vertex ``i`` to an earlier vertex ``j``.
    """
    later, earlier = np.tril_indices(k, -1)
    masks = np.arange(1 << len(later))
    adjacency = np.zeros((len(masks), k, k), dtype=np.int64)
    adjacency[:, later, earlier] = masks[:, None] >> np.arange(len(later)) & 1
    adjacency += adjacency.transpose(0, 2, 1)
    has_triangle = np.einsum("mij,mjk,mki->m", adjacency, adjacency, adjacency) > 0
    position = {signature: at for at, signature in enumerate(_SHAPES[k])}
    shapes = []
    for degrees, triangle in zip(np.sort(adjacency.sum(axis=1)), has_triangle, strict=True):
        signature = "".join(map(str, degrees))
        shapes.append(position.get(signature + "t" * int(triangle), position.get(signature, -1)))
    return np.array(shapes)
