"""Inner products of graphs' mean vertex embeddings: exact, or by random features."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from skdeepmap.kernels.base import mirror
from skdeepmap.utils.jit import jit

_TILE = 192


class Vertices(NamedTuple):
    """A collection's vertices. Only those with equal ``labels`` are compared."""

    sizes: np.ndarray
    owners: np.ndarray
    labels: np.ndarray
    #: Already divided by their bandwidths. Without attributes, those have no columns.
    returns: np.ndarray
    attributes: np.ndarray

    def take(self, which: np.ndarray | slice) -> "Vertices":
        """Return some of the vertices, still as members of the same graphs."""
        return Vertices(self.sizes, *(array[which] for array in self[1:]))


class ExactEmbedding:
    """RetGK I: the vertex kernel is exp(-distance of returns - distance of attributes)."""

    def __init__(self, vertices: Vertices) -> None:
        self.sizes = vertices.sizes
        self.groups = _by_label(vertices)
        sums = np.zeros(len(self.sizes))
        for group in self.groups.values():
            for graph, run in _runs(group.owners):
                alone = group.take(run)._replace(owners=0 * group.owners[run])
                _add_pairs(sums[graph:, None], alone, alone, upper_only=False)
        self.squares = sums / np.maximum(self.sizes, 1) ** 2

    def products(self, other: "ExactEmbedding") -> np.ndarray:
        """Return the mean of the vertex kernel over the pairs of each two graphs."""
        sums = np.zeros((len(self.sizes), len(other.sizes)))
        for label in sorted(self.groups.keys() & other.groups.keys()):
            _add_pairs(sums, self.groups[label], other.groups[label], other is self)
        sums /= np.maximum(self.sizes, 1)[:, None]
        sums /= np.maximum(other.sizes, 1)
        return sums


class FourierMap(NamedTuple):
    """Random features whose dot products approach exp(-squared distance / 2)."""

    frequencies: np.ndarray
    phases: np.ndarray

    @classmethod
    def draw(cls, width: int, n_components: int, random: np.random.RandomState) -> "FourierMap":
        """Draw a map from ``width`` columns; with none, its one feature is 1."""
        if width == 0:
            return cls(np.empty((0, 1)), np.array([np.pi / 4]))
        frequencies = random.normal(size=(width, n_components))
        return cls(frequencies, random.uniform(0, 2 * np.pi, n_components))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return np.sqrt(2 / len(self.phases)) * np.cos(values @ self.frequencies + self.phases)


class RandomEmbedding:
    """RetGK II: for each label, the graphs that have it, and their mean random features."""

    def __init__(
        self, vertices: Vertices, of_returns: FourierMap, of_attributes: FourierMap
    ) -> None:
        self.squares = np.zeros(len(vertices.sizes))
        self.blocks: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        for label, (_, owners, _, returns, attributes) in _by_label(vertices).items():
            graphs = np.unique(owners)
            block = np.empty((len(graphs), len(of_returns.phases) * len(of_attributes.phases)))
            for row, (_, run) in enumerate(_runs(owners)):
                block[row] = (of_returns(returns[run]).T @ of_attributes(attributes[run])).ravel()
            block /= vertices.sizes[graphs, None]
            self.squares[graphs] += np.einsum("ij,ij->i", block, block)
            self.blocks[label] = graphs, block

    def products(self, other: "RandomEmbedding") -> np.ndarray:
        """Return the dot product of each two graphs' features."""
        sums = np.zeros((len(self.squares), len(other.squares)))
        for label in sorted(self.blocks.keys() & other.blocks.keys()):
            (rows, first), (columns, second) = self.blocks[label], other.blocks[label]
            sums[np.ix_(rows, columns)] += first @ second.T
        return sums


def distances(
    rows: ExactEmbedding | RandomEmbedding, columns: ExactEmbedding | RandomEmbedding
) -> np.ndarray:
    """Return the Euclidean distances between two collections' embeddings, of one kind."""
    products = rows.products(columns)  # type: ignore[arg-type]
    _to_distances(products, rows.squares, columns.squares)
    if rows is columns:
        mirror(products)
    return products


def _runs(values: np.ndarray) -> Iterator[tuple[int, slice]]:
    """Yield each value of a sorted array, with where it stands."""
    distinct, starts = np.unique(values, return_index=True)
    return zip(distinct.tolist(), map(slice, starts, [*starts[1:], None]), strict=True)


def _by_label(vertices: Vertices) -> dict[int, Vertices]:
    ordered = vertices.take(np.argsort(vertices.labels, kind="stable"))
    return {label: ordered.take(run) for label, run in _runs(ordered.labels)}


def _add_pairs(sums: np.ndarray, rows: Vertices, columns: Vertices, upper_only: bool) -> None:
    """Add the kernel of each two vertices to their graphs' sum, in tiles that stay in cache."""
    for start in range(0, len(columns.owners), _TILE):
        right = columns.take(slice(start, start + _TILE))
        n_rows = len(rows.owners)
        if upper_only:
            n_rows = int(np.searchsorted(rows.owners, right.owners[-1], side="right"))
        for top in range(0, n_rows, _TILE):
            left = rows.take(slice(top, top + _TILE))
            tile = _vertex_distances(left.returns, right.returns)
            if left.attributes.size:
                tile += _vertex_distances(left.attributes, right.attributes)
            np.exp(np.negative(tile, out=tile), out=tile)
            _add_by_graph(sums, tile, left.owners, right.owners)


def _vertex_distances(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    products = rows @ columns.T
    _to_distances(products, np.vecdot(rows, rows), np.vecdot(columns, columns))
    return products


@jit
def _to_distances(products: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
    for row in range(len(rows)):
        for column in range(len(columns)):
            both = rows[row] + columns[column]
            square = both - 2 * products[row, column]
            # The root would turn the rounding of equal embeddings into a distance of 1e-7.
            products[row, column] = np.sqrt(square if square > 1e-12 * both else 0.0)


@jit
def _add_by_graph(
    sums: np.ndarray, tile: np.ndarray, row_owners: np.ndarray, column_owners: np.ndarray
) -> None:
    totals = np.zeros(len(column_owners))
    for row, owner in enumerate(row_owners):
        for column in range(len(totals)):
            totals[column] += tile[row, column]
        if row + 1 == len(row_owners) or row_owners[row + 1] != owner:
            for column, other in enumerate(column_owners):
                sums[owner, other] += totals[column]
            totals[:] = 0.0
