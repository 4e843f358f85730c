"""The Graph Isomorphism Network."""

from typing import Any

from sklearn.utils._param_validation import StrOptions

from skdeepmap.gnn.base import POSITIVE, SHARE, GraphClassifier
from skdeepmap.gnn.edge_batches import EdgeBatches
from skdeepmap.graphs import Graphs


class GINClassifier(GraphClassifier):
    """The Graph Isomorphism Network (GIN) of Xu et al.

    Each layer sums a vertex with its neighbours, and applies two dense layers with batch
    normalisation. The input and every layer are pooled, and add their own class scores. Adam's
    rate halves after each seventh of ``max_epochs``.

    Parameters
    ----------
    vertex_features : str, feature map, list or FeatureUnion, optional
        Each vertex's input, as in `DeepMapFeaturizer`. By default, its label or degree, one-hot.
    n_layers : int, default=4
        The number of sums over neighbours. The paper counts the input as one more layer.
    width : int, default=32
        The width of every layer.
    learn_epsilon : bool, default=False
        Whether each layer learns how much more a vertex counts than a neighbour.
    pooling : {"sum", "mean"}, default="sum"
        How a graph's vertices are pooled.
    dropout : float, default=0.5
        The dropout on each layer's class scores.
    early_stopping : bool or "auto", default=False
        As in `DeepMapClassifier`. It's off because the loss settles only once the rate is low.
    normalize, batch_size, max_epochs, learning_rate, validation_fraction, n_iter_no_change, \
class_weight, random_state, verbose
        As in `DeepMapClassifier`.

    Examples
    --------
    >>> from skdeepmap.datasets import load_mutag
    >>> X, y = load_mutag(return_X_y=True)
    >>> GINClassifier(max_epochs=3, random_state=0).fit(X, y).predict_proba(X[:5]).shape
    (5, 2)
    """

    _parameter_constraints: dict[str, Any] = {
        **GraphClassifier._parameter_constraints,
        "n_layers": [POSITIVE],
        "width": [POSITIVE],
        "learn_epsilon": ["boolean"],
        "pooling": [StrOptions({"sum", "mean"})],
        "dropout": [SHARE],
    }

    n_layers: int
    width: int
    learn_epsilon: bool
    pooling: str
    dropout: float

    def __init__(
        self,
        vertex_features: Any = None,
        *,
        n_layers: int = 4,
        width: int = 32,
        learn_epsilon: bool = False,
        pooling: str = "sum",
        dropout: float = 0.5,
        normalize: bool = True,
        batch_size: int = 32,
        max_epochs: int = 70,
        learning_rate: float = 0.01,
        early_stopping: bool | str = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 20,
        class_weight: str | dict[Any, float] | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        self._keep(locals())

    def _batches(self, inputs: Graphs) -> EdgeBatches:
        return EdgeBatches(self._features(inputs), inputs, padded=True)

    def _body(self) -> tuple[Any, dict[str, Any]]:
        from skdeepmap.gnn.layers.gin import GINBody

        return GINBody, {
            "n_layers": int(self.n_layers),
            "width": int(self.width),
            "learn_epsilon": bool(self.learn_epsilon),
            "pooling": self.pooling,
            "dropout": float(self.dropout),
            "n_outputs": self.n_outputs_,
        }
