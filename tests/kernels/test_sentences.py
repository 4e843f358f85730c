"""The text that the deep graph kernels read, and what word2vec learns from one."""

from itertools import groupby

import numpy as np
from sklearn.metrics.pairwise import cosine_similarity

from skdeepmap import as_graphs
from skdeepmap.kernels import DeepGraphKernel
from skdeepmap.kernels.sentences import path_text, spell_out, subtree_text
from skdeepmap.kernels.skip_gram import train_skip_gram
from skdeepmap.vertex_features import SubtreeFeatures
from skdeepmap.vertex_features.vocabulary import Vocabulary
from tests.helpers import random_graphs
from tests.kernels.plain import SMALL


def words_of(text, max_words=10**6):
    vocabulary = Vocabulary.learn(text.table)
    tokens, starts = spell_out(text, vocabulary, max_words, np.random.RandomState(0))
    return vocabulary.keys[tokens], starts


def test_subtree_sentences_go_by_iteration_with_equal_words_adjacent():
    words, starts = words_of(subtree_text(as_graphs(SMALL), 1))
    assert starts.tolist() == [0, 6, 14, 24]
    assert SubtreeFeatures.iteration_of(words[:6]).tolist() == [0, 0, 0, 1, 1, 1]
    assert len(list(groupby(words[14:]))) == len(set(words[14:]))


def test_path_sentences_go_source_by_source():
    words, _ = words_of(path_text(as_graphs(SMALL[:1])))
    lengths = (words >> np.uint64(48)).reshape(3, 3).tolist()
    assert sorted(lengths) == [[0, 1, 1], [0, 1, 2], [0, 1, 2]]


def test_a_long_text_is_cut_to_about_max_words():
    words, starts = words_of(path_text(as_graphs(random_graphs(30))), max_words=100)
    assert 100 <= len(words) == starts[-1] < 110


def test_words_that_share_contexts_get_near_vectors():
    random = np.random.RandomState(0)
    tokens = (random.randint(4, size=(200, 20)) + 4 * (np.arange(200) % 2)[:, None]).ravel()
    settings = {"n_components": 10, "window": 2, "n_epochs": 5, "random": random}
    vectors = train_skip_gram(tokens.astype(np.int32), np.arange(201) * 20, 8, **settings)
    cosines = cosine_similarity(vectors)
    assert min(cosines[:4, :4].min(), cosines[4:, 4:].min()) > 0.9
    assert cosines[:4, 4:].max() < 0.5


def test_unseen_words_count_in_the_norm():
    kernel = DeepGraphKernel(n_iter=0, random_state=0).fit([[[(0, 1)], {0: "C", 1: "C"}]])
    assert np.allclose(kernel.transform([[[(0, 1)], {0: "C", 1: "N"}]]), np.sqrt(0.5))
