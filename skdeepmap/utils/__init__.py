"""Array and hashing helpers that know nothing of graphs."""
