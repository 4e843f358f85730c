"""Batch normalisation over the vertices of a batch."""

from typing import Any

from skdeepmap.network.runtime import keras, tf

_EPSILON = 1e-5
_UPDATE_SHARE = 0.1


class VertexNormalization(keras.layers.Layer):
    """PyTorch's ``BatchNorm1d``, as one fused operation where Keras's layer takes dozens."""

    def build(self, input_shape: Any) -> None:
        shape = (input_shape[-1],)
        self.gamma = self.add_weight(shape, "ones", name="gamma")
        self.beta = self.add_weight(shape, "zeros", name="beta")
        self.mean = self.add_weight(shape, "zeros", trainable=False, name="mean")
        self.variance = self.add_weight(shape, "ones", trainable=False, name="variance")

    def call(self, rows: Any, training: bool = False) -> Any:
        if not training:
            scale = self.gamma * tf.math.rsqrt(self.variance + _EPSILON)
            return (rows - self.mean) * scale + self.beta
        width = rows.shape[-1]
        output, *moments = tf.compat.v1.nn.fused_batch_norm(
            tf.reshape(rows, [-1, 1, 1, width]), self.gamma, self.beta, epsilon=_EPSILON
        )
        # A batch of empty graphs has no moments.
        has_moments = tf.size(rows) > 0
        for average, moment in zip((self.mean, self.variance), moments, strict=True):
            average.assign(
                tf.where(has_moments, average + _UPDATE_SHARE * (moment - average), average)
            )
        return tf.reshape(output, [-1, width])
