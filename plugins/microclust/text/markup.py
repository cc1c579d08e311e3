"""Removes HTML, reply chains, mentions, hashtags and stickers from comments."""

import html
import re

import polars as pl

from microclust.text.fillers import MAX_MENTION_LENGTH, replace_filler_at_signs
from microclust.text.prefiltering import (
    Transform,
    create_conditional_step,
    find_matching_rows,
    replace_matching,
)

MARKUP_TRIGGER = r"[&<@＠#＃\[]"
"""Matches every text that `strip_markup` could change."""

# Explicit ranges, because `\w` and `\p{Han}` take longer to compile than a batch takes to search.
_HAN = r"\x{3400}-\x{9fff}"
_WORD = rf"0-9A-Za-z_\x{{c0}}-\x{{6ff}}\x{{3041}}-\x{{30ff}}{_HAN}\x{{ac00}}-\x{{d7a3}}"
_MENTION = rf"[@＠][{_WORD}\-·]{{1,{MAX_MENTION_LENGTH}}}"

_REPLY_PREFIX = r"^\s*回[复復覆]\s*[@＠][^:：@\n]{1,40}[:：]"
_CHAIN_MARKER = rf"[/／]{{1,2}} *{_MENTION} *[:：]"
_QUOTE_TAG = r"(?i)\[/?quote(?:=[^\[\]]{0,100})?\]"
_ENTITY = r"&(?:amp;)*(?:[a-zA-Z][a-zA-Z0-9]+|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"
_TAG = r"</?(?:[a-zA-Z]{1,10}|[hH][1-6])(?:\s[^<>=]*=[^<>]*)?\s*/?>"
_EMAIL_AT_SIGN = r"([0-9A-Za-z_])@([0-9A-Za-z-]+\.[A-Za-z]{2})"
# A sticker has at most four digits, so a phone number in brackets is kept.
_STICKER = rf"\[(?:[A-Za-z{_HAN}]{{1,8}}|[0-9]{{1,4}}|[{_WORD}]{{1,10}}_[{_WORD}]{{1,10}})\]"
_HASHTAG = r"[#＃][^#＃\s](?:[^#＃\n]{0,40}[^#＃\s])?[#＃]"
HASHTAG_DELIMITER = "[#＃]"
# A # is a filler in a sequence of symbols (@#￥%), or if it joins four or more words (a#b#c#d).
_OPERATOR = "[$￥%&*^]"
_SYMBOL = "[$￥%&*^@＠#＃]"
_SYMBOL_SEQUENCE = (
    f"{_SYMBOL}*(?:{_SYMBOL}[#＃]{_OPERATOR}|[#＃]{_OPERATOR}{_SYMBOL}|{_SYMBOL}[$￥%&][#＃])"
    f"{_SYMBOL}*"
)
_JOINED_WORDS = f"^[^#＃]*[{_WORD}](?:[#＃][{_WORD}]+){{3}}"

_SPAN_TAGS = "(?:</?span[^<>]*>)*"
# Links that a site generates for a mention or a hashtag. The groups hold the visible text.
_HTML_MENTION = rf"<a\s[^<>]*>{_SPAN_TAGS}([@＠#＃]){_SPAN_TAGS}([^<>\s]+){_SPAN_TAGS}</a>"
_MARKDOWN_MENTION = r"\[([@＠])([^\[\]\s]+)\]\([^()\s]*\)"
# Each takes its own pass, so that an unclosed one cannot make the search quadratic.
_IMAGES = (
    r"(?i)<img\s[^<>]*>",
    r"(?i)\[img\][^\[\]]*\[/img\]",
    r"!\[[^\[\]]*\]\([^()]*\)",
)


def strip_reply_chain(texts: pl.Series) -> pl.Series:
    """Remove the leading "回复@name:" and the trailing "//@name:…" chain of quoted comments.

    A comment that is only a chain repeats its first quoted comment, so that one is kept.
    """
    return replace_matching(texts, f"{_REPLY_PREFIX}|{_CHAIN_MARKER}", _strip_prefix_and_chain)


