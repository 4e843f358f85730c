"""What a network is trained towards, whatever the task."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy.special import log_softmax

Loss = Literal["softmax", "sigmoid", "squared"]


@dataclass(frozen=True)
class Targets:
    """A value and a weight for each graph and output; a missing value has no weight.

    Values are one-hot rows for ``"softmax"``, 0 or 1 for ``"sigmoid"``, and standardised numbers
    for ``"squared"``.
    """

    loss: Loss
    values: np.ndarray
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> "Targets":
        return Targets(self.loss, self.values[rows], self.weights[rows])

    @property
    def sample_weights(self) -> np.ndarray:
        """One weight for each graph."""
        return self.weights.mean(axis=1)

    def smoothed(self, share: float) -> "Targets":
        """Spread a share of each class label's certainty over all classes."""
        if self.loss == "squared" or not share:
            return self
        n_classes = self.values.shape[1] if self.loss == "softmax" else 2
        return replace(self, values=self.values * (1 - share) + share / n_classes)

    def mean_loss(self, scores: np.ndarray) -> float:
        """Return the loss that training lowers, as a weighted mean over graphs."""
        if self.loss == "softmax":
            terms = -self.values * log_softmax(scores, axis=1)
        elif self.loss == "sigmoid":
            terms = np.logaddexp(0, scores) - self.values * scores
        else:
            terms = (scores - self.values) ** 2
        return float((terms * self.weights).sum() / self.sample_weights.sum())
