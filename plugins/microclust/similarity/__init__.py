"""Exact Jaccard join and search over sets of 64-bit features, in NumPy arrays."""
