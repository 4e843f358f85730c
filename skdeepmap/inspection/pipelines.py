"""Finds the parts of a fitted DeepMap pipeline."""

from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from skdeepmap.fields import DeepMapFeaturizer
from skdeepmap.graphs import Graphs, as_graphs


def take_apart(model: Any, X: Any) -> tuple[Graphs, DeepMapFeaturizer, list[Any]]:
    """Return ``X`` as the featurizer gets it, the featurizer, and the steps that follow it."""
    check_is_fitted(model)
    model = getattr(model, "best_estimator_", model)
    steps = [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]
    steps = [step for step in steps if step not in (None, "passthrough")]
    if not any(isinstance(step, DeepMapFeaturizer) for step in steps):
        raise TypeError(f"The model must be a pipeline with a DeepMapFeaturizer, not {model!r}.")
    while not isinstance(step := steps.pop(0), DeepMapFeaturizer):
        X = step.transform(X)
    return as_graphs(X), step, steps
