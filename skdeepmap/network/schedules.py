"""Learning rates by epoch."""

from collections.abc import Iterator
from itertools import count


def halve_on_plateau(rate: float, losses: list[float], patience: int = 5) -> Iterator[float]:
    """Halve the rate after ``patience`` epochs with no new low in ``losses``, which grows."""
    lowest, waited = float("inf"), 0
    while True:
        yield rate
        lowest, waited = (losses[-1], 0) if losses[-1] < lowest else (lowest, waited + 1)
        if waited == patience:
            rate, waited = rate / 2, 0


def halve_every(rate: float, period: int) -> Iterator[float]:
    """Halve the rate every ``period`` epochs."""
    return (rate / 2 ** (epoch // period) for epoch in count())
