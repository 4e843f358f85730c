"""`DeepMapFeaturizer`: from graphs to receptive fields."""

from copy import copy
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted

from skdeepmap.fields.chunks import featurize
from skdeepmap.fields.receptive_fields import Family, ReceptiveFields
from skdeepmap.graphs import Graphs, Schema, as_graphs
from skdeepmap.graphs.labels import Labels
from skdeepmap.utils.hashing import text_key
from skdeepmap.utils.ragged import offsets_from_sizes
from skdeepmap.vertex_features import AttributeTreeFeatures
from skdeepmap.vertex_features.choice import VertexFeaturesMixin, list_maps
from skdeepmap.vertex_features.vocabulary import HashedVocabulary

# A standardised descriptor is clipped here, so that one outlier can't swamp a prediction.
_DESCRIPTOR_BOUND = 6.0
_UNSEEN = "\0unseen"


class DeepMapFeaturizer(TransformerMixin, VertexFeaturesMixin, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Count patterns at each vertex, sort vertices by centrality, and gather their fields.

    Parameters
    ----------
    vertex_features : str, feature map, list or FeatureUnion, default="auto"
        What to count: ``"wl"``, ``"shortest_path"``, ``"graphlet"``, ``"degree"``, ``"edge"``,
        ``"attribute_tree"``, a map from `skdeepmap.vertex_features`, or several. ``"auto"`` is WL
        subtrees to depth 5 with edge labels, shortest paths with bounded work, degrees and, where
        graphs have them, labelled edges and trees on vertex attributes.
    receptive_field_size : int, default=3
        The number of vertices in a field, at most 256.
    min_df : int, default=1
        Patterns in fewer training graphs than this get no column.
    n_features : int or None, default=None
        Hash each map's patterns into this many columns, at most 2**26, in place of learning a
        vocabulary. Then `transform` needs no `fit`, so chunks of a large set can stream, unless
        graphs have descriptors or attributes: for those, fit once on a sample. Hashed columns
        have no readable names, every pattern counts as covered, and ``min_df`` must be 1.
    n_jobs : int or None, default=None
        The number of threads.
    random_state : int, RandomState or None, default=0
        Seeds the maps that sample and have no seed of their own.

    Attributes
    ----------
    maps_ : list of VertexFeatures
        The fitted feature maps. With ``n_features``, they have no vocabulary.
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
    >>> DeepMapFeaturizer("wl", receptive_field_size=5, n_features=4096).transform(X).shape
    (188, 140, 4096)
    """

    _parameter_constraints: dict[str, Any] = {
        "vertex_features": "no_validation",
        "receptive_field_size": [Interval(Integral, 1, 256, closed="both")],
        "min_df": [Interval(Integral, 1, None, closed="left")],
        "n_features": [Interval(Integral, 1, 2**26, closed="both"), None],
        "n_jobs": [Integral, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        vertex_features: Any = "auto",
        receptive_field_size: int = 3,
        *,
        min_df: int = 1,
        n_features: int | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.vertex_features = vertex_features
        self.receptive_field_size = receptive_field_size
        self.min_df = min_df
        self.n_features = n_features
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the patterns of the graphs ``X``; with ``n_features``, only scales and cuts."""
        if self.n_features is None:
            self.fit_transform(X)
        else:
            self._prepare(as_graphs(X))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> ReceptiveFields:
        """Learn the patterns of the graphs ``X``, and return their fields."""
        graphs = as_graphs(X)
        self._prepare(graphs)
        return self._featurize(graphs)

    def transform(self, X: Any) -> ReceptiveFields:
        """Return the fields of the graphs ``X``, ignoring patterns that have no column."""
        if not hasattr(self, "families_"):
            check_is_fitted(self, "families_" if self.n_features is None else None)
            return self._transform_unfitted(as_graphs(X))
        graphs = as_graphs(X)
        self.schema_.check(graphs)
        return self._featurize(self._merge_unseen_labels(graphs))

    def coverage(self, X: Any) -> np.ndarray:
        """Return the share of each graph's patterns that have a column; see `ReceptiveFields`."""
        return self.transform(X).coverage

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a readable name for each column; a hashed one has only its map and number."""
        check_is_fitted(self, "families_")
        names = [
            each.get_feature_names_out()
            if hasattr(each, "vocabulary_")
            else np.array([f"{name}#{column}" for column in range(start, stop)], dtype=object)
            for each, (name, start, stop, _) in zip(self.maps_, self.families_, strict=True)
        ]
        return np.concatenate(names)

    def _prepare(self, graphs: Graphs) -> None:
        """Learn all but the vocabularies."""
        self._validate_params()
        self.__dict__.pop("families_", None)
        self.schema_ = Schema.of(graphs, labels=False, descriptors=True)
        self.sequence_length_ = int(graphs.sizes.max())
        descriptors = self._descriptors(graphs)
        self.descriptor_mean_ = descriptors.mean(axis=0)
        varies = np.ptp(descriptors, axis=0) > 0
        self.descriptor_scale_ = np.where(varies, descriptors.std(axis=0), np.inf)
        self.maps_ = list_maps(self.vertex_features, self.random_state)
        for feature_map in self.maps_:
            feature_map.set_params(min_df=max(feature_map.min_df, self.min_df)).prepare(graphs)
        if self.n_features is not None:
            if any(feature_map.min_df > 1 for feature_map in self.maps_):
                raise ValueError("min_df needs a vocabulary, so it can't be used with n_features.")
            signatures = [feature_map.signature() for feature_map in self.maps_]
            widths = [int(self.n_features) if signature else 0 for signature in signatures]
            self._set_families(widths, list(map(text_key, signatures)))

    def _transform_unfitted(self, graphs: Graphs) -> ReceptiveFields:
        maps = list_maps(self.vertex_features)
        reads_attributes = any(isinstance(each, AttributeTreeFeatures) for each in maps)
        if graphs.descriptors is not None or (reads_attributes and graphs.attributes is not None):
            raise NotFittedError(
                "These graphs have descriptors or vertex attributes, whose scales and cuts must "
                "be the same for every chunk: first fit DeepMapFeaturizer on a sample."
            )
        return copy(self).fit_transform(graphs)

    def _merge_unseen_labels(self, graphs: Graphs) -> Graphs:
        """Give all unseen vertex labels one name, so that their spelling can't break ties.

        Unseen patterns do break ties. Leaving them out would order the vertices of new graphs by
        another rule than those of training graphs, all of whose patterns are seen.
        """
        seen = {label for each in self.maps_ for label in each.schema_.labels}
        if graphs.labels is None or self.n_features or seen.issuperset(graphs.labels.in_use()):
            return graphs
        for feature_map in self.maps_:
            # Before the renaming, so that an error quotes the user's own labels.
            feature_map.schema_.check(graphs)
        table = [label if label in seen else _UNSEEN for label in graphs.labels.values]
        return replace(graphs, labels=Labels.from_table(graphs.labels.codes, table))

    def _featurize(self, graphs: Graphs) -> ReceptiveFields:
        size = int(self.receptive_field_size)
        if hasattr(self, "families_"):
            vocabularies = [
                getattr(each, "vocabulary_", HashedVocabulary(family.stop - family.start))
                for each, family in zip(self.maps_, self.families_, strict=True)
            ]
            rows = featurize(graphs, self.maps_, vocabularies, size, self.n_jobs)
        else:
            rows = featurize(graphs, self.maps_, None, size, self.n_jobs)
            keys = [feature_map.vocabulary_.keys for feature_map in self.maps_]
            self._set_families(list(map(len, keys)), [int(each.sum()) for each in keys])
        descriptors = (self._descriptors(graphs) - self.descriptor_mean_) / self.descriptor_scale_
        return ReceptiveFields(
            **rows._asdict(),
            offsets=graphs.offsets,
            sequence_length=max(self.sequence_length_, int(graphs.sizes.max(initial=0))),
            families=self.families_,
            descriptors=descriptors.clip(-_DESCRIPTOR_BOUND, _DESCRIPTOR_BOUND).astype(np.float32),
        )

    def _set_families(self, widths: list[int], fingerprints: list[int]) -> None:
        bounds = offsets_from_sizes(widths).tolist()
        names = [type(feature_map).__name__ for feature_map in self.maps_]
        self.families_ = tuple(map(Family, names, bounds, bounds[1:], fingerprints))

    def _descriptors(self, graphs: Graphs) -> np.ndarray:
        if graphs.descriptors is None or not self.schema_.n_descriptors:
            return np.empty((len(graphs), self.schema_.n_descriptors))
        return graphs.descriptors

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = self.n_features is None
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags
