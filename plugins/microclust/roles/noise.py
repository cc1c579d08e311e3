"""Tells whether a span is random characters, as a whole and at its ends.

Characters that are drawn from a small alphabet of common ones often cost as little as words do.
So where the alphabet is known, a span must also be about as probable as words as it is by chance.
"""

import math

import polars as pl

from microclust.roles.clauses import MAX_COST_PER_CHARACTER, measure_spans
from microclust.roles.comparison import MAX_SHORT_SPAN_LENGTH, MIN_ADDED_LENGTH_AT_EDGE
from microclust.text.word_segmentation import compute_segmentation_costs

# The length of a span's end, and the cost in nats under which that end is a clause. The limit for
# each character is below that for a whole span, since several ends are tested.
MAX_END_COSTS = {2: 12.5, 3: 19.5, 4: 29.0, 6: 47.0, 10: 86.0}
MAX_OBJECTION_LENGTH = 4
"""Up to this length, an end that objects has the cost limit of a whole span."""
CHANCE_MARGIN = 3.0
"""A span is random if it is more probable by chance than as words, by this many nats."""
MIN_ALPHABET_SIZE = 500
"""Under a smaller alphabet, ordinary words would be more probable by chance."""
MIN_MEAN_CHARACTER_COUNT = 6
"""With fewer occurrences of each character, a sample would lack part of the alphabet."""
MIN_RELATIVE_FREQUENCY = 0.25
"""A character that is rarer than this fraction of the mean came from a comment on the flood."""

_CHINESE = r"\x{3400}-\x{9fff}"


def infer_alphabet(spans: pl.Series) -> str:
    """Return the Chinese characters that the `spans` are drawn from, or "" if they are too few."""
    characters = spans.str.extract_all(f"[{_CHINESE}]").explode().drop_nulls().rename("character")
    count, mean_count = pl.col("count"), pl.col("count").mean()
    frequent = characters.value_counts().filter(
        mean_count >= MIN_MEAN_CHARACTER_COUNT, count >= MIN_RELATIVE_FREQUENCY * mean_count
    )
    return "".join(frequent["character"].sort())


def is_noise(spans: pl.Series, alphabet: str) -> pl.Series:
    """Return whether each normalized span has no words, no negation and no objection."""
    measures = _measure_spans(spans)
    rows = (measures["word_length"] >= MIN_ADDED_LENGTH_AT_EDGE).arg_true()
    is_random = _is_random(spans[rows], measures["objects"][rows], alphabet)
    contradicts = measures["objects"] & (measures["length"] <= MAX_SHORT_SPAN_LENGTH)
    return (~contradicts).scatter(rows.filter(~is_random), False)


def measure_end_clauses(spans: pl.Series, alphabet: str) -> pl.Series:
    """Return the length of the shortest clause that begins or ends each span, or null if none does.

    Someone who complains about an advert may paste it with its random suffix, which outweighs the
    complaint in the cost of the whole span.
    """
    chinese = spans.str.replace_all(f"[^{_CHINESE}]+", "").to_frame("text").with_row_index()
    text, length, cost = map(pl.col, ["text", "length", "cost"])
    ends = pl.concat(
        chinese.filter(text.str.len_chars() > size).select(
            "index", end, length=size, max_cost=max_cost
        )
        for size, max_cost in MAX_END_COSTS.items()
        for end in (text.str.head(size), text.str.tail(size))
    )
    ends = ends.with_columns(cost=compute_segmentation_costs(ends["text"])).filter(
        cost <= MAX_COST_PER_CHARACTER * length
    )
    objects = _measure_spans(ends["text"])["objects"]
    is_foreign = ~_is_in_alphabet(ends["text"], alphabet) & bool(alphabet)
    clauses = ends.filter(
        (cost <= pl.col("max_cost"))
        | (pl.lit(objects) & (length <= MAX_OBJECTION_LENGTH))
        | is_foreign,
        ~_is_random(ends["text"], objects, alphabet),
    )
    shortest = clauses.group_by("index").agg(length.min())
    return chinese.join(shortest, "index", "left", maintain_order="left")["length"]


def _measure_spans(spans: pl.Series) -> pl.DataFrame:
    measures = measure_spans(spans, pl.repeat("", len(spans), eager=True))
    return measures.with_columns(objects=pl.col("has_negation") | pl.col("has_objection"))


def _is_random(spans: pl.Series, objects: pl.Series, alphabet: str) -> pl.Series:
    """Return whether each span is more probable as a draw from `alphabet` than as words."""
    chance_costs = math.log(max(len(alphabet), MIN_ALPHABET_SIZE)) * spans.str.len_chars()
    # A comment on an advert objects far more often than other words do.
    margins = CHANCE_MARGIN * (1 + objects.cast(pl.Int32))
    word_costs = pl.Series(compute_segmentation_costs(spans))
    return _is_in_alphabet(spans, alphabet) & (word_costs > chance_costs + margins)


def _is_in_alphabet(spans: pl.Series, alphabet: str) -> pl.Series:
    characters = pl.Series(list(alphabet), dtype=pl.String).implode()
    return spans.str.split("").list.eval(pl.element().is_in(characters)).list.all()
