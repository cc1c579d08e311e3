"""Finds comments by id or author. That can scan a run, so each query looks for many values."""

from collections.abc import Iterable
from datetime import date
from itertools import batched
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select

from microclust.store.tables import clusters, comments, current_runs
from microclust.store.views import FLAGGED_SCORE

_VALUES_PER_QUERY = 5_000


class CommentLocation(NamedTuple):
    day: date
    run_id: int
    records: list[int]


def locate_comments(
    connection: Connection, column: ColumnElement[str], values: Iterable[str], day: date | None
) -> dict[str, CommentLocation]:
    """Map each of `values` to the current comments that have it in `column`, if there are any.

    They are those of `day`, or else of the latest day that has one.
    """
    days = select(*current_runs.c["day", "run_id"]).order_by(current_runs.c.day.desc())
    locations: dict[str, CommentLocation] = {}
    missing_values = set(values)
    for run in connection.execute(days.where(current_runs.c.day == day) if day else days).all():
        for batch in batched(missing_values, _VALUES_PER_QUERY, strict=False):
            query = select(column, comments.c.record).where(
                comments.c.run_id == run.run_id, column.in_(batch)
            )
            for value, record in connection.execute(query):
                location = locations.setdefault(value, CommentLocation(run.day, run.run_id, []))
                location.records.append(record)
        missing_values.difference_update(locations)
    return locations


def read_first_flagged_days(connection: Connection, authors: Iterable[str]) -> dict[str, date]:
    """Map each of `authors` to the first day on which it is in a flagged cluster, if any."""
    query = (
        select(comments.c.author, func.min(current_runs.c.day))
        .join_from(current_runs, clusters, clusters.c.run_id == current_runs.c.run_id)
        .join(comments, comments.c.cluster_id == clusters.c.cluster_id)
        .where(clusters.c.score >= FLAGGED_SCORE, comments.c.run_id == clusters.c.run_id)
        .group_by(comments.c.author)
    )
    return {
        author: day
        for batch in batched(authors, _VALUES_PER_QUERY, strict=False)
        for author, day in connection.execute(query.where(comments.c.author.in_(batch)))
    }
