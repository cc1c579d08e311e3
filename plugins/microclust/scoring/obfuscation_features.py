"""Features of texts that were altered to evade a filter."""

import numpy as np
import polars as pl

from microclust.text.bidi import RIGHT_TO_LEFT_OVERRIDE
from microclust.text.code_points import decode_code_points
from microclust.text.markup import strip_markup
from microclust.text.phonetic_tokens import get_sound_hashes

HOMOPHONE_PREFIX_LENGTH = 60
MIN_HOMOPHONE_SAMPLE_COUNT = 3

_HAN = "[一-鿿]"
_ALPHANUMERIC = "[一-鿿a-zA-Z0-9]"
# U+FEFF is excluded because YouTube inserts it into legitimate comments.
_INVISIBLE = r"[\p{Default_Ignorable_Code_Point}--\ufeff]"
_FILLER = r"[*_|\\^•★☆♥❤✨丶]"
OBFUSCATION_PATTERN = "|".join(
    [
        f"{_ALPHANUMERIC}{_INVISIBLE}+{_ALPHANUMERIC}",
        rf"{RIGHT_TO_LEFT_OVERRIDE}[^\u202c\u202e\n一-鿿a-zA-Z0-9]*{_ALPHANUMERIC}",
        "[①-⓿❶-➓\U0001d400-\U0001d7ff\U0001f110-\U0001f189]{2}",  # Styled letters and digits.
        "[a-z][а-яα-ω]+[a-z]",  # Cyrillic or Greek homoglyphs inside a Latin word.
        "[亻氵扌讠礻衤钅饣犭忄纟]",  # The radical of a character that was split in two.
        f"{_HAN}{_FILLER}{_HAN}(?:.*{_HAN})?{_FILLER}{_HAN}",
        f"{_HAN}[./·-]{_HAN}[./·-]{_HAN}",
    ]
)


def has_obfuscation(texts: pl.Series) -> pl.Series:
    """Return whether each text has invisible, styled or reversed letters, homoglyphs or fillers."""
    is_match = texts.str.contains(OBFUSCATION_PATTERN)
    # User names contain the same characters, so matches are checked again without the markup.
    indices = is_match.arg_true()
    return is_match.scatter(indices, strip_markup(texts[indices]).str.contains(OBFUSCATION_PATTERN))


def count_homophone_substitutions(samples: pl.DataFrame) -> pl.DataFrame:
    """Return each cluster's homophone_count: the sounds that its samples spell in several ways.

    A sound is identified together with its two neighbours, so rewording does not count.
    """
    samples = samples.filter(pl.len().over("cluster") >= MIN_HOMOPHONE_SAMPLE_COUNT)
    code_points = decode_code_points(samples["normalized_text"].str.head(HOMOPHONE_PREFIX_LENGTH))
    sample_indices = np.repeat(np.arange(code_points.row_count), code_points.sizes)
    sound = pl.lit(pl.Series(get_sound_hashes(code_points.values)))
    trigram = pl.struct("cluster", previous=sound.shift(1), current=sound, next=sound.shift(-1))
    cluster, code_point = pl.col("cluster"), pl.col("code_point")
    return (
        pl.DataFrame(
            {"cluster": samples["cluster"][sample_indices], "code_point": code_points.values}
        )
        .with_columns(trigram_hash=trigram.hash())
        .filter(cluster.shift(1) == cluster.shift(-1))
        .filter(code_point != code_point.min().over("trigram_hash"))
        .group_by("cluster")
        .agg(homophone_count=pl.col("trigram_hash").n_unique())
    )
