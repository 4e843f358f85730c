"""Dropout that costs a training step next to nothing."""

from typing import Any

from skdeepmap.network.runtime import keras, tf


class HashedDropout(keras.layers.Dropout):
    """Draws its mask from a hash of the seed and the position.

    XLA fuses this into one loop, where TensorFlow's generator takes a quarter of a small step.
    """

    def __init__(self, rate: float, name: str) -> None:
        super().__init__(rate, seed=0, name=name)

    def call(self, inputs: Any, training: bool = False) -> Any:
        if not training or self.rate == 0:
            return inputs
        seed = tf.cast(self.seed_generator.next(), tf.uint32)
        places = tf.cast(tf.reshape(tf.range(tf.size(inputs)), tf.shape(inputs)), tf.uint32)
        bits = (places + seed[1] * 0x10003) * 0x9E3779B9 + seed[0]
        for multiplier in (0x7FEB352D, 0x846CA68B):
            bits = tf.bitwise.bitwise_xor(bits, tf.bitwise.right_shift(bits, 16)) * multiplier
        return inputs * tf.cast(bits >= int(self.rate * 2**32), inputs.dtype) / (1 - self.rate)
