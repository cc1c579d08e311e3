"""Interpreter and allocator settings for a process that runs one job and exits."""

import atexit
import gc
import os


def configure_process() -> None:
    """Tune memory management. Must be called before Polars is imported."""
    # Transparent huge pages avoid most of a large job's page faults.
    os.environ.setdefault("POLARS_THP", "1")
    # The data is in arrays, so garbage collection only traverses library objects. At the default
    # threshold, that takes a fifth of a small job's time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
