"""The networks and the one loop that trains them.

A network is a sparse first layer, in numba, and a Keras body that reads its output. Modules that
need TensorFlow take it from `skdeepmap.network.runtime`; import those only inside functions.
"""
