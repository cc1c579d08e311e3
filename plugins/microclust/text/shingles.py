"""The inputs of the similarity join: each text's variant hash and its sets of hashed shingles."""

from typing import NamedTuple

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import GOLDEN_RATIO, hash_to_slot, mix_hash
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import Measure, SimilaritySettings
from microclust.text.character_tables import SPACE
from microclust.text.code_points import decode_code_points
from microclust.text.normalization import normalize_to_code_points
from microclust.text.phonetic_tokens import hash_phonetic_tokens
from microclust.text.word_segmentation import hash_words

# The number of consecutive tokens in one shingle.
SHINGLE_WIDTHS: dict[Measure, int] = {"words": 2, "sounds": 3}
# The size of the hash table that deduplicates a text's shingles.
_SLOTS_PER_TOKEN = 8


class TextFeatures(NamedTuple):
    variants: Array
    """A hash for each text, equal for texts that normalize to the same string."""
    sets: pl.DataFrame
    """`index` and a list of shingle hashes per measure, for the first text of each variant.
    Texts shorter than `min_length` are omitted."""


def extract_features(texts: pl.Series, settings: SimilaritySettings) -> TextFeatures:
    """Return the variant hashes and shingle sets of raw `texts`."""
    normalized = normalize_to_code_points(texts)
    variants = _hash_variants(texts, normalized)
    distinct_rows = pl.Series(variants).is_first_distinct().arg_true().to_numpy(writable=True)
    normalized = _gather_rows(normalized, distinct_rows)

    phonetic_tokens = hash_phonetic_tokens(normalized)
    lengths = compute_effective_lengths(normalized, phonetic_tokens, settings.min_length)
    long_rows = np.flatnonzero(lengths >= settings.min_length).astype(np.uint32)
    columns = {"index": pl.Series(distinct_rows[long_rows])}
    for measure in settings.measures:
        if measure == "words":
            tokens = hash_words(_gather_rows(normalized, long_rows), settings)
        else:
            tokens = _gather_rows(phonetic_tokens, long_rows)
        columns[measure] = _build_shingle_sets(tokens, SHINGLE_WIDTHS[measure]).to_series()
    return TextFeatures(variants, pl.DataFrame(columns))


def find_short_texts(texts: pl.Series, settings: SimilaritySettings) -> pl.Series:
    """Return whether each text is shorter than `min_length`, and so matches only its copies."""
    normalized = normalize_to_code_points(texts)
    tokens = hash_phonetic_tokens(normalized)
    lengths = compute_effective_lengths(normalized, tokens, settings.min_length)
    return pl.Series(lengths < settings.min_length)


def hash_strings(strings: pl.Series) -> pl.Series:
    """Return a 64-bit hash of each of `strings`, as written. It is the same in every release."""
    return pl.Series(_hash_rows(decode_code_points(strings)))


def compute_effective_lengths(normalized: RaggedArray, tokens: RaggedArray, limit: int) -> Array:
    """Return each text's length in phonetic `tokens`. Counting stops once it reaches `limit`.

    Repetition is not counted: twenty 哈 have the length of three. A word carries more information
    than a Chinese character, so every third space adds one.
    """
    lengths = np.empty(tokens.row_count, np.int64)
    capacity = min(limit, tokens.sizes.max(initial=0))
    _count_distinct_trigrams(tokens, np.empty(capacity, np.uint64), lengths)
    _add_space_counts(normalized, limit, lengths)
    return lengths


def _hash_variants(texts: pl.Series, normalized: RaggedArray) -> Array:
    variants = _hash_rows(normalized)
    # A text that normalizes to nothing, such as an emoji, is identified by its raw form.
    empty_rows = np.flatnonzero(normalized.sizes == 0)
    variants[empty_rows] = ~_hash_rows(decode_code_points(texts.gather(empty_rows)))
    return variants


def _hash_rows(rows: RaggedArray) -> Array:
    hashes = np.empty(rows.row_count, np.uint64)
    _write_row_hashes(rows, hashes)
    return hashes


