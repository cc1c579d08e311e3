"""Reads and writes one destination's cursor and delivery log."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, func, literal, select

from microclust.delivery.planning import LOG_COLUMNS, OPEN_STATES, plan_deliveries
from microclust.delivery.settings import DeliverySettings
from microclust.store.bulk_io import build_in_condition, read_frame
from microclust.store.column_types import IndexedText, UtcNow
from microclust.store.id_conditions import iter_id_conditions
from microclust.store.queries.actions import Action, select_actions
from microclust.store.queries.deliveries import read_comment_counts
from microclust.store.queries.rows import read_rows
from microclust.store.tables import actions, deliveries, destinations
from microclust.store.views import moderation_actions


class DeliveryLog:
    """Creating one locks the destination until the transaction of `connection` ends."""

    def __init__(self, connection: Connection, destination: str) -> None:
        self._connection = connection
        self._destination = destination
        self._is_own_row = deliveries.c.destination == destination
        if not self._update_destination(checked_at=UtcNow()):
            connection.execute(destinations.insert().values(destination=destination))

    def read_last_feed_id(self) -> int:
        return self._connection.scalar(select(func.max(actions.c.action_id))) or 0

    def advance_cursor(self) -> int:
        """Add each action after the cursor to the log as `pending`. Return the new cursor."""
        query = select(destinations.c.last_action_id).filter_by(destination=self._destination)
        old_cursor, new_cursor = self._connection.scalar(query), self.read_last_feed_id()
        new_rows = select(literal(self._destination, IndexedText), actions.c.action_id).where(
            actions.c.action_id > old_cursor, actions.c.action_id <= new_cursor
        )
        self._connection.execute(
            deliveries.insert().from_select(["destination", "action_id"], new_rows)
        )
        self._update_destination(last_action_id=new_cursor)
        return new_cursor

    def update_plan(self, settings: DeliverySettings) -> pl.DataFrame:
        """Cancel, hold and release actions. Return the plan's rows for those that were open."""
        log = self._read_open_days()
        plan = plan_deliveries(
            log.with_columns(old_state="state"),
            read_comment_counts(self._connection),
            settings,
            datetime.now(UTC),
        )
        changes = plan.filter(pl.col("state") != pl.col("old_state"))
        for (state,), rows in changes.group_by("state"):
            self.update_actions(rows["action_id"], state=state)
        return plan.filter(pl.col("old_state").is_in(OPEN_STATES))

    def begin_attempt(self, action_ids: Sequence[int]) -> list[Action]:
        """Count an attempt for those of `action_ids` that are still pending, and return them."""
        query = select(deliveries.c.action_id, deliveries.c.state).where(
            self._is_own_row, build_in_condition(deliveries.c.action_id, action_ids)
        )
        rows = self._connection.execute(query)
        pending_ids = [row.action_id for row in rows if row.state == "pending"]
        self.update_actions(pending_ids, attempts=deliveries.c.attempts + 1)
        is_pending = build_in_condition(moderation_actions.c.action_id, pending_ids)
        return read_rows(self._connection, Action, select_actions(0).where(is_pending))

    def update_actions(self, action_ids: Iterable[int], **values: Any) -> None:
        ids = pl.Series(list(action_ids), dtype=pl.Int64)
        for has_id in iter_id_conditions(deliveries.c.action_id, ids):
            self.update_rows(has_id, **values)

    def update_rows(self, *conditions: ColumnElement[bool], **values: Any) -> None:
        statement = deliveries.update().where(self._is_own_row, *conditions)
        self._connection.execute(statement.values(**values, updated_at=UtcNow()))

    def requeue_undelivered(self) -> None:
        """Make refused and rejected actions pending again."""
        self.update_rows(deliveries.c.state == "refused", state="pending", reason=None)
        self.update_rows(deliveries.c.state == "rejected", state="pending", decided_by=None)

    def set_error(self, code: str | None) -> None:
        self._update_destination(error=code)

    def _update_destination(self, **values: Any) -> int:
        statement = destinations.update().filter_by(destination=self._destination)
        return self._connection.execute(statement.values(values)).rowcount

    def _read_open_days(self) -> pl.DataFrame:
        """Return the log frame of the days that have an open action."""
        rows = (
            select()
            .join_from(deliveries, actions, deliveries.c.action_id == actions.c.action_id)
            .where(self._is_own_row)
        )
        open_days = rows.add_columns(actions.c.day).where(deliveries.c.state.in_(OPEN_STATES))
        days = self._connection.scalars(open_days.distinct()).all()
        columns = {column.name: column for column in (*deliveries.c, *actions.c)}
        query = rows.add_columns(*(columns[name] for name in LOG_COLUMNS))
        return read_frame(self._connection, query.where(actions.c.day.in_(days))).sort("action_id")
