import subprocess
import sys

# If NumPy is not yet imported, Polars keeps a proxy in its place until its first use.
PROGRAM = """
import polars._dependencies
import microclust.runtime.parallel
import numpy
assert polars._dependencies.numpy is numpy
"""


def test_polars_resolves_numpy_before_any_thread_starts():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
