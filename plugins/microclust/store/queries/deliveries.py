"""Destinations, and the state of each action at each of them. `delivery` writes both."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, func, select

from microclust.store.column_types import Query
from microclust.store.queries.rows import RowRange, group_rows, read_rows, select_fields
from microclust.store.tables import actions, comments, current_runs, destinations, runs
from microclust.store.views import action_deliveries

type DeliveryState = Literal[
    "pending", "held", "delivered", "unchanged", "refused", "rejected", "cancelled"
]


class DestinationStatus(NamedTuple):
    destination: str
    checked_at: datetime
    error: str | None
    """The code of the last request's failure, if the destination was unavailable."""


class Delivery(NamedTuple):
    destination: str
    action_id: int
    action: Literal["delete", "restore"]
    day: date
    comment_id: str
    state: DeliveryState
    reason: str | None
    decided_by: str | None
    updated_at: datetime


def list_destinations(connection: Connection) -> list[DestinationStatus]:
    query = select_fields(DestinationStatus, destinations).order_by(destinations.c.destination)
    return read_rows(connection, DestinationStatus, query)


def count_deliveries(
    connection: Connection, states: Sequence[DeliveryState]
) -> dict[str, Counter[DeliveryState]]:
    """Count each destination's comments whose latest action has one of `states`."""
    group_key = action_deliveries.c["destination", "state"]
    query = _filter_latest(select(*group_key, func.count()), states).group_by(*group_key)
    counts = defaultdict[str, Counter[DeliveryState]](Counter)
    for destination, state, count in connection.execute(query):
        counts[destination][state] = count
    return counts


def list_deliveries(
    connection: Connection, state: DeliveryState, row_range: RowRange
) -> list[Delivery]:
    """List the actions in `state` that no later action has reversed, newest first."""
    columns = action_deliveries.c
    query = _filter_latest(select_fields(Delivery, action_deliveries), [state])
    query = query.order_by(columns.action_id.desc(), columns.destination)
    return read_rows(connection, Delivery, row_range.restrict_query(query))


def read_action_texts(connection: Connection, action_ids: Sequence[int]) -> dict[int, str | None]:
    query = select(*actions.c["action_id", "text"]).where(actions.c.action_id.in_(action_ids))
    return {row.action_id: row.text for row in connection.execute(query)}


def read_comment_deliveries(
    connection: Connection, run_id: int, day: date, records: Sequence[int]
) -> dict[int, list[Delivery]]:
    """Map each of a run's `records` to its last uncancelled action at each destination."""
    id_query = select(*comments.c["record", "comment_id"]).where(
        comments.c.run_id == run_id, comments.c.record.in_(records), comments.c.id_source.is_(None)
    )
    comment_ids = {row.record: row.comment_id for row in connection.execute(id_query)}
    columns = action_deliveries.c
    query = (
        select_fields(Delivery, action_deliveries)
        .where(columns.day == day, columns.comment_id.in_(comment_ids.values()))
        .where(columns.state != "cancelled")
        .order_by(columns.destination, columns.action_id)
    )
    last_deliveries = {
        (delivery.comment_id, delivery.destination): delivery
        for delivery in read_rows(connection, Delivery, query)
    }
    by_comment_id = group_rows(last_deliveries.values(), lambda delivery: delivery.comment_id)
    return {record: by_comment_id[comment_id] for record, comment_id in comment_ids.items()}


def read_comment_counts(connection: Connection) -> dict[date, int]:
    """Map each day to the number of records that its current run read."""
    query = select(current_runs.c.day, runs.c.records).join_from(current_runs, runs)
    return {row.day: row.records for row in connection.execute(query)}


def _filter_latest(query: Query, states: Sequence[DeliveryState]) -> Query:
    return query.where(action_deliveries.c.state.in_(states), action_deliveries.c.is_latest == 1)
