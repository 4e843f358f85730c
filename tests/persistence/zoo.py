"""A small model of every kind, and generated graphs to train and probe them with."""

from itertools import product

import networkx as nx
import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline

from skdeepmap import DeepMapClassifier, DeepMapFeaturizer, DeepMapRegressor, as_graphs, gnn
from skdeepmap import vertex_features as features
from skdeepmap.graphs import GraphConverter
from tests.helpers import random_graphs

LABELS = ["C", "é", 7, 2.5, ("N", -1)]
SMALL = {"widths": (6, 5), "dense_width": 7, "max_epochs": 3, "learning_rate": 0.02}
TINY = {"width": 4, "n_layers": 2, "max_epochs": 3, "random_state": 0}
#: Molecules with each part of the scheme for atoms and bonds, and one of a foreign element.
NEW_SMILES = [
    *("NCCc1ccccc1", "OC1CCCCC1", "[NH3+]CCC(=O)[O-]", "N#CCc1ccncc1", "OCC=C.[Na+]"),
    *("[H]OC([H])([H])C1=CC=CC=C1", "C1CC[NH2+]CC1CCO", "CC[Se]C"),
]


def decorated(graphs, seed):
    """Give networkx graphs labels, edge labels, attributes and descriptors."""
    rng = np.random.default_rng(seed)
    for graph in graphs:
        graph.graph["descriptors"] = rng.normal(size=2).round(2)
        for _, data in graph.nodes(data=True):
            data["label"] = LABELS[data.get("label", 0)]
            data["attributes"] = rng.normal(size=2).round(2)
        for *_, data in graph.edges(data=True):
            data["label"] = int(rng.integers(2))
    return graphs


def training_graphs():
    graphs = random_graphs(36, sizes=(4, 14), density=0.3, n_labels=len(LABELS))
    large = [nx.star_graph(n) for n in (20, 45)] + [nx.cycle_graph(n) for n in (12, 25)]
    return as_graphs(decorated(graphs + large, seed=1))


def new_graphs():
    """Ordinary graphs, and those on which a constant or a rule for ties has an effect."""
    graphs = random_graphs(8, seed=2, sizes=(4, 18), density=0.3, n_labels=len(LABELS))
    graphs += [nx.star_graph(60), nx.path_graph(30), nx.cycle_graph(6), nx.complete_graph(9)]
    graphs += [nx.disjoint_union(*[nx.path_graph(3)] * 2), nx.empty_graph(1), nx.Graph()]
    decorated(graphs, seed=3)
    graphs[0].graph["descriptors"] = [40.0, -40.0]
    graphs[1].nodes[0]["label"] = "unseen"
    return as_graphs(graphs)


def training_smiles():
    ends = ["N", "O", "[NH3+]", "N#C", "[O-]C(=O)", "C=C"]
    rings = ["c1ccccc1", "C1CCCCC1", "c1ccncc1", "C1CC[NH2+]CC1"]
    return [end + "C" * n + ring for end, n, ring in product(ends, (1, 2), rings)]


def every_map():
    return [
        features.SubtreeFeatures(2, edge_labels=True, min_df=2),
        features.ShortestPathFeatures(max_distance=4, max_steps=12),
        features.GraphletFeatures(4, 5, random_state=0),
        features.GraphletFeatures(5, None, normalize=True),
        features.AttributeTreeFeatures(2, 4, random_state=0),
        features.PathPatternFeatures(2, 1, min_df=3),
        features.ReturnProbabilityFeatures(3),
        features.DegreeFeatures(),
        features.EdgeFeatures(),
    ]


def fit_all():
    """Return fitted models by name. Each takes graphs; ``molecules`` is left to `fit_molecules`."""
    X = training_graphs()
    sizes, edges = X.sizes, X.edge_counts
    two, three = edges > sizes, np.array(["small", "mid", "large"])[np.digitize(sizes, [7, 11])]
    gaps = np.where(np.arange(len(X)) % 5 == 0, np.nan, sizes > 8)
    wl = features.SubtreeFeatures(1)
    plans = {
        "classifier": (
            three,
            make_pipeline(
                DeepMapFeaturizer(every_map(), 4),
                DeepMapClassifier(**SMALL, class_weight={"mid": 2.0}, random_state=0),
            ),
        ),
        "hashed_multilabel": (
            np.column_stack([two, gaps]),
            make_pipeline(
                DeepMapFeaturizer([wl, "shortest_path"], n_features=50),
                DeepMapClassifier(**SMALL, random_state=0),
            ),
        ),
        "regressor": (
            np.column_stack([edges, gaps]),
            make_pipeline(DeepMapFeaturizer(wl), DeepMapRegressor(**SMALL, random_state=0)),
        ),
        "unlabelled": (
            np.where(two, -1, 1),
            Pipeline(
                [
                    ("keys", GraphConverter(node_label=None, descriptors=None)),
                    ("nothing", "passthrough"),
                    ("fields", make_pipeline(DeepMapFeaturizer("shortest_path", 5))),
                    (
                        "network",
                        DeepMapClassifier(
                            **SMALL, normalize=False, pooling="sum", wide_weight=0, random_state=0
                        ),
                    ),
                ]
            ),
        ),
        "gin": (two, gnn.GINClassifier([wl, "graphlet"], **TINY, learn_epsilon=True)),
        "dgcnn": (three.astype(object), gnn.DGCNNClassifier(**TINY)),
        "dcnn": (two * 1.0, gnn.DCNNClassifier(max_epochs=3, random_state=0)),
        "patchy_san": (two, gnn.PatchySanClassifier(field_size=4, max_epochs=3, random_state=0)),
        **{
            layer: (
                two,
                gnn.MessagePassingClassifier(layer=layer, n_heads=2, fingerprint_length=6, **TINY),
            )
            for layer in ("gcn", "gat", "graphsage", "ngf")
        },
    }
    return {name: model.fit(X, y) for name, (y, model) in plans.items()}


def fit_molecules():
    """Return the default featurizer with a regressor, fitted to the lengths of SMILES."""
    smiles = training_smiles()
    model = make_pipeline(DeepMapFeaturizer(min_df=3), DeepMapRegressor(**SMALL, random_state=0))
    return model.fit(smiles, [len(each) / 3 for each in smiles])


def outputs(model, X):
    """Return all that a model says of some graphs, as lists."""
    methods = [name for name in ("predict", "predict_proba", "transform") if hasattr(model, name)]
    results = {name: getattr(model, name)(X).tolist() for name in methods}
    if isinstance(model, Pipeline):
        results["coverage"] = model[:-1].transform(X).coverage.tolist()
    return results
