"""The Jensen-Shannon graph kernel."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr
from sklearn.utils._param_validation import Interval, StrOptions

from skdeepmap.graphs import Graphs, Schema
from skdeepmap.kernels.base import GraphKernel, check_sizes
from skdeepmap.utils.jit import jit
from skdeepmap.utils.ragged import offsets_from_sizes, row_of_each_item

#: The exact von Neumann entropy diagonalises a dense matrix.
MAX_VERTICES = 6_000


class _Entropies(NamedTuple):
    sizes: np.ndarray
    entropies: np.ndarray
    #: Vertices with an edge, and the eigenvalues of D^-1/2 A D^-1/2 over them, if needed.
    joined: np.ndarray
    spectra: np.ndarray
    #: The sum of those eigenvalues' squares.
    energies: np.ndarray


class JensenShannonKernel(GraphKernel):
    """log 2 less the Jensen-Shannon divergence of two graphs' entropies.

    This is a reconstruction: its formulas were not checked against the paper or its authors'
    code. It reads no labels, and need not be positive semi-definite.

    Parameters
    ----------
    entropy : {"random_walk", "von_neumann", "quadratic"}, default="random_walk"
        The entropy of the stationary distribution, of the normalised Laplacian's spectrum (for up
        to 6,000 vertices), or the latter's quadratic approximation.
    composite : {"union", "product"}, default="union"
        How two graphs are joined. The disjoint union's entropy is the mean of theirs, weighted
        by vertices; the direct product's is exact.
    decay : float or None, default=None
        If given, the value is ``exp(-decay * divergence)``.
    normalize : bool, default=False
        Whether to divide by both graphs' norms. With ``composite="product"`` this needs
        ``decay``, since a graph's value with itself may otherwise be negative.

    Examples
    --------
    >>> import networkx as nx
    >>> from skdeepmap.kernels import JensenShannonKernel
    >>> JensenShannonKernel().fit_transform([nx.path_graph(3), nx.cycle_graph(6)]).round(3)
    array([[0.693, 0.568],
           [0.568, 0.693]])
    """

    _parameter_constraints: dict[str, list[Any]] = {
        **GraphKernel._parameter_constraints,
        "entropy": [StrOptions({"random_walk", "von_neumann", "quadratic"})],
        "composite": [StrOptions({"union", "product"})],
        "decay": [Interval(Real, 0, 1, closed="right"), None],
    }

    def __init__(
        self,
        entropy: str = "random_walk",
        composite: str = "union",
        *,
        decay: float | None = None,
        normalize: bool = False,
    ) -> None:
        self.entropy = entropy
        self.composite = composite
        self.decay = decay
        self.normalize = normalize

    def _fit(self, graphs: Graphs) -> _Entropies:
        if self.normalize and self.composite == "product" and self.decay is None:
            raise ValueError("normalize=True with composite='product' needs a decay.")
        self.schema_ = Schema.of(graphs, labels=False)
        return self._embed(graphs)

    def _embed(self, graphs: Graphs) -> _Entropies:
        degrees, owner = graphs.degrees, graphs.graph_of_vertex
        tails = row_of_each_item(graphs.indptr)
        joined = np.bincount(owner[degrees > 0], minlength=len(graphs))
        energies = np.bincount(
            owner[tails], 1 / (degrees[tails] * degrees[graphs.indices]), len(graphs)
        )
        spectra = np.empty(0)
        if self.entropy == "random_walk":
            stationary = degrees / np.maximum(2 * graphs.edge_counts, 1)[owner]
            entropies = np.bincount(owner, entr(stationary), len(graphs))
        elif self.entropy == "quadratic":
            entropies = _quadratic_entropy(joined, energies)
        else:
            check_sizes(graphs, MAX_VERTICES, "von Neumann's entropy", "Use entropy='quadratic'.")
            spectra = np.concatenate([_spectrum(graph) for graph in graphs])
            holder = np.repeat(np.arange(len(graphs)), joined)
            entropies = np.bincount(holder, entr((1 - spectra) / joined[holder]), len(graphs))
        return _Entropies(graphs.sizes, entropies, joined, spectra, energies)

    def _compare(self, rows: _Entropies, columns: _Entropies) -> np.ndarray:
        everyone = np.arange(len(columns.sizes))
        gram = np.empty((len(rows.sizes), len(everyone)))
        for row in range(len(gram)):
            gram[row] = self._values(rows, np.full_like(everyone, row), columns, everyone)
        return gram

    def _own_values(self, embedded: _Entropies) -> np.ndarray:
        everyone = np.arange(len(embedded.sizes))
        return self._values(embedded, everyone, embedded, everyone)

    def _values(self, a: _Entropies, i: np.ndarray, b: _Entropies, j: np.ndarray) -> np.ndarray:
        """Return the values of the pairs of graphs ``a[i]``, ``b[j]``."""
        first, second = a.entropies[i], b.entropies[j]
        if self.composite == "union":
            share = (a.sizes[i] - b.sizes[j]) / np.maximum(a.sizes[i] + b.sizes[j], 1)
            divergence = share * (first - second) / 2
        else:
            joined = a.joined[i] * b.joined[j]
            if self.entropy == "random_walk":
                product = np.where(joined > 0, first + second, 0)
            elif self.entropy == "quadratic":
                product = _quadratic_entropy(joined, a.energies[i] * b.energies[j])
            else:
                starts = offsets_from_sizes(a.joined), offsets_from_sizes(b.joined)
                product = _product_entropies(a.spectra, starts[0], i, b.spectra, starts[1], j)
            divergence = product - (first + second) / 2
        return np.log(2) - divergence if self.decay is None else np.exp(-self.decay * divergence)


def _quadratic_entropy(joined: np.ndarray, energies: np.ndarray) -> np.ndarray:
    size = np.maximum(joined, 1.0)
    return 1 - 1 / size - energies / size**2


def _spectrum(graph: Graphs) -> np.ndarray:
    joined = np.flatnonzero(graph.degrees)
    scale = 1 / np.sqrt(graph.degrees[joined])
    adjacency = graph.adjacency()[joined][:, joined].toarray()
    return np.linalg.eigvalsh(scale[:, None] * adjacency * scale).clip(-1, 1)


@jit
def _product_entropies(
    first: np.ndarray,
    first_starts: np.ndarray,
    rows: np.ndarray,
    second: np.ndarray,
    second_starts: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    """The normalised adjacency of a direct product has the products of the eigenvalues."""
    entropies = np.zeros(len(rows))
    for pair in range(len(rows)):
        one = first[first_starts[rows[pair]] : first_starts[rows[pair] + 1]]
        other = second[second_starts[columns[pair]] : second_starts[columns[pair] + 1]]
        for x in one:
            for y in other:
                share = (1 - x * y) / (len(one) * len(other))
                if share > 0:
                    entropies[pair] -= share * np.log(share)
    return entropies
