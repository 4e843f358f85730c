"""The layers of the Diffusion-Convolutional Neural Network."""

from typing import Any

from skdeepmap.gnn.layers.edges import segment_sum
from skdeepmap.network.body import Body
from skdeepmap.network.runtime import tf


class DCNNBody(Body):
    """``Dense(flatten(tanh(W * M)))``, taken over the non-zero entries of M alone.

    For each entry, the first layer looks up its weight in W and its row of the dense kernel. The
    further inputs are the entries' values, their graphs, and each graph's number of entries.
    """

    padded = False

    def __init__(self, *, n_outputs: int) -> None:
        super().__init__(1 + n_outputs)
        self.bias = self.add_weight((n_outputs,), "zeros", name="bias")

    def input_specs(self) -> list[Any]:
        return [tf.TensorSpec([None], dtype) for dtype in (tf.float32, tf.int32, tf.int32)]

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        looked_up, values, graph_of_entry, sizes = inputs
        weights, dense_rows = tf.split(looked_up, [1, self.width - 1], axis=1)
        terms = tf.tanh(weights * values[:, None]) * dense_rows
        total = segment_sum(terms, graph_of_entry, tf.size(sizes))
        return total + self.bias, total
