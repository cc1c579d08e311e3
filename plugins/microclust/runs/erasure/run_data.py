"""Erases what the nightly runs derived from the removed comments."""

import json
from typing import Any

import polars as pl
from sqlalchemy import Connection, exists, select

from microclust.moderation.text_index import delete_indexes
from microclust.moderation.verdict_counts import update_verdict_counts
from microclust.moderation.verdict_refresh import refresh_clusters
from microclust.runs.erasure.batches import execute_in_batches, read_in_batches
from microclust.runs.erasure.comment_removal import RemovedComments
from microclust.runs.erasure.personal_data import PersonalData
from microclust.scoring.reason_messages import describe_evidence
from microclust.store.bulk_io import update_frame
from microclust.store.search_index import filter_search_index, write_search_index
from microclust.store.tables import (
    accounts,
    campaign_variants,
    clusters,
    comments,
    contact_scores,
    contacts,
)


def erase_from_runs(
    connection: Connection, removed: RemovedComments, personal: PersonalData
) -> None:
    """Update the clusters, accounts, contact scores, campaigns and indexes."""
    _update_clusters(connection, removed.stored, personal)
    _update_accounts(connection, removed, personal)
    update_verdict_counts(connection, removed.stored, removed.stored.clear())

    has_use = exists().where(
        *(contacts.c[key] == contact_scores.c[key] for key in ("run_id", "value"))
    )
    statement = contact_scores.delete().where(~has_use)
    execute_in_batches(connection, statement, contact_scores.c.value, removed.contacts)

    variants = removed.stored.filter(pl.col("text").is_in(personal.texts.implode()))["variant"]
    execute_in_batches(
        connection, campaign_variants.delete(), campaign_variants.c.variant, variants.drop_nulls()
    )
    for (run_id,), run_comments in removed.stored.group_by("run_id"):
        search_segments = filter_search_index(connection, run_id, run_comments["record"])
        delete_indexes(connection, run_id)
        write_search_index(connection, run_id, search_segments)


def _update_clusters(connection: Connection, stored: pl.DataFrame, personal: PersonalData) -> None:
    """Delete the emptied clusters, and give the others their remaining comments' values."""
    cluster_ids = stored["cluster_id"].drop_nulls()
    members = read_in_batches(connection, select(comments), comments.c.cluster_id, cluster_ids)
    emptied_ids = set(cluster_ids).difference(members["cluster_id"])
    execute_in_batches(connection, clusters.delete(), clusters.c.cluster_id, emptied_ids)

    representatives = members.sort(
        "is_representative", "similarity", "record", descending=[True, True, False], nulls_last=True
    ).unique("cluster_id", keep="first")
    marks = representatives.select("run_id", "record", is_representative=True, similarity=1.0)
    update_frame(connection, comments, marks)

    counts = members.group_by("cluster_id").agg(
        size=pl.len(),
        variants=pl.col("variant").n_unique(),
        authors=pl.col("author").drop_nulls().n_unique(),
        posts=pl.col("post").drop_nulls().n_unique(),
    )
    rows = (
        read_in_batches(connection, select(clusters), clusters.c.cluster_id, cluster_ids)
        .join(counts, on="cluster_id", suffix="_left")
        .join(representatives.select("cluster_id", "text"), on="cluster_id")
        .with_columns(has_same_text=pl.col("text") == pl.col("sample_text"))
    )
    keeps_group = pl.col("has_same_text") & ~personal.build_mention_filter(pl.col("group_key"))
    updated = rows.select(
        "cluster_id",
        *(
            pl.col(name).clip(upper_bound=pl.col(f"{name}_left"))
            for name in ("size", "variants", "authors", "posts")
        ),
        pl.when("has_same_text").then("keywords"),
        pl.when(keeps_group).then(pl.col("group_id", "group_key")),
        sample_text="text",
    )
    evidence = _filter_evidence(rows["evidence"], rows["has_same_text"], personal)
    update_frame(connection, clusters, updated.hstack(evidence))
    refresh_clusters(connection, rows["cluster_id"])


def _update_accounts(
    connection: Connection, removed: RemovedComments, personal: PersonalData
) -> None:
    execute_in_batches(connection, accounts.delete(), accounts.c.author, personal.authors)
    rows = read_in_batches(connection, select(accounts), accounts.c.author, removed.authors)
    evidence = _filter_evidence(rows["evidence"], pl.Series([True] * len(rows)), personal)
    update_frame(connection, accounts, rows.select("run_id", "author").hstack(evidence))


def _filter_evidence(
    documents: pl.Series, has_same_text: pl.Series, personal: PersonalData
) -> pl.DataFrame:
    """Return evidence and reasons without the signals that may quote a removed comment."""

    def is_personal(signal: dict[str, Any], keeps_words: bool) -> bool:
        if "value" in signal:
            # The evidence shows only the start of a long contact.
            return bool(personal.contacts.str.contains(signal["value"], literal=True).any())
        return "profile" in signal or ("words" in signal and not keeps_words)

    rows = []
    for document, keeps_words in zip(documents.fill_null("[]"), has_same_text, strict=True):
        signals = [
            signal for signal in json.loads(document) if not is_personal(signal, keeps_words)
        ]
        evidence = json.dumps(signals, ensure_ascii=False, separators=(",", ":"))
        rows.append((evidence, "; ".join(describe_evidence(evidence))))
    return pl.DataFrame(rows, {"evidence": pl.String, "reasons": pl.String}, orient="row")
