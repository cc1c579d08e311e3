"""A person's decision on the deletions that the circuit breaker holds."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import TypedDict

from sqlalchemy import Engine, func, select

from microclust.delivery.delivery_log import DeliveryLog
from microclust.store.database import open_transaction
from microclust.store.queries.deliveries import read_comment_counts
from microclust.store.tables import actions, deliveries


class HeldDeletions(TypedDict):
    """The held deletions of one destination and day. It is serializable as JSON."""

    destination: str
    day: str
    deletion_count: int
    comment_count: int | None
    """None if the day was pruned."""
    last_action_id: int


def list_held_deletions(engine: Engine, names: Collection[str]) -> list[HeldDeletions]:
    group_key = deliveries.c.destination, actions.c.day
    query = (
        select(*group_key, func.count(), func.max(actions.c.action_id))
        .join_from(deliveries, actions, deliveries.c.action_id == actions.c.action_id)
        .where(deliveries.c.destination.in_(names), deliveries.c.state == "held")
        .group_by(*group_key)
        .order_by(*group_key)
    )
    with open_transaction(engine) as connection:
        comment_counts = read_comment_counts(connection)
        return [
            HeldDeletions(
                destination=destination,
                day=str(day),
                deletion_count=deletion_count,
                comment_count=comment_counts.get(day),
                last_action_id=last_action_id,
            )
            for destination, day, deletion_count, last_action_id in connection.execute(query)
        ]


def record_decision(
    engine: Engine, groups: Iterable[HeldDeletions], *, is_approved: bool, user: str
) -> None:
    """Approve or reject the deletions in `groups`. Any that were held later remain held."""
    with open_transaction(engine) as connection:
        for group in groups:
            group_ids = select(actions.c.action_id).where(
                actions.c.day == date.fromisoformat(group["day"]),
                actions.c.action_id <= group["last_action_id"],
            )
            DeliveryLog(connection, group["destination"]).update_rows(
                deliveries.c.state == "held",
                deliveries.c.action_id.in_(group_ids),
                state="pending" if is_approved else "rejected",
                decided_by=user,
            )
