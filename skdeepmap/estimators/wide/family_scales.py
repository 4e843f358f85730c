"""How much each family of patterns counts in the wide path, learnt from the training targets.

Ridge regression is a Gaussian process whose kernel is a weighted sum of the families' products.
The weights are those that make the targets likeliest, found by MacKay's fixed-point rule.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cholesky, lapack

from skdeepmap.estimators.wide.design import design_matrix, length_scales
from skdeepmap.fields import ReceptiveFields
from skdeepmap.network.targets import Targets
from skdeepmap.utils.products import dot_products

#: The few weights are learnt on at most this many graphs, since the cost is cubic.
MAX_GRAPHS = 800
_ROUNDS = 6
# The pull towards equal weights, in degrees of freedom for each family.
_PULL = 1.0
_LEAST_NOISE = 0.01


class Mixture(NamedTuple):
    """Weights for some kernels, and the log likelihood that they give the targets."""

    log_likelihood: float
    weights: np.ndarray


def learn_scales(
    fields: ReceptiveFields, step_offsets: np.ndarray, targets: Targets
) -> tuple[bool, np.ndarray]:
    """Return whether to scale families to unit length, and the scale of each after that."""
    rows = _representatives(targets)
    fields, targets = fields[rows], targets[rows]
    design = design_matrix(fields, step_offsets, length_scales(fields, False)).tocsc()
    bounds = [0, *(step_offsets[family.stop] for family in fields.families), design.shape[1]]
    blocks = {
        family: design[:, start:stop].tocsr()
        for family, (start, stop) in enumerate(pairwise(bounds))
        if stop > start
    }
    grams = {family: dot_products(block, block) for family, block in blocks.items()}
    known = targets.weights.sum(axis=0).clip(1e-300)
    centred = targets.values - (targets.values * targets.weights).sum(axis=0) / known
    values = np.where(targets.weights > 0, centred, 0)

    def try_scaling(unit_length: bool) -> tuple[float, bool, np.ndarray]:
        lengths = length_scales(fields, unit_length).T
        scaled = {f: gram * lengths[f] * lengths[f][:, None] for f, gram in grams.items()}
        sizes = {f: size for f, gram in scaled.items() if (size := gram.diagonal().mean()) > 0}
        kernels = [(scaled[family] / size).astype(np.float32) for family, size in sizes.items()]
        mixture = mix_kernels(kernels, values, targets.sample_weights)
        scales = np.zeros(len(lengths))
        scales[list(sizes)] = np.sqrt(mixture.weights / list(sizes.values()))
        return mixture.log_likelihood, unit_length, scales

    # Classes mostly follow what a graph is made of; some quantities are sums over its parts.
    return max(map(try_scaling, (True, False)), key=lambda tried: tried[0])[1:]


def _representatives(targets: Targets) -> np.ndarray:
    """Return evenly spaced graphs; classes get the square roots of their shares."""
    rows = np.arange(len(targets))
    if len(rows) <= MAX_GRAPHS:
        return rows
    if targets.loss != "softmax":
        return rows[np.linspace(0, len(rows) - 1, MAX_GRAPHS).astype(int)]
    classes = targets.values.argmax(axis=1)
    sizes = np.bincount(classes)
    # The likelihood of a rare class says little unless enough of it is seen.
    quotas = np.minimum(sizes, np.ceil(MAX_GRAPHS * np.sqrt(sizes) / np.sqrt(sizes).sum()))
    members = np.split(np.argsort(classes, kind="stable"), np.cumsum(sizes)[:-1])
    return np.concatenate(
        [
            own[np.linspace(0, len(own) - 1, int(quota)).astype(int)]
            for own, quota in zip(members, quotas, strict=True)
        ]
    )


def mix_kernels(kernels: list[np.ndarray], values: np.ndarray, weights: np.ndarray) -> Mixture:
    """Weigh kernels of unit mean diagonal for centred ``values``; the weights add up to 1."""
    shares = np.ones(len(kernels)) / max(1, len(kernels))
    if not kernels or not values.any():
        return Mixture(0.0, shares)
    values = (values / values.std()).astype(np.float32)
    # Bounded, since float32 can't factorise a covariance in which some graphs have no noise.
    noise_shape = np.clip(weights.mean() / weights, 0.1, 100)
    signal, noise = shares.copy(), 0.5
    for _ in range(_ROUNDS):
        # The constant stands for the intercept.
        covariance: Any = sum(w * k for w, k in zip(signal.tolist(), kernels, strict=True)) + 1
        covariance[np.diag_indices(len(values))] += noise * noise_shape
        root = cholesky(covariance, lower=True, overwrite_a=True, check_finite=False)
        lower = lapack.spotri(root, lower=True)[0]
        precision = lower + np.tril(lower, -1).T
        duals = precision @ values
        explained = [np.vdot(duals, kernel @ duals) / values.shape[1] for kernel in kernels]
        freedom = [np.vdot(precision, kernel) for kernel in kernels]
        pull = _PULL * len(kernels) * signal / signal.sum()
        signal *= (signal * explained + _PULL) / (signal * freedom + pull)
        noise *= noise_shape @ (duals**2).mean(axis=1) / (noise_shape @ precision.diagonal())
        noise = max(noise, _LEAST_NOISE * signal.sum())
    misfit = np.vdot(values, duals) / values.shape[1]
    return Mixture(float(-misfit / 2 - np.log(root.diagonal()).sum()), signal / signal.sum())
