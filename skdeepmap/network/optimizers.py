"""Keras's optimisers, with its default settings, for gradients that touch only some rows.

Keras's own work on the whole table at every step, and can't run statelessly on TensorFlow.
"""

from abc import ABC, abstractmethod

import numpy as np

from skdeepmap.utils.jit import jit

_EPSILON = np.float32(1e-7)
# Far below epsilon, and keeps decaying averages from becoming subnormal numbers, which are slow.
_FLOOR = np.float32(1e-30)


class Optimizer(ABC):
    """Updates a table of weights in place, exactly as if untouched rows had a zero gradient."""

    def __init__(self, weights: np.ndarray) -> None:
        self.weights = weights
        self.squares = np.zeros_like(weights)
        self.step = 0

    def apply(self, rows: np.ndarray, gradient: np.ndarray, rate: float) -> None:
        """Take a step, given the gradient of each of these distinct rows."""
        self.step += 1
        self._update(rows, gradient, np.float32(rate))

    @abstractmethod
    def _update(self, rows: np.ndarray, gradient: np.ndarray, rate: np.float32) -> None: ...


class RMSprop(Optimizer):
    """RMSprop; a row's average first decays for the steps that it missed."""

    def __init__(self, weights: np.ndarray) -> None:
        super().__init__(weights)
        self.last_step = np.zeros(len(weights), dtype=np.int64)

    def _update(self, rows: np.ndarray, gradient: np.ndarray, rate: np.float32) -> None:
        _adapt(
            self.weights, self.squares, self.last_step, self.step, rows, gradient, rate, 0.9, 0.1
        )


class AdaGrad(RMSprop):
    """AdaGrad, whose squares never decay."""

    def __init__(self, weights: np.ndarray) -> None:
        super().__init__(weights)
        self.squares += 0.1

    def _update(self, rows: np.ndarray, gradient: np.ndarray, rate: np.float32) -> None:
        _adapt(
            self.weights, self.squares, self.last_step, self.step, rows, gradient, rate, 1.0, 1.0
        )


class Adam(Optimizer):
    """Adam. Momentum moves every row at every step, so its cost follows the table's size."""

    def __init__(self, weights: np.ndarray) -> None:
        super().__init__(weights)
        self.momentum = np.zeros_like(weights)

    def _update(self, rows: np.ndarray, gradient: np.ndarray, rate: np.float32) -> None:
        rate = np.float32(rate * (1 - 0.999**self.step) ** 0.5 / (1 - 0.9**self.step))
        _adam(self.weights, self.squares, self.momentum, rows, gradient, rate)


OPTIMIZERS: dict[str, type[Optimizer]] = {"rmsprop": RMSprop, "adagrad": AdaGrad, "adam": Adam}


@jit
def _adapt(
    weights: np.ndarray,
    squares: np.ndarray,
    last_step: np.ndarray,
    step: int,
    rows: np.ndarray,
    gradient: np.ndarray,
    rate: np.float32,
    decay: float,
    gain: float,
) -> None:
    share = np.float32(gain)
    for place, row in enumerate(rows):
        kept = np.float32(decay ** min(step - last_step[row], 400))
        last_step[row] = step
        for i in range(weights.shape[1]):
            slope = gradient[place, i]
            square = kept * squares[row, i] + share * slope * slope + _FLOOR
            squares[row, i] = square
            weights[row, i] -= rate * slope / np.sqrt(square + _EPSILON)


@jit
def _adam(
    weights: np.ndarray,
    squares: np.ndarray,
    momentum: np.ndarray,
    rows: np.ndarray,
    gradient: np.ndarray,
    rate: np.float32,
) -> None:
    for place, row in enumerate(rows):
        for i in range(weights.shape[1]):
            momentum[row, i] += np.float32(0.1) * gradient[place, i]
            squares[row, i] += np.float32(0.001) * gradient[place, i] * gradient[place, i]
    for row in range(len(weights)):
        for i in range(weights.shape[1]):
            weights[row, i] -= rate * momentum[row, i] / (np.sqrt(squares[row, i]) + _EPSILON)
            # Decayed ahead of the next step, so that one pass serves.
            momentum[row, i] = np.float32(0.9) * momentum[row, i] + _FLOOR
            squares[row, i] = np.float32(0.999) * squares[row, i] + _FLOOR
