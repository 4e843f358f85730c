import dataclasses
import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

import skdeepmap
from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, gnn, load, save, vertex_features
from skdeepmap.kernels import WeisfeilerLehmanKernel
from skdeepmap.persistence import read_model_file
from skdeepmap.persistence.kinds import KINDS
from skdeepmap.vertex_features import SubtreeFeatures, choice
from tests.persistence import zoo

ADVICE = "Add it to persistence/kinds.py in a new format version; see docs/saving.rst."


@pytest.fixture(scope="module")
def models():
    return zoo.fit_all()


@pytest.fixture
def again(tmp_path):
    def save_and_load(model):
        save(model, tmp_path / "model")
        return load(tmp_path / "model")

    return save_and_load


def state(value):
    """Return everything that an object holds as nested builtins, without the format's help."""
    if isinstance(value, BaseEstimator):
        # vertex_features comes back resolved, and private attributes are caches.
        names = [name for name in vars(value) if name[0] != "_" and name != "vertex_features"]
        return type(value), {name: state(getattr(value, name)) for name in names}
    if dataclasses.is_dataclass(value):
        return type(value), [state(getattr(value, f.name)) for f in dataclasses.fields(value)]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tolist()
    if isinstance(value, dict):
        return {key: state(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value), list(map(state, value))
    return value


def classes_in(value):
    if isinstance(value, type):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from classes_in(item)


def test_every_public_featurizer_and_network_has_a_kind_and_a_model(models):
    public = {
        member
        for module in (skdeepmap, gnn, vertex_features)
        for member in map(vars(module).get, module.__all__)
        if inspect.isclass(member)
        and issubclass(member, BaseEstimator)
        and not inspect.isabstract(member)
    }
    known = {kind.estimator for kind in KINDS.values()}
    assert public <= known, ADVICE
    assert known <= set(classes_in(state(models)))


@pytest.mark.parametrize("name", KINDS)
def test_the_format_knows_every_parameter(name):
    kind = KINDS[name]
    stored = {attribute for attribute, _ in kind.parameters.values()}
    stored |= {"vertex_features"} if "feature_maps" in kind.fitted else set()
    stored |= {"memory"} if name == "pipeline" else set()
    assert set(inspect.signature(kind.estimator).parameters) == stored, ADVICE


def test_the_manual_names_every_kind_and_field():
    manual = (Path(__file__).parents[2] / "docs" / "saving.rst").read_text(encoding="utf-8")
    names = {n for name, kind in KINDS.items() for n in (name, *kind.fitted, *kind.occasional)}
    assert [name for name in names if f"``{name}``" not in manual] == []


def test_every_attribute_comes_back_bit_for_bit(models, again):
    for name, model in models.items():
        assert state(again(model)) == state(model), f"{name} lost something. {ADVICE}"


def test_predictions_are_identical_in_a_process_with_another_hash_seed(models, tmp_path):
    for name, model in models.items():
        save(model, tmp_path / name)
    code = (
        "import json, pathlib, sys, skdeepmap; from tests.persistence import zoo; "
        "X, files = zoo.new_graphs(), pathlib.Path(sys.argv[1]).iterdir(); "
        "print(json.dumps({f.name: zoo.outputs(skdeepmap.load(f), X) for f in files}))"
    )
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    printed = subprocess.check_output(
        [sys.executable, "-c", code, tmp_path],
        env=os.environ | {"PYTHONHASHSEED": seed},
        cwd=Path(__file__).parents[2],
    )
    X = zoo.new_graphs()
    assert json.loads(printed) == {name: zoo.outputs(model, X) for name, model in models.items()}


def test_a_model_always_gives_the_same_bytes(models, tmp_path):
    save(models["classifier"], tmp_path / "first")
    save(load(tmp_path / "first"), tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_featurizers_and_networks_may_be_saved_apart(models, again):
    (featurizer, network), X = models["classifier"], zoo.new_graphs()
    np.testing.assert_array_equal(
        again(network).predict_proba(again(featurizer).transform(X)),
        models["classifier"].predict_proba(X),
    )
    for feature_map in featurizer.maps_:
        loaded = again(feature_map)
        assert (loaded.transform(X) != feature_map.transform(X)).nnz == 0
        assert list(loaded.get_feature_names_out()) == list(feature_map.get_feature_names_out())


def test_a_loaded_model_has_its_keras_model(models, again):
    X, model = zoo.new_graphs(), again(models["gin"])
    np.testing.assert_allclose(
        model.model_(model.model_inputs(X)), models["gin"].predict_proba(X), atol=1e-5
    )


@pytest.mark.parametrize("features", ["auto", make_union(SubtreeFeatures(1), SubtreeFeatures(2))])
def test_a_later_meaning_of_auto_changes_neither_the_model_nor_its_refit(
    features, tmp_path, monkeypatch
):
    X = zoo.training_graphs()
    fields = (featurizer := DeepMapFeaturizer(features)).fit_transform(X)
    save(featurizer, tmp_path / "model")
    monkeypatch.setitem(choice._SHORT_NAMES, "auto", lambda: [SubtreeFeatures(0)])
    loaded = load(tmp_path / "model")
    for result in (loaded.transform(X), clone(loaded).fit_transform(X)):
        assert (result.matrix != fields.matrix).nnz == 0


def test_numpy_parameters_and_generators(again):
    sampler = vertex_features.GraphletFeatures(np.int64(4), random_state=np.random.RandomState(0))
    X = zoo.training_graphs()
    loaded = again(sampler.fit(X))
    assert (loaded.k, loaded.random_state) == (4, None)
    assert (loaded.transform(X) != sampler.transform(X)).nnz == 0


def test_of_a_search_the_best_estimator_is_saved(models, again):
    X, grid = zoo.training_graphs(), {"deepmapfeaturizer__min_df": np.arange(1, 3)}
    search = GridSearchCV(clone(models["regressor"]), grid, cv=2)
    with pytest.raises(ValueError, match="no best estimator"):
        again(search)
    search.fit(X, np.column_stack([X.sizes, X.edge_counts]))
    loaded = again(search)
    assert loaded[0].min_df == search.best_params_["deepmapfeaturizer__min_df"]
    np.testing.assert_array_equal(loaded.predict(X), search.predict(X))


def test_a_streamed_model_is_kept_and_trains_on(models, again):
    featurizer, network = clone(models["hashed_multilabel"])
    X = featurizer.fit_transform(graphs := zoo.training_graphs())
    y = np.column_stack([graphs.sizes > 8, graphs.edge_counts > 8])
    loaded = again(network.partial_fit(X[:32], y[:32]))
    assert state(loaded) == state(network), ADVICE
    assert loaded.partial_fit(X[8:], y[8:]).n_epochs_ == 2
    assert (loaded.predict_proba(X) != network.predict_proba(X)).all()


def test_the_readers_options_are_kept_beside_the_model(models, tmp_path):
    options = {"format": "edges", "end_columns": ["a", "b"], "weight": None}
    save(models["regressor"], tmp_path / "model", reader_options=options, target_names=["x", "é"])
    release = f"skdeepmap {skdeepmap.__version__}"
    assert read_model_file(tmp_path / "model")[1:] == (options, ["x", "é"], release)


class OwnFeatures(SubtreeFeatures):
    pass


@pytest.mark.parametrize(
    "model",
    [
        WeisfeilerLehmanKernel(),
        OwnFeatures(),
        DeepMapFeaturizer(OwnFeatures()),
        make_pipeline(SubtreeFeatures(), StandardScaler(with_mean=False)),
    ],
    ids=lambda model: type(model).__name__,
)
def test_anything_else_is_refused_with_a_pointer_to_joblib(model, tmp_path):
    with pytest.raises(TypeError, match=r"is not one of skdeepmap's.*joblib\.dump"):
        save(model.fit(zoo.training_graphs()), tmp_path / "model")
    assert list(tmp_path.iterdir()) == []


def test_a_model_that_could_not_be_loaded_is_not_written(models, again):
    with pytest.raises(ValueError, match="not fitted"):
        again(DeepMapClassifier())
    with pytest.raises(ValueError, match="changed after fit"):
        again(again(models["gcn"]).set_params(width=6))
    with pytest.raises(TypeError, match="model first"):
        save("model.skdm", models["gcn"])
