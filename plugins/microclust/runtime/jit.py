"""The numba decorators, and the cache of compiled kernels."""

from collections.abc import Callable
from typing import Any, cast

import numba

from microclust.paths import get_cache_directory
from microclust.runtime.source_hash import compute_source_hash

# `_nrt=False` disables reference counting, for which threads that share an array would contend.
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
_numba_config: Any = numba.config  # Its attributes are created at run time.


def kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` to run without the GIL. It cannot allocate: callers pass every array.

    numba invalidates a cached kernel only when its own file changes, though it also compiles in
    callees and constants. The cache directory is therefore keyed on the whole subpackage.
    """
    source_hash = compute_source_hash(function.__module__.split(".")[1])
    # numba has no per-function cache directory; it reads this global at decoration time.
    previous_directory = _numba_config.CACHE_DIR
    _numba_config.CACHE_DIR = str(get_cache_directory() / f"kernels-{source_hash}")
    try:
        return cast("Callable[P, R]", numba.njit(function, **_OPTIONS))
    finally:
        _numba_config.CACHE_DIR = previous_directory


def compile_inline[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Inline `function` into its callers. Only inlined code may return an array view."""
    return cast("Callable[P, R]", numba.njit(function, inline="always"))
