import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from skdeepmap import DeepMapFeaturizer
from skdeepmap.experiments import compare, make_model
from skdeepmap.plotting import (
    ComparisonDisplay,
    EmbeddingDisplay,
    FieldSizeDisplay,
    ReceptiveFieldDisplay,
    TrainingCurveDisplay,
)
from skdeepmap.plotting.study import draw_experiment

# Matplotlib would take this for a formula that doesn't parse, and leave it out of a legend.
AWKWARD = r"_cost $\oops{$"


@pytest.fixture(scope="module")
def fitted(mutag):
    model = make_model("deepmap-wl")
    model[-1].set_params(max_epochs=3, early_stopping=True)
    return model.fit(*mutag)


def legend_of(display):
    return [text.get_text() for text in display.ax_.get_legend().get_texts()]


def test_a_comparison_shows_each_mean_with_one_deviation(mutag):
    _, ax = plt.subplots()
    display = ComparisonDisplay.from_estimators(["sp", "wl"], *mutag, cv=2, ax=ax)
    results = compare(["sp", "wl"], *mutag, cv=2)
    (bars,) = display.errorbar_.lines[2]
    ends = [results["mean"] - results["std"], results["mean"] + results["std"]]
    np.testing.assert_allclose(np.array(bars.get_segments())[:, :, 0].T, ends)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["sp", "wl"]


def test_a_comparison_marks_optimistic_and_missing_scores():
    rows = [("gin", 0.8, 0.1, True, "done"), ("gntk", np.nan, np.nan, False, "not run")]
    table = pd.DataFrame(rows, columns=["model", "mean", "std", "optimistic", "status"])
    ax = ComparisonDisplay(table).plot().ax_
    assert [label.get_text() for label in ax.get_yticklabels()] == ["gin (optimistic)", "gntk"]
    assert [(text.get_text(), text.get_position()[1]) for text in ax.texts] == [("not run", 1)]


def test_the_field_size_curve_holds_cross_validated_scores(mutag, fitted):
    options = {"cv": 2, "scoring": "neg_log_loss"}
    display = FieldSizeDisplay.from_estimator(fitted, *mutag, sizes=[1, 5], **options)
    models = (clone(fitted).set_params(deepmapfeaturizer__receptive_field_size=r) for r in (1, 5))
    means = [cross_val_score(model, *mutag, **options).mean() for model in models]
    np.testing.assert_allclose(display.lines_[0].get_data(), [[1, 5], means])
    assert display.ax_.get_ylabel() == "neg_log_loss"
    with pytest.raises(TypeError, match="one DeepMapFeaturizer"):
        FieldSizeDisplay.from_estimator(make_model("wl"), *mutag)


def test_a_curve_joins_the_points_that_ran_and_a_kernel_is_a_level_line():
    rows = [("deep", 1, 0.6), ("deep", 2, np.nan), ("deep", 3, 0.8), ("wl", None, 0.7)]
    table = pd.DataFrame(rows, columns=["model", "setting", "mean"])
    curve, level = FieldSizeDisplay(table).plot().lines_
    np.testing.assert_array_equal(curve.get_data(), [[1, 3], [0.6, 0.8]])
    assert (level.get_ydata(), level.get_linestyle()) == ([0.7, 0.7], "--")


def test_training_curves_are_the_history(fitted, mutag):
    display = TrainingCurveDisplay.from_estimator(fitted)
    assert legend_of(display) == ["training", "validation"]
    for line, key in zip(display.lines_, ("loss", "val_loss"), strict=True):
        np.testing.assert_array_equal(line.get_data(), [[1, 2, 3], fitted[-1].history_[key]])
    with pytest.raises(NotFittedError):
        TrainingCurveDisplay.from_estimator(clone(fitted))
    with pytest.raises(TypeError, match="no network"):
        TrainingCurveDisplay.from_estimator(make_model("sp").fit(*mutag))


