"""A fitted network as one Keras model, for inspection and further use."""

from typing import Any

import numpy as np

from skdeepmap.network.body import Body
from skdeepmap.network.runtime import keras, tf
from skdeepmap.network.sparse_layer import FieldRows, convolve, kernel_gradient
from skdeepmap.network.weights import Weights


class FieldConvolution(keras.layers.Layer):
    """Conv1D with a kernel and stride of r and no bias, on `FieldRows`.

    Row i of the kernel, read as (r, width), is ``kernel[:, i, :]`` of that Conv1D.
    """

    def __init__(self, shape: tuple[int, ...], width: int) -> None:
        super().__init__(name="convolution_1", dtype="float32")
        self.width = width
        self.kernel = self.add_weight(shape, "zeros", name="kernel")
        self.built = True

    def call(self, rows: Any) -> Any:
        @tf.custom_gradient
        def apply(kernel: Any) -> Any:
            def gradient(upstream: Any) -> Any:
                inputs = [upstream, kernel, *rows]
                return tf.ensure_shape(
                    tf.numpy_function(_backward, inputs, tf.float32), kernel.shape
                )

            output = tf.numpy_function(_forward, [kernel, *rows], tf.float32)
            return tf.ensure_shape(output, [None, self.width]), gradient

        return apply(tf.convert_to_tensor(self.kernel))


def _forward(kernel: np.ndarray, *parts: np.ndarray) -> np.ndarray:
    rows = FieldRows(*map(np.array, parts))
    return convolve(rows, np.array(kernel), len(rows.index))


def _backward(upstream: np.ndarray, kernel: np.ndarray, *parts: np.ndarray) -> np.ndarray:
    compact, full = np.empty_like(kernel), np.zeros_like(kernel)
    places = np.full(len(kernel), -1, dtype=np.int32)
    touched = kernel_gradient(FieldRows(*map(np.array, parts)), np.array(upstream), compact, places)
    full[touched] = compact[: len(touched)]
    return full


class GraphNetwork(keras.Model):
    """The first layer, the body, any wide path, and the step from scores to predictions.

    It takes the dict that an estimator's ``model_inputs`` returns.
    """

    def __init__(
        self,
        body: Body,
        weights: Weights,
        finish: Any,
        wide: tuple[np.ndarray, np.ndarray] | None = None,
        network_scale: float = 1.0,
    ) -> None:
        super().__init__(name="graph_network", dtype="float32")
        kernel = weights.full_kernel()
        self.first = FieldConvolution(kernel.shape, body.width)
        self.first.kernel.assign(kernel)
        self.body = body
        for name, weight in body.create_weights().items():
            weight.assign(weights.body[name])
        self.scale = keras.layers.Rescaling(network_scale, name="network_scale")
        self.wide = None
        if wide is not None:
            self.wide = keras.layers.Dense(wide[0].shape[1], name="wide")
            self.wide.build((None, len(wide[0])))
            self.wide.set_weights(wide)
        self.finish = finish
        self.built = True

    def call(self, inputs: dict[str, Any], training: bool = False) -> Any:
        scores, _ = self.body((self.first(inputs["fields"]), *inputs["body"]), training=training)
        scores = self.scale(scores)
        if self.wide is not None:
            scores += self.wide(inputs["wide"])
        return self.finish(scores)
