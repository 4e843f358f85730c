"""What every vertex feature map shares: chunking, the vocabulary and scikit-learn's interface."""

import re
from abc import ABCMeta, abstractmethod
from collections.abc import Hashable
from numbers import Integral
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted

from skdeepmap.graphs import Graphs, Schema, as_graphs
from skdeepmap.graphs.labels import label_key
from skdeepmap.utils.ragged import split_by_cost
from skdeepmap.utils.threads import stream_chunks
from skdeepmap.vertex_features.blocks import Block, side_by_side
from skdeepmap.vertex_features.patterns import Patterns
from skdeepmap.vertex_features.vocabulary import Census, Vocabulary

# Small enough that a chunk's scratch arrays are a few megabytes, and that threads share evenly.
_CHUNK_COST = 2_000_000
_CENSUS_ENTRIES = 200_000
# Strings that could pass for a number, a tuple, a quoted string or the middle of a path's name.
_NEEDS_QUOTES = re.compile(r"^[-\d('\"]|^$|-\d+-")


class VertexFeatures(
    TransformerMixin, BaseEstimator, metaclass=ABCMeta, auto_wrap_output_keys=None
):  # type: ignore[call-arg]
    """Base of the transformers from n graphs to a sparse (n_vertices, n_patterns) matrix.

    A subclass counts patterns by content key (`emit`) and names them (``_name``). The steps of
    ``fit`` are public, because kernels and the featurizer also need the patterns that get no
    column: `prepare`, then `count`, then `learn_vocabulary`.

    Attributes
    ----------
    schema_ : Schema
        What the training graphs carried.
    vocabulary_ : Vocabulary
        The key of each column.
    descriptions_ : ndarray of shape (n_patterns, width)
        What each column's name is made from.
    """

    _parameter_constraints: dict[str, list[Any]] = {
        "min_df": [Interval(Integral, 1, None, closed="left")]
    }

    min_df: int

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the vocabulary of the graphs ``X``."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sp.csr_matrix:
        """Learn the vocabulary, and return one row of counts for each vertex of ``X``."""
        graphs = as_graphs(X)
        return self.learn_vocabulary(graphs, self.prepare(graphs).count(graphs))

    def transform(self, X: Any) -> sp.csr_matrix:
        """Return one row of counts for each vertex, ignoring patterns unseen in ``fit``."""
        check_is_fitted(self, "vocabulary_")
        return self.vocabulary_.encode(self.count(as_graphs(X)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a readable, distinct name for each column."""
        check_is_fitted(self, "vocabulary_")
        text = self._label_texts()
        rows = zip(self.vocabulary_.keys.tolist(), self.descriptions_.tolist(), strict=True)
        return np.array([self._name(key, row, text) for key, row in rows], dtype=object)

    def prepare(self, graphs: Graphs) -> Self:
        """Check the parameters, and learn all that `count` needs."""
        self._validate_params()
        self.schema_ = self._learn(graphs)
        return self

    def check(self, graphs: Graphs) -> None:
        """Refuse graphs of another kind than the training graphs, or too large to count."""
        self.schema_.check(graphs)
        self._check_limits(graphs)

    def count(
        self, graphs: Graphs, *, by_graph: bool = False, n_jobs: int | None = None
    ) -> Patterns:
        """Return every pattern, seen in ``fit`` or not, by vertex or summed by graph."""
        self.check(graphs)

        def count_chunk(chunk: Graphs) -> Patterns:
            patterns = self.emit(chunk)
            return patterns.summed(chunk.offsets) if by_graph else patterns

        parts = stream_chunks(count_chunk, graphs, self.costs(graphs), _CHUNK_COST, n_jobs)
        return Patterns.concatenate(list(parts))

    def learn_vocabulary(self, graphs: Graphs, patterns: Patterns) -> sp.csr_matrix:
        """Give columns to the patterns that `count` found by vertex; return their matrix."""
        # A census of a few graphs at a time looks its keys up in the processor's cache.
        runs = split_by_cost(np.diff(patterns.indptr[graphs.offsets]), _CENSUS_ENTRIES)
        bounds = [graphs.offsets[run.start : run.stop + 1] for run in runs]
        taken = [Census.take(patterns[each[0] : each[-1]], each - each[0]) for each in bounds]
        parts, in_part = zip(*taken, strict=True)
        census, in_whole = Census.merge(parts, [each[0] for each in bounds])
        final = self.adopt(graphs, census)
        columns = [final[moved][places] for moved, places in zip(in_whole, in_part, strict=True)]
        return side_by_side([Block(patterns, np.concatenate(columns), len(self.vocabulary_))])

    def adopt(self, graphs: Graphs, census: Census) -> np.ndarray:
        """Give columns to the frequent keys in a census of ``graphs``; return each key's, or -1."""
        columns = census.columns(int(self.min_df))
        self.vocabulary_ = Vocabulary(census.keys[columns >= 0])
        self.descriptions_ = self._describe(graphs, census.witnesses[columns >= 0])
        return columns

    def signature(self) -> str:
        """Spell out what the keys of a prepared map stand for; empty if it counts nothing."""
        settings = self.get_params()
        settings.pop("random_state", None)
        return " ".join([type(self).__name__, *(f"{k}={v}" for k, v in sorted(settings.items()))])

    def _learn(self, graphs: Graphs) -> Schema:
        """Learn settings such as seeds and cuts, and say which of the graphs' data is read."""
        return Schema.of(graphs)

    def _check_limits(self, graphs: Graphs) -> None:
        """Refuse, before any work, a graph that would take too long."""

    def costs(self, graphs: Graphs) -> np.ndarray:
        """Return each graph's rough share of the work."""
        return 4 * (graphs.sizes + graphs.edge_counts)

    @abstractmethod
    def emit(self, graphs: Graphs) -> Patterns:
        """Count each vertex's patterns in float32, whichever other graphs come along."""

    def _describe(self, graphs: Graphs, witnesses: np.ndarray) -> np.ndarray:
        """Return a row of uint64 for `_name`, given a vertex that has each column's pattern."""
        return np.empty((len(witnesses), 0), dtype=np.uint64)

    def _label_texts(self) -> dict[int, str]:
        return {label_key(label): spell(label) for label in self.schema_.labels}

    @abstractmethod
    def _name(self, key: int, description: list[int], label_text: dict[int, str]) -> str:
        """Name one column; ``label_text`` spells the keys of vertex labels."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def spell(label: Hashable) -> str:
    """Return a label as it stands in a feature's name."""
    return repr(label) if isinstance(label, str) and _NEEDS_QUOTES.search(label) else str(label)
