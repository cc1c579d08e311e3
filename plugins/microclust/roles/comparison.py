"""Compares the roles of two similar texts: a `text` and the `reference` that it matches."""

import numpy as np
import polars as pl
from rapidfuzz import fuzz, process

from microclust.roles.clauses import measure_spans
from microclust.roles.novel_spans import find_novel_spans
from microclust.roles.profiles import build_profiles
from microclust.runtime.parallel import map_in_threads
from microclust.settings import PhraseSettings
from microclust.text.factorization import factorize_texts
from microclust.text.normalization import normalize_texts
from microclust.text.phonetic_tokens import convert_to_pinyin

PAIRS_PER_BATCH = 25_000

# Lengths are in Chinese characters. Authors comment before or after a text, whereas a difference
# in its middle is usually a template's slot, so that must be longer to count.
MIN_ADDED_LENGTH_AT_EDGE, MIN_ADDED_LENGTH = 2, 4
MIN_REPLACED_LENGTH_AT_EDGE, MIN_REPLACED_LENGTH = 4, 6
# A negation or an objection counts in a span of real words, or in one that is this short.
MAX_SHORT_SPAN_LENGTH = 2
# Indel similarities of pinyin, from 0 to 100. Unrelated clauses have about 40.
MIN_RESPELLING_SIMILARITY = 60
MIN_PAYLOAD_SIMILARITY = 80

COMPARISON_SCHEMA = pl.Schema(
    dict.fromkeys(
        [
            "adds_commentary",  # The text adds a clause, a negation, an objection or a report.
            "omits_commentary",  # The reference does.
            "replaces_clause",  # The text has real words where the reference has something else.
            "reference_replaces_clause",  # The same, with the text and the reference swapped.
            "adds_payload",  # The text has a payload of a kind that the reference lacks.
            "omits_payload",  # The reference has.
            "changes_payload",  # The text has a contact or phrase that the reference lacks.
            "keeps_contacts",  # The reference has contacts, and the text has all of them.
            "omits_hashtag",  # Only the reference has a hashtag, and it has no payload.
            "has_payload",
        ],
        pl.Boolean,
    )
)

HAS_DIFFERENT_ROLE = pl.any_horizontal(
    "adds_commentary", "omits_commentary", "adds_payload", "omits_payload"
)
IS_REWORDED = pl.col("replaces_clause") | pl.col("reference_replaces_clause")
IS_COMMENTARY = pl.col("adds_commentary") | (
    pl.col("replaces_clause") & ~pl.col("reference_replaces_clause")
)


def compare_roles(
    texts: pl.Series, references: pl.Series, settings: PhraseSettings
) -> pl.DataFrame:
    """Return `COMPARISON_SCHEMA` for each pair of raw texts. Pairs may repeat."""
    pairs = pl.DataFrame({"text": texts, "reference": references})
    if pairs.is_empty():
        return COMPARISON_SCHEMA.to_frame()
    distinct = pairs.unique(maintain_order=True)
    batches = map_in_threads(
        lambda batch: batch.hstack(_compare_batch(batch, settings)),
        distinct.iter_slices(PAIRS_PER_BATCH),
    )
    compared = pairs.join(pl.concat(batches), on=pairs.columns, how="left", maintain_order="left")
    return compared.select(*COMPARISON_SCHEMA)


def _compare_batch(pairs: pl.DataFrame, settings: PhraseSettings) -> pl.DataFrame:
    """Evaluate both directions of every pair at once: first as given, then swapped."""
    distinct_texts, text_ids = factorize_texts(pl.concat([pairs["text"], pairs["reference"]]))
    profiles = build_profiles(distinct_texts, settings)
    other_ids = pl.concat([text_ids.tail(len(pairs)), text_ids.head(len(pairs))])
    directed = profiles[text_ids].hstack(profiles[other_ids].rename(lambda name: f"other_{name}"))

    spans = find_novel_spans(profiles["normalized"], text_ids, other_ids)
    directed = (
        directed.with_row_index("pair")
        .join(_classify_spans(spans, directed), on="pair", how="left", maintain_order="left")
        .with_columns(pl.selectors.boolean().fill_null(False))
    )
    directed = directed.hstack(_count_novel_payload(directed))
    forward, backward = directed.head(len(pairs)), directed.tail(len(pairs))
    added, omitted = _evaluate_direction(forward, backward), _evaluate_direction(backward, forward)
    return forward.select(
        "has_payload",
        adds_commentary=added["commentary"] | forward["negates"] | backward["negates_by_word_edit"],
        omits_commentary=omitted["commentary"] | backward["negates"],
        replaces_clause="replaces_clause",
        reference_replaces_clause=backward["replaces_clause"],
        adds_payload=added["payload"],
        omits_payload=omitted["payload"],
        changes_payload=pl.col("novel_contact_count") + pl.col("novel_phrase_count") > 0,
        keeps_contacts=(pl.col("other_contacts").list.len() > 0)
        & (backward["novel_contact_count"] == 0),
        omits_hashtag=pl.col("other_has_hashtag")
        & ~pl.col("has_hashtag")
        & ~pl.col("other_has_payload"),
    )


