import networkx as nx
import pytest

from skdeepmap import DeepMapFeaturizer
from skdeepmap.inspection import example_subgraph
from skdeepmap.vertex_features import GraphletFeatures, PathPatternFeatures, SubtreeFeatures
from tests.helpers import labelled, random_graphs

GRAPHS = [nx.relabel_nodes(g, "v{}".format) for g in random_graphs(3, sizes=(6, 9), density=0.4)]
for each in GRAPHS:
    nx.set_edge_attributes(each, {edge: at % 2 for at, edge in enumerate(each.edges)}, "label")


@pytest.mark.parametrize(
    "features",
    [SubtreeFeatures(2, edge_labels=True), "shortest_path", "edge", GraphletFeatures(4, None)],
    ids=repr,
)
def test_each_example_has_its_feature_at_its_root(features):
    featurizer = DeepMapFeaturizer(features).fit(GRAPHS)
    for column, name in enumerate(featurizer.get_feature_names_out()):
        example = example_subgraph(featurizer, name, GRAPHS)
        assert set(example) <= set(GRAPHS[example.graph["position"]])
        root = list(example).index(example.graph["root"])
        assert featurizer.transform([example]).matrix[root, column] > 0


def test_examples_hold_no_more_than_the_pattern():
    ring = labelled(nx.cycle_graph(9), "ABCDEFGHI")
    maps = ["wl", "shortest_path", "graphlet", "degree", PathPatternFeatures(2, 0)]
    featurizer = DeepMapFeaturizer(maps).fit([ring])

    def letters(start):
        name = next(n for n in featurizer.get_feature_names_out() if n.startswith(start))
        example = example_subgraph(featurizer, name, [ring])
        return "".join(sorted(label for _, label in example.nodes("label")))

    assert letters("wl2:D") == letters("path0:D+2") == "BCDEF"
    assert letters("sp:B-3-H") == "ABHI"
    assert letters("degree:2") == "A"
    assert len(letters("graphlet5:path")) == 5


def test_an_unknown_or_absent_feature_is_named():
    featurizer = DeepMapFeaturizer("degree").fit([nx.star_graph(3)])
    with pytest.raises(ValueError, match="no feature 'degree:2'"):
        example_subgraph(featurizer, "degree:2", [nx.star_graph(3)])
    with pytest.raises(ValueError, match="No graph in X has"):
        example_subgraph(featurizer, "degree:3", [nx.path_graph(3)])
