"""The layers of the Graph Isomorphism Network."""

from typing import Any

from skdeepmap.gnn.layers.edges import EdgeBody, PaddedEdges, batch_norm
from skdeepmap.network.dropout import HashedDropout
from skdeepmap.network.runtime import keras, tf


class GINLayer(keras.layers.Layer):
    """A sum over each vertex and its neighbours, then two dense layers with normalisation.

    It takes rows that were already multiplied by the first of the two kernels, which commutes
    with the sum. Neither dense layer has a bias, since normalisation would cancel it.
    """

    def __init__(self, width: int, learn_epsilon: bool, name: str) -> None:
        super().__init__(name=name)
        self.epsilon = self.add_weight((), "zeros", name="epsilon") if learn_epsilon else None
        self.inner_norm = batch_norm("inner_norm")
        self.dense = keras.layers.Dense(width, use_bias=False, name="dense")
        self.outer_norm = batch_norm("outer_norm")

    def build(self, input_shape: Any) -> None:
        """Leave each layer to be built by its first call."""

    def call(self, inputs: Any, training: bool = False) -> Any:
        rows, edges = inputs
        total, is_real = edges.closed_sum(rows), edges.is_real()
        if self.epsilon is not None:
            total += self.epsilon * rows
        hidden = tf.nn.relu(self.inner_norm(total, training=training, mask=is_real))
        return tf.nn.relu(self.outer_norm(self.dense(hidden), training=training, mask=is_real))


class GINBody(EdgeBody):
    """GIN. The first layer's last ``n_outputs`` columns are the class scores of the input."""

    # Compiling fuses the normalisations, and so halves the time of a step.
    padded = True

    def __init__(
        self,
        *,
        n_layers: int,
        width: int,
        learn_epsilon: bool,
        pooling: str,
        dropout: float,
        n_outputs: int,
    ) -> None:
        super().__init__(width + n_outputs)
        self.pooling, self.parts = pooling, (width, n_outputs)
        numbers = range(1, n_layers + 1)
        self.projections = [
            keras.layers.Dense(width, use_bias=False, name=f"projection_{i}") for i in numbers[1:]
        ]
        self.convolutions = [GINLayer(width, learn_epsilon, f"convolution_{i}") for i in numbers]
        self.score_kernel = self.add_weight(
            (n_layers, width, n_outputs), "zeros", name="score_kernel"
        )
        self.score_bias = self.add_weight((n_layers + 1, 1, n_outputs), "zeros", name="score_bias")
        self.dropout = HashedDropout(dropout, name="dropout")

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        hidden, input_scores = tf.split(inputs[0], self.parts, axis=1)
        edges, pooled = PaddedEdges(*inputs[1:]), []
        for project, convolve in zip([None, *self.projections], self.convolutions, strict=True):
            hidden = convolve((project(hidden) if project else hidden, edges), training=training)
            pooled.append(edges.pool(hidden, self.pooling))
        by_depth = (
            edges.pool(input_scores, self.pooling)[None],
            tf.stack(pooled) @ self.score_kernel,
        )
        scores = self.dropout(tf.concat(by_depth, axis=0) + self.score_bias, training=training)
        return tf.reduce_sum(scores, axis=0), tf.concat(pooled, axis=1)
