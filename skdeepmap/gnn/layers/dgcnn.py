"""The layers of the Deep Graph Convolutional Neural Network."""

from typing import Any

import numpy as np

from skdeepmap.gnn.layers.edges import EdgeBody, Edges
from skdeepmap.gnn.layers.sequence import SequenceHead
from skdeepmap.gnn.sort_pooling import top_rows
from skdeepmap.network.runtime import keras, tf


class DGCNNBody(EdgeBody):
    """Graph convolutions, SortPooling of all their outputs, and a convolutional head."""

    def __init__(self, *, widths: tuple[int, ...], k: int, dropout: float, n_outputs: int) -> None:
        super().__init__(widths[0])
        self.k = k
        self.projections = [
            keras.layers.Dense(width, use_bias=False, name=f"projection_{number}")
            for number, width in enumerate(widths[1:], start=2)
        ]
        self.biases = [
            self.add_weight((width,), "zeros", name=f"bias_{number}")
            for number, width in enumerate(widths, start=1)
        ]
        self.row_kernel = self.add_weight((sum(widths), 16), "zeros", name="row_kernel")
        self.row_bias = self.add_weight((16,), "zeros", name="row_bias")
        self.head = SequenceHead(32, 5, dropout, n_outputs)

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        hidden, edges, states = inputs[0], Edges(*inputs[1:]), []
        scale = 1 / edges.closed_degrees()
        for project, bias in zip([None, *self.projections], self.biases, strict=True):
            total = edges.closed_sum(project(hidden) if project else hidden)
            hidden = tf.tanh(tf.nn.bias_add(total, bias) * scale)
            states.append(hidden)
        rows = tf.concat(states, axis=1)
        # Max pooling in pairs never reads an odd last row.
        kept = np.int32(self.k - self.k % 2)
        chosen = tf.numpy_function(top_rows, [rows, edges.sizes, kept], tf.int32, stateful=False)
        # The first convolution reads one row at a time, so it can go first and narrow the rows.
        products = tf.pad(tf.matmul(rows, self.row_kernel), [[0, 1], [0, 0]])
        pairs = tf.gather(products, tf.reshape(chosen, [-1, kept // 2, 2]))
        pooled = tf.nn.bias_add(tf.maximum(*tf.unstack(pairs, axis=2)), self.row_bias)
        return self.head(tf.nn.relu(pooled), training=training)
