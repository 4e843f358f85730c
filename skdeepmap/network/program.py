"""A body traced once into pure functions, which every fit of that architecture shares."""

from functools import lru_cache
from threading import RLock
from typing import Any

import numpy as np

from skdeepmap.network.body import Body
from skdeepmap.network.runtime import tf

# Tracing changes the template's state, and threads may fit side by side.
_TRACING = RLock()
_HOST = "/job:localhost/replica:0/task:0/device:CPU:0"


def _losses(kind: str, scores: Any, values: Any) -> Any:
    """Return terms whose weighted sum, over outputs, is each graph's loss."""
    if kind == "softmax":
        return -values * tf.nn.log_softmax(scores)
    if kind == "sigmoid":
        return tf.nn.sigmoid_cross_entropy_with_logits(values, scores)
    return tf.square(scores - values)


class Program:
    """Runs a template body with weights that come as one flat vector, trainable ones first.

    No fit creates a Keras variable, so thousands of fits leak nothing and compile once.
    """

    def __init__(self, body: Body) -> None:
        self.body = body
        weights = body.create_weights()
        self.templates = dict(sorted(weights.items(), key=lambda item: not item[1].trainable))
        self.sizes = [int(np.prod(weight.shape)) for weight in self.templates.values()]
        self.n_trainable = sum(self.sizes[: len(body.trainable_variables)])
        self._traced: dict[str, Any] = {}

    def flatten(self, weights: dict[str, np.ndarray]) -> np.ndarray:
        """Lay named weights end to end."""
        return np.concatenate([np.ravel(weights[name]) for name in self.templates], dtype="float32")

    def split(self, flat: np.ndarray) -> dict[str, np.ndarray]:
        """Undo `flatten`."""
        parts = np.split(flat, np.cumsum(self.sizes)[:-1])
        return {
            name: part.reshape(weight.shape)
            for (name, weight), part in zip(self.templates.items(), parts, strict=True)
        }

    def draw(self, random: np.random.Generator) -> np.ndarray:
        """Return flat initial weights."""
        draw = self.body.draw
        return self.flatten({name: draw(name, w, random) for name, w in self.templates.items()})

    def infer(self, flat: np.ndarray, *inputs: np.ndarray) -> list[np.ndarray]:
        """Return the scores and the embedding."""
        return self._run("infer", flat, *inputs)

    def slopes(self, flat: np.ndarray, picks: np.ndarray, *inputs: np.ndarray) -> list[np.ndarray]:
        """Return the gradient of ``sum(picks * scores)`` by each float input, without dropout."""
        return self._run("slopes", flat, picks, *inputs)

    def step(
        self, loss: str, flat: np.ndarray, seed: int, targets: np.ndarray, *inputs: np.ndarray
    ) -> list[np.ndarray]:
        """Return one training step's results, given ``targets`` as values stacked on weights.

        The first is flat: the gradient of the trainable weights, the others' new values, and the
        loss. The second is the gradient of the first layer's output.
        """
        return self._run(loss, flat, np.array([seed, 0], dtype=np.int64), targets, *inputs)

    def _run(self, name: str, *arguments: np.ndarray) -> list[np.ndarray]:
        if name not in self._traced:
            with _TRACING:
                self._traced[name] = self._trace(name)
        function = self._traced[name]
        # The checks in tf.constant and in the ordinary call take a fifth of a training step.
        tensors = [tf.__internal__.EagerTensor(argument, _HOST) for argument in arguments]
        results = function.inference_fn.call_flat(*tensors, *function.captured_inputs)
        return [result.numpy() for result in results]

    def _trace(self, name: str) -> Any:
        specs = [tf.TensorSpec([sum(self.sizes)], tf.float32)]
        function: Any = self._infer
        if name == "slopes":
            function = self._slopes
            specs += [tf.TensorSpec([None, None], tf.float32)]
        elif name != "infer":
            function = lambda *arguments: self._step(name, *arguments)  # noqa: E731
            specs += [tf.TensorSpec([2], tf.int64), tf.TensorSpec([2, None, None], tf.float32)]
        # Prediction is never compiled: that would cost more than it saves on most calls.
        compiled = self.body.padded and name not in ("infer", "slopes")
        traced = tf.function(function, jit_compile=compiled, autograph=False)
        return traced.get_concrete_function(*specs, *self.body.all_specs())

    def _unpack(self, flat: Any) -> dict[int, Any]:
        parts = zip(self.templates.values(), tf.split(flat, self.sizes), strict=True)
        return {id(weight): tf.reshape(part, weight.shape) for weight, part in parts}

    def _call(self, values: dict[int, Any], seed: Any, inputs: Any, training: bool) -> Any:
        # The variables that aren't weights are the dropout layers' random states.
        others = [
            values[id(variable)]
            if id(variable) in values
            else tf.cast(seed + tf.constant([0, place << 16], tf.int64), variable.dtype)
            for place, variable in enumerate(self.body.non_trainable_variables)
        ]
        trainable = [values[id(variable)] for variable in self.body.trainable_variables]
        return self.body.stateless_call(trainable, others, inputs, training=training)

    def _infer(self, flat: Any, *inputs: Any) -> Any:
        return self._call(self._unpack(flat), tf.zeros(2, tf.int64), inputs, training=False)[0]

    def _slopes(self, flat: Any, picks: Any, *inputs: Any) -> Any:
        picked = tf.reduce_sum(picks * self._infer(flat, *inputs)[0])
        floats = [array for array in inputs if array.dtype.is_floating]
        return tf.gradients(picked, floats, unconnected_gradients="zero")

    def _step(self, loss: str, flat: Any, seed: Any, targets: Any, *inputs: Any) -> Any:
        values = self._unpack(flat)
        (scores, _), others = self._call(values, seed, inputs, training=True)
        total = tf.reduce_sum(targets[1] * _losses(loss, scores, targets[0]))
        trainable = [values[id(w)] for w in self.templates.values() if w.trainable]
        upstream, *gradients = tf.gradients(
            total, [inputs[0], *trainable], unconnected_gradients="zero"
        )
        updated = dict(zip(map(id, self.body.non_trainable_variables), others, strict=True))
        states = [updated[id(w)] for w in self.templates.values() if not w.trainable]
        results = [tf.reshape(part, [-1]) for part in (*gradients, *states, total)]
        return tf.concat(results, axis=0), tf.convert_to_tensor(upstream)


@lru_cache(maxsize=16)
def program_for(body_class: type[Body], **settings: Any) -> Program:
    """Return the shared program of one architecture."""
    with _TRACING:
        return Program(body_class(**settings))
