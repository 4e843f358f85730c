"""Turn ridge scores into logits, and share a prediction between the wide path and the network."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, softmax

from skdeepmap.network.targets import Targets

#: The wide path's share where no graphs are held out, and what a learnt share is drawn towards.
USUAL_WIDE_WEIGHT = 0.75
# The penalty on a learnt share's squared distance from the usual one, in summed loss.
_PULL = 4.0
# With no signal the best scale is 0, which would leave graphs unranked.
_LEAST_SCALE = 0.5


def calibrate(scores: np.ndarray, targets: Targets) -> tuple[np.ndarray, np.ndarray]:
    """Return the scale and offsets that minimise the log loss of ``scale * scores + offsets``."""
    n_outputs = scores.shape[1]
    if targets.loss == "squared" or not targets.weights.any():
        return np.ones(n_outputs), np.zeros(n_outputs)
    n_scales = 1 if targets.loss == "softmax" else n_outputs
    # Platt's smoothing keeps the scale finite when the scores separate the classes.
    goals = targets.smoothed(2 / (len(targets) + 2))
    weights = goals.weights / goals.sample_weights.sum()

    def objective(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logits = parameters[:n_scales] * scores + parameters[n_scales:]
        chances = softmax(logits, axis=1) if targets.loss == "softmax" else expit(logits)
        errors = weights * (chances - goals.values)
        by_scale = (errors * scores).reshape(-1, n_scales).sum(axis=0)
        return goals.mean_loss(logits), np.concatenate([by_scale, errors.sum(axis=0)])

    start = np.concatenate([np.full(n_scales, 2.0), np.zeros(n_outputs)])
    bounds = [(_LEAST_SCALE, None)] * n_scales + [(None, None)] * n_outputs
    best = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[:n_scales] * np.ones(n_outputs), best[n_scales:]


def learn_wide_weight(wide: np.ndarray, network: np.ndarray, targets: Targets) -> float:
    """Return the wide path's share of the scores that has the least loss on held-out graphs."""
    # Squared errors are measured against what is left to explain, as a likelihood would be.
    unit = 2 * targets.mean_loss(wide) + 1e-12 if targets.loss == "squared" else 1.0

    def objective(share: float) -> float:
        loss = len(targets) * targets.mean_loss(share * wide + (1 - share) * network) / unit
        return loss + _PULL * (share - USUAL_WIDE_WEIGHT) ** 2

    return float(minimize_scalar(objective, bounds=(0, 1), method="bounded").x)
