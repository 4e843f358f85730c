"""The Keras bodies of the baseline networks. They need TensorFlow: import them inside functions."""
