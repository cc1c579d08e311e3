"""The verdicts that other moderators have given since a page was rendered."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, func, select

from microclust.settings import Verdict
from microclust.store.bulk_io import build_in_condition
from microclust.store.tables import verdicts
from microclust.store.views import run_clusters, stored_comments


class RecentVerdict(NamedTuple):
    subject_kind: str
    """cluster, record, author or contact."""
    subject: int | str
    verdict: Verdict
    moderator: str | None


def read_last_verdict_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(verdicts.c.verdict_id))) or 0


def list_categories(connection: Connection) -> list[str]:
    """List the categories that verdicts have used."""
    category = verdicts.c.category
    query = select(category).where(category.is_not(None), verdicts.c.undone_at.is_(None))
    return sorted(connection.scalars(query.distinct()))


def list_recent_verdicts(
    connection: Connection,
    last_seen_verdict_id: int,
    moderator: str,
    *,
    run_id: int,
    cluster_ids: Sequence[int],
    records: Sequence[int],
) -> list[RecentVerdict]:
    """List the active verdicts after `last_seen_verdict_id` that `moderator` did not give.

    Those on accounts and contacts are all listed. Otherwise, only the effective verdicts of
    `cluster_ids` and of the run's `records` are.
    """
    query = select(*verdicts.c["verdict_id", "verdict", "moderator", "author", "contact"]).where(
        verdicts.c.verdict_id > last_seen_verdict_id,
        verdicts.c.moderator.is_distinct_from(moderator),
        verdicts.c.undone_at.is_(None),
        verdicts.c.superseded_by.is_(None),
    )
    unseen = {row.verdict_id: row for row in connection.execute(query.order_by("verdict_id"))}
    if not unseen:
        return []

    def read_verdict_ids(
        view: Table, key: ColumnElement[int], ids: Sequence[int]
    ) -> dict[Any, int]:
        query = select(key, view.c.verdict_id).where(
            view.c.run_id == run_id, build_in_condition(key, ids)
        )
        return {row[0]: row.verdict_id for row in connection.execute(query)}

    verdict_ids_by_kind = {
        "cluster": read_verdict_ids(run_clusters, run_clusters.c.cluster_id, cluster_ids),
        "record": read_verdict_ids(stored_comments, stored_comments.c.record, records),
        "author": {row.author: row.verdict_id for row in unseen.values() if row.author},
        "contact": {row.contact: row.verdict_id for row in unseen.values() if row.contact},
    }
    return [
        RecentVerdict(kind, subject, row.verdict, row.moderator)
        for kind, verdict_ids in verdict_ids_by_kind.items()
        for subject, verdict_id in verdict_ids.items()
        if (row := unseen.get(verdict_id))
    ]
