"""Spam scores for clusters and accounts, with their evidence.

`run_scores` is the entry point. The `*_features` modules compute the inputs, `weights` holds the
parameters, and `signals` turns points into a score and evidence.
"""
