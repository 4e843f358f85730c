"""Check that a model's parts fit each other, since compiled loops index them unchecked."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from skdeepmap.estimators.deepmap_network import DeepMapNetwork
from skdeepmap.estimators.tasks import NetworkClassifier, NetworkRegressor
from skdeepmap.estimators.wide.design import _STEPS
from skdeepmap.fields import DeepMapFeaturizer, Family
from skdeepmap.gnn.base import GraphClassifier
from skdeepmap.graphs import as_graphs
from skdeepmap.vertex_features import AttributeTreeFeatures, VertexFeatures


def check_consistent(model: Any) -> None:
    """Raise ``ValueError`` for a parameter out of range, or parts that disagree."""
    model._validate_params()
    for kind, check in _CHECKS:
        if isinstance(model, kind):
            check(model)


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise ValueError(f"the {what} don't fit the rest of the model")


def _within(values: np.ndarray, start: int, stop: int) -> bool:
    return bool(((start <= values) & (values < stop)).all())


def _widths(families: tuple[Family, ...]) -> list[int]:
    starts, stops = [f.start for f in families], [f.stop for f in families]
    _require(starts == [0, *stops[:-1]] and sorted(starts + stops[-1:])[1:] == stops, "columns")
    return [family.stop - family.start for family in families]


def _check_map(model: VertexFeatures) -> None:
    if hasattr(model, "vocabulary_"):
        keys, descriptions = model.vocabulary_.keys, getattr(model, "descriptions_", ())
        _require((keys[1:] > keys[:-1]).all() and len(descriptions) == len(keys), "patterns")


def _check_cuts(model: AttributeTreeFeatures) -> None:
    same_shape = model.cut_attributes_.shape == model.cut_values_.shape
    _require(same_shape and _within(model.cut_attributes_, 0, model.schema_.n_attributes), "cuts")


def _check_maps(model: Any) -> None:
    _require(model.maps_ and all(isinstance(m, VertexFeatures) for m in model.maps_), "features")
    hashes = getattr(model, "n_features", None) is not None
    _require(all(hasattr(m, "vocabulary_") != hashes for m in model.maps_), "vocabularies")


def _check_featurizer(model: DeepMapFeaturizer) -> None:
    hashed = model.n_features
    widths = [
        len(m.vocabulary_) if hashed is None else hashed * bool(m.signature()) for m in model.maps_
    ]
    _require(_widths(model.families_) == widths, "columns")
    lengths = {len(model.descriptor_mean_), len(model.descriptor_scale_)}
    _require(lengths == {model.schema_.n_descriptors}, "descriptors")


def _check_classes(model: NetworkClassifier) -> None:
    is_list = isinstance(model.classes_, list)
    _require(len(model.classes_) == model.n_outputs_ and is_list == model.multilabel_, "classes")


def _check_targets(model: NetworkRegressor) -> None:
    _require(len(model.target_mean_) == len(model.target_scale_) == model.n_outputs_, "targets")


def _check_weights(model: Any, n_columns: int, field_size: int) -> None:
    program, (rows, kernel, body) = model._program(), model.weights_
    shapes = {name: tuple(weight.shape) for name, weight in program.templates.items()}
    _require(
        len(rows) == n_columns
        and _within(rows, -1, len(kernel))
        and kernel.shape[1] == field_size * program.body.width
        and {name: weight.shape for name, weight in body.items()} == shapes
        and all(np.isfinite(weight).all() for weight in (kernel, *body.values())),
        "weights",
    )


def _check_deepmap(model: DeepMapNetwork) -> None:
    n_columns = sum(_widths(model.families_))
    _check_weights(model, n_columns, model.field_size_)
    if (wide := model.wide_) is not None:
        _require(
            len(wide.step_offsets) == n_columns + 1
            and wide.step_offsets[0] == 0
            and _within(np.diff(wide.step_offsets), 0, len(_STEPS) + 1)
            and len(wide.family_scales) == len(model.families_) + 1
            and wide.coef.shape == (wide.step_offsets[-1] + model.n_descriptors_, model.n_outputs_)
            and len(wide.intercept) == model.n_outputs_,
            "coefficients of the wide path",
        )


def _check_baseline(model: GraphClassifier) -> None:
    batches = model._batches(as_graphs([np.empty((0, 0))]))
    _check_weights(model, batches.n_columns, batches.rows.index.shape[1])


def _check_steps(model: Pipeline) -> None:
    _require(model.steps, "steps")


_CHECKS: list[tuple[Any, Any]] = [
    (VertexFeatures, _check_map),
    (AttributeTreeFeatures, _check_cuts),
    (DeepMapFeaturizer | GraphClassifier, _check_maps),
    (DeepMapFeaturizer, _check_featurizer),
    (NetworkClassifier, _check_classes),
    (NetworkRegressor, _check_targets),
    (DeepMapNetwork, _check_deepmap),
    (GraphClassifier, _check_baseline),
    (Pipeline, _check_steps),
]
