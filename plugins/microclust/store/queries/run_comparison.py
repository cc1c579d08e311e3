"""What two runs of one day flag, with the verdicts as truth.

A run's `score` includes the verdicts that it started from, directly and through its classifier, so
the later run would flag all the judged spam whatever its settings. The comparison therefore uses
`rule_score`, and leaves out the small clusters that only a verdict or the classifier kept.
"""

import json
from dataclasses import dataclass
from typing import Literal, NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Connection, Integer, and_, cast, func, or_, select

from microclust.errors import NotFoundError
from microclust.store.bulk_io import build_in_condition, read_frame
from microclust.store.queries.comments import Comment, read_comments
from microclust.store.queries.runs import RunSummary, find_current_run, get_run
from microclust.store.tables import IDS_PER_RUN, clusters
from microclust.store.views import FLAGGED_SCORE, run_comments

type CommentChange = Literal["gained", "lost"]

# `comment_id` alone is ambiguous: it is a row number if the dump has no id column.
COMMENT_KEY = ["comment_id", "variant"]

_VERDICT_COLUMNS = ("verdict", "verdict_source", "category")
_IS_FLAGGED = func.coalesce(clusters.c.rule_score, clusters.c.score) >= FLAGGED_SCORE


class RunCounts(NamedTuple):
    run_id: int
    has_rule_scores: bool
    """False for a run from schema 0001, which is counted by its `score`."""
    clusters: int
    clustered_comments: int
    flagged_clusters: int
    flagged_comments: int
    flagged_spam: int
    flagged_ok: int


@dataclass(frozen=True)
class ChangedComments:
    """The comments that `run` flags and the other run does not."""

    run: RunSummary
    members: pl.DataFrame
    """record, cluster_id and the verdict columns, in queue order."""

    @property
    def comments(self) -> int:
        return len(self.members)

    @property
    def spam(self) -> int:
        return _count_verdicts(self.members, "spam")

    @property
    def ok(self) -> int:
        return _count_verdicts(self.members, "ok")


class RunComparison(NamedTuple):
    old: RunCounts
    new: RunCounts
    gained: ChangedComments
    lost: ChangedComments

    def get_change(self, change: CommentChange) -> ChangedComments:
        return self.gained if change == "gained" else self.lost


def get_run_pair(
    connection: Connection, old_run_id: int | None, new_run_id: int
) -> tuple[RunSummary, RunSummary]:
    """Return two runs of one day. `old_run_id` defaults to that day's current run."""
    new_run = get_run(connection, new_run_id)
    if old_run_id is None:
        old_run = find_current_run(connection, new_run.day)
    else:
        old_run = get_run(connection, old_run_id)
    if old_run is None or old_run.run_id == new_run_id or old_run.day != new_run.day:
        raise NotFoundError("A comparison needs another run of the same day.")
    return old_run, new_run


def diff_settings(old_run: RunSummary, new_run: RunSummary) -> dict[str, tuple[object, object]]:
    """Map each setting that differs, except `publish`, to its old and new value."""
    old_settings, new_settings = json.loads(old_run.settings), json.loads(new_run.settings)
    return {
        name: (old_settings.get(name), value)
        for name, value in new_settings.items()
        if name != "publish" and value != old_settings.get(name)
    }


def compare_runs(connection: Connection, old_run: RunSummary, new_run: RunSummary) -> RunComparison:
    old, new = (_read_flagged_comments(connection, run) for run in (old_run, new_run))
    # A pending verdict on a campaign shows in only one run, but it is the truth for both.
    truth = pl.concat([old, new]).drop_nulls("verdict").unique(COMMENT_KEY, keep="first")
    truth = truth.select(*COMMENT_KEY, *_VERDICT_COLUMNS)
    old, new = (
        flagged.drop(_VERDICT_COLUMNS).join(truth, on=COMMENT_KEY, how="left")
        for flagged in (old, new)
    )
    return RunComparison(
        old=_read_counts(connection, old_run, old),
        new=_read_counts(connection, new_run, new),
        gained=ChangedComments(new_run, new.join(old, on=COMMENT_KEY, how="anti").sort("record")),
        lost=ChangedComments(old_run, old.join(new, on=COMMENT_KEY, how="anti").sort("record")),
    )


def read_changed_comments(
    connection: Connection, run_id: int, members: pl.DataFrame
) -> list[Comment]:
    """Read a slice of `ChangedComments.members`, with their verdicts even in a trial."""
    verdicts = members.select("record", *_VERDICT_COLUMNS).rows_by_key(
        "record", named=True, unique=True
    )
    rows = read_comments(connection, run_id, list(verdicts))
    return [comment._replace(**verdicts[comment.record]) for comment in rows]


def build_comparable_condition(run: RunSummary) -> ColumnElement[bool]:
    """Select the clusters that `run` would have whatever the verdicts."""
    min_size: int = json.loads(run.settings)["min_size"]
    return and_(_is_in_run(run), or_(clusters.c.size >= min_size, _IS_FLAGGED))


def _is_in_run(run: RunSummary) -> ColumnElement[bool]:
    # A range of the primary key is read in order, unlike the index on run_id and score.
    first_id = run.run_id * IDS_PER_RUN
    return clusters.c.cluster_id.between(first_id, first_id + IDS_PER_RUN - 1)


def _read_flagged_comments(connection: Connection, run: RunSummary) -> pl.DataFrame:
    flagged_ids = select(clusters.c.cluster_id).where(_is_in_run(run), _IS_FLAGGED)
    query = select(*run_comments.c["record", "cluster_id", *COMMENT_KEY, *_VERDICT_COLUMNS]).where(
        build_in_condition(run_comments.c.cluster_id, connection.scalars(flagged_ids))
    )
    return read_frame(connection, query)


def _read_counts(connection: Connection, run: RunSummary, flagged: pl.DataFrame) -> RunCounts:
    query = select(
        func.count(),
        func.count(clusters.c.rule_score),
        cast(func.coalesce(func.sum(clusters.c.size), 0), Integer),
    ).where(build_comparable_condition(run))
    cluster_count, rule_score_count, comment_count = connection.execute(query).one()
    return RunCounts(
        run_id=run.run_id,
        has_rule_scores=rule_score_count == cluster_count,
        clusters=cluster_count,
        clustered_comments=comment_count,
        flagged_clusters=flagged["cluster_id"].n_unique(),
        flagged_comments=len(flagged),
        flagged_spam=_count_verdicts(flagged, "spam"),
        flagged_ok=_count_verdicts(flagged, "ok"),
    )


def _count_verdicts(comments: pl.DataFrame, verdict: str) -> int:
    return len(comments.filter(verdict=verdict))
