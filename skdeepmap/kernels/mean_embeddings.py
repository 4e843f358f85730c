"""Inner products of graphs' mean vertex embeddings: exact, or by random features."""

from typing import NamedTuple

import numpy as np

from skdeepmap.kernels.base import mirror
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.jit import jit

_COLUMNS_AT_ONCE = 128


class Vertices(NamedTuple):
    """A collection's vertices. Only those with equal ``labels`` are compared."""

    sizes: np.ndarray
    owners: np.ndarray
    labels: np.ndarray
    #: Already divided by their bandwidths. Without attributes, those have no columns.
    returns: np.ndarray
    attributes: np.ndarray


class ExactEmbedding:
    """RetGK I: the vertex kernel is exp(-distance of returns - distance of attributes)."""

    def __init__(self, vertices: Vertices) -> None:
        self.vertices = vertices
        own_groups = combine_each(vertices.owners, vertices.labels)
        alone = vertices._replace(labels=own_groups)
        sums = np.zeros((len(vertices.sizes), 1))
        _add_pairs(sums, *_by_label(alone), *_by_label(alone._replace(owners=0 * alone.owners)))
        self.squares = sums[:, 0] / np.maximum(vertices.sizes, 1) ** 2

    def products(self, other: "ExactEmbedding") -> np.ndarray:
        """Return the mean of the vertex kernel over the pairs of each two graphs."""
        rows, columns = self.vertices, other.vertices
        sums = np.zeros((len(rows.sizes), len(columns.sizes)))
        _add_pairs(sums, *_by_label(rows), *_by_label(columns), other is self)
        sums /= np.maximum(rows.sizes, 1)[:, None]
        sums /= np.maximum(columns.sizes, 1)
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
        owners, labels, returns, attributes = _by_label(vertices)
        self.squares = np.zeros(len(vertices.sizes))
        self.blocks: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        for label, start, count in zip(
            *np.unique(labels, return_index=True, return_counts=True), strict=True
        ):
            graphs, firsts = np.unique(owners[start : start + count], return_index=True)
            cuts = start + np.append(firsts, count)
            block = np.empty((len(graphs), len(of_returns.phases) * len(of_attributes.phases)))
            for row, run in enumerate(map(slice, cuts[:-1], cuts[1:])):
                block[row] = (of_returns(returns[run]).T @ of_attributes(attributes[run])).ravel()
            block /= vertices.sizes[graphs, None]
            self.squares[graphs] += np.einsum("ij,ij->i", block, block)
            self.blocks[int(label)] = graphs, block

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


def _by_label(vertices: Vertices) -> tuple[np.ndarray, ...]:
    order = np.argsort(vertices.labels, kind="stable")
    return tuple(array[order] for array in vertices[1:])


@jit
def _to_distances(products: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
    for row in range(len(rows)):
        for column in range(len(columns)):
            both = rows[row] + columns[column]
            square = both - 2 * products[row, column]
            # The root would turn the rounding of equal embeddings into a distance of 1e-7.
            products[row, column] = np.sqrt(square) if square > 1e-12 * both else 0.0


@jit
def _add_pairs(
    sums: np.ndarray,
    owners: np.ndarray,
    labels: np.ndarray,
    returns: np.ndarray,
    attributes: np.ndarray,
    other_owners: np.ndarray,
    other_labels: np.ndarray,
    other_returns: np.ndarray,
    other_attributes: np.ndarray,
    upper_only: bool = False,
) -> None:
    """Add the kernel of each two vertices with one label; both sides come sorted by label."""
    start = 0
    while start < len(other_labels):
        label = other_labels[start]
        stop = min(start + _COLUMNS_AT_ONCE, np.searchsorted(other_labels, label, side="right"))
        return_columns = other_returns[start:stop].T.copy()
        attribute_columns = other_attributes[start:stop].T.copy()
        first, second = np.empty(stop - start), np.empty(stop - start)
        row = np.searchsorted(labels, label)
        while row < len(labels) and labels[row] == label:
            if upper_only and owners[row] > other_owners[stop - 1]:
                break
            _distances_to(returns[row], return_columns, first)
            _distances_to(attributes[row], attribute_columns, second)
            for at in range(stop - start):
                sums[owners[row], other_owners[start + at]] += np.exp(-first[at] - second[at])
            row += 1
        start = stop


@jit
def _distances_to(point: np.ndarray, columns: np.ndarray, result: np.ndarray) -> None:
    result[:] = 0.0
    for axis in range(0, len(point) - 1, 2):
        for at in range(len(result)):
            first, second = columns[axis, at] - point[axis], columns[axis + 1, at] - point[axis + 1]
            result[at] += first * first + second * second
    if len(point) % 2:
        for at in range(len(result)):
            result[at] += (columns[-1, at] - point[-1]) ** 2
    for at in range(len(result)):
        result[at] = np.sqrt(result[at])
