"""The paper's network as its authors build it: plain Keras layers on the dense tensor."""

from typing import Any

import keras


def dense_network(shape: tuple[int, ...], field_size: int, n_classes: int) -> Any:
    """Return the compiled model for a tensor of this shape."""
    model = keras.Sequential(
        [
            keras.Input(shape[1:]),
            keras.layers.Conv1D(32, field_size, strides=field_size, activation="relu"),
            keras.layers.Conv1D(16, 1, activation="relu"),
            keras.layers.Conv1D(8, 1, activation="relu"),
            keras.layers.Lambda(lambda fields: keras.ops.sum(fields, axis=1)),
            keras.layers.Dense(128, activation="relu"),
            keras.layers.Dropout(0.5),
            keras.layers.Dense(n_classes, activation="softmax"),
        ]
    )
    model.compile("rmsprop", "sparse_categorical_crossentropy")
    return model
