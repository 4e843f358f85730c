"""word2vec's skip-gram with negative sampling, on one thread so that it repeats."""

import numpy as np

from skdeepmap.utils.hashing import random_below
from skdeepmap.utils.jit import jit

_NEGATIVES = 5
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001


def train_skip_gram(
    tokens: np.ndarray,
    starts: np.ndarray,
    n_words: int,
    *,
    n_components: int,
    window: int,
    n_epochs: int,
    random: np.random.RandomState,
) -> np.ndarray:
    """Return a vector for each word, from the sentences ``tokens[starts[i]:starts[i + 1]]``."""
    vectors = random.uniform(-0.5, 0.5, (n_words, n_components)) / n_components
    if len(tokens):
        weights = np.bincount(tokens, minlength=n_words) ** 0.75
        slots = np.rint(weights * max(4, 10_000 / weights.sum())).astype(np.int64)
        noise = np.repeat(np.arange(n_words, dtype=np.int32), slots)
        seed = np.uint64(random.randint(2**31 - 1))
        _descend(vectors, tokens, starts, noise, int(window), int(n_epochs), seed)
    return vectors


@jit
def _descend(
    vectors: np.ndarray,
    tokens: np.ndarray,
    starts: np.ndarray,
    noise: np.ndarray,
    window: int,
    n_epochs: int,
    state: np.uint64,
) -> None:
    outputs, step = np.zeros_like(vectors), np.empty(vectors.shape[1])
    for epoch in range(n_epochs):
        for sentence in range(len(starts) - 1):
            first, last = starts[sentence], starts[sentence + 1]
            for at in range(first, last):
                done = (epoch + at / len(tokens)) / n_epochs
                rate, word = max(_FIRST_RATE * (1 - done), _LAST_RATE), tokens[at]
                for near in range(max(at - window, first), min(at + window + 1, last)):
                    if near == at:
                        continue
                    step[:] = 0.0
                    for draw in range(_NEGATIVES + 1):
                        target = tokens[near]
                        if draw:
                            state, slot = random_below(state, len(noise))
                            target = noise[slot]
                        score = 0.0
                        for axis in range(len(step)):
                            score += vectors[word, axis] * outputs[target, axis]
                        push = rate * ((draw == 0) - 1 / (1 + np.exp(-score)))
                        for axis in range(len(step)):
                            step[axis] += push * outputs[target, axis]
                            outputs[target, axis] += push * vectors[word, axis]
                    for axis in range(len(step)):
                        vectors[word, axis] += step[axis]
