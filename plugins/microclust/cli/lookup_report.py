"""Prints what is stored about a comment, an account or a contact. It never writes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from sqlalchemy import Connection

from microclust.cli.formatting import format_count, print_field, print_table
from microclust.cli.verdict_formatting import (
    describe_resolution,
    format_verdict,
    print_history,
    summarize_verdict,
)
from microclust.errors import NotFoundError
from microclust.store.queries.clusters import read_clusters
from microclust.store.queries.lookup import (
    ArchivedComment,
    DailyAccountScore,
    LookupKey,
    ResolutionCount,
    StoredComment,
    count_resolutions,
    iter_comments,
    list_archived_comments,
    list_comment_contacts,
    list_comments,
    read_daily_account_scores,
)
from microclust.store.queries.rows import RowRange
from microclust.store.queries.runs import list_published_days
from microclust.store.queries.verdicts import VerdictRecord, find_verdict, list_verdicts


def print_comment(connection: Connection, comment_id: str, day: date | None, limit: int) -> None:
    """Print each comment that has `comment_id` on `day`, or on the latest day that has one.

    The archive is read only if no current run has that id.
    """
    key = LookupKey("comment", comment_id)
    days = [day] if day else list_published_days(connection)
    daily_comments = (list_comments(connection, key, candidate, limit) for candidate in days)
    if not (comments := next(filter(None, daily_comments), None)):
        if not (archived := list_archived_comments(connection, key, day, limit=1)):
            raise _make_not_found_error(key, day)
        _print_archived_comment(connection, archived[0])
        return
    for index, comment in enumerate(comments):
        if index:
            print()
        _print_comment_content(connection, comment)
        _print_comment_cluster(connection, comment)
        _print_comment_verdict(connection, comment, comment.exclusion)


def print_account(connection: Connection, author: str, day: date | None, limit: int) -> None:
    history = list_verdicts(connection, RowRange(limit), author=author)
    scores = read_daily_account_scores(connection, author)
    _print_subject(connection, LookupKey("account", author), day, limit, history, scores)


def print_contact(connection: Connection, value: str, day: date | None, limit: int) -> None:
    history = list_verdicts(connection, RowRange(limit), contact=value)
    _print_subject(connection, LookupKey("contact", value), day, limit, history, {})


def _make_not_found_error(key: LookupKey, day: date | None) -> NotFoundError:
    noun = "id" if key.kind == "comment" else key.kind
    return NotFoundError(
        f"No stored comment has the {noun} {key.value!r}{f' on {day}' if day else ''}. "
        "A comment with no cluster, contact, verdict or suspect author is counted but not stored."
    )


def _print_comment_content(connection: Connection, comment: StoredComment) -> None:
    id_note = "" if comment.id_source == "site" else " (a row number, not the site's id)"
    contacts = list_comment_contacts(connection, comment)
    print_field("Comment", f"{comment.comment_id} on {comment.day}{id_note}")
    print_field("Author", comment.author)
    print_field("Post", comment.post)
    print_field("Time", f"{comment.posted_at:%F %T} UTC" if comment.posted_at else None)
    print_field("Text", comment.text)
    print_field("Contacts", ", ".join(f"{kind} {value}" for kind, value in contacts))
    print_field("Role", comment.role)


def _print_comment_cluster(connection: Connection, comment: StoredComment) -> None:
    if comment.cluster_id is None:
        print_field("Cluster", "none, so it has no score")
        return
    cluster = read_clusters(connection, [comment.cluster_id])[comment.cluster_id]
    size = format_count(cluster.size, "comment")
    print_field(
        "Cluster",
        f"{cluster.cluster_id} of campaign {cluster.campaign_id}, with {size}",
        cluster.sample_text if cluster.sample_text != comment.text else None,
    )
    print_field("Score", str(cluster.score), cluster.reasons)


def _print_archived_comment(connection: Connection, comment: ArchivedComment) -> None:
    print_field("Comment", f"{comment.comment_id} on {comment.day}")
    print_field("Author", comment.author)
    print_field("Post", comment.post)
    print_field("Text", comment.text)
    print_field("Archived", f"{_describe_last_action(comment)}; it is no longer in its day's run")
    _print_comment_verdict(connection, comment, exclusion=None)


def _describe_last_action(comment: ArchivedComment) -> str:
    return "deleted" if comment.is_spam else "restored"


def _print_comment_verdict(
    connection: Connection, comment: StoredComment | ArchivedComment, exclusion: str | None
) -> None:
    reason = describe_resolution(comment.verdict_source, exclusion)
    verdict_id = comment.verdict_id if comment.verdict_source else None
    record = find_verdict(connection, verdict_id) if verdict_id else None
    if record is None:
        print_field("Verdict", "none")
        print_field("Why", f"excluded from a verdict: {reason}" if reason else "no verdict applies")
        return
    print_field("Verdict", format_verdict(record))
    print_field("Why", reason, f"{summarize_verdict(record)}, at {record.judged_at:%F %R} UTC")
    print_field("Judged text", record.text if record.text != comment.text else None)
    print_field("Note", record.note)


def _print_subject(
    connection: Connection,
    key: LookupKey,
    day: date | None,
    limit: int,
    history: Sequence[VerdictRecord],
    scores: Mapping[date, DailyAccountScore],
) -> None:
    counts = count_resolutions(connection, key, day)
    archived = list_archived_comments(connection, key, day, limit)
    if not (counts or archived or history):
        raise _make_not_found_error(key, day)
    days = dict.fromkeys(count.day for count in counts)
    comments = list(iter_comments(connection, key, days, limit))
    total_count = sum(count.comment_count for count in counts)
    active = next((record for record in history if record.status == "active"), None)

    print_field(key.kind.capitalize(), key.value)
    print_field("Verdict", format_verdict(active) if active else "none")
    print_field("Comments", f"{total_count:,} stored, {len(comments):,} listed")
    if history:
        print()
        print_history(history)
    if counts:
        print()
        _print_daily_counts(counts, scores)
        print()
        _print_comment_table(connection, comments)
    if archived:
        print()
        _print_archived_comment_table(archived)


def _print_daily_counts(
    counts: Sequence[ResolutionCount], scores: Mapping[date, DailyAccountScore]
) -> None:
    totals_by_day = defaultdict[date, Counter[str | None]](Counter)
    for count in counts:
        totals_by_day[count.day][count.verdict] += count.comment_count
    score_texts = {day: f"{score}: {reasons}" for day, score, reasons in scores.values()}
    rows = [
        {"Day": day, "Spam": totals["spam"], "Ok": totals["ok"], "No verdict": totals[None]}
        | ({"Account's score": score_texts.get(day)} if scores else {})
        for day, totals in totals_by_day.items()
    ]
    print_table(rows)


def _print_comment_table(connection: Connection, comments: Sequence[StoredComment]) -> None:
    clusters = read_clusters(connection, {comment.cluster_id or 0 for comment in comments})
    rows = []
    for comment in comments:
        cluster = clusters.get(comment.cluster_id or 0)
        reason = describe_resolution(comment.verdict_source, comment.exclusion)
        prefix = f"verdict {comment.verdict_id}" if comment.verdict else "excluded"
        rows.append(
            {
                "Comment": [comment.comment_id, comment.day, comment.author],
                "Campaign": cluster and cluster.campaign_id,
                "Score": cluster and cluster.score,
                "Verdict": comment.verdict,
                "Text and why": [comment.text, reason and f"{prefix}: {reason}"],
            }
        )
    print_table(rows)


def _print_archived_comment_table(comments: Sequence[ArchivedComment]) -> None:
    rows = [
        {
            "Archived comment": [comment.comment_id, comment.day, comment.author],
            "Status": _describe_last_action(comment),
            "Text": comment.text,
        }
        for comment in comments
    ]
    print_table(rows)
