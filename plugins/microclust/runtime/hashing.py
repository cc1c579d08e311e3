"""64-bit hash primitives for kernels."""

import numpy as np

from microclust.runtime.jit import kernel

# The Fibonacci hashing multiplier: 2⁶⁴ divided by the golden ratio.
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


@kernel
def mix_hash(value: np.uint64) -> np.uint64:
    """Mix the bits of `value`. The function is a bijection, so it adds no collisions."""
    value = (value ^ (value >> np.uint64(32))) * GOLDEN_RATIO
    value = (value ^ (value >> np.uint64(29))) * GOLDEN_RATIO
    return value ^ (value >> np.uint64(32))


@kernel
def hash_to_slot(key: np.uint64, slot_count: int) -> int:
    """Map `key` uniformly to `range(slot_count)`. `slot_count` must be less than 2³²."""
    high_bits = (key * GOLDEN_RATIO) >> np.uint64(32)
    return int(np.int64(high_bits * np.uint64(slot_count) >> np.uint64(32)))
