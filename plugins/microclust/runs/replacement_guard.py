"""Keeps a truncated or mistaken dump from replacing its day's current run."""

import json

from sqlalchemy import Connection

from microclust.store.queries.runs import RunSummary, find_current_run, get_run

MIN_MISSING_COMMENTS = 10
"""A smaller difference never withholds a run, since the ratio of two tiny dumps says little."""


def count_comments(run: RunSummary) -> int:
    """Count the rows that were stored, which excludes blank, repeated and rejected ones."""
    return run.clustered + run.alone + run.set_aside


def is_too_small_to_publish(connection: Connection, run_id: int, min_comment_ratio: float) -> bool:
    """Compare a new run with its day's current run. The caller holds the writer lock."""
    run = get_run(connection, run_id)
    current_run = find_current_run(connection, run.day)
    if current_run is None:
        return False
    new_count, current_count = count_comments(run), count_comments(current_run)
    return (
        new_count < min_comment_ratio * current_count
        and current_count - new_count >= MIN_MISSING_COMMENTS
    )


def is_withheld(run: RunSummary) -> bool:
    """Return whether `run` was to be published, but was stored as a trial for its size."""
    return run.status == "trial" and json.loads(run.settings)["publish"]


def format_withheld_warning(run: RunSummary) -> str:
    return (
        f"Run {run.run_id} was stored as a trial, because it has far fewer comments "
        f"({count_comments(run):,}) than the current run of {run.day}. If the dump is complete, "
        f"publish it on its page or with `microclust publish {run.run_id}`."
    )
