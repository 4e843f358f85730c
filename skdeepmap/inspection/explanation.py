"""`explain`: a prediction as a sum over vertices, and over substructures."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.utils import check_scalar

from skdeepmap.estimators.deepmap_network import DeepMapNetwork
from skdeepmap.inspection.contributions import contributions
from skdeepmap.inspection.pipelines import take_apart
from skdeepmap.utils.ragged import row_of_each_item


@dataclass(frozen=True, eq=False)
class Explanation:
    """Each graph's score, and its parts. In the tables, ``graph`` is a position in ``X``.

    A graph's contributions in ``vertices``, or those in ``patterns``, add up with those in
    ``descriptors`` to its ``score`` less its ``baseline``.

    Attributes
    ----------
    graphs : DataFrame
        ``graph``; ``target``, the class or column explained; ``score``; and ``baseline``, the
        score with every count at zero and every descriptor at its training mean.
    vertices : DataFrame
        ``graph``; ``vertex``, the original id; and ``contribution``. Rows are in the input's order.
    patterns : DataFrame
        ``graph``; ``pattern``, a feature name; ``count``; and ``contribution``. Each graph's
        largest contributions, of either sign, come first.
    descriptors : DataFrame
        ``graph``; ``descriptor``, a column number; and ``contribution``. Empty without descriptors.
    """

    graphs: pd.DataFrame
    vertices: pd.DataFrame
    patterns: pd.DataFrame
    descriptors: pd.DataFrame


def explain(model: Any, X: Any, *, target: Any = None, n_steps: int = 32) -> Explanation:
    """Tell how much each vertex and each substructure contributed to each prediction.

    The wide path is linear, so its parts are exact. The network's are integrated gradients
    (Sundararajan et al., 2017). A pattern is credited to the vertex that counts it.

    Parameters
    ----------
    model : Pipeline or fitted search
        A fitted `~skdeepmap.DeepMapFeaturizer` followed by a `~skdeepmap.DeepMapClassifier` or
        `~skdeepmap.DeepMapRegressor`.
    X : graphs
        The graphs to explain.
    target : class label or int, optional
        The class to explain, by default each graph's predicted one. The score is its logit less
        the mean of the others': with two classes, its log odds. If ``y`` had several columns, the
        number of one; the score is then that label's log odds, or that predicted value.
    n_steps : int, default=32
        The number of points at which the network's gradient is taken.

    Returns
    -------
    Explanation

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from skdeepmap import DeepMapClassifier, DeepMapFeaturizer
    >>> from skdeepmap.datasets import make_motif_graphs
    >>> X, y = make_motif_graphs(100, random_state=0, return_X_y=True)
    >>> model = make_pipeline(DeepMapFeaturizer(), DeepMapClassifier(random_state=0)).fit(X, y)
    >>> why = explain(model, X[:1])
    >>> whole = (why.graphs["score"] - why.graphs["baseline"]).item()
    >>> bool(abs(why.vertices["contribution"].sum() - whole) < 1e-5)
    True
    """
    check_scalar(n_steps, "n_steps", Integral, min_val=1)
    graphs, featurizer, following = take_apart(model, X)
    if len(following) != 1 or not isinstance(network := following[0], DeepMapNetwork):
        raise TypeError("The featurizer must be followed by DeepMapClassifier or DeepMapRegressor.")
    fields = featurizer.transform(graphs)
    scores = network._scores(fields)
    targets, picks, offset = _choose_scores(network, scores, target)
    parts = contributions(network, fields, picks, n_steps)
    vertex_of_entry = row_of_each_item(fields.matrix.indptr)
    by_graph = {
        "graph": np.arange(len(graphs)),
        "target": targets,
        "score": (picks * scores).sum(axis=1) + offset,
        "baseline": parts.baselines + offset,
    }
    by_vertex = {
        "graph": graphs.graph_of_vertex,
        "vertex": graphs.original_ids,
        "contribution": np.bincount(vertex_of_entry, parts.entries, graphs.n_vertices),
    }
    by_entry = {
        "graph": fields.graph_of_entry,
        "pattern": fields.matrix.indices,
        "count": fields.matrix.data,
        "contribution": parts.entries,
    }
    graph, descriptor = np.indices(parts.descriptors.shape).reshape(2, -1)
    by_descriptor = {
        "graph": graph,
        "descriptor": descriptor,
        "contribution": parts.descriptors.ravel(),
    }
    return Explanation(
        pd.DataFrame(by_graph),
        pd.DataFrame(by_vertex),
        _sum_by_pattern(pd.DataFrame(by_entry), featurizer.get_feature_names_out()),
        pd.DataFrame(by_descriptor),
    )


def _choose_scores(network: Any, scores: np.ndarray, target: Any) -> tuple[Any, np.ndarray, float]:
    """Return each graph's target, and the weights and offset that make its score."""
    n, k = scores.shape
    if is_regressor(network) or network.multilabel_:
        column = 0 if target is None and k == 1 else target
        if not isinstance(column, Integral) or column not in range(k):
            raise ValueError(f"target must be a column of y, from 0 to {k - 1}, not {target!r}.")
        picks = np.tile(np.eye(1, k, int(column)), (n, 1))
        if is_regressor(network):
            return column, picks * network.target_scale_, network.target_mean_[column]
        return column, picks, 0.0
    classes = network.classes_.tolist()
    if target is not None and target not in classes:
        raise ValueError(f"target must be one of the classes {classes}, not {target!r}.")
    chosen = scores.argmax(axis=1) if target is None else np.full(n, classes.index(target))
    return network.classes_[chosen], np.where(chosen[:, None] == range(k), 1, -1 / (k - 1)), 0.0


def _sum_by_pattern(entries: pd.DataFrame, names: np.ndarray) -> pd.DataFrame:
    table = entries.groupby(["graph", "pattern"], as_index=False).sum()
    table["pattern"] = names[table["pattern"]]
    order = np.lexsort((-table["contribution"].abs(), table["graph"]))
    return table.iloc[order].reset_index(drop=True)
