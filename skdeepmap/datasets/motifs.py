"""Generated graphs whose class is a planted motif."""

from itertools import count
from numbers import Integral
from string import ascii_uppercase
from typing import Any

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, validate_params

from skdeepmap.datasets.bunch import dataset
from skdeepmap.graphs.assemble import assemble
from skdeepmap.graphs.raw import RawGraph


@validate_params(
    {
        "n_graphs": [Interval(Integral, 1, None, closed="left")],
        "n_vertices": [Interval(Integral, 12, None, closed="left")],
        "n_classes": [Interval(Integral, 2, 11, closed="both")],
        "random_state": ["random_state"],
        "return_X_y": ["boolean"],
    },
    prefer_skip_nested_validation=True,
)
def make_motif_graphs(
    n_graphs: int = 500,
    *,
    n_vertices: int = 24,
    n_classes: int = 2,
    random_state: Any = None,
    return_X_y: bool = False,
) -> Any:
    """Generate random labelled graphs, each with one planted ring that gives its class.

    A ring holds each label once, in an order that belongs to its class. Other vertices draw the
    same labels evenly, and all draw degree 2 or 3 alike. So neither labels nor degrees tell the
    class or where the ring is: only which label is next to which.

    Parameters
    ----------
    n_graphs : int, default=500
        The number of graphs. Classes are as even as it allows.
    n_vertices : int, default=24
        The vertices of each graph, with the ring's.
    n_classes : int, default=2
        The ring has 7 vertices, or the first prime above ``2 * n_classes`` if that is more.
    random_state : int, RandomState or None, default=None
        The seed.
    return_X_y : bool, default=False
        Return ``(data, target)`` in place of a `Bunch`.

    Returns
    -------
    Bunch
        ``data``, ``target`` and ``ids``; ``motif_mask``, true for each vertex of ``data`` that is
        in a ring; and ``motifs``, the labels round the ring of each class.

    Examples
    --------
    >>> planted = make_motif_graphs(10, random_state=0)
    >>> planted.motifs, int(planted.motif_mask.sum())
    (['ABCDEFG', 'ACEGBDF'], 70)
    """
    rng = check_random_state(random_state)
    # Round a ring of prime size, steps of different lengths share no pair of neighbours.
    size = next(n for n in count(max(7, 2 * n_classes + 1)) if all(n % d for d in range(2, n)))
    if n_vertices < size + 5:
        raise ValueError(f"With {n_classes} classes, n_vertices must be at least {size + 5}.")
    alphabet = np.array(list(ascii_uppercase[:size]))
    motifs = [alphabet[np.arange(size) * step % size] for step in range(1, n_classes + 1)]
    target = rng.permutation(np.arange(n_graphs) % n_classes)
    raws, mask = [], np.zeros((n_graphs, n_vertices), dtype=bool)
    for position, kind in enumerate(target):
        ring = rng.permutation(n_vertices)[:size]
        labels = rng.choice(alphabet, n_vertices)
        labels[ring], mask[position, ring] = motifs[kind], True
        raws.append(RawGraph(range(n_vertices), *_edges(n_vertices, ring, rng), labels.tolist()))
    return dataset(
        assemble(raws),
        target,
        motif_mask=mask.ravel(),
        motifs=["".join(motif) for motif in motifs],
        return_X_y=return_X_y,
    )


def _edges(
    n_vertices: int, ring: np.ndarray, rng: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Close the ring, then pair the edge ends left over at random until the graph is simple."""
    spare = rng.randint(2, 4, n_vertices)
    if spare.sum() % 2:
        spare[rng.randint(n_vertices)] ^= 1  # 2 becomes 3, or 3 becomes 2
    spare[ring] -= 2
    while True:
        ends = rng.permutation(np.repeat(np.arange(n_vertices), spare))
        tails, heads = np.r_[ring, ends[0::2]], np.r_[np.roll(ring, 1), ends[1::2]]
        pairs = np.minimum(tails, heads) * n_vertices + np.maximum(tails, heads)
        if (tails != heads).all() and len(np.unique(pairs)) == len(pairs):
            return tails, heads
