"""The layers of GCN, GAT and GraphSAGE. Each takes rows already multiplied by its kernel."""

from typing import Any

from skdeepmap.gnn.layers.edges import EdgeBody, Edges, segment_sum
from skdeepmap.network.runtime import keras, tf


class _Convolution(keras.layers.Layer):
    def __init__(self, width: int, n_heads: int, name: str) -> None:
        super().__init__(name=name)
        self.width, self.n_heads = width, n_heads
        self.bias = self.add_weight((width,), "zeros", name="bias")


class GCNLayer(_Convolution):
    """A sum over each vertex and its neighbours, over the root of the degree at both ends."""

    def call(self, inputs: Any) -> Any:
        rows, edges = inputs
        scale = tf.math.rsqrt(edges.closed_degrees())
        return tf.nn.relu(tf.nn.bias_add(edges.closed_sum(rows * scale) * scale, self.bias))


class GATLayer(_Convolution):
    """For each head, a mean over each vertex and its neighbours, weighted by attention."""

    def build(self, input_shape: Any) -> None:
        shape = self.n_heads, self.width // self.n_heads
        self.sender_kernel = self.add_weight(shape, "zeros", name="sender_kernel")
        self.receiver_kernel = self.add_weight(shape, "zeros", name="receiver_kernel")

    def call(self, inputs: Any) -> Any:
        rows, edges = inputs
        n_rows, head_width = tf.shape(rows)[0], self.width // self.n_heads
        # Products with this 0/1 matrix sum and repeat by head, far faster than a third axis would.
        columns_of_head = tf.repeat(tf.eye(self.n_heads), head_width, axis=1)
        sent, received = (
            tf.matmul(rows, columns_of_head * tf.reshape(kernel, [-1]), transpose_b=True)
            for kernel in (self.sender_kernel, self.receiver_kernel)
        )
        logits = tf.gather(sent, edges.senders) + tf.gather(received, edges.receivers)
        logits = tf.nn.leaky_relu(logits, 0.2)
        peaks = tf.stop_gradient(tf.math.unsorted_segment_max(logits, edges.receivers, n_rows))
        attention = tf.exp(logits - tf.gather(peaks, edges.receivers))
        messages = tf.gather(rows, edges.senders) * (attention @ columns_of_head)
        scale = (1 / segment_sum(attention, edges.receivers, n_rows)) @ columns_of_head
        mean = segment_sum(messages, edges.receivers, n_rows) * scale
        return tf.nn.elu(tf.nn.bias_add(mean, self.bias))


class GraphSAGELayer(_Convolution):
    """The first half of a vertex's row, beside the mean of its neighbours' second halves."""

    def call(self, inputs: Any) -> Any:
        rows, edges = inputs
        own, sent = tf.split(rows, 2, axis=1)
        degrees = edges.closed_degrees() - 1
        mean = (edges.closed_sum(sent) - sent) * tf.math.reciprocal_no_nan(degrees)
        return tf.nn.relu(tf.nn.bias_add(tf.concat([own, mean], axis=1), self.bias))


_LAYERS = {"gcn": GCNLayer, "gat": GATLayer, "graphsage": GraphSAGELayer}


class MessagePassingBody(EdgeBody):
    """A stack of one kind of layer, pooling, and the class scores."""

    def __init__(
        self,
        *,
        kind: str,
        n_layers: int,
        width: int,
        n_heads: int,
        pooling: str,
        dropout: float,
        n_outputs: int,
    ) -> None:
        super().__init__(width)
        self.kind, self.pooling = kind, pooling
        numbers = range(1, n_layers + 1)
        self.projections = [
            keras.layers.Dense(width, use_bias=False, name=f"projection_{i}") for i in numbers[1:]
        ]
        self.convolutions = [_LAYERS[kind](width, n_heads, f"convolution_{i}") for i in numbers]
        self.dropout = keras.layers.Dropout(dropout, seed=0, name="dropout")
        self.scores = keras.layers.Dense(n_outputs, name="scores")

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        hidden, edges = inputs[0], Edges(*inputs[1:])
        for project, convolve in zip([None, *self.projections], self.convolutions, strict=True):
            hidden = convolve((project(hidden) if project else hidden, edges))
        if self.kind == "graphsage":
            hidden = tf.math.l2_normalize(hidden, axis=1)
        embedding = edges.pool(hidden, self.pooling)
        return self.scores(self.dropout(embedding, training=training)), embedding