def test_embeddings_are_the_principal_components_by_class(fitted, mutag):
    X, y = mutag
    display = EmbeddingDisplay.from_estimator(fitted, X, y)
    points = PCA(2).fit_transform(fitted.transform(X))
    assert legend_of(display) == [str(name) for name in np.unique(y)]
    for scatter, name in zip(display.scatters_, np.unique(y), strict=True):
        np.testing.assert_allclose(scatter.get_offsets(), points[y == name], atol=1e-5)


def test_amounts_get_a_colour_bar():
    display = EmbeddingDisplay(np.eye(3), [0.5, 1.5, 2.5]).plot()
    assert display.scatters_[0].get_array().tolist() == [0.5, 1.5, 2.5]
    assert len(display.figure_.axes) == 2


def test_vertices_are_numbered_by_centrality_and_the_field_is_coloured():
    graph = nx.Graph(["ab", "bc", "cd", "ce", "de", "ef", "eg", "dg", "cg", "gh", "hi", "eh"])
    featurizer = DeepMapFeaturizer("wl", receptive_field_size=4)
    display = ReceptiveFieldDisplay.from_estimator(featurizer, graph, vertex="a")
    centrality = nx.eigenvector_centrality(graph, tol=1e-10)
    order = sorted(graph, key=centrality.get, reverse=True)
    assert [int(text.get_text()) for text in display.ax_.texts] == [
        order.index(vertex) + 1 for vertex in graph
    ]
    colours = dict(zip(graph, map(to_hex, display.vertices_.get_facecolors()), strict=True))
    assert {vertex for vertex in graph if colours[vertex] != "#ffffff"} == set("abce")
    assert colours["a"] != colours["b"] == colours["e"]
    assert not hasattr(featurizer, "families_")


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(1), nx.empty_graph(3), nx.Graph([(0, 1), (1, 2), (3, 4)])]
)
def test_vertices_of_odd_graphs_get_places_of_their_own(graph):
    display = ReceptiveFieldDisplay.from_estimator(DeepMapFeaturizer("wl"), graph)
    places = np.array(display.vertices_.get_offsets())
    assert np.isfinite(places).all()
    assert len(np.unique(places.round(1), axis=0)) == len(graph)


def test_a_missing_vertex_and_a_huge_graph_are_refused(fitted, mutag):
    with pytest.raises(ValueError, match="no vertex 'x'"):
        ReceptiveFieldDisplay.from_estimator(fitted, mutag[0][0], vertex="x")
    with pytest.raises(ValueError, match="this has 501"):
        ReceptiveFieldDisplay.from_estimator(fitted, nx.path_graph(501))


def test_a_users_names_are_drawn_as_text():
    table = pd.DataFrame({"model": [AWKWARD], "setting": [1], "mean": [0.5], "std": [0.1]})
    ComparisonDisplay(table, score_name=AWKWARD).plot().figure_.canvas.draw()
    for display in (TrainingCurveDisplay(table), EmbeddingDisplay(np.eye(2), [AWKWARD] * 2)):
        display.plot().figure_.canvas.draw()
        assert ["oops" in label for label in legend_of(display)] == [True]


@pytest.mark.parametrize("name", ["field-size", "power", "kernels", "time"])
def test_an_experiment_has_a_panel_for_each_set_that_ran(name):
    rows = [
        (dataset, "deepmap-wl", 1, "not run" if np.isnan(mean) else "done", mean, 0.1)
        for dataset, mean in {AWKWARD: 0.5, "large": np.nan, "b": 0.7, "c": 0.6, "d": 0.1}.items()
    ]
    table = pd.DataFrame(rows, columns=["dataset", "model", "setting", "status", "mean", "std"])
    figure = draw_experiment(name, table)
    figure.draw_without_rendering()
    assert [ax.get_title()[-1] for ax in figure.axes] == list("$bcd")
    shown = figure.axes[1].lines[0].get_data()[name in ("field-size", "power")]
    assert list(shown) == pytest.approx([700 if name == "time" else 70])
