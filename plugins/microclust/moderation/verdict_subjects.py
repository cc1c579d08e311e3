"""Validates what a moderator names, and converts it to the subject columns of `verdicts`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, select

from microclust.clustering.reference_search import find_matches
from microclust.errors import ConflictError, MicroclustError, NotFoundError
from microclust.moderation.comment_archive import find_archived_day
from microclust.moderation.comment_lookup import CommentLocation, locate_comments
from microclust.moderation.verdict_matching import build_role_exclusion
from microclust.moderation.verdict_targets import parse_match_settings, read_clusters
from microclust.roles.comparison import compare_roles
from microclust.store.bulk_io import build_in_condition
from microclust.store.column_types import MAX_INDEXED_LENGTH, sanitize_text
from microclust.store.tables import campaigns, clusters, comments, contacts, current_runs, runs
from microclust.text.anonymous_authors import is_identifiable_author
from microclust.text.contacts import extract_contacts


@dataclass(frozen=True, kw_only=True)
class Subjects:
    """The things to judge. Each gets a verdict of its own."""

    campaign_ids: Sequence[int] = ()
    cluster_ids: Sequence[int] = ()
    includes_families: bool = False
    """Whether the verdict on each campaign and cluster extends to its family."""
    authors: Sequence[str] = ()
    contacts: Sequence[str] = ()
    comment_ids: Sequence[str] = ()
    records: Sequence[tuple[int, int]] = ()
    """Comments by run_id and record, which unlike an id is never ambiguous."""
    day: date | None = None
    """The day of the campaigns and comment ids, and the first day for the accounts."""


@dataclass(frozen=True)
class Subject:
    columns: dict[str, Any]
    """Values for `verdicts`."""
    comment_condition: ColumnElement[bool] | None = None


def resolve_subjects(connection: Connection, subjects: Subjects) -> list[Subject]:
    """Return each distinct subject, or raise an error if any is invalid."""
    day = subjects.day
    resolved = []
    cluster_ids = list(subjects.cluster_ids)
    for campaign_id in dict.fromkeys(subjects.campaign_ids):
        if cluster_id := _find_campaign_cluster(connection, campaign_id, day):
            cluster_ids.append(cluster_id)
        else:
            resolved.append(Subject({"campaign_id": campaign_id}))
    resolved += _resolve_clusters(connection, cluster_ids, subjects.includes_families)
    resolved += [_resolve_account(author, day) for author in dict.fromkeys(subjects.authors)]
    values = dict.fromkeys(normalize_contact(connection, value) for value in subjects.contacts)
    resolved += [Subject({"contact": value}) for value in values]
    records = list(subjects.records)
    comment_ids = dict.fromkeys(map(sanitize_text, subjects.comment_ids))
    locations = locate_comments(connection, comments.c.comment_id, comment_ids, day)
    for comment_id in comment_ids:
        if location := locations.get(comment_id):
            records.append(_get_only_record(comment_id, location))
        else:
            resolved.append(_resolve_archived_comment(connection, comment_id, day))
    resolved += [_resolve_record(connection, *key) for key in dict.fromkeys(records)]
    if not resolved:
        raise MicroclustError("Name a campaign, cluster, account, contact or comment to judge.")
    return resolved


def validate_name(name: str, description: str) -> None:
    if not 0 < len(name) <= MAX_INDEXED_LENGTH:
        raise MicroclustError(
            f"{description} must have 1 to {MAX_INDEXED_LENGTH} characters, not {len(name)}."
        )


def normalize_contact(connection: Connection, contact: str) -> str:
    """Return the stored spelling of `contact`, which may have a prefix or a disguise."""
    validate_name(contact := contact.strip(), "A contact")
    query = select(contacts.c.value).where(contacts.c.run_id.in_(select(runs.c.run_id)))
    for spelling in contact, contact.lower():
        if connection.scalar(query.where(contacts.c.value == spelling).limit(1)):
            return spelling
    # A bare id or number is a contact only after a prefix.
    for text in contact, f"加微信 {contact}", f"QQ {contact}":
        values = extract_contacts(pl.Series([text.encode(errors="replace").decode()]))[
            "value"
        ].unique()
        if len(values) > 1:
            raise MicroclustError(f"{contact!r} has {len(values)} contacts. Name one at a time.")
        if len(values):
            return str(values.item())
    raise MicroclustError(
        f"{contact!r} is not a contact. "
        "Give a domain, link, e-mail address, phone number or chat id."
    )


def _find_campaign_cluster(
    connection: Connection, campaign_id: int, day: date | None
) -> int | None:
    """Return the campaign's cluster on `day` or its latest, or None if no current run has one."""
    is_campaign = build_in_condition(campaigns.c.campaign_id, [campaign_id])
    if connection.scalar(select(campaigns.c.campaign_id).where(is_campaign)) is None:
        raise NotFoundError(f"There is no campaign {campaign_id}.")
    is_current = clusters.c.run_id.in_(select(current_runs.c.run_id))
    history = read_clusters(connection, (clusters.c.campaign_id == campaign_id) & is_current).sort(
        "day"
    )
    if day:
        if (on_day := history.filter(day=day)).is_empty():
            raise NotFoundError(f"Campaign {campaign_id} has no cluster on {day}.")
        return int(on_day["cluster_id"][0])
    if history.is_empty():
        return None
    _require_unambiguous_text(connection, history.tail(2))
    return int(history["cluster_id"][-1])


