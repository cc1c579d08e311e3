"""Terminal output for verdicts: their subjects, statuses and reasons."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from microclust.cli.formatting import format_count, print_field, print_table

if TYPE_CHECKING:
    from microclust.moderation.verdicts import DayChange
    from microclust.store.queries.verdicts import VerdictRecord

SOURCE_DESCRIPTIONS = {
    "comment": "judged individually",
    "account": "its account was judged",
    "direct": "judged with its cluster",
    "contact": "has a judged contact",
    "inherited": "matches a judged text in the same role",
}
"""By `verdict_source`."""

EXCLUSION_DESCRIPTIONS = {
    "commentary": "commentary, such as a quotation or a warning",
    "mention": "names the contact without clearly offering it, as a complaint does",
    "payload_added": "has a contact or phrase that the judged text lacks",
    "payload_removed": "lacks the judged text's contact or phrase",
    "conflict": "the same text was judged both spam and ok",
    "reworded": "a clause differs from the judged text",
    "other_account": "not by one of the judged accounts",
    "original": "the original that other accounts copied",
    "copy": "copies of another comment",
    "other_role": "has another role",
    "judged": "already has another verdict",
}
"""By the `exclusion` of a comment, or of a cluster in a judged family."""


def describe_resolution(verdict_source: str | None, exclusion: str | None) -> str | None:
    """Return why a comment has its verdict, or why a verdict does not reach it."""
    if verdict_source:
        return SOURCE_DESCRIPTIONS[verdict_source]
    return exclusion and EXCLUSION_DESCRIPTIONS[exclusion]


def describe_subject(record: VerdictRecord) -> str:
    match record.subject_kind:
        case "campaign":
            return f"campaign {record.campaign_id}"
        case "family":
            return f"campaign {record.campaign_id} and its family"
        case kind:
            return f"{kind} {record.author or record.comment_id or record.contact}"


def describe_status(record: VerdictRecord) -> str:
    match record.status:
        case "undone":
            return f"undone by {record.undone_by}" if record.undone_by else "undone"
        case "superseded" if record.superseded_by:
            return f"superseded by {record.superseded_by}"
        case "active" if record.active_count < record.cluster_count:
            return f"active on {record.active_count} of {record.cluster_count} clusters"
        case status:
            return status.replace("_", " ")


def format_verdict(record: VerdictRecord) -> str:
    return f"{record.verdict} ({record.category})" if record.category else record.verdict


def summarize_verdict(record: VerdictRecord) -> str:
    moderator = f", by {record.moderator}" if record.moderator else ""
    subject = describe_subject(record)
    return f"verdict {record.verdict_id}: {format_verdict(record)} on {subject}{moderator}"


def print_changes(changes: Iterable[DayChange]) -> None:
    lines = [
        f"{day}: {format_count(comment_count, 'comment')} to {verdict or 'no verdict'}"
        for day, verdict, comment_count in changes
    ]
    print_field("Changed", *lines or ["no comment's verdict"])


def print_history(records: Iterable[VerdictRecord]) -> None:
    rows = [
        {
            "Id": record.verdict_id,
            "Verdict": [record.verdict, record.category],
            "Status": describe_status(record),
            "Moderator, UTC": [record.moderator, f"{record.judged_at:%F %R}"],
            "Subject and note": [
                describe_subject(record) + _format_day(record),
                record.text,
                record.note,
            ],
        }
        for record in records
    ]
    print_table(rows)


def _format_day(record: VerdictRecord) -> str:
    if record.day is None:
        return ""
    return f" {'from' if record.subject_kind == 'account' else 'on'} {record.day}"
