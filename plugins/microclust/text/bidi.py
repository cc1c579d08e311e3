"""Restores text that was typed in reverse and is displayed under a right-to-left override."""

import polars as pl

from microclust.text.prefiltering import replace_matching

RIGHT_TO_LEFT_OVERRIDE = "\u202e"

# An override ends at U+202C or at the end of the line.
_NESTED_LEFT_TO_RIGHT = r"\u202d[^\u202c\u202e\n]*\u202c?"
_SEGMENT = rf"\u202e(?:{_NESTED_LEFT_TO_RIGHT}|[^\u202c\n])*|[^\u202e]+"
# Hebrew and Arabic are read from right to left, so the override does not change their order.
_RIGHT_TO_LEFT_WORDS = r"[\u0590-\u08ff]+(?: [\u0590-\u08ff]+)*"
_DISPLAY_UNIT = rf"{_NESTED_LEFT_TO_RIGHT}|{_RIGHT_TO_LEFT_WORDS}|[^\u202e]"


def restore_reading_order(texts: pl.Series) -> pl.Series:
    """Reverse each span of `texts` that U+202E overrides, and remove the U+202E."""
    return replace_matching(texts, RIGHT_TO_LEFT_OVERRIDE, _reverse_overridden_spans)


def _reverse_overridden_spans(texts: pl.Series) -> pl.Series:
    segment = pl.element()
    restored_segment = (
        pl.when(segment.str.starts_with(RIGHT_TO_LEFT_OVERRIDE))
        .then(segment.str.extract_all(_DISPLAY_UNIT).list.reverse().list.join(""))
        .otherwise(segment)
    )
    return texts.str.extract_all(_SEGMENT).list.eval(restored_segment).list.join("")