def _require_unambiguous_text(connection: Connection, history: pl.DataFrame) -> None:
    """The moderator may have read the previous day's queue, if that entry is still unjudged."""
    previous, latest = history.head(1), history.tail(1)
    query = select(clusters.c.verdict_id).where(clusters.c.cluster_id == previous["cluster_id"][0])
    if len(history) < 2 or connection.scalar(query) is not None:
        return
    settings = parse_match_settings(previous["settings"][0])
    comparison = compare_roles(latest["text"], previous["text"], settings)
    exclusion = (
        comparison.with_columns(verdict=pl.lit("spam")).select(build_role_exclusion()).item()
    )
    if exclusion or find_matches(latest["text"], previous["text"], settings).is_empty():
        raise ConflictError(
            f"The text of campaign {latest['campaign_id'][0]} changed between {previous['day'][0]} "
            f"and {latest['day'][0]}. Give the day of the entry that you read, with --day."
        )


def _resolve_clusters(
    connection: Connection, cluster_ids: Sequence[int], includes_families: bool
) -> list[Subject]:
    query = select(*clusters.c["cluster_id", "campaign_id", "family_id"])
    rows = connection.execute(query.where(build_in_condition(clusters.c.cluster_id, cluster_ids)))
    stored = {row.cluster_id: row for row in rows}
    resolved = []
    for cluster_id in dict.fromkeys(cluster_ids):
        if (cluster := stored.get(cluster_id)) is None:
            raise NotFoundError(f"There is no cluster {cluster_id}.")
        if cluster.campaign_id is None:
            raise ConflictError(
                f"Cluster {cluster_id} is in a trial, which has no campaigns. "
                "Publish its run first."
            )
        columns = {"campaign_id": cluster.campaign_id, "cluster_id": cluster_id}
        resolved.append(
            Subject(columns | {"family_id": cluster.family_id if includes_families else None})
        )
    return resolved


def _resolve_account(author: str, day: date | None) -> Subject:
    validate_name(author, "An account's name")
    if not pl.select(
        is_identifiable_author(pl.lit(author.encode(errors="replace").decode()))
    ).item():
        raise MicroclustError(
            f"{author!r} is a name that many people share, not an account. "
            "Judge its comments or their clusters."
        )
    return Subject({"author": author, "day": day})


def _resolve_archived_comment(connection: Connection, comment_id: str, day: date | None) -> Subject:
    if (archived_day := find_archived_day(connection, comment_id, day)) is None:
        raise NotFoundError(
            f"No stored comment has the id {comment_id!r}{f' on {day}' if day else ''}."
        )
    return Subject({"comment_id": comment_id, "day": archived_day})


def _get_only_record(comment_id: str, location: CommentLocation) -> tuple[int, int]:
    day, run_id, records = location
    if len(records) > 1:
        raise ConflictError(
            f"{len(records)} comments have the id {comment_id!r} on {day}. "
            "Judge the right one on the review page."
        )
    return run_id, records[0]


def _resolve_record(connection: Connection, run_id: int, record: int) -> Subject:
    condition = build_in_condition(comments.c.run_id, [run_id]) & build_in_condition(
        comments.c.record, [record]
    )
    comment = connection.execute(
        select(comments.c.comment_id, runs.c.day).where(
            condition, runs.c.run_id == comments.c.run_id
        )
    ).first()
    if comment is None:
        raise NotFoundError(f"Run {run_id} has no stored comment with the record number {record}.")
    return Subject({"comment_id": comment.comment_id, "day": comment.day}, condition)
