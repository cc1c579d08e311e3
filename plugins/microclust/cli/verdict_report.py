"""Prints what a verdict judged, changed, superseded and left out."""

from collections import Counter
from collections.abc import Sequence

import polars as pl
from sqlalchemy import Connection

from microclust.cli.formatting import format_count, print_field, sanitize_terminal_text
from microclust.cli.verdict_formatting import (
    EXCLUSION_DESCRIPTIONS,
    describe_resolution,
    describe_status,
    describe_subject,
    format_verdict,
    print_changes,
    summarize_verdict,
)
from microclust.clustering.reference_search import find_matches
from microclust.moderation.verdict_targets import parse_match_settings
from microclust.moderation.verdicts import ExcludedCluster, JudgedText, VerdictReport
from microclust.store.queries.clusters import read_clusters
from microclust.store.queries.lookup import (
    ArchivedComment,
    ResolutionCount,
    StoredComment,
    count_verdict_resolutions,
    get_lookup_key,
    iter_comments,
    list_archived_comments,
    read_excluded_comments,
)
from microclust.store.queries.rows import RowRange
from microclust.store.queries.runs import find_current_run
from microclust.store.queries.verdicts import VerdictRecord, list_verdicts, read_verdicts

MAX_LINES_PER_FIELD = 10
MAX_HISTORY_LENGTH = 1000
SAMPLE_TEXT_COUNT = 3
SAMPLE_COMMENT_COUNT = 100
"""The texts shown for an account or a contact come from this many of its latest comments."""


def print_verdict_report(connection: Connection, report: VerdictReport) -> None:
    """Print the `report` of a single verdict. The last line ends in the command that undoes it."""
    [record] = read_verdicts(connection, report.verdict_ids).values()
    counts = count_verdict_resolutions(connection, record)
    texts = report.texts or _sample_texts(connection, record, counts)
    judged = [f"{day}: {sanitize_terminal_text(text)}" for day, text in texts]
    print_field("Judged", *_truncate_lines(judged) or [_describe_absence(connection)])
    if record.subject_kind == "account" and record.day:
        print_field("First day", f"{record.day}; for an earlier one, pass --day")
    print_changes(report.changes)
    superseded = read_verdicts(connection, report.superseded_ids).values()
    print_field("Superseded", *map(_describe_superseded, superseded))
    print_field("Still active", *_describe_differing_verdicts(connection, record))
    excluded_clusters = _describe_excluded_clusters(connection, report.excluded_clusters)
    counts += _count_excluded_matches(connection, record, report)
    print_field(
        "Left out", *_truncate_lines(excluded_clusters), *_describe_unaffected(record, counts)
    )
    subject = describe_subject(record)
    outcome = sanitize_terminal_text(f"{subject[0].upper()}{subject[1:]}: {format_verdict(record)}")
    print(f"{outcome}. To undo: microclust undo {record.verdict_id}")


def _describe_absence(connection: Connection) -> str:
    cause = "" if find_current_run(connection) else ", as this database has no published run"
    return f"no stored comment{cause}; it applies to later runs"


def _sample_texts(
    connection: Connection, record: VerdictRecord, counts: Sequence[ResolutionCount]
) -> list[JudgedText]:
    """Return distinct texts that a verdict on an account or a contact applies to."""
    if (key := get_lookup_key(record)) is None:
        return []
    days = dict.fromkeys(count.day for count in counts)
    archived = list_archived_comments(connection, key, None, SAMPLE_COMMENT_COUNT)
    comments: list[StoredComment | ArchivedComment] = [
        *iter_comments(connection, key, days, SAMPLE_COMMENT_COUNT),
        *(comment for comment in archived if comment.day >= (record.day or comment.day)),
    ]
    covered = [comment for comment in comments if comment.verdict_id == record.verdict_id]
    texts = Counter(JudgedText(comment.day, comment.text) for comment in covered or comments)
    return [text for text, _ in texts.most_common(SAMPLE_TEXT_COUNT)]


def _describe_superseded(record: VerdictRecord) -> str:
    remainder = f"; still {describe_status(record)}" if record.status == "active" else ""
    return summarize_verdict(record) + remainder


def _describe_differing_verdicts(connection: Connection, record: VerdictRecord) -> list[str]:
    """A verdict on one day's cluster does not supersede those on the campaign's other days."""
    if record.campaign_id is None or record.verdict == "none":
        return []
    history = list_verdicts(
        connection, RowRange(MAX_HISTORY_LENGTH), campaign_id=record.campaign_id
    )
    lines = [
        f"{summarize_verdict(other)}, for {other.day}; to end it, undo {other.verdict_id}"
        for other in history
        if other.status == "active"
        and other.verdict not in (record.verdict, "none")
        and other.day != record.day
    ]
    return _truncate_lines(lines)


def _describe_excluded_clusters(
    connection: Connection, excluded_clusters: Sequence[ExcludedCluster]
) -> list[str]:
    # A cluster that the family verdict left out can still have a verdict, even an inherited one.
    stored = read_clusters(connection, (cluster.cluster_id for cluster in excluded_clusters))
    verdicts = {cluster_id: cluster.verdict for cluster_id, cluster in stored.items()}
    return [
        f"campaign {cluster.campaign_id}, {format_count(cluster.size, 'comment')} "
        f"with {_describe_value(verdicts.get(cluster.cluster_id))}: "
        f"{EXCLUSION_DESCRIPTIONS[cluster.exclusion]}: {sanitize_terminal_text(cluster.text)}"
        for cluster in excluded_clusters
    ]


def _count_excluded_matches(
    connection: Connection, record: VerdictRecord, report: VerdictReport
) -> list[ResolutionCount]:
    """Count the judged day's comments that match a judged cluster but do not inherit its verdict.

    A stored exclusion does not name its verdict, so the texts are matched again.
    """
    if record.campaign_id is None or record.verdict == "none" or record.day is None:
        return []
    listed_ids = [cluster.cluster_id for cluster in report.excluded_clusters]
    excluded = read_excluded_comments(connection, record.day).filter(
        ~pl.col("cluster_id").is_in(listed_ids).fill_null(False)
    )
    if excluded.is_empty() or (run := find_current_run(connection, record.day)) is None:
        return []
    judged_texts = pl.Series([judged.text for judged in report.texts], dtype=pl.String)
    matches = find_matches(excluded["text"], judged_texts, parse_match_settings(run.settings))
    counts = excluded["exclusion"].gather(matches["text"].unique()).value_counts()
    return [ResolutionCount(record.day, None, None, *row) for row in sorted(counts.iter_rows())]


def _describe_unaffected(record: VerdictRecord, counts: Sequence[ResolutionCount]) -> list[str]:
    """Describe the counted comments whose verdict is not the one that was given."""
    totals = Counter[tuple[str | None, str]]()
    for count in counts:
        if (count.verdict or "none") != record.verdict:
            # Only `ok` on a contact can miss a comment without storing an exclusion.
            reason = describe_resolution(count.verdict_source, count.exclusion)
            key = count.verdict, reason or "has another contact, or is commentary"
            totals[key] += count.comment_count
    return [
        f"{format_count(total, 'comment')} with {_describe_value(verdict)}: {reason}"
        for (verdict, reason), total in totals.most_common()
    ]


def _describe_value(verdict: str | None) -> str:
    return f"the verdict {verdict}" if verdict else "no verdict"


def _truncate_lines(lines: list[str]) -> list[str]:
    if len(lines) <= MAX_LINES_PER_FIELD:
        return lines
    return [*lines[:MAX_LINES_PER_FIELD], f"and {len(lines) - MAX_LINES_PER_FIELD:,} more"]
