"""Erases the subjects and snapshots of verdicts, and keeps their effect on other comments."""

import secrets
from dataclasses import replace

import polars as pl
from sqlalchemy import Connection, func, select

from microclust.moderation.comment_identity import hash_texts
from microclust.moderation.verdict_matching import match_verdicts
from microclust.moderation.verdict_refresh import refresh_verdicts
from microclust.runs.erasure.batches import execute_in_batches, read_in_batches
from microclust.runs.erasure.comment_removal import ERASED_TEXT, RemovedComments
from microclust.runs.erasure.personal_data import PersonalData
from microclust.schemas import TARGET_KEY, VerdictSnapshot
from microclust.store.bulk_io import insert_frame, update_frame
from microclust.store.queries.verdicts import ERASED_SUBJECT_FORMAT, ERASED_SUBJECT_TOKEN_BYTES
from microclust.store.tables import (
    archived_comments,
    comments,
    runs,
    verdict_authors,
    verdict_comments,
    verdict_contacts,
    verdict_targets,
    verdicts,
)

_COMMENT_COLUMNS = ("comment_id", "author", "text", "verdict_id", "verdict_source")


def erase_from_verdicts(
    connection: Connection, removed: RemovedComments, personal: PersonalData
) -> list[int]:
    """Return the ids of the verdicts whose subject was an erased name or contact."""
    for column, values in [
        (verdict_authors.c.author, personal.authors),
        (verdict_contacts.c.value, personal.contacts),
    ]:
        execute_in_batches(connection, column.table.delete(), column, values)
    ended_ids = [
        *_replace_subjects(connection, "author", personal.authors),
        *_replace_subjects(connection, "contact", personal.contacts),
    ]
    targets = removed.targets.filter(pl.col("text").is_in(personal.texts.implode()))
    if len(targets):
        _replace_target_texts(connection, targets, removed.judged)
    return sorted(ended_ids)


def _replace_subjects(connection: Connection, column_name: str, values: pl.Series) -> list[int]:
    """Give each subject a random placeholder, so that the history keeps its verdicts in order."""
    column = verdicts.c[column_name]
    rows = read_in_batches(connection, select(verdicts.c.verdict_id, column), column, values)
    for value in rows[column_name].unique():
        token = secrets.token_hex(ERASED_SUBJECT_TOKEN_BYTES)
        placeholder = ERASED_SUBJECT_FORMAT.format(token=token)
        connection.execute(verdicts.update().where(column == value).values({column: placeholder}))
    return rows["verdict_id"].to_list()


def _replace_target_texts(
    connection: Connection, targets: pl.DataFrame, judged: pl.DataFrame
) -> None:
    """Replace each judged text by the closest one that it covers, so that it is still inherited."""
    query = select(*verdicts.c["verdict_id", "verdict"])
    values = read_in_batches(connection, query, verdicts.c.verdict_id, targets["verdict_id"])
    targets = targets.join(values, on="verdict_id")
    covered = _read_covered_comments(connection, targets)
    old_matches = _match_targets(covered["text"], targets)
    closest = old_matches.sort("similarity", "text", descending=True).unique(
        TARGET_KEY, keep="first"
    )

    targets = targets.drop("text").join(closest.drop("similarity"), on=TARGET_KEY, how="left")
    surrogates = judged.select("text_hash", "surrogate_hash").unique()
    has_text = pl.col("text").is_not_null()
    targets = targets.join(
        surrogates, on="text_hash", how="left", maintain_order="left"
    ).with_columns(
        # A superseded target must keep matching the snapshot of the verdict that superseded it.
        text_hash=pl.when(has_text & pl.col("superseded_by").is_null())
        .then(hash_texts(targets["text"].fill_null("")))
        .otherwise(pl.col("surrogate_hash").fill_null(-pl.col("verdict_id"))),
        text=pl.col("text").fill_null(ERASED_TEXT),
        is_restricted=pl.col("is_restricted") | ~has_text,
        flood=pl.when(has_text).then("flood"),
    )
    columns = [*TARGET_KEY, "text", "text_hash", "is_restricted", "flood"]
    update_frame(connection, verdict_targets, targets.select(columns))

    pair_key = [*TARGET_KEY, "text"]
    lost = old_matches.join(_match_targets(covered["text"], targets), on=pair_key, how="anti")
    inheriting = covered.filter(verdict_source="inherited")
    _insert_judged_comments(connection, inheriting.join(lost, on=["verdict_id", "text"]))
    refresh_verdicts(connection, targets["verdict_id"].unique().to_list())


def _read_covered_comments(connection: Connection, targets: pl.DataFrame) -> pl.DataFrame:
    """Return the comments that have the verdict of one of `targets`, or are in its cluster."""
    stored = select(runs.c.day, *comments.c[_COMMENT_COLUMNS]).join_from(
        runs, comments, comments.c.run_id == runs.c.run_id
    )
    archived = select(*archived_comments.c["day", *_COMMENT_COLUMNS])
    return pl.concat(
        read_in_batches(connection, query, column, targets[column.name].drop_nulls())
        for query, column in [
            (stored, comments.c.verdict_id),
            (stored, comments.c.cluster_id),
            (archived, archived_comments.c.verdict_id),
        ]
    ).unique()


def _match_targets(texts: pl.Series, targets: pl.DataFrame) -> pl.DataFrame:
    """Return `TARGET_KEY`, text and similarity for each of `texts` that a target covers."""
    rows = texts.unique().to_frame("text").with_row_index("row")
    matches = match_verdicts(rows, replace(VerdictSnapshot.create_empty(), texts=targets))
    covering = matches.filter(pl.col("exclusion").is_null()).join(rows, on="row")
    return covering.select(*TARGET_KEY, "text", "similarity")


def _insert_judged_comments(connection: Connection, uncovered: pl.DataFrame) -> None:
    """Attach the verdict directly to the comments that only the erased text matched."""
    last_number = connection.scalar(select(func.max(verdict_comments.c.number))) or 0
    rows = uncovered.with_columns(hash_texts(uncovered["text"]))
    insert_frame(connection, verdict_comments, rows.with_row_index("number", last_number + 1))
