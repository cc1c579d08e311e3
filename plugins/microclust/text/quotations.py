"""Quotations: the parts of a comment that someone else wrote."""

import polars as pl

from microclust.text.markup import strip_reply_chain
from microclust.text.prefiltering import replace_matching

# Each takes its own pass. In one alternation, an unclosed tag would make the search scan to the
# end of the text before every match of another branch, which is quadratic.
_BLOCK_QUOTATIONS = (
    r"(?is)(?:<|&lt;)blockquote.*?/blockquote(?:>|&gt;)",
    r"(?is)\[quote.*?\[/quote\]",
    r"(?m)^(?:>|&gt;) .*$",
)
_BLOCK_TRIGGER = r"(?i-u:quote)|> |&gt; "
_INLINE_QUOTATIONS = (
    "“[^“”]+”",
    '"[^"]+"',
    "(?s)&quot;.+?&quot;",
    "「[^「」]+」",
    "『[^『』]+』",
    "‘[^‘’]+’",
    "«[^«»]+»",
)
_LETTER = r"[0-9A-Za-z\x{c0}-\x{1fff}\x{3041}-\x{d7a3}]"
_TAG = "<[^<>]*>"

QUOTATION_MARK = r'[“"「『‘«>]|&quot;|&gt;|(?i-u:\[quote)'
"""Matches every text that `strip_all_quotations` could change."""


def strip_quotations(texts: pl.Series) -> pl.Series:
    """Remove reply chains and block quotations, unless a quotation is the whole comment."""
    return replace_matching(texts, r"[@＠<>&]|(?i-u:\[quote)", _strip_partial_quotations)


def strip_all_quotations(texts: pl.Series) -> pl.Series:
    """Remove reply chains, block quotations and everything between quotation marks."""
    return _remove_patterns(strip_reply_chain(texts), _BLOCK_QUOTATIONS + _INLINE_QUOTATIONS)


def _strip_partial_quotations(texts: pl.Series) -> pl.Series:
    return replace_matching(strip_reply_chain(texts), _BLOCK_TRIGGER, _strip_blocks_unless_empty)


def _strip_blocks_unless_empty(texts: pl.Series) -> pl.Series:
    stripped = _remove_patterns(texts, _BLOCK_QUOTATIONS)
    has_words = stripped.str.replace_all(_TAG, "").str.contains(_LETTER)
    return stripped.zip_with(has_words, texts)


def _remove_patterns(texts: pl.Series, patterns: tuple[str, ...]) -> pl.Series:
    for pattern in patterns:
        texts = texts.str.replace_all(pattern, " ")
    return texts