def is_repost(text: pl.Expr) -> pl.Expr:
    """Return whether `text` is only a chain of quoted comments."""
    return text.str.contains(rf"^(?:{_REPLY_PREFIX[1:]})?\s*{_CHAIN_MARKER}")


def extract_hashtags(texts: pl.Series) -> pl.Series:
    """Return the words of each text's own hashtags, or an empty string."""
    rows = find_matching_rows(texts, HASHTAG_DELIMITER)
    hashtags = strip_reply_chain(_strip_html(texts.gather(rows))).str.extract_all(_HASHTAG)
    words = hashtags.list.join(" ").str.replace_all(HASHTAG_DELIMITER, " ")
    return pl.repeat("", len(texts), eager=True).scatter(rows, words)


def extract_mentions(texts: pl.Series) -> pl.Series:
    """Return the words of the names that each text mentions, or an empty string."""
    return texts.str.extract_all(_MENTION).list.join(" ").str.replace_all("[@＠_]", " ")


def strip_embedded_urls(texts: pl.Series) -> pl.Series:
    """Remove images, and replace the link of each mention or hashtag with its visible text."""
    return replace_matching(texts, r"</a>|\]\(|(?i-u:[<\[]img)", _strip_images_and_mention_links)


def strip_markup(texts: pl.Series, *, keep_hashtags: bool = False) -> pl.Series:
    """Return `texts` without markup. Each step runs only on the texts that contain its trigger."""
    when, remove = create_conditional_step, _create_removal_step
    strip_all_but_brackets = when(
        r"[&<@＠#＃]|\]\(",
        when(r"\]\(", strip_embedded_urls),
        when("[&<]", _strip_html),
        strip_reply_chain,
        when(
            HASHTAG_DELIMITER,
            when(_SYMBOL_SEQUENCE, remove(_SYMBOL_SEQUENCE)),
            when(_JOINED_WORDS, remove(HASHTAG_DELIMITER)),
        ),
        when(f"[{_HAN}][@＠][{_HAN}]", replace_filler_at_signs),
        when(r"@[0-9A-Za-z-]+\.", lambda subset: subset.str.replace_all(_EMAIL_AT_SIGN, "$1 $2")),
        *([] if keep_hashtags else [when(HASHTAG_DELIMITER, remove(_HASHTAG))]),
        remove(_MENTION),
    )
    strip_brackets = when(r"\[", remove(f"{_STICKER}|{_QUOTE_TAG}"))
    return strip_brackets(strip_all_but_brackets(texts))


def _strip_prefix_and_chain(texts: pl.Series) -> pl.Series:
    return (
        texts.str.replace(_REPLY_PREFIX, "")
        .str.replace(rf"^(?:\s*{_CHAIN_MARKER})+(?:{_REPLY_PREFIX[1:]})?", "")
        .str.replace(f"{_CHAIN_MARKER}(?s:.*)", "")
    )


def _strip_images_and_mention_links(texts: pl.Series) -> pl.Series:
    for image in _IMAGES:
        texts = texts.str.replace_all(image, " ")
    for mention in (_HTML_MENTION, _MARKDOWN_MENTION):
        texts = texts.str.replace_all(mention, "$1$2 ")
    return texts


def _create_removal_step(pattern: str) -> Transform:
    return lambda texts: texts.str.replace_all(pattern, " ")


def _strip_html(texts: pl.Series) -> pl.Series:
    distinct_entities = texts.str.extract_all(_ENTITY).explode().drop_nulls().unique()
    # Exports often escape twice, as in `&amp;#39;`, so the longest entity must be tried first.
    if entities := sorted(distinct_entities, key=len, reverse=True):
        replacements = [html.unescape(re.sub("^&(amp;)+(?=.)", "&", entity)) for entity in entities]
        texts = texts.str.replace_many(entities, replacements, leftmost=True)
    return strip_embedded_urls(texts).str.replace_all(_TAG, " ")
