"""Lists of a run's stored comments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

import polars as pl
from sqlalchemy import Connection, exists, func, select

from microclust.settings import Verdict
from microclust.store import bulk_io
from microclust.store.column_types import Query
from microclust.store.queries.rows import (
    CountedRows,
    RowRange,
    read_counted_rows,
    select_top_per_group,
)
from microclust.store.queries.verdicts import VerdictFilter, build_verdict_condition
from microclust.store.tables import comments, contacts, current_runs, runs
from microclust.store.views import run_comments, stored_comments


class Comment(NamedTuple):
    record: int
    comment_id: str
    cluster_id: int | None
    author: str | None
    post: str | None
    posted_at: datetime | None
    text: str
    role: str | None
    exclusion: str | None
    """Why a verdict on a similar text or on a contact does not apply."""
    verdict: Verdict | None = None
    """This and the remaining fields are None unless the comment's run is current."""
    verdict_source: str | None = None
    category: str | None = None


class RepeatedText(NamedTuple):
    text: str
    comment_count: int


@dataclass(frozen=True)
class CommentFilter:
    run_id: int
    cluster_id: int | None = None
    verdict: VerdictFilter = "all"
    """Applies only with `cluster_id`."""
    comment_id: str | None = None
    author: str | None = None
    contact: str | None = None
    is_set_aside: bool = False
    """Selects the comments that exceeded the comparison budget."""


def list_comments(
    connection: Connection, comment_filter: CommentFilter, row_range: RowRange
) -> CountedRows[Comment]:
    """Select the record numbers first, so that only the range's texts and verdicts are read."""
    records = read_counted_rows(connection, int, _select_records(comment_filter), row_range)
    rows = read_comments(connection, comment_filter.run_id, records.rows)
    return CountedRows(rows, records.total_count)


def list_comments_after(
    connection: Connection,
    comment_filter: CommentFilter,
    row_range: RowRange,
    after_record: int | None,
) -> list[Comment]:
    """Unlike `list_comments`, it counts nothing, so it stops reading at the end of the range."""
    query = _select_records(comment_filter).where(comments.c.record > (after_record or 0))
    records = connection.scalars(row_range.restrict_query(query)).all()
    return read_comments(connection, comment_filter.run_id, records)


def _select_records(comment_filter: CommentFilter) -> Query:
    record, run_id = comments.c.record, comment_filter.run_id
    query = select(record).where(comments.c.run_id == run_id).order_by(record)
    for name in ("cluster_id", "comment_id", "author"):
        if (value := getattr(comment_filter, name)) is not None:
            query = query.where(comments.c[name] == value)
    if comment_filter.verdict != "all":
        with_verdict = select(run_comments.c.record).where(
            run_comments.c.cluster_id == comment_filter.cluster_id,
            build_verdict_condition(run_comments, comment_filter.verdict),
        )
        query = query.where(record.in_(with_verdict))
    if comment_filter.contact is not None:
        with_contact = select(contacts.c.record).where(
            contacts.c.run_id == run_id, contacts.c.value == comment_filter.contact
        )
        query = query.where(record.in_(with_contact))
    if comment_filter.is_set_aside:
        # The column has no index, so the run's count avoids a scan in the usual case.
        has_flood = exists().where(runs.c.run_id == run_id, runs.c.set_aside > 0)
        query = query.where(has_flood, comments.c.set_aside)
    return query


def read_comments(connection: Connection, run_id: int, records: Sequence[int]) -> list[Comment]:
    verdict_fields = tuple(Comment._field_defaults)
    verdict_query = select(*stored_comments.c["record", *verdict_fields]).where(
        stored_comments.c.run_id == run_id, stored_comments.c.record.in_(records)
    )
    verdicts = {record: values for record, *values in connection.execute(verdict_query)}
    query = (
        select(*comments.c[Comment._fields[: -len(verdict_fields)]])
        .where(comments.c.run_id == run_id, comments.c.record.in_(records))
        .order_by(comments.c.record)
    )
    return [Comment(*row, *verdicts.get(row.record, ())) for row in connection.execute(query)]


