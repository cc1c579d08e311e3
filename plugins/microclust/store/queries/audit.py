"""A run's audit samples, for judging."""

from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, literal, select

from microclust.settings import Verdict
from microclust.store.queries.rows import read_rows
from microclust.store.queries.runs import RunSummary
from microclust.store.report_sql import select_audit_verdict
from microclust.store.tables import audit_comments, comments

type Population = Literal["unflagged", "automatic"]


class SampledComment(NamedTuple):
    record: int
    population: Population
    author: str | None
    post: str | None
    posted_at: datetime | None
    text: str
    verdict: Verdict | None
    """The verdict on this comment alone. One that reaches it in any other way is not an audit."""


def list_sampled_comments(connection: Connection, run: RunSummary) -> list[SampledComment]:
    """List both samples, interleaved in the order of drawing."""
    sampled = audit_comments.c
    is_sampled = (comments.c.run_id == sampled.run_id) & (comments.c.record == sampled.record)
    query = (
        select(
            *sampled["record", "population"],
            *comments.c["author", "post", "posted_at", "text"],
            select_audit_verdict(literal(run.day)),
        )
        .join_from(audit_comments, comments, is_sampled)
        .where(sampled.run_id == run.run_id)
        # The hash decides which of a pair comes first, so that the order hides the population.
        .order_by(sampled.position, sampled.text_hash, sampled.record)
    )
    return read_rows(connection, SampledComment, query)
