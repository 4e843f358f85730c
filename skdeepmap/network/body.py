"""`Body`: the Keras layers that follow the sparse first layer."""

from typing import Any

import numpy as np

from skdeepmap.network.runtime import keras, tf


class Body(keras.layers.Layer):
    """Maps ``(first layer's output, *further arrays)`` to ``(scores, embedding)``, by graph.

    A subclass takes hashable keyword arguments, and names each of its layers, since fitted weights
    are kept by name. The first layer has no bias or activation: those belong here.

    Parameters
    ----------
    width : int
        The width of the first layer's output.
    """

    #: Whether training is compiled with XLA, which pads each batch to one of a few shapes.
    padded = True

    def __init__(self, width: int) -> None:
        super().__init__(name="body", dtype="float32")
        self.width = width

    def input_specs(self) -> list[Any]:
        """Return a ``tf.TensorSpec`` for each further array."""
        raise NotImplementedError

    def build(self, input_shape: Any) -> None:
        """Leave each layer to be built by its first call."""

    def all_specs(self) -> list[Any]:
        """Return the spec of every input."""
        return [tf.TensorSpec([None, self.width], tf.float32), *self.input_specs()]

    def create_weights(self) -> dict[str, Any]:
        """Build every layer, and return the weights by name."""
        trace = tf.function(lambda *inputs: self(inputs), autograph=False)
        trace.get_concrete_function(*self.all_specs())
        return {weight.path.rpartition("body/")[2]: weight for weight in self.weights}

    def draw(self, name: str, weight: Any, random: np.random.Generator) -> np.ndarray:
        """Return a weight's initial value: Glorot for kernels, else the layer's own constant."""
        return glorot(weight.shape, random) if name.endswith("kernel") else weight.numpy()


def glorot(shape: tuple[int, ...], random: np.random.Generator) -> np.ndarray:
    """Draw a kernel as Keras does by default; the last two axes are its inputs and outputs."""
    limit = np.sqrt(6 / max(1, int(np.prod(shape[:-2])) * (shape[-2] + shape[-1])))
    values = random.random(tuple(shape), dtype=np.float32)
    values -= np.float32(0.5)
    values *= np.float32(2 * limit)
    return values
