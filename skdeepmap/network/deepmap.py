"""DeepMap's layers after the first convolution."""

from typing import Any

from skdeepmap.network.body import Body
from skdeepmap.network.dropout import HashedDropout
from skdeepmap.network.runtime import keras, tf


class DeepMapBody(Body):
    """Pointwise convolutions, pooling over each graph's fields, and a dense head.

    Its further inputs are the graph of each field, -1 for one that is all zeros, and a table with
    a row for each graph: the scale of its sum, the scale of its mean, and its descriptors.
    """

    def __init__(
        self,
        *,
        widths: tuple[int, ...],
        dense_width: int,
        dropout: float,
        mean_pooling: bool,
        n_descriptors: int,
        n_outputs: int,
    ) -> None:
        super().__init__(widths[0])
        self.mean_pooling = mean_pooling
        self.n_descriptors = n_descriptors
        self.bias = self.add_weight((widths[0],), "zeros", name="bias")
        # A convolution with a kernel of 1 is a dense layer on each field.
        self.convolutions = [
            keras.layers.Dense(width, "relu", name=f"convolution_{number}")
            for number, width in enumerate(widths[1:], start=2)
        ]
        self.dense = keras.layers.Dense(dense_width, "relu", name="dense")
        self.dropout = HashedDropout(dropout, name="dropout")
        self.scores = keras.layers.Dense(n_outputs, name="scores")

    def input_specs(self) -> list[Any]:
        return [
            tf.TensorSpec([None], tf.int32),
            tf.TensorSpec([None, 2 + self.n_descriptors], tf.float32),
        ]

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        hidden, graph_of_field, table = inputs
        hidden = tf.nn.relu(hidden + self.bias)
        for convolution in self.convolutions:
            hidden = convolution(hidden)
        total = tf.math.unsorted_segment_sum(hidden, graph_of_field, tf.shape(table)[0])
        embedding = total * table[:, :1]
        if self.mean_pooling:
            embedding = tf.concat([embedding, total * table[:, 1:2]], axis=1)
        head = tf.concat([embedding, table[:, 2:]], axis=1) if self.n_descriptors else embedding
        return self.scores(self.dropout(self.dense(head), training=training)), embedding
