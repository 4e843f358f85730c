"""The baseline networks, by name."""

from collections.abc import Callable
from typing import Any

from sklearn.base import BaseEstimator

from skdeepmap.gnn import (
    DCNNClassifier,
    DGCNNClassifier,
    GINClassifier,
    MessagePassingClassifier,
    PatchySanClassifier,
)


def _maker(network: type[BaseEstimator], **params: Any) -> Callable[[Any], BaseEstimator]:
    return lambda random_state: network(random_state=random_state, **params)


#: For each name, a function from ``random_state`` to an unfitted classifier.
GNN_MODELS: dict[str, Callable[[Any], BaseEstimator]] = {
    "gin": _maker(GINClassifier),
    "dgcnn": _maker(DGCNNClassifier),
    "dcnn": _maker(DCNNClassifier),
    "patchy-san": _maker(PatchySanClassifier),
    "gcn": _maker(MessagePassingClassifier, layer="gcn"),
    "gat": _maker(MessagePassingClassifier, layer="gat"),
    "graphsage": _maker(MessagePassingClassifier, layer="graphsage"),
    "ngf": _maker(
        MessagePassingClassifier, layer="ngf", width=20, batch_size=100, learning_rate=0.0025
    ),
}
