"""NumPy type aliases. Importing them does not import numba."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
# Kernels cast to fixed-width integers to control the types that numba infers.
type Integer = int | np.int64 | np.uint32
