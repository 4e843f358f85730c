"""What the baseline networks share: graphs as input, and a row of features for each vertex."""

from collections.abc import Iterator
from math import ceil
from numbers import Integral, Real
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils._param_validation import Interval

from skdeepmap.estimators.base import Recipe
from skdeepmap.estimators.field_batches import unit_roots
from skdeepmap.estimators.tasks import NetworkClassifier
from skdeepmap.gnn.edge_batches import EdgeBatches
from skdeepmap.graphs import Graphs, as_graphs
from skdeepmap.network.batches import Batches
from skdeepmap.network.schedules import halve_every
from skdeepmap.vertex_features import SubtreeFeatures
from skdeepmap.vertex_features.choice import VertexFeaturesMixin, list_maps

POSITIVE = Interval(Integral, 1, None, closed="left")
SHARE = Interval(Real, 0, 1, closed="left")


class GraphClassifier(NetworkClassifier, VertexFeaturesMixin):
    """Base of the baselines; by default, one passes messages along edges and trains as GIN does."""

    _parameter_constraints: dict[str, Any] = {
        **NetworkClassifier._parameter_constraints,
        "vertex_features": "no_validation",
        "normalize": ["boolean"],
    }

    normalize: bool

    # Lower than DeepMap's: with no input dropout, DGCNN and PATCHY-SAN overfit 1,000 graphs.
    _min_graphs_for_holdout = 800

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store a constructor's arguments, unchanged, under their own names."""
        for name, value in arguments.items():
            if name != "self":
                setattr(self, name, value)

    def _read(self, X: Any) -> Graphs:
        return as_graphs(X)

    def _learn(self, inputs: Graphs) -> None:
        choice = SubtreeFeatures(n_iter=0) if self.vertex_features is None else self.vertex_features
        self.maps_ = [each.fit(inputs) for each in list_maps(choice, self.random_state)]

    def _features(self, graphs: Graphs) -> sp.csr_matrix:
        """Return the first layer's input: a row for each vertex."""
        matrix = sp.hstack([each.transform(graphs) for each in self.maps_], format="csr")
        if self.normalize:
            stops = np.cumsum([len(each.vocabulary_) for each in self.maps_])
            matrix.data = unit_roots(matrix.indptr, matrix.indices, matrix.data, stops)
        return matrix

    def _batches(self, inputs: Graphs) -> Batches:
        return EdgeBatches(self._features(inputs), inputs)

    def _recipe(self) -> Recipe:
        return Recipe("adam")

    def _rates(self, losses: list[float]) -> Iterator[float]:
        # Seven stages, as in GIN's 350 epochs that halve the rate every 50.
        return halve_every(float(self.learning_rate), ceil(self.max_epochs / 7))
