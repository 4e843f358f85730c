"""64-bit keys made from content. Saved models rest on them, so they must never change."""

from hashlib import blake2b

import numpy as np

from skdeepmap.utils.jit import jit

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


def text_key(text: str) -> int:
    """Return a key that, unlike ``hash``, is the same in every process."""
    digest = blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little")


@jit
def scramble(key: np.uint64 | int) -> np.uint64:
    """Spread a key over all 64 bits (SplitMix64). Sums of scrambled keys hash a multiset."""
    bits = np.uint64(key) + _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@jit
def combine(first: np.uint64 | int, second: np.uint64 | int) -> np.uint64:
    """Return the key of an ordered pair."""
    return scramble(scramble(first) * _FIRST + np.uint64(second))


@jit
def combine_each(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Apply `combine` to two arrays of equal length."""
    keys = np.empty(len(first), dtype=np.uint64)
    for i in range(len(first)):
        keys[i] = combine(first[i], second[i])
    return keys


@jit
def random_below(state: np.uint64, bound: int) -> tuple[np.uint64, int]:
    """Advance a random stream; return its new state and an integer below ``bound`` (< 2**32)."""
    draw = ((scramble(state) >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)
    return state + _GOLDEN, int(np.int64(draw))
