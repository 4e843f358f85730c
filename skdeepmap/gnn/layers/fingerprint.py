"""The layers of Neural Graph Fingerprints."""

from typing import Any

from skdeepmap.gnn.layers.edges import EdgeBody, Edges, batch_norm
from skdeepmap.network.runtime import keras, tf

#: Degrees from 1 to this have a kernel each, and higher ones share the last.
MAX_DEGREE = 5


class FingerprintLayer(keras.layers.Layer):
    """A vertex's own product, plus the product of its degree's kernel with its neighbours' sum.

    It takes rows already multiplied by those kernels, side by side, and edge label counts.
    """

    def __init__(self, width: int, n_edge_labels: int, name: str) -> None:
        super().__init__(name=name)
        self.width = width
        shape = n_edge_labels, MAX_DEGREE * width
        self.edge_kernel = self.add_weight(shape, "zeros", name="edge_kernel")
        self.norm = batch_norm("norm")

    def build(self, input_shape: Any) -> None:
        """Leave each layer to be built by its first call."""

    def call(self, inputs: Any, training: bool = False) -> Any:
        rows, edges, edge_counts = inputs
        own, sent = tf.split(rows, [self.width, MAX_DEGREE * self.width], axis=1)
        # An isolated vertex's sum is zero, whichever kernel it is given.
        by_degree = edges.closed_sum(sent) - sent + tf.matmul(edge_counts, self.edge_kernel)
        first = tf.range(tf.shape(rows)[0]) * MAX_DEGREE
        picks = first + tf.clip_by_value(edges.degrees, 1, MAX_DEGREE) - 1
        received = tf.gather(tf.reshape(by_degree, [-1, self.width]), picks)
        return tf.nn.relu(self.norm(own + received, training=training, mask=edges.is_real()))


class FingerprintBody(EdgeBody):
    """The fingerprint, which is the embedding, and a network with one hidden layer.

    The first layer's last ``length`` columns are the input's logits for the fingerprint. After
    `Edges` comes one more input: each vertex's count of each edge label.
    """

    def __init__(
        self,
        *,
        n_layers: int,
        width: int,
        length: int,
        n_edge_labels: int,
        pooling: str,
        dropout: float,
        n_outputs: int,
    ) -> None:
        self_and_degrees = (1 + MAX_DEGREE) * width
        super().__init__(self_and_degrees + length)
        self.parts, self.pooling = (self_and_degrees, length), pooling
        self.n_edge_labels = n_edge_labels
        numbers = range(1, n_layers + 1)
        self.projections = [
            keras.layers.Dense(self_and_degrees, use_bias=False, name=f"projection_{i}")
            for i in numbers[1:]
        ]
        self.convolutions = [
            FingerprintLayer(width, n_edge_labels, f"convolution_{i}") for i in numbers
        ]
        self.bias = self.add_weight((length,), "zeros", name="bias")
        self.readouts = [keras.layers.Dense(length, name=f"readout_{i}") for i in numbers]
        self.dense = keras.layers.Dense(100, "relu", name="dense")
        self.dropout = keras.layers.Dropout(dropout, seed=0, name="dropout")
        self.scores = keras.layers.Dense(n_outputs, name="scores")

    def input_specs(self) -> list[Any]:
        return [*super().input_specs(), tf.TensorSpec([None, self.n_edge_labels], tf.float32)]

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        hidden, logits = tf.split(inputs[0], self.parts, axis=1)
        edges, edge_counts = Edges(*inputs[1:-1]), inputs[-1]
        fingerprint = edges.pool(tf.nn.softmax(tf.nn.bias_add(logits, self.bias)), self.pooling)
        layers = zip([None, *self.projections], self.convolutions, self.readouts, strict=True)
        for project, convolve, read in layers:
            rows = project(hidden) if project else hidden
            hidden = convolve((rows, edges, edge_counts), training=training)
            fingerprint += edges.pool(tf.nn.softmax(read(hidden)), self.pooling)
        return self.scores(self.dropout(self.dense(fingerprint), training=training)), fingerprint