def _gather_rows(source: RaggedArray, rows: Array) -> RaggedArray:
    target = RaggedArray.allocate(len(rows), len(source.values), source.values.dtype.type)
    _copy_rows(source, rows, target)
    return target.trim_capacity()


def _build_shingle_sets(tokens: RaggedArray, width: int) -> RaggedArray:
    sets = RaggedArray.allocate(tokens.row_count, len(tokens.values), np.uint64)
    slot_buffer = np.empty(_SLOTS_PER_TOKEN * tokens.sizes.max(initial=0) + 1, np.uint32)
    _write_shingle_sets(tokens, width, slot_buffer, sets)
    return sets.trim_capacity()


@kernel
def _copy_rows(source: RaggedArray, rows: Array, target: RaggedArray) -> None:
    """Copy row `rows[i]` of `source` to row `i` of `target`. Distinct `rows` always fit."""
    for target_row, row in enumerate(rows):
        values = source.values[source.offsets[row] : source.offsets[row + 1]]
        output = target.values[target.offsets[target_row] :]
        for index in range(len(values)):
            output[index] = values[index]
        target.offsets[target_row + 1] = target.offsets[target_row] + len(values)


@kernel
def _write_row_hashes(rows: RaggedArray, hashes: Array) -> None:
    """Hash each row independently of the others."""
    for row in range(len(hashes)):
        hashes[row] = _hash_sequence(rows.values[rows.offsets[row] : rows.offsets[row + 1]])


@kernel
def _hash_sequence(values: Array) -> np.uint64:
    """Return an order-sensitive hash. Variant hashes are stored, so it must not change."""
    state = GOLDEN_RATIO
    for value in values:
        state = (state ^ np.uint64(value)) * GOLDEN_RATIO
        state ^= state >> np.uint64(31)
    return mix_hash(state)


@kernel
def _count_distinct_trigrams(tokens: RaggedArray, trigrams: Array, counts: Array) -> None:
    """Count, up to `len(trigrams)`, the tokens that end a trigram that is new to their text.

    The first two tokens end partial trigrams. `trigrams[:count]` holds the distinct ones so far.
    """
    for row in range(len(counts)):
        row_tokens = tokens.values[tokens.offsets[row] : tokens.offsets[row + 1]]
        count = 0
        for index in range(len(row_tokens)):
            if count == len(trigrams):
                break
            trigram = _hash_sequence(row_tokens[max(index - 2, 0) : index + 1])
            is_new = True
            for previous in trigrams[:count]:
                is_new &= previous != trigram
            trigrams[count] = trigram
            count += is_new
        counts[row] = count


@kernel
def _add_space_counts(texts: RaggedArray, limit: int, lengths: Array) -> None:
    """Add one for every three spaces to each length below `limit`, but at most a third of it."""
    for row in range(len(lengths)):
        if lengths[row] < limit:
            space_count = 0
            for character in texts.values[texts.offsets[row] : texts.offsets[row + 1]]:
                space_count += character == SPACE
            lengths[row] += min(space_count, lengths[row]) // 3


@kernel
def _write_shingle_sets(
    tokens: RaggedArray, width: int, slot_buffer: Array, sets: RaggedArray
) -> None:
    """Write the distinct hashes of each text's `width`-grams, in order of first occurrence.

    `slots` is an open-addressing table of 1-based positions in the text's set; 0 is empty.
    """
    end = 0
    for row in range(len(tokens.offsets) - 1):
        row_tokens = tokens.values[tokens.offsets[row] : tokens.offsets[row + 1]]
        slots = slot_buffer[: _SLOTS_PER_TOKEN * len(row_tokens)]
        for slot in range(len(slots)):
            slots[slot] = 0
        base = end - 1
        for start in range(len(row_tokens) - width + 1):
            shingle = _hash_sequence(row_tokens[start : start + width])
            slot = hash_to_slot(shingle, len(slots))
            while slots[slot] != 0 and sets.values[base + slots[slot]] != shingle:
                slot = slot + 1 if slot + 1 < len(slots) else 0
            if slots[slot] == 0:
                slots[slot], sets.values[end] = end - base, shingle
                end += 1
        sets.offsets[row + 1] = end
