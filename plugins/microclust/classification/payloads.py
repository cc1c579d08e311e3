"""Separates a text's payload from the rest, which may be an innocent remark that a bot copied."""

import polars as pl

from microclust.classification.prediction import analyze_texts
from microclust.settings import ScoringSettings
from microclust.text.clause_splitting import split_clauses
from microclust.text.markup import HASHTAG_DELIMITER
from microclust.text.phrase_matching import SELLING_KINDS, find_phrases

MIN_PAYLOAD_POINTS = 0.4
MIN_REMARK_BYTES = 18


def split_payloads(
    texts: pl.DataFrame, rule_trust: float, settings: ScoringSettings
) -> pl.DataFrame:
    """Return index, payload and remark for those of the analyzed `texts` that have both.

    The payload runs from the first to the last clause in which the rules find evidence. Where
    the rules are not trusted, it does not explain why a text is spam, and none is split.
    """
    clauses = (
        texts.with_row_index()
        .filter(rule_trust * pl.col("text_points") >= MIN_PAYLOAD_POINTS)
        .select("index", text=split_clauses(pl.col("own_text"), HASHTAG_DELIMITER))
        .explode("text")
    )
    clauses = analyze_texts(clauses, settings)
    phrases = find_phrases(clauses["normalized"], settings)
    selling_rows = phrases.filter(pl.col("kind").is_in(SELLING_KINDS))["index"]
    has_evidence, is_payload = pl.col("has_evidence"), pl.col("is_payload")
    return (
        clauses.with_columns(
            has_evidence=(pl.col("text_points") > 0)
            | pl.int_range(pl.len(), dtype=pl.UInt32).is_in(selling_rows.implode())
        )
        .with_columns(
            is_payload=(has_evidence.cum_max() & has_evidence.cum_max(reverse=True)).over("index")
        )
        .group_by("index", maintain_order=True)
        .agg(
            payload=pl.col("text").filter(is_payload).str.join(),
            remark=pl.col("text").filter(~is_payload).str.join(),
        )
        .filter(pl.col("payload") != "", pl.col("remark").str.len_bytes() >= MIN_REMARK_BYTES)
    )
