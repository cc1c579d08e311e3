"""The action feed. `moderation.action_feed` writes it."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal, NamedTuple

import polars as pl
from sqlalchemy import Connection

from microclust.store.bulk_io import iter_frames
from microclust.store.column_types import Query
from microclust.store.queries.rows import read_rows, select_fields
from microclust.store.views import moderation_actions


class Action(NamedTuple):
    """A row of `moderation_actions`. A comment is identified by `day` and `comment_id`."""

    action_id: int
    action: Literal["delete", "restore"]
    day: date
    comment_id: str
    author: str | None
    post: str | None
    text: str | None
    """None once the comment is erased."""
    verdict_id: int
    """For a `restore`, the `ok` verdict that now applies, or else the `spam` verdict that ended."""
    verdict_source: str | None
    """How that verdict reaches the comment. None for a `restore` that leaves it without one."""
    category: str | None
    created_at: datetime


def select_actions(after_id: int) -> Query:
    """Select the fields of `Action` for each action after `after_id`, in commit order."""
    action_id = moderation_actions.c.action_id
    return select_fields(Action, moderation_actions).where(action_id > after_id).order_by(action_id)


def list_actions(connection: Connection, *, after_id: int, limit: int) -> list[Action]:
    """Return the first `limit` actions after `after_id`. Pass 0 to start at the beginning."""
    return read_rows(connection, Action, select_actions(after_id).limit(limit))


def iter_action_frames(connection: Connection, after_id: int) -> Iterator[pl.DataFrame]:
    """Stream all the actions after `after_id`, with the fields of `Action` as columns."""
    return iter_frames(connection, select_actions(after_id).execution_options(stream_results=True))
