"""The Diffusion-Convolutional Neural Network."""

from collections.abc import Iterator
from itertools import repeat
from numbers import Integral
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils._param_validation import Interval

from skdeepmap.estimators.base import Recipe
from skdeepmap.gnn.base import GraphClassifier
from skdeepmap.graphs import Graphs
from skdeepmap.network.batches import Batches
from skdeepmap.utils.ragged import row_of_each_item, take_rows


class DCNNClassifier(GraphClassifier):
    """The Diffusion-Convolutional Neural Network (DCNN) of Atwood and Towsley.

    A graph becomes the mean of its vertices' features after 0 to ``n_hops`` steps of a random
    walk. Each of those numbers passes through a weight and tanh of its own, and a dense layer
    gives the class scores. It trains with AdaGrad on the cross-entropy. `transform` returns the
    scores before their bias.

    Parameters
    ----------
    vertex_features : str, feature map, list or FeatureUnion, optional
        Each vertex's input, as in `DeepMapFeaturizer`. By default, its label or degree, one-hot.
    n_hops : int, default=3
        The length of the longest walk.
    early_stopping : bool or "auto", default=False
        As in `DeepMapClassifier`. It's off because the loss has long plateaus before it falls.
    normalize, batch_size, max_epochs, learning_rate, validation_fraction, n_iter_no_change, \
class_weight, random_state, verbose
        As in `DeepMapClassifier`.

    Examples
    --------
    >>> from skdeepmap.datasets import load_mutag
    >>> X, y = load_mutag(return_X_y=True)
    >>> DCNNClassifier(max_epochs=3, random_state=0).fit(X, y).predict_proba(X[:5]).shape
    (5, 2)
    """

    _parameter_constraints: dict[str, Any] = {
        **GraphClassifier._parameter_constraints,
        "n_hops": [Interval(Integral, 0, None, closed="left")],
    }

    n_hops: int

    def __init__(
        self,
        vertex_features: Any = None,
        *,
        n_hops: int = 3,
        normalize: bool = True,
        batch_size: int = 32,
        max_epochs: int = 100,
        learning_rate: float = 1.6,
        early_stopping: bool | str = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 10,
        class_weight: str | dict[Any, float] | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        self._keep(locals())

    def _batches(self, inputs: Graphs) -> Batches:
        return _EntryBatches(diffuse(inputs, self._features(inputs), int(self.n_hops)))

    def _body(self) -> tuple[Any, dict[str, Any]]:
        from skdeepmap.gnn.layers.dcnn import DCNNBody

        return DCNNBody, {"n_outputs": self.n_outputs_}

    def _recipe(self) -> Recipe:
        return Recipe("adagrad")

    def _rates(self, losses: list[float]) -> Iterator[float]:
        return repeat(float(self.learning_rate))


def diffuse(graphs: Graphs, features: sp.csr_matrix, n_hops: int) -> sp.csr_matrix:
    """Return each graph's mean row of ``P**j @ features`` for each hop j, side by side.

    P is the transition matrix of a random walk, with a row of zeros for an isolated vertex.
    """
    adjacency, vertices = graphs.adjacency(), np.arange(graphs.n_vertices)
    shares, means = 1 / graphs.sizes[graphs.graph_of_vertex], []
    for _ in range(n_hops + 1):
        pooling = sp.csr_matrix((shares, vertices, graphs.offsets), (len(graphs), len(vertices)))
        means.append(pooling @ features)
        shares = adjacency @ (shares / np.maximum(graphs.degrees, 1))
    return sp.hstack(means, format="csr")


class _EntryBatches(Batches):
    """A one-hot row for each non-zero of a table, so the first layer looks up its weights."""

    def __init__(self, table: sp.csr_matrix) -> None:
        parts = np.ones(table.nnz, dtype=np.float32), table.indices, np.arange(table.nnz + 1)
        super().__init__(sp.csr_matrix(parts, (table.nnz, table.shape[1])), table.indptr)
        self.values = table.data.astype(np.float32)

    def arrays(self, graphs: np.ndarray, n_rows: int, n_graphs: int) -> tuple[np.ndarray, ...]:
        offsets, entries = take_rows(self.rows.vertex_offsets, graphs)
        return self.values[entries], row_of_each_item(offsets), np.diff(offsets).astype(np.int32)
