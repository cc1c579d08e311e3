"""The queries behind the topic views. `runs.topic_links` writes the links that they follow."""

from sqlalchemy import Double, FromClause, case, cast, exists, func, select

from microclust.store.column_types import Query
from microclust.store.tables import (
    comments,
    current_topic_runs,
    topic_comments,
    topic_links,
    topics,
)

_days = current_topic_runs


def select_flagged_comments(moderation_queue: FromClause, min_score: int) -> Query:
    """Select day, record and topic_id for the flagged clusters' comments, on days with topics."""
    entry = moderation_queue.c
    is_flagged = (entry.verdict == "spam") | entry.verdict.is_(None) & (entry.score >= min_score)
    # DISTINCT makes SQLite pick these few clusters before it reads any comment.
    queue = (
        select(*entry["day", "run_id", "cluster_id"]).where(is_flagged).distinct().subquery("queue")
    )
    # A lookup, not a join, which a planner could start from all the comments that have a topic.
    topic_id = (
        select(topic_links.c.topic_id)
        .where(topic_links.c.run_id == _days.c.run_id, topic_links.c.record == comments.c.record)
        .correlate(_days, comments)
        .scalar_subquery()
    )
    return (
        select(queue.c.day, comments.c.record, topic_id.label("topic_id"))
        .join_from(queue, _days, _days.c.day == queue.c.day)
        .join(comments, comments.c.cluster_id == queue.c.cluster_id)
        .where(comments.c.run_id == queue.c.run_id)
    )


def select_topic_summary(moderation_queue: FromClause, min_score: int) -> Query:
    members = select_flagged_comments(moderation_queue, min_score).subquery("flagged_comments")
    key = members.c["day", "topic_id"]
    counts = select(*key, func.count().label("comments")).group_by(*key).subquery("spam")
    # Without a nightly run of the same dump, the share is unknown rather than zero.
    has_links = exists().where(topic_links.c.run_id == _days.c.run_id).correlate(_days)
    flagged = case((has_links, func.coalesce(counts.c.comments, 0)))
    return (
        select(
            _days.c.day,
            *(column for column in topics.c if column.name != "run_id"),
            flagged.label("flagged"),
            cast(flagged, Double).op("/")(topics.c.size).label("spam_share"),
            _days.c.run_id,
        )
        .join_from(_days, topics, topics.c.run_id == _days.c.run_id)
        .outerjoin(counts, (counts.c.day == _days.c.day) & (counts.c.topic_id == topics.c.topic_id))
    )


def select_comment_topics() -> Query:
    member, link = topic_comments.c, topic_links.c
    return (
        select(_days.c.day, member.comment_id, member.topic_id, link.record, member.dump_row)
        .join_from(_days, topic_comments, member.run_id == _days.c.run_id)
        .outerjoin(topic_links, (link.run_id == member.run_id) & (link.dump_row == member.dump_row))
    )