def _evaluate_direction(side: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """Return whether `side` adds `commentary` or a `payload` to `other`."""
    # One contact in place of another is a rotation, also if the extractor missed one of them.
    novel_identifiers = pl.col("other_identifiers").list.set_difference("identifiers")
    has_unparsed_contact = (novel_identifiers.list.len() > 0).cast(pl.Int64)
    replaced_count = pl.max_horizontal(pl.lit(other["novel_contact_count"]), has_unparsed_contact)
    adds_contact = pl.col("novel_contact_count") > replaced_count
    # A scam copies an appeal and replaces its phone number.
    redirects_appeal = (pl.col("novel_contact_count") > 0) & pl.col("has_appeal")
    # Unless `adds_contact`, a contact on this side has a counterpart, even if that is unparsed.
    other_has_payload = pl.col("other_has_payload") | (pl.col("contacts").list.len() > 0)
    adds_first_phrase = (pl.col("novel_phrase_count") > 0) & ~other_has_payload
    adds_quotation = pl.col("is_quoting") & ~pl.col("other_is_quoting") & pl.col("has_novel_span")
    adds_report = pl.col("has_report") & ~pl.col("other_has_report")
    return side.select(
        commentary=pl.col("adds_clause") | adds_quotation | adds_report,
        payload=adds_contact | (redirects_appeal & ~pl.col("has_selling_word")) | adds_first_phrase,
    )


def _classify_spans(spans: pl.DataFrame, directed: pl.DataFrame) -> pl.DataFrame:
    """Summarize each pair's novel spans."""

    def measure_span_column(column: str, contacts_column: str) -> pl.DataFrame:
        contacts = directed[contacts_column].list.join(" ").str.to_lowercase()
        return measure_spans(spans[column], contacts.gather(spans["pair"]))

    counterparts = measure_span_column("counterpart", "other_contacts").rename(
        lambda name: f"other_{name}"
    )
    spans = spans.hstack(measure_span_column("span", "contacts")).hstack(counterparts)
    word_length, is_at_edge = pl.col("word_length"), pl.col("is_at_edge")
    # Random letters at an edge are a suffix, which is not what the span replaces.
    other_length = (
        pl.when(is_at_edge)
        .then(pl.max_horizontal("other_chinese_length", "other_word_length"))
        .otherwise("other_length")
    )

    is_lexical = (word_length > 0) | (pl.col("length") <= MAX_SHORT_SPAN_LENGTH)
    # Where the counterpart is noise, it is probably the same word, obfuscated.
    is_counterpart_lexical = (other_length == 0) | (pl.col("other_word_length") > 0)
    negates = pl.col("has_negation") & ~pl.col("other_has_negation") & is_counterpart_lexical
    adds_objection = pl.col("has_objection") & ~pl.col("other_has_objection")
    adds_objection &= is_counterpart_lexical | is_at_edge
    min_added_length = (
        pl.when(is_at_edge & (other_length == 0))
        .then(MIN_ADDED_LENGTH_AT_EDGE)
        .otherwise(MIN_ADDED_LENGTH)
    )
    min_replaced_length = (
        pl.when(is_at_edge).then(MIN_REPLACED_LENGTH_AT_EDGE).otherwise(MIN_REPLACED_LENGTH)
    )
    spans = spans.with_columns(
        negates=is_lexical & negates,
        adds_clause=(word_length - other_length >= min_added_length)
        | (is_lexical & adds_objection),
        replaces_clause=(word_length >= min_replaced_length) & (other_length > 0),
    )
    rows = spans.select(
        (
            (pl.col("adds_clause") | pl.col("replaces_clause")) & (pl.col("counterpart") != "")
        ).arg_true()
    ).to_series()
    similarities = _compare_pinyin(spans["span"][rows], spans["counterpart"][rows], partial=False)
    is_respelling = pl.repeat(False, len(spans), eager=True).scatter(
        rows, similarities >= MIN_RESPELLING_SIMILARITY
    )
    is_word_edit = (pl.col("length") <= MAX_SHORT_SPAN_LENGTH) | ((other_length > 0) & ~is_at_edge)
    return (
        spans.with_columns(pl.col("adds_clause", "replaces_clause") & ~pl.lit(is_respelling))
        .group_by("pair")
        .agg(
            pl.col("negates", "adds_clause", "replaces_clause").any(),
            # Dropping a whole clause, such as 无需押金, does not contradict it.
            negates_by_word_edit=(pl.col("negates") & is_word_edit).any(),
            has_novel_span=pl.lit(True),
        )
    )


def _count_novel_payload(directed: pl.DataFrame) -> pl.DataFrame:
    """Count the contacts and phrases of each text that the other lacks, even obfuscated."""
    counts = {}
    for column, count_name in (
        ("contacts", "novel_contact_count"),
        ("phrases", "novel_phrase_count"),
    ):
        items = (
            directed.filter(pl.col(column).list.len() > 0)
            .select(
                "pair", "other_authored", item=pl.col(column).list.set_difference(f"other_{column}")
            )
            .explode("item")
            .drop_nulls("item")
        )
        similarities = _compare_pinyin(
            normalize_texts(items["item"]), items["other_authored"], partial=True
        )
        novel_pairs = items["pair"].filter(similarities < MIN_PAYLOAD_SIMILARITY)
        counts[count_name] = np.bincount(novel_pairs.to_numpy(), minlength=len(directed))
    return pl.DataFrame(counts)


def _compare_pinyin(left: pl.Series, right: pl.Series, *, partial: bool) -> pl.Series:
    """Return each pair's similarity. With `partial`, that of `left` to any part of `right`."""
    if left.is_empty():
        return pl.Series(dtype=pl.Float32)
    left, right = (convert_to_pinyin(side).str.replace_all(" ", "") for side in (left, right))
    scorer = fuzz.partial_ratio if partial else fuzz.ratio
    similarities = pl.Series(process.cpdist(left.to_list(), right.to_list(), scorer=scorer))
    # `partial_ratio` would otherwise search for the shorter `right` in `left`.
    return (
        similarities * (right.str.len_chars() >= left.str.len_chars()) if partial else similarities
    )
