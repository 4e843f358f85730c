"""Sums over neighbours and over graphs, and the base of the bodies that use them."""

from typing import Any, NamedTuple

from skdeepmap.network.body import Body
from skdeepmap.network.runtime import keras, tf


class Edges(NamedTuple):
    """The structure of a batch, as integer tensors.

    ``senders`` and ``receivers`` hold each edge in both directions and a loop at each vertex,
    sorted by receiver. ``degrees`` doesn't count the loops; ``sizes`` has an item for each graph.
    """

    senders: Any
    receivers: Any
    degrees: Any
    graph_of_vertex: Any
    sizes: Any

    def closed_sum(self, rows: Any) -> Any:
        """Return ``(A + I) @ rows``."""

        def multiply(values: Any) -> Any:
            return tf.ensure_shape(self._send(values), rows.shape)

        # The matrix is symmetric, so the gradient is the same product.
        return tf.custom_gradient(lambda values: (multiply(values), multiply))(rows)

    def _send(self, rows: Any) -> Any:
        return tf.sparse.segment_sum(rows, self.senders, self.receivers)

    def is_real(self) -> Any:
        """Return which rows are vertices, not padding."""
        return self.graph_of_vertex >= 0

    def closed_degrees(self) -> Any:
        """Return the row sums of ``A + I``, as a column."""
        return tf.cast(self.degrees + 1, tf.float32)[:, None]

    def graph_sum(self, rows: Any) -> Any:
        """Return the sum of each graph's rows."""
        return segment_sum(rows, self.graph_of_vertex, tf.size(self.sizes))

    def pool(self, rows: Any, pooling: str) -> Any:
        """Return the ``"sum"`` or the ``"mean"`` of each graph's rows; zeros if it has none."""
        if pooling == "sum":
            return self.graph_sum(rows)
        return self.graph_sum(rows) / tf.cast(tf.maximum(self.sizes, 1), tf.float32)[:, None]


class PaddedEdges(Edges):
    """`Edges` in operations that XLA compiles. Padding has a receiver, or a graph, of -1."""

    def _send(self, rows: Any) -> Any:
        messages = tf.gather(rows, self.senders)
        return tf.math.unsorted_segment_sum(messages, self.receivers, tf.shape(rows)[0])

    def graph_sum(self, rows: Any) -> Any:
        return tf.math.unsorted_segment_sum(rows, self.graph_of_vertex, tf.size(self.sizes))


def batch_norm(name: str) -> Any:
    """Return batch normalisation with PyTorch's settings; call it with a mask of real rows."""
    return keras.layers.BatchNormalization(momentum=0.9, epsilon=1e-5, name=name)


def segment_sum(rows: Any, segments: Any, n_segments: Any) -> Any:
    """Add up the rows of each segment. TensorFlow's own gradient also masks negative segments."""

    @tf.custom_gradient
    def apply(values: Any) -> Any:
        total = tf.math.unsorted_segment_sum(values, segments, n_segments)
        return total, lambda upstream: tf.gather(upstream, segments)

    return apply(rows)


class EdgeBody(Body):
    """A body whose further inputs are `Edges`."""

    padded = False

    def input_specs(self) -> list[Any]:
        return [tf.TensorSpec([None], tf.int32) for _ in Edges._fields]
