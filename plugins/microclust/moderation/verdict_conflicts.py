"""Detects that another moderator has judged a subject differently."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, and_, or_, select

from microclust.errors import ConflictError
from microclust.moderation.verdict_subjects import Subject
from microclust.store.tables import clusters, verdict_targets, verdicts


class VerdictConflictError(ConflictError):
    """Another moderator gave a different verdict that the caller has not seen."""

    def __init__(self, verdict_id: int, verdict: str, moderator: str | None) -> None:
        super().__init__(
            f"{moderator or 'Another moderator'} has judged this {verdict} (verdict {verdict_id})."
        )
        self.verdict_id, self.verdict, self.moderator = verdict_id, verdict, moderator


def require_no_conflict(
    connection: Connection,
    subjects: Sequence[Subject],
    verdict: str,
    moderator: str,
    last_seen_verdict_id: int,
) -> None:
    """Raise `VerdictConflictError` for the newest such verdict after `last_seen_verdict_id`."""
    unseen = select(*verdicts.c["verdict_id", "verdict", "moderator"]).where(
        verdicts.c.verdict_id > last_seen_verdict_id,
        verdicts.c.undone_at.is_(None),
        verdicts.c.superseded_by.is_(None),
        verdicts.c.verdict.not_in([verdict, "none"]),
        verdicts.c.moderator.is_distinct_from(moderator),
    )
    if connection.execute(unseen.limit(1)).first() is None:
        return
    conflicts = [
        row
        for subject in subjects
        for row in connection.execute(unseen.where(_is_on_subject(subject, verdict)))
    ]
    if conflicts:
        raise VerdictConflictError(*max(conflicts, key=lambda row: row.verdict_id))


def _is_on_subject(subject: Subject, verdict: str) -> ColumnElement[bool]:
    """Select the verdicts on `subject`, and those that `verdict` would displace from it."""
    columns = subject.columns
    if "campaign_id" not in columns:
        names = [name for name in columns if name != "day" or "comment_id" in columns]
        return and_(*(verdicts.c[name] == columns[name] for name in names))
    name = "family_id" if columns.get("family_id") else "cluster_id"
    is_selected = clusters.c[name] == columns.get(name)
    # Verdicts on comments and accounts outrank a cluster's, and `none` leaves those on contacts.
    sources = ["direct", "inherited"] if verdict == "none" else ["direct", "contact", "inherited"]
    is_displaced = is_selected & clusters.c.verdict_source.in_(sources)
    target = verdict_targets.c
    return or_(
        verdicts.c.verdict_id.in_(select(clusters.c.verdict_id).where(is_displaced)),
        verdicts.c.verdict_id.in_(
            select(target.verdict_id)
            .join_from(clusters, verdict_targets, target.campaign_id == clusters.c.campaign_id)
            .where(is_selected, target.superseded_by.is_(None))
        ),
    )
