"""The one import of TensorFlow and Keras, with settings that the environment can override."""

import os

# At lower levels, having no GPU is logged as an error. Real errors are raised all the same.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# On recent processors oneDNN announces itself on standard error, whatever the log level.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# Otherwise the first worker process claims a GPU's whole memory.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
# joblib caps each worker's threads through this variable, which TensorFlow doesn't read.
if "OMP_NUM_THREADS" in os.environ:
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", os.environ["OMP_NUM_THREADS"])

import keras
import tensorflow as tf

if keras.backend.backend() != "tensorflow":
    raise ImportError(
        f"skdeepmap needs Keras's TensorFlow backend, not {keras.backend.backend()}: "
        "set KERAS_BACKEND=tensorflow."
    )

__all__ = ["keras", "tf"]
