"""One reader for each form that a graph takes in memory. Each returns a `RawGraph`."""
