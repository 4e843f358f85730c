"""The head that DGCNN and PATCHY-SAN put on a sequence of rows, and PATCHY-SAN's body."""

from typing import Any

from skdeepmap.network.body import Body
from skdeepmap.network.runtime import keras, tf


class SequenceHead(keras.layers.Layer):
    """A convolution, a dense layer of 128 that is the embedding, dropout, and the scores."""

    def __init__(self, n_filters: int, filter_size: int, dropout: float, n_outputs: int) -> None:
        super().__init__(name="head")
        self.convolution = keras.layers.Conv1D(
            n_filters, filter_size, activation="relu", name="convolution"
        )
        self.dense = keras.layers.Dense(128, "relu", name="dense")
        self.dropout = keras.layers.Dropout(dropout, seed=0, name="dropout")
        self.scores = keras.layers.Dense(n_outputs, name="scores")

    def build(self, input_shape: Any) -> None:
        """Leave each layer to be built by its first call."""

    def call(self, sequences: Any, training: bool = False) -> tuple[Any, Any]:
        hidden = self.convolution(sequences)
        embedding = self.dense(tf.reshape(hidden, [-1, hidden.shape[1] * hidden.shape[2]]))
        return self.scores(self.dropout(embedding, training=training)), embedding


class PatchySanBody(Body):
    """What follows the convolution over each of a graph's ``n_fields`` fields."""

    padded = False

    def __init__(self, *, n_fields: int, dropout: float, n_outputs: int) -> None:
        super().__init__(16)
        self.n_fields = n_fields
        self.bias = self.add_weight((self.width,), "zeros", name="bias")
        self.head = SequenceHead(8, 10, dropout, n_outputs)

    def input_specs(self) -> list[Any]:
        return []

    def call(self, inputs: Any, training: bool = False) -> tuple[Any, Any]:
        hidden = tf.nn.relu(tf.nn.bias_add(inputs[0], self.bias))
        return self.head(tf.reshape(hidden, [-1, self.n_fields, self.width]), training=training)
