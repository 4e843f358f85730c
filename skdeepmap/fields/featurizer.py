"""`DeepMapFeaturizer`: from graphs to receptive fields."""

from numbers import Integral
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted

from skdeepmap.fields.alignment import align
from skdeepmap.fields.receptive_fields import Family, ReceptiveFields
from skdeepmap.graphs import Graphs, Schema, as_graphs
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.ragged import offsets_from_sizes, row_of_each_item
from skdeepmap.utils.threads import map_chunks
from skdeepmap.vertex_features.choice import VertexFeaturesMixin, list_maps

# A standardised descriptor is clipped here, so that one outlier can't swamp a prediction.
_DESCRIPTOR_BOUND = 6.0
_CHUNK_COST = 50_000


class DeepMapFeaturizer(TransformerMixin, VertexFeaturesMixin, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Count patterns at each vertex, sort vertices by centrality, and gather their fields.

    Parameters
    ----------
    vertex_features : str, feature map, list or FeatureUnion, default="auto"
        What to count: ``"wl"``, ``"shortest_path"``, ``"graphlet"``, ``"attribute_tree"``, a map
        from `skdeepmap.vertex_features`, or several. ``"auto"`` is WL subtrees to depth 5 with
        edge labels, shortest paths with bounded work and, given vertex attributes, their trees.
    receptive_field_size : int, default=3
        The number of vertices in a field, at most 256.
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.
    n_jobs : int or None, default=None
        The number of threads.
    random_state : int, RandomState or None, default=0
        Seeds the maps that sample and have no seed of their own.

    Attributes
    ----------
    maps_ : list of VertexFeatures
        The fitted feature maps.
    families_ : tuple of Family
        The columns of each map.
    sequence_length_ : int
        The size of the largest training graph. Larger new graphs keep all their vertices.
    schema_ : Schema
        How many graph descriptors are read.
    descriptor_mean_, descriptor_scale_ : ndarray
        What standardises the descriptors.

    Examples
    --------
    >>> from skdeepmap import DeepMapFeaturizer
    >>> from skdeepmap.datasets import load_mutag
    >>> X, y = load_mutag(return_X_y=True)
    >>> DeepMapFeaturizer("wl", receptive_field_size=5).fit_transform(X).shape
    (188, 140, 786)
    """

    _parameter_constraints: dict[str, Any] = {
        "vertex_features": "no_validation",
        "receptive_field_size": [Interval(Integral, 1, 256, closed="both")],
        "min_df": [Interval(Integral, 1, None, closed="left")],
        "n_jobs": [Integral, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        vertex_features: Any = "auto",
        receptive_field_size: int = 3,
        *,
        min_df: int = 1,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.vertex_features = vertex_features
        self.receptive_field_size = receptive_field_size
        self.min_df = min_df
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the patterns of the graphs ``X``."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> ReceptiveFields:
        """Learn the patterns of the graphs ``X``, and return their fields."""
        self._validate_params()
        graphs = as_graphs(X)
        self.schema_ = Schema.of(graphs, labels=False, descriptors=True)
        self.sequence_length_ = int(graphs.sizes.max())
        descriptors = self._descriptors(graphs)
        self.descriptor_mean_ = descriptors.mean(axis=0)
        varies = np.ptp(descriptors, axis=0) > 0
        self.descriptor_scale_ = np.where(varies, descriptors.std(axis=0), np.inf)
        self.maps_ = list_maps(self.vertex_features, self.random_state)
        for feature_map in self.maps_:
            feature_map.set_params(min_df=max(feature_map.min_df, self.min_df)).prepare(graphs)
        return self._featurize(graphs, learn=True)

    def transform(self, X: Any) -> ReceptiveFields:
        """Return the fields of the graphs ``X``, ignoring patterns unseen in ``fit``."""
        check_is_fitted(self, "families_")
        graphs = as_graphs(X)
        self.schema_.check(graphs)
        return self._featurize(graphs, learn=False)

    def coverage(self, X: Any) -> np.ndarray:
        """Return the share of each graph's patterns that training saw; see `ReceptiveFields`."""
        return self.transform(X).coverage

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a readable name for each column of the fields."""
        check_is_fitted(self, "families_")
        return np.concatenate([feature_map.get_feature_names_out() for feature_map in self.maps_])

    def _featurize(self, graphs: Graphs, learn: bool) -> ReceptiveFields:
        matrices, totals = [], []
        row_keys = np.zeros(graphs.n_vertices, dtype=np.uint64)
        for feature_map in self.maps_:
            patterns = feature_map.count(graphs, n_jobs=self.n_jobs)
            if learn:
                matrices.append(feature_map.learn_vocabulary(graphs, patterns))
            else:
                matrices.append(feature_map.vocabulary_.encode(patterns))
            row_keys = combine_each(row_keys, patterns.row_keys())
            graph_of_count = row_of_each_item(patterns.indptr[graphs.offsets])
            totals.append(np.bincount(graph_of_count, patterns.counts, minlength=len(graphs)))
        if learn:
            self.families_ = self._list_families()
        centres, index = self._align(graphs, row_keys)
        descriptors = (self._descriptors(graphs) - self.descriptor_mean_) / self.descriptor_scale_
        return ReceptiveFields(
            matrix=matrices[0] if len(matrices) == 1 else sp.hstack(matrices, format="csr"),
            offsets=graphs.offsets,
            centres=centres,
            index=index,
            sequence_length=max(self.sequence_length_, int(graphs.sizes.max(initial=0))),
            families=self.families_,
            totals=np.column_stack(totals),
            descriptors=descriptors.clip(-_DESCRIPTOR_BOUND, _DESCRIPTOR_BOUND).astype(np.float32),
        )

    def _align(self, graphs: Graphs, row_keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        def align_chunk(rows: range) -> tuple[np.ndarray, np.ndarray]:
            chunk = graphs if len(rows) == len(graphs) else graphs[rows.start : rows.stop]
            keys = row_keys[graphs.offsets[rows.start] : graphs.offsets[rows.stop]]
            return align(chunk, keys, int(self.receptive_field_size))

        costs = graphs.sizes + graphs.edge_counts
        parts = map_chunks(align_chunk, range(len(graphs)), costs, _CHUNK_COST, self.n_jobs)
        centres, index = zip(*parts, strict=True)
        return np.concatenate(centres), np.concatenate(index)

    def _list_families(self) -> tuple[Family, ...]:
        bounds = offsets_from_sizes([len(each.vocabulary_) for each in self.maps_]).tolist()
        return tuple(
            Family(type(each).__name__, start, stop, int(each.vocabulary_.keys.sum()))
            for each, start, stop in zip(self.maps_, bounds, bounds[1:], strict=False)
        )

    def _descriptors(self, graphs: Graphs) -> np.ndarray:
        if graphs.descriptors is None or not self.schema_.n_descriptors:
            return np.empty((len(graphs), self.schema_.n_descriptors))
        return graphs.descriptors

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags
