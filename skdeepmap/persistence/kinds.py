"""Format 1: every kind of estimator, with its parameters and what it has learnt.

The strings that name kinds and fields are a promise to the owners of files. A class or an attribute
may be renamed, by changing the other side of its entry here.
"""

from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline

from skdeepmap import gnn
from skdeepmap import vertex_features as features
from skdeepmap.estimators import DeepMapClassifier, DeepMapRegressor
from skdeepmap.fields import DeepMapFeaturizer, Family
from skdeepmap.graphs import GraphConverter
from skdeepmap.persistence import parts
from skdeepmap.persistence.codecs import (
    BOOLEAN,
    INTEGER,
    KEY,
    LABEL,
    NUMBER,
    PLAIN,
    TEXT,
    Codec,
    Fields,
    array,
    check_names,
    optional,
    read_fields,
    record,
    sequence,
    write_fields,
)
from skdeepmap.persistence.consistency import check_consistent


class Kind(NamedTuple):
    """A class, and all that is stored of an instance.

    A fitted instance has every field of ``fitted``. One of ``occasional`` that it lacks is null.
    """

    estimator: type
    parameters: Fields
    fitted: Fields
    occasional: Fields = {}


def write_model(model: Any) -> dict[str, Any]:
    """Return the stored form of a fitted model."""
    if isinstance(model, BaseSearchCV):
        if not hasattr(model, "best_estimator_"):
            raise ValueError("The search has no best estimator to save: fit it, with refit on.")
        return write_model(model.best_estimator_)
    name = kind_of(model)
    kind = KINDS[name]
    if not all(hasattr(model, attribute) for attribute, _ in kind.fitted.values()):
        raise ValueError(f"This {type(model).__name__} is not fitted: call fit before saving it.")
    present = {key: field for key, field in kind.occasional.items() if hasattr(model, field[0])}
    fitted = dict.fromkeys(kind.occasional) | write_fields(model, {**kind.fitted, **present})
    return {"kind": name, "parameters": write_fields(model, kind.parameters), "fitted": fitted}


def read_model(stored: Any) -> Any:
    """Undo `write_model`."""
    check_names(stored, "kind", "parameters", "fitted")
    if (kind := KINDS.get(stored["kind"])) is None:
        raise ValueError(f"the kind {stored['kind']!r} is unknown")
    model = kind.estimator(**read_fields(stored["parameters"], kind.parameters))
    check_names(fitted := stored["fitted"], *kind.fitted, *kind.occasional)
    present = {key: field for key, field in kind.occasional.items() if fitted[key] is not None}
    fields = {**kind.fitted, **present}
    vars(model).update(read_fields({key: fitted[key] for key in fields}, fields))
    if "feature_maps" in kind.fitted:
        # What a name such as "auto" stood for at the time, whatever it stands for now.
        model.vertex_features = clone(model.maps_)
    check_consistent(model)
    return model


def kind_of(model: Any) -> str:
    """Return the name of an estimator's kind. A subclass has none: its code would be lost."""
    for name, kind in KINDS.items():
        if type(model) is kind.estimator:
            return name
    raise TypeError(f"{type(model).__name__} is not one of skdeepmap's featurizers or networks")


def _write_step(step: tuple[str, Any]) -> dict[str, Any]:
    name, model = step
    return {"name": name, "model": None if model in (None, "passthrough") else write_model(model)}


def _read_step(stored: Any) -> tuple[str, Any]:
    check_names(stored, "name", "model")
    model = stored["model"]
    return TEXT.read(stored["name"]), "passthrough" if model is None else read_model(model)


def _kind_of_class(class_name: str) -> str:
    return next((n for n, k in KINDS.items() if k.estimator.__name__ == class_name), class_name)


def _class_of_kind(name: str) -> str:
    return KINDS[name].estimator.__name__ if TEXT.read(name) in KINDS else name


def _parameters(names: str, **special: Codec) -> dict[str, tuple[str, Codec]]:
    codecs = dict.fromkeys(names.split(), PLAIN) | special
    return {name: (name, codec) for name, codec in codecs.items()}


_MAPS = {"feature_maps": ("maps_", sequence(Codec(write_model, read_model)))}
_INPUT = {"input": ("schema_", parts.SCHEMA)}
_FAMILY = record(
    Family,
    {
        "kind": ("name", Codec(_kind_of_class, _class_of_kind)),
        "start": ("start", INTEGER),
        "stop": ("stop", INTEGER),
        "fingerprint": ("fingerprint", KEY),
    },
)
_COLUMNS = {"column_groups": ("families_", sequence(_FAMILY, tuple))}


def _feature_map(estimator: type, parameters: Fields, fitted: Fields | None = None) -> Kind:
    # The maps of a featurizer that hashes have no vocabulary.
    naming = {
        "vocabulary": ("vocabulary_", parts.VOCABULARY),
        "descriptions": ("descriptions_", array("uint64", 2)),
    }
    return Kind(
        estimator, {**parameters, **_parameters("min_df")}, {**_INPUT, **(fitted or {})}, naming
    )


_TRAINING = _parameters(
    "normalize batch_size max_epochs learning_rate early_stopping validation_fraction "
    "n_iter_no_change verbose",
    random_state=parts.SEED,
)
_NETWORK = {
    "n_outputs": ("n_outputs_", INTEGER),
    "weights": ("weights_", parts.WEIGHTS),
    "n_epochs": ("n_epochs_", INTEGER),
    "history": ("history_", parts.HISTORY),
}
_CLASS_WEIGHT = _parameters("", class_weight=parts.CLASS_WEIGHT)
_CLASSES = {"classes": ("classes_", parts.CLASSES), "multilabel": ("multilabel_", BOOLEAN)}


def _deepmap(estimator: type, parameters: Fields, fitted: Fields) -> Kind:
    architecture = _parameters(
        "dense_width dropout input_dropout pooling min_df average_weights wide_weight "
        "receptive_field_size",
        widths=sequence(INTEGER, tuple),
    )
    learnt = {
        "field_size": ("field_size_", INTEGER),
        "n_descriptors": ("n_descriptors_", INTEGER),
        "sum_scale": ("sum_scale_", NUMBER),
        "wide_path": ("wide_", optional(parts.WIDE_PATH)),
        "wide_weight": ("wide_weight_", NUMBER),
    }
    return Kind(
        estimator,
        {**architecture, **_TRAINING, **parameters},
        {**_COLUMNS, **learnt, **_NETWORK, **fitted},
    )


def _baseline(estimator: type, parameters: str, fitted: Fields | None = None) -> Kind:
    return Kind(
        estimator,
        {**_parameters(parameters), **_TRAINING, **_CLASS_WEIGHT},
        {**_MAPS, **_NETWORK, **_CLASSES, **(fitted or {})},
    )


KINDS: dict[str, Kind] = {
    "pipeline": Kind(
        Pipeline,
        _parameters("transform_input verbose", steps=sequence(Codec(_write_step, _read_step))),
        {},
    ),
    "graph_converter": Kind(
        GraphConverter,
        _parameters("node_label edge_label node_attributes edge_attributes weight descriptors"),
        {},
    ),
    "subtree_features": _feature_map(features.SubtreeFeatures, _parameters("n_iter edge_labels")),
    "shortest_path_features": _feature_map(
        features.ShortestPathFeatures, _parameters("max_distance max_steps")
    ),
    "degree_features": _feature_map(features.DegreeFeatures, {}),
    "edge_features": _feature_map(
        features.EdgeFeatures, {}, {"edge_labels": ("edge_labels_", sequence(LABEL, tuple))}
    ),
    "graphlet_features": _feature_map(
        features.GraphletFeatures,
        _parameters("k n_samples normalize", random_state=parts.SEED),
        {"sampling_seed": ("seed_", INTEGER)},
    ),
    "attribute_tree_features": _feature_map(
        features.AttributeTreeFeatures,
        _parameters("n_trees depth", random_state=parts.SEED),
        {
            "cut_attributes": ("cut_attributes_", array("int64", 2)),
            "cut_values": ("cut_values_", parts.MATRIX),
        },
    ),
    "path_pattern_features": _feature_map(
        features.PathPatternFeatures, _parameters("path_depth label_depth")
    ),
    "return_probability_features": _feature_map(
        features.ReturnProbabilityFeatures, _parameters("n_steps")
    ),
    "deepmap_featurizer": Kind(
        DeepMapFeaturizer,
        _parameters("receptive_field_size min_df n_features n_jobs", random_state=parts.SEED),
        {
            **_INPUT,
            **_MAPS,
            **_COLUMNS,
            "sequence_length": ("sequence_length_", INTEGER),
            "descriptor_mean": ("descriptor_mean_", parts.VECTOR),
            "descriptor_scale": ("descriptor_scale_", parts.VECTOR),
        },
    ),
    "deepmap_classifier": _deepmap(
        DeepMapClassifier, {**_parameters("label_smoothing"), **_CLASS_WEIGHT}, _CLASSES
    ),
    "deepmap_regressor": _deepmap(
        DeepMapRegressor,
        {},
        {
            "target_ndim": ("target_ndim_", INTEGER),
            "target_mean": ("target_mean_", parts.VECTOR),
            "target_scale": ("target_scale_", parts.VECTOR),
        },
    ),
    "gin_classifier": _baseline(gnn.GINClassifier, "n_layers width learn_epsilon pooling dropout"),
    "dgcnn_classifier": _baseline(
        gnn.DGCNNClassifier, "n_layers width k dropout", {"k": ("k_", INTEGER)}
    ),
    "dcnn_classifier": _baseline(gnn.DCNNClassifier, "n_hops"),
    "patchy_san_classifier": _baseline(
        gnn.PatchySanClassifier,
        "field_size n_fields stride dropout",
        {"n_fields": ("n_fields_", INTEGER)},
    ),
    "message_passing_classifier": _baseline(
        gnn.MessagePassingClassifier,
        "layer n_layers width n_heads fingerprint_length pooling dropout",
        {**_INPUT, "edge_label_keys": ("edge_label_keys_", parts.KEYS)},
    ),
}
