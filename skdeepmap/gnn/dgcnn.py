"""The Deep Graph Convolutional Neural Network."""

from collections.abc import Iterator
from itertools import repeat
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval, RealNotInt

from skdeepmap.gnn.base import POSITIVE, SHARE, GraphClassifier
from skdeepmap.graphs import Graphs

# Pooling in pairs must leave five rows for the second convolution.
_LEAST_K = 10
# The dense layer has 2,048 weights for each kept vertex, and sorting costs k for every vertex.
_MOST_K = 10_000


class DGCNNClassifier(GraphClassifier):
    """The Deep Graph Convolutional Neural Network (DGCNN) of Zhang et al.

    Graph convolutions end in one of width 1. SortPooling joins all their outputs, sorts the
    vertices by them from the last column to the first, and keeps ``k`` for a 1-D convolutional
    network. Adam's rate is constant.

    Parameters
    ----------
    vertex_features : str, feature map, list or FeatureUnion, optional
        Each vertex's input, as in `DeepMapFeaturizer`. By default, its label or degree, one-hot.
    n_layers : int, default=3
        The number of graph convolutions before the one of width 1.
    width : int, default=32
        Their width.
    k : int or float, default=0.6
        How many vertices SortPooling keeps, from 10 to 10,000. A float is the share of training
        graphs that keep all theirs.
    dropout : float, default=0.5
        The dropout before the class scores.
    early_stopping : bool or "auto", default="auto"
        As in `DeepMapClassifier`, but ``"auto"`` holds graphs out of any set of 800 or more.
    normalize, batch_size, max_epochs, learning_rate, validation_fraction, n_iter_no_change, \
class_weight, random_state, verbose
        As in `DeepMapClassifier`.

    Attributes
    ----------
    k_ : int
        How many vertices SortPooling keeps.

    Examples
    --------
    >>> from skdeepmap.datasets import load_mutag
    >>> X, y = load_mutag(return_X_y=True)
    >>> DGCNNClassifier(max_epochs=3, random_state=0).fit(X, y).predict_proba(X[:5]).shape
    (5, 2)
    """

    _parameter_constraints: dict[str, Any] = {
        **GraphClassifier._parameter_constraints,
        "n_layers": [POSITIVE],
        "width": [POSITIVE],
        "k": [
            Interval(Integral, _LEAST_K, _MOST_K, closed="both"),
            Interval(RealNotInt, 0, 1, closed="right"),
        ],
        "dropout": [SHARE],
    }

    n_layers: int
    width: int
    k: float
    dropout: float

    def __init__(
        self,
        vertex_features: Any = None,
        *,
        n_layers: int = 3,
        width: int = 32,
        k: float = 0.6,
        dropout: float = 0.5,
        normalize: bool = True,
        batch_size: int = 32,
        max_epochs: int = 100,
        learning_rate: float = 0.001,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 20,
        class_weight: str | dict[Any, float] | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        self._keep(locals())

    def _learn(self, inputs: Graphs) -> None:
        super()._learn(inputs)
        is_count = isinstance(self.k, Integral)
        k = self.k if is_count else np.quantile(inputs.sizes, self.k, method="inverted_cdf")
        if k > _MOST_K:
            raise ValueError(
                f"With k={self.k}, SortPooling would keep {int(k):,} vertices of each graph, but "
                f"it keeps at most {_MOST_K:,}. Give k as a number of vertices."
            )
        self.k_ = max(_LEAST_K, int(k))

    def _body(self) -> tuple[Any, dict[str, Any]]:
        from skdeepmap.gnn.layers.dgcnn import DGCNNBody

        return DGCNNBody, {
            "widths": (int(self.width),) * int(self.n_layers) + (1,),
            "k": self.k_,
            "dropout": float(self.dropout),
            "n_outputs": self.n_outputs_,
        }

    def _rates(self, losses: list[float]) -> Iterator[float]:
        return repeat(float(self.learning_rate))
