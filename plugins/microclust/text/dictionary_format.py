"""The 64-bit entries of the segmentation dictionary, which holds words and their prefixes.

The high 32 bits are a word's cost in fixed point, or 0 for a prefix that is not a word. The low
32 bits are a Bloom filter of the characters that extend the key to a longer prefix, which avoids
most unsuccessful lookups.
"""

from microclust.runtime.array_types import Array

COST_SHIFT = 32
SUCCESSOR_MASK = 2**COST_SHIFT - 1
_COST_SCALE = 2**24


def encode_cost(cost: float) -> int:
    """Return the entry of a word whose negative log probability is `cost`."""
    return round(cost * _COST_SCALE) << COST_SHIFT


def decode_costs(costs: Array) -> Array:
    """Convert fixed-point `costs` to negative log probabilities."""
    return costs / _COST_SCALE


def encode_successor(character: str) -> int:
    """Return the Bloom filter bit of `character`."""
    return 1 << ord(character) % 32
