"""PATCHY-SAN."""

from collections.abc import Iterator
from itertools import repeat
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval

from skdeepmap.estimators.base import Recipe
from skdeepmap.gnn.base import POSITIVE, SHARE, GraphClassifier
from skdeepmap.gnn.neighbourhoods import normalized_fields
from skdeepmap.graphs import Graphs
from skdeepmap.network.batches import Batches
from skdeepmap.vertex_features.patterns import Patterns

# The size of the second convolution.
_LEAST_FIELDS = 10


class PatchySanClassifier(GraphClassifier):
    """PATCHY-SAN of Niepert et al.: a convolutional network on normalised neighbourhoods.

    Vertices are ranked by Weisfeiler-Lehman colour, and the first ``n_fields`` are roots. A root's
    neighbourhood is ordered by distance and then by colour within it, cut to ``field_size``, and
    ordered again. A canonical labelling of the graph settles every tie, so the numbering of the
    vertices changes nothing; graphs of over 10,000 vertices are refused. It trains with RMSprop,
    and the fitted weights are an average over the epochs.

    Parameters
    ----------
    vertex_features : str, feature map, list or FeatureUnion, optional
        Each vertex's input, as in `DeepMapFeaturizer`. By default, its label or degree, one-hot.
    field_size : int, default=10
        The number of vertices in a field, at most 256.
    n_fields : int, optional
        The number of fields of a graph, at least 10. By default, the mean training graph's size.
    stride : int, default=1
        The step from one root to the next in the ranking.
    dropout : float, default=0.5
        The dropout before the class scores.
    early_stopping : bool or "auto", default="auto"
        As in `DeepMapClassifier`, but ``"auto"`` holds graphs out of any set of 800 or more.
    normalize, batch_size, max_epochs, learning_rate, validation_fraction, n_iter_no_change, \
class_weight, random_state, verbose
        As in `DeepMapClassifier`.

    Attributes
    ----------
    n_fields_ : int
        The number of fields of a graph.

    Examples
    --------
    >>> from skdeepmap.datasets import load_mutag
    >>> X, y = load_mutag(return_X_y=True)
    >>> PatchySanClassifier(max_epochs=3, random_state=0).fit(X, y).predict_proba(X[:5]).shape
    (5, 2)
    """

    _parameter_constraints: dict[str, Any] = {
        **GraphClassifier._parameter_constraints,
        "field_size": [Interval(Integral, 1, 256, closed="both")],
        "n_fields": [Interval(Integral, _LEAST_FIELDS, None, closed="left"), None],
        "stride": [POSITIVE],
        "dropout": [SHARE],
    }

    field_size: int
    n_fields: int | None
    stride: int
    dropout: float

    def __init__(
        self,
        vertex_features: Any = None,
        *,
        field_size: int = 10,
        n_fields: int | None = None,
        stride: int = 1,
        dropout: float = 0.5,
        normalize: bool = True,
        batch_size: int = 32,
        max_epochs: int = 50,
        learning_rate: float = 0.001,
        early_stopping: bool | str = "auto",
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 10,
        class_weight: str | dict[Any, float] | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        self._keep(locals())

    def _learn(self, inputs: Graphs) -> None:
        super()._learn(inputs)
        self.n_fields_ = int(self.n_fields or max(_LEAST_FIELDS, round(inputs.sizes.mean())))

    def _batches(self, inputs: Graphs) -> Batches:
        matrix = self._features(inputs)
        row_keys = Patterns(matrix.indptr, matrix.indices.astype(np.uint64), matrix.data).row_keys()
        index = normalized_fields(
            inputs, row_keys, self.n_fields_, int(self.field_size), int(self.stride)
        )
        field_offsets = np.arange(len(inputs) + 1) * self.n_fields_
        return _FixedFields(matrix, inputs.offsets, index, field_offsets)

    def _body(self) -> tuple[Any, dict[str, Any]]:
        from skdeepmap.gnn.layers.sequence import PatchySanBody

        return PatchySanBody, {
            "n_fields": self.n_fields_,
            "dropout": float(self.dropout),
            "n_outputs": self.n_outputs_,
        }

    def _recipe(self) -> Recipe:
        return Recipe("rmsprop", average_weights=True)

    def _rates(self, losses: list[float]) -> Iterator[float]:
        return repeat(float(self.learning_rate))


class _FixedFields(Batches):
    """Every graph has the same number of fields, so the body needs nothing more."""

    def arrays(self, graphs: np.ndarray, n_rows: int, n_graphs: int) -> tuple[np.ndarray, ...]:
        return ()
