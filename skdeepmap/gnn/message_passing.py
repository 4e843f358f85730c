"""GCN, GAT, GraphSAGE and Neural Graph Fingerprints, with a graph readout."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils._param_validation import StrOptions

from skdeepmap.gnn.base import POSITIVE, SHARE, GraphClassifier
from skdeepmap.gnn.edge_batches import EdgeBatches
from skdeepmap.graphs import Graphs, Schema
from skdeepmap.network.batches import Batches
from skdeepmap.utils.ragged import take_rows


class MessagePassingClassifier(GraphClassifier):
    """A stack of one kind of message-passing layer, pooled over each graph.

    GCN, GAT and GraphSAGE pool their last layer, and a dense layer gives the class scores. Neural
    Graph Fingerprints pool a softmax of the input and of every layer, read edge labels where
    there are any, and end in a hidden layer of 100. Depth, width and schedule default to those of
    `GINClassifier`.

    Parameters
    ----------
    vertex_features : str, feature map, list or FeatureUnion, optional
        Each vertex's input, as in `DeepMapFeaturizer`. By default, its label or degree, one-hot.
    layer : {"gcn", "gat", "graphsage", "ngf"}, default="gcn"
        The kind of layer.
    n_layers : int, default=4
        The number of layers.
    width : int, default=32
        Each layer's whole width, which GAT splits among its heads, and GraphSAGE between a vertex
        and the mean of its neighbours.
    n_heads : int, default=4
        GAT's number of attention heads.
    fingerprint_length : int, default=512
        The length of a Neural Graph Fingerprint.
    pooling : {"sum", "mean"}, default="sum"
        How a graph's vertices are pooled.
    dropout : float, default=0.0
        The dropout before the class scores.
    early_stopping : bool or "auto", default=False
        As in `DeepMapClassifier`. It's off because the loss settles only once the rate is low.
    normalize, batch_size, max_epochs, learning_rate, validation_fraction, n_iter_no_change, \
class_weight, random_state, verbose
        As in `DeepMapClassifier`.

    Attributes
    ----------
    edge_label_keys_ : ndarray
        The keys of the edge labels that the network reads.

    Examples
    --------
    >>> from skdeepmap.datasets import load_mutag
    >>> X, y = load_mutag(return_X_y=True)
    >>> MessagePassingClassifier(max_epochs=3, random_state=0).fit(X, y).predict_proba(X[:5]).shape
    (5, 2)
    """

    _parameter_constraints: dict[str, Any] = {
        **GraphClassifier._parameter_constraints,
        "layer": [StrOptions({"gcn", "gat", "graphsage", "ngf"})],
        "n_layers": [POSITIVE],
        "width": [POSITIVE],
        "n_heads": [POSITIVE],
        "fingerprint_length": [POSITIVE],
        "pooling": [StrOptions({"sum", "mean"})],
        "dropout": [SHARE],
    }

    layer: str
    n_layers: int
    width: int
    n_heads: int
    fingerprint_length: int
    pooling: str
    dropout: float

    def __init__(
        self,
        vertex_features: Any = None,
        *,
        layer: str = "gcn",
        n_layers: int = 4,
        width: int = 32,
        n_heads: int = 4,
        fingerprint_length: int = 512,
        pooling: str = "sum",
        dropout: float = 0.0,
        normalize: bool = True,
        batch_size: int = 32,
        max_epochs: int = 70,
        learning_rate: float = 0.01,
        early_stopping: bool | str = False,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 20,
        class_weight: str | dict[Any, float] | None = None,
        random_state: Any = None,
        verbose: bool | int = False,
    ) -> None:
        self._keep(locals())

    def _learn(self, inputs: Graphs) -> None:
        n_parts = {"gat": self.n_heads, "graphsage": 2}.get(self.layer, 1)
        if self.width % n_parts:
            raise ValueError(
                f"layer={self.layer!r} splits its width into {n_parts} equal parts, so width must "
                f"be a multiple of {n_parts}, not {self.width}."
            )
        super()._learn(inputs)
        self.schema_ = Schema.of(inputs, labels=False, edge_labels=self.layer == "ngf")
        self.edge_label_keys_ = np.unique(self._edge_keys(inputs))

    def _edge_keys(self, graphs: Graphs) -> np.ndarray:
        if self.schema_.edge_labelled and graphs.edge_labels is not None:
            return graphs.edge_labels.keys
        return np.empty(0, dtype=np.uint64)

    def _batches(self, inputs: Graphs) -> Batches:
        if self.layer != "ngf":
            return super()._batches(inputs)
        self.schema_.check(inputs)
        known, keys = self.edge_label_keys_, self._edge_keys(inputs)
        shape = inputs.n_vertices, len(known)
        counts = sp.csr_matrix(shape, dtype=np.float32)
        if len(known) and len(keys):
            columns = np.searchsorted(known, keys).clip(max=len(known) - 1)
            is_known = (known[columns] == keys).astype(np.float32)
            counts = sp.csr_matrix((is_known, columns, inputs.indptr), shape)
        return _BondBatches(self._features(inputs), inputs, counts)

    def _body(self) -> tuple[Any, dict[str, Any]]:
        from skdeepmap.gnn.layers.fingerprint import FingerprintBody
        from skdeepmap.gnn.layers.message_passing import MessagePassingBody

        settings = {
            "n_layers": int(self.n_layers),
            "width": int(self.width),
            "pooling": self.pooling,
            "dropout": float(self.dropout),
            "n_outputs": self.n_outputs_,
        }
        if self.layer != "ngf":
            return MessagePassingBody, settings | {"kind": self.layer, "n_heads": int(self.n_heads)}
        return FingerprintBody, settings | {
            "length": int(self.fingerprint_length),
            "n_edge_labels": len(self.edge_label_keys_),
        }


class _BondBatches(EdgeBatches):
    """Adds each vertex's count of each edge label."""

    def __init__(self, matrix: sp.csr_matrix, graphs: Graphs, counts: sp.csr_matrix) -> None:
        super().__init__(matrix, graphs)
        self.label_counts = counts

    def arrays(self, graphs: np.ndarray, n_rows: int, n_graphs: int) -> tuple[np.ndarray, ...]:
        vertices = take_rows(self.graphs.offsets, graphs)[1]
        return *super().arrays(graphs, n_rows, n_graphs), self.label_counts[vertices].toarray()
