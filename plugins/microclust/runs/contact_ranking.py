"""Scores a run's contacts together with their uses on the nights before it."""

from collections.abc import Iterator
from datetime import date
from itertools import chain

import polars as pl
from sqlalchemy import Connection, select

from microclust.clustering.frame_store import coalesce_frames
from microclust.runs.run_rows import list_previous_runs
from microclust.schemas import RunResult
from microclust.scoring.contact_scores import CONTACT_USE_SCHEMA, score_contacts
from microclust.scoring.history_weights import CONTACT_WINDOW_DAYS
from microclust.scoring.profile_features import is_staff
from microclust.store.bulk_io import insert_frame, read_frame, truncate_indexed_text
from microclust.store.id_conditions import iter_id_conditions
from microclust.store.tables import clusters, comments, contact_scores, contacts, verdicts

USES_PER_SLICE = 10_000
MIN_BATCH_BYTES = 2 << 20
"""Each batch has a fixed cost, and most earlier nights have only a few uses."""


def insert_contact_scores(
    connection: Connection, run_id: int, result: RunResult, run_comments: pl.DataFrame
) -> None:
    """Store the score of each contact in `result`. `run_comments` includes those that have one."""
    day = result.settings.get_day()
    uses = result.contacts.with_columns(truncate_indexed_text(result.contacts["value"]))
    uses = uses.join(run_comments.filter(~is_staff(pl.col("staff"))), on="row")
    tonight = (
        batch.join(result.verdicts.verdicts, on="verdict_id", how="left").with_columns(
            pl.col("variant").reinterpret(signed=True),
            truncate_indexed_text(batch["author"]),
            day=day,
        )
        for batch in uses.iter_slices(USES_PER_SLICE)
    )
    earlier = _read_earlier_uses(connection, uses["value"].unique(), day)
    frames = (
        frame.select(*CONTACT_USE_SCHEMA).cast(CONTACT_USE_SCHEMA)
        for frame in chain([CONTACT_USE_SCHEMA.to_frame()], tonight, earlier)
    )
    scores = score_contacts(coalesce_frames(frames, MIN_BATCH_BYTES), result.settings)
    insert_frame(connection, contact_scores, scores, run_id=run_id)


def _read_earlier_uses(
    connection: Connection, values: pl.Series, day: date
) -> Iterator[pl.DataFrame]:
    # Contacts are not joined to comments in SQL, which PostgreSQL plans as a quadratic loop for a
    # run that its statistics do not cover yet.
    comment_query = (
        select(
            *comments.c["record", "author", "text", "variant", "role", "exclusion"],
            clusters.c.family_id.label("family"),
            verdicts.c.verdict,
        )
        .outerjoin_from(comments, clusters, clusters.c.cluster_id == comments.c.cluster_id)
        .outerjoin(verdicts, verdicts.c.verdict_id == comments.c.verdict_id)
        .where(comments.c.is_staff.is_(None))
    )
    for run_day, run_id in list_previous_runs(connection, day, CONTACT_WINDOW_DAYS).items():
        contact_query = select(*contacts.c["record", "kind", "value"]).filter_by(run_id=run_id)
        uses = read_frame(connection, contact_query).filter(pl.col("value").is_in(values.implode()))
        for batch in uses.sort("record").iter_slices(USES_PER_SLICE):
            for has_record in iter_id_conditions(comments.c.record, batch["record"]):
                query = comment_query.where(comments.c.run_id == run_id, has_record)
                yield batch.join(read_frame(connection, query), on="record").with_columns(
                    day=run_day
                )
