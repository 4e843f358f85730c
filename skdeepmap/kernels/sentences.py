"""Graphs as sentences of patterns, for the deep graph kernels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.graphs import Graphs
from skdeepmap.kernels.counting import row_sums
from skdeepmap.utils.hashing import combine_each
from skdeepmap.utils.ragged import offsets_from_sizes, row_of_each_item
from skdeepmap.vertex_features import GraphletFeatures, ShortestPathFeatures, SubtreeFeatures
from skdeepmap.vertex_features.patterns import Patterns
from skdeepmap.vertex_features.vocabulary import Vocabulary

_GRAPHLETS_A_VERTEX = 20


class Text(NamedTuple):
    """Each graph's row of the word table, and its sentence as a run of phrases."""

    table: Patterns
    #: How often each word stands in each phrase; graph i has those from ``offsets[i]``.
    phrases: Patterns
    offsets: np.ndarray
    #: Whether a phrase's words come in random order, or by rising key.
    shuffled: bool


def subtree_text(graphs: Graphs, n_iter: int) -> Text:
    """One phrase a graph: its WL labels by iteration, with equal ones adjacent."""
    table = SubtreeFeatures(n_iter).prepare(graphs).count(graphs, by_graph=True)
    return Text(table, table, np.arange(len(graphs) + 1), shuffled=False)


def path_text(graphs: Graphs) -> Text:
    """One phrase a vertex: the shortest paths from it, by rising length."""
    features = ShortestPathFeatures()
    paths = features.fit_transform(graphs)
    labels = graphs.labels_or_degrees
    own = sp.eye(len(labels.values), dtype=np.float32, format="csr")[labels.codes]
    keys = labels.value_keys
    triples = np.vstack([features.descriptions_, np.column_stack([keys, keys, 0 * keys])])
    ends = combine_each(triples[:, :2].min(axis=1), triples[:, :2].max(axis=1))
    words = triples[:, 2] << np.uint64(48) | ends >> np.uint64(16)
    matrix = sp.hstack([paths, own], format="csr")
    phrases = Patterns(matrix.indptr.astype(np.int64), words[matrix.indices], matrix.data)
    return Text(_frequencies(phrases.summed(graphs.offsets)), phrases, graphs.offsets, False)


def graphlet_text(graphs: Graphs, k: int, seed: int) -> Text:
    """One phrase a vertex: graphlets that hold it, in proportion to their estimated counts."""
    features = GraphletFeatures(k, _GRAPHLETS_A_VERTEX, random_state=seed)
    counts = features.prepare(graphs).count(graphs)
    phrases = replace(counts, counts=np.rint(_frequencies(counts).counts * _GRAPHLETS_A_VERTEX))
    return Text(_frequencies(counts.summed(graphs.offsets)), phrases, graphs.offsets, True)


def spell_out(
    text: Text, vocabulary: Vocabulary, max_words: int, random: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Return the words' columns laid end to end, and where each graph's start."""
    owners = row_of_each_item(text.offsets)
    # In order of content, so that the vertices' numbers don't matter.
    order = np.lexsort((text.phrases.row_keys(), owners))
    lengths = row_sums(text.phrases, text.phrases.counts)[order]
    visit = random.permutation(len(order))
    kept = np.sort(visit[np.cumsum(lengths[visit]) - lengths[visit] < max_words])
    phrases = vocabulary.encode(text.phrases)[order[kept]]
    tokens = np.repeat(phrases.indices.astype(np.int32), phrases.data.astype(np.int64))
    starts = offsets_from_sizes(lengths[kept].astype(np.int64))
    if text.shuffled:
        tokens = tokens[np.lexsort((random.random_sample(len(tokens)), row_of_each_item(starts)))]
    return tokens, starts[np.searchsorted(kept, text.offsets)]


def _frequencies(patterns: Patterns) -> Patterns:
    totals = np.repeat(row_sums(patterns, patterns.counts), np.diff(patterns.indptr))
    return replace(patterns, counts=patterns.counts / totals)
