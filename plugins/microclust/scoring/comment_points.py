"""The rules' points for single comments, from their texts alone."""

import polars as pl

from microclust.scoring import weights
from microclust.scoring.cluster_points import add_text_points
from microclust.scoring.contact_features import add_contact_weights, compute_contact_features
from microclust.scoring.content_features import compute_phrase_features
from microclust.scoring.label_features import drop_allowed_contacts
from microclust.scoring.obfuscation_features import has_obfuscation
from microclust.scoring.signals import POINT_DECIMALS
from microclust.settings import ScoringSettings
from microclust.text.phrase_matching import find_phrases


def add_comment_points(
    comments: pl.DataFrame, contacts: pl.DataFrame, settings: ScoringSettings
) -> pl.DataFrame:
    """Add text_points and benign_discount, as if each comment were a cluster of its own.

    `comments` has row, text and normalized, from `normalize_for_scoring`.
    """
    normalized = comments["normalized"]
    matches = find_phrases(normalized, settings)
    matches = matches.with_columns(cluster=comments["row"][matches["index"]], fraction=1.0)
    contacts = add_contact_weights(drop_allowed_contacts(contacts, settings), is_whole_run=False)
    # Most comments have no evidence, and skip the formula.
    suspects = comments.select(
        "row",
        "text",
        cluster="row",
        byte_count=normalized.str.len_bytes(),
        obfuscated_comment_count=has_obfuscation(comments["text"]).cast(pl.UInt32),
    ).filter(
        (pl.col("obfuscated_comment_count") > 0)
        | pl.col("row").is_in(pl.concat([matches["cluster"], contacts["row"]]).implode())
    )
    contact_features = compute_contact_features(
        suspects, contacts.with_columns(is_spam_contact=False)
    )
    features = (
        suspects.join(compute_phrase_features(matches), on="cluster", how="left")
        .join(contact_features, on="cluster", how="left")
        .fill_null(0)
        .with_columns(
            size=1,
            allowed_comment_count=0,
            ok_comment_count=0,
            homophone_count=0,
            specificity=weights.SPECIFICITY_BYTE_RAMP("byte_count"),
        )
    )
    results = pl.col("text_points", "benign_discount")
    points = add_text_points(features).select("row", results.round(POINT_DECIMALS))
    return comments.join(points, on="row", how="left", maintain_order="left").with_columns(
        results.fill_null(0)
    )
