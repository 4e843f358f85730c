"""A fitted wide path, and the steps that fit one."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skdeepmap.estimators.wide.calibration import calibrate
from skdeepmap.estimators.wide.design import design_matrix, in_chunks, learn_steps, length_scales
from skdeepmap.estimators.wide.family_scales import learn_scales
from skdeepmap.estimators.wide.ridge import MAX_GRAPHS_FOR_CG, solve_exactly, solve_iteratively
from skdeepmap.fields import ReceptiveFields
from skdeepmap.network.targets import Targets
from skdeepmap.utils.row_stack import RowStack

#: An output that is known for more graphs than this is solved iteratively.
MAX_GRAPHS_FOR_EXACT = 1500


class WidePath(NamedTuple):
    """A fitted wide path, which keeps no training graphs.

    Attributes
    ----------
    step_offsets : ndarray of shape (n_patterns + 1,)
        The columns that code each pattern's count.
    unit_length : bool
        Whether each of a graph's families is first scaled to unit length.
    family_scales : ndarray of shape (n_families + 1,)
        What then multiplies each family's columns, and last the descriptors.
    coef, intercept : ndarray
        They give logits, or standardised predictions.
    alphas : ndarray of shape (n_outputs,)
        The ridge penalty of each output.
    """

    step_offsets: np.ndarray
    unit_length: bool
    family_scales: np.ndarray
    coef: np.ndarray
    intercept: np.ndarray
    alphas: np.ndarray

    def design(self, fields: ReceptiveFields) -> sp.csr_matrix:
        """Return the linear model's input."""
        scales = length_scales(fields, self.unit_length) * self.family_scales
        return design_matrix(fields, self.step_offsets, scales)

    def scores(self, fields: ReceptiveFields) -> np.ndarray:
        """Return logits, or standardised predictions."""
        parts = in_chunks(lambda chunk: self.design(chunk) @ self.coef, fields)
        return np.concatenate(list(parts)) + self.intercept


def fit_wide_path(
    fields: ReceptiveFields, targets: Targets, held: np.ndarray
) -> tuple[WidePath, np.ndarray]:
    """Fit to all graphs; also return scores for the ``held`` ones, made without them."""
    n_outputs = targets.values.shape[1]
    step_offsets, blank = learn_steps(fields), np.empty(0)
    path = WidePath(step_offsets, *learn_scales(fields, step_offsets, targets), *[blank] * 3)
    design = _whole_design(path, fields)
    coef = np.zeros((design.shape[1], n_outputs))
    intercept, alphas = np.zeros(n_outputs), np.zeros(n_outputs)
    unbiased, is_scored = np.zeros_like(targets.values), np.zeros(targets.values.shape, dtype=bool)
    # Two classes mirror each other, so one solve serves.
    is_mirrored = targets.loss == "softmax" and n_outputs == 2
    for outputs in _outputs_with_equal_weights(targets.weights[:, : n_outputs - is_mirrored]):
        known = targets.weights[:, outputs[0]] > 0
        if not known.any() or not design.shape[1]:
            is_scored[:, outputs] = True
            continue
        weights = targets.weights[known, outputs[0]]
        part = design if known.all() else design[known]
        if len(weights) <= MAX_GRAPHS_FOR_CG:
            part = part.astype(np.float64, copy=False)
        problem = part, targets.values[known][:, outputs], weights / weights.mean()
        if len(weights) <= MAX_GRAPHS_FOR_EXACT:
            fit, scored = solve_exactly(*problem), known
        else:
            scored = known & held
            if scored.sum() in (0, len(weights)):
                scored = known & (np.cumsum(known) % 10 == 0)
            fit = solve_iteratively(*problem, scored[known])
        coef[:, outputs], intercept[outputs], alphas[outputs] = fit[:3]
        cells = np.ix_(np.flatnonzero(scored), np.array(outputs))
        unbiased[cells], is_scored[cells] = fit.unbiased, True
    if is_mirrored:
        coef[:, 1], intercept[1], alphas[1] = -coef[:, 0], 1 - intercept[0], alphas[0]
        unbiased[:, 1], is_scored[:, 1] = 1 - unbiased[:, 0], is_scored[:, 0]
    rows = is_scored.any(axis=1)
    scale, offsets = calibrate(
        unbiased[rows], Targets(targets.loss, targets.values, targets.weights * is_scored)[rows]
    )
    coef *= scale
    fitted = path._replace(coef=coef, intercept=intercept * scale + offsets, alphas=alphas)
    return fitted, unbiased[held] * scale + offsets


def _whole_design(path: WidePath, fields: ReceptiveFields) -> sp.csr_matrix:
    # Coordinate descent sums in float64 whatever it reads, so its input can be a third smaller.
    stack = RowStack(len(fields), np.float64 if len(fields) <= MAX_GRAPHS_FOR_CG else np.float32)
    for block in in_chunks(path.design, fields):
        stack.append(block)
    return stack.matrix(block.shape[1])


def _outputs_with_equal_weights(weights: np.ndarray) -> list[list[int]]:
    outputs: dict[bytes, list[int]] = {}
    for output, column in enumerate(weights.T):
        outputs.setdefault(column.tobytes(), []).append(output)
    return list(outputs.values())
