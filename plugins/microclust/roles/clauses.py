"""Tells words that carry meaning from noise: disguise, fillers and random characters."""

import polars as pl

from microclust.roles.english_words import load_english_words
from microclust.roles.word_lists import WORD_LISTS, build_word_pattern
from microclust.text.phrase_matching import load_built_in_phrases
from microclust.text.word_segmentation import compute_segmentation_costs

_HAN = r"\x{3400}-\x{9fff}"
# Digits with any letters attached, and Latin letters mixed with Greek or Cyrillic homoglyphs.
_NON_WORD = "[a-zа-яα-ω]*(?:[0-9]|[a-z][а-яα-ω]|[а-яα-ω][a-z])[0-9a-zа-яα-ω]*"
_CLAUSE_BREAK = r"\s，。！？：；…,.!?:;~"

# In nats, under the unigram model. Comments cost 5 to 8, and random common characters about 11.
MAX_COST_PER_CHARACTER = 9.0
# A word in another script counts as this many Chinese characters.
WORD_LENGTH = 2
# Alternating consonants and vowels, as in most languages that use Latin letters.
_PRONOUNCEABLE = r"^[^aeiou]?(?:[aeiou]{1,2}(?:ng|ny|[lmnrs][^aeiou]|[^aeiouqx]))+[aeiou]{0,2}$"


def measure_spans(spans: pl.Series, contacts: pl.Series) -> pl.DataFrame:
    """Measure each normalized span, ignoring the parts of its text's concatenated `contacts`.

    In Chinese characters, `length` counts all of it, `chinese_length` its Chinese part and
    `word_length` its real words.
    `has_negation` and `has_objection` say whether it contains a word of those lists.
    """
    ignored = build_word_pattern(*WORD_LISTS["fillers"], *WORD_LISTS["contact_words"])
    content = spans.str.replace_all(f"{_NON_WORD}|{ignored}", " ")
    chinese_length = content.str.count_matches(f"[{_HAN}]")
    chinese = spans.str.replace_all(f"[^{_HAN}]+", "")
    is_chinese_clause = (
        pl.Series(compute_segmentation_costs(chinese))
        <= MAX_COST_PER_CHARACTER * chinese.str.len_chars()
    )
    words = _measure_words(content, contacts)
    objections = build_word_pattern(*WORD_LISTS["objections"], *load_built_in_phrases()["warning"])
    return pl.DataFrame(
        {
            "chinese_length": chinese_length,
            "length": chinese_length + words["length"],
            "word_length": chinese_length * is_chinese_clause + words["word_length"],
            "has_negation": spans.str.contains(build_word_pattern(*WORD_LISTS["negations"])),
            "has_objection": spans.str.contains(objections),
        }
    ).cast({pl.selectors.integer(): pl.Int64})


def has_objecting_clause(texts: pl.Series) -> pl.Series:
    """Whether each raw text begins or ends with a short clause that objects to the rest.

    Single characters are left out, since without a second text 假 may be part of 假一赔十.
    """
    objection = build_word_pattern(*(word for word in WORD_LISTS["objections"] if len(word) > 1))
    clause = f"[^{_CLAUSE_BREAK}]{{0,4}}(?:{objection})[^{_CLAUSE_BREAK}]{{0,4}}"
    breaks = f"[{_CLAUSE_BREAK}]"
    return texts.str.contains(f"(?i)^{clause}{breaks}|{breaks}{clause}{breaks}*$")


def _measure_words(content: pl.Series, contacts: pl.Series) -> pl.DataFrame:
    """Return `length` and `word_length` for the words of each span that are not Chinese."""
    word, letter_count = pl.col("word"), pl.col("word").str.len_chars()
    spans = pl.DataFrame({"word": content.str.extract_all(f"[^{_HAN} ]+"), "contacts": contacts})
    words = (
        spans.with_row_index("span")
        .explode("word")
        .drop_nulls("word")
        .filter(~pl.col("contacts").str.contains(word, literal=True))
    )
    is_latin = word.str.contains("^[a-z]+$")
    has_english = words.select((is_latin & (letter_count > 2)).any()).item()
    is_english = word.is_in(load_english_words().implode()) if has_english else pl.lit(False)
    is_plausible = (letter_count >= 4) & (~is_latin | word.str.contains(_PRONOUNCEABLE))
    word_length = (
        pl.when(is_english | (is_plausible & (~is_latin | (letter_count >= 6))))
        .then(WORD_LENGTH)
        .otherwise(is_plausible.cast(pl.Int32))
    )
    totals = words.group_by("span").agg(
        length=letter_count.clip(upper_bound=WORD_LENGTH).sum(), word_length=word_length.sum()
    )
    indices = pl.select(span=pl.int_range(len(content), dtype=pl.UInt32))
    return indices.join(totals, on="span", how="left", maintain_order="left").fill_null(0)