def read_texts(connection: Connection, run_id: int, records: Sequence[int]) -> dict[int, str]:
    """Map record numbers to texts. Callers read texts last, so that no query sorts them."""
    query = select(*comments.c["record", "text"]).where(
        comments.c.run_id == run_id, comments.c.record.in_(records)
    )
    return {row.record: row.text for row in connection.execute(query)}


def read_texts_by_id(
    connection: Connection, keys: Sequence[tuple[date, str]]
) -> dict[tuple[date, str], str]:
    """Map each (day, comment_id) in `keys` that identifies one current comment to its text."""
    day, comment_id = current_runs.c.day, comments.c.comment_id
    query = (
        select(day, comment_id, func.min(comments.c.text))
        .join_from(current_runs, comments, comments.c.run_id == current_runs.c.run_id)
        .where(day.in_({key[0] for key in keys}), comment_id.in_({key[1] for key in keys}))
        .group_by(day, comment_id)
        .having(func.count() == 1)
    )
    return {(row[0], row[1]): row[2] for row in connection.execute(query)}


def read_ids_to_delete(connection: Connection, run_id: int, **scope: int) -> pl.Series:
    """Return the ids of a current run's spam. `scope` may name a cluster_id or a family_id."""
    columns = stored_comments.c
    query = (
        select(columns.comment_id)
        .filter_by(run_id=run_id, verdict="spam", **scope)
        # Such an id is a row number, which may equal the site's id for another comment.
        .where(columns.id_source != "missing")
        .order_by(columns.record)
    )
    return bulk_io.read_frame(connection, query).to_series().unique(maintain_order=True)


def iter_cluster_frames(connection: Connection, cluster_id: int) -> Iterator[pl.DataFrame]:
    """Read all of a cluster's comments in batches, for download."""
    columns = run_comments.c
    query = select(
        *columns["comment_id", "author", "post", "posted_at", "text", "similarity", "verdict"]
    )
    query = query.where(columns.cluster_id == cluster_id).order_by(columns.record)
    return bulk_io.iter_frames(connection, query)


def list_author_texts(
    connection: Connection, run_id: int, authors: Sequence[str], limit: int
) -> dict[str, list[RepeatedText]]:
    """Map each of `authors` to its `limit` most frequent variants."""
    query = select(comments.c.author).where(
        comments.c.run_id == run_id, comments.c.author.in_(authors)
    )
    return _list_repeated_texts(connection, run_id, query, limit)


def list_contact_texts(
    connection: Connection, run_id: int, values: Sequence[str], limit: int
) -> dict[str, list[RepeatedText]]:
    """Map each of the contacts `values` to the `limit` most frequent variants that contain it."""
    query = (
        select(contacts.c.value)
        .join(comments, comments.c.record == contacts.c.record)
        .where(contacts.c.run_id == run_id, comments.c.run_id == run_id)
        .where(contacts.c.value.in_(values))
    )
    return _list_repeated_texts(connection, run_id, query, limit)


def _list_repeated_texts(
    connection: Connection, run_id: int, key_query: Query, limit: int
) -> dict[str, list[RepeatedText]]:
    """`key_query` selects one column, the key, for rows of `comments`."""
    [key] = key_query.selected_columns
    first_record = func.min(comments.c.record)
    variants = key_query.add_columns(
        first_record.label("record"), func.count().label("comment_count")
    ).group_by(key, comments.c.variant)
    order = [func.count().desc(), first_record.asc()]
    rows = connection.execute(select_top_per_group(variants, key, order, limit)).all()
    texts = read_texts(connection, run_id, [row.record for row in rows])
    repeated_texts = defaultdict(list)
    for value, record, comment_count in rows:
        repeated_texts[value].append(RepeatedText(texts[record], comment_count))
    return repeated_texts
