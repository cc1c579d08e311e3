"""Removes the subject's comments from each table that has a row for a comment."""

import secrets
from dataclasses import dataclass
from datetime import date

import polars as pl
from sqlalchemy import ColumnElement, Connection, Table, exists, select

from microclust.errors import ConflictError, MicroclustError
from microclust.moderation.comment_identity import hash_texts
from microclust.moderation.site_ids import SITE_KEY
from microclust.runs.erasure.batches import execute_in_batches, read_in_batches
from microclust.schemas import TARGET_KEY
from microclust.store.bulk_io import read_frame, truncate_indexed_text, update_frame
from microclust.store.column_types import sanitize_text
from microclust.store.tables import (
    actions,
    archived_comments,
    archived_contacts,
    audit_comments,
    comments,
    contacts,
    runs,
    verdict_authors,
    verdict_comment_texts,
    verdict_comments,
    verdict_targets,
)
from microclust.text.anonymous_authors import is_identifiable_author

ERASED_TEXT = "[erased]"


@dataclass(frozen=True, kw_only=True)
class ErasureSubject:
    """Either an account, or a comment id on `day` or on every day."""

    author: str | None = None
    comment_id: str | None = None
    day: date | None = None

    def __post_init__(self) -> None:
        if (self.author is None) == (self.comment_id is None):
            raise MicroclustError("Name what to erase with either --account or --comment.")
        if self.author is None:
            return
        if self.day:
            raise MicroclustError("An account is erased on every day. Use --day with --comment.")
        if not pl.select(is_identifiable_author(pl.lit(self.stored_value))).item():
            raise MicroclustError(
                f"{self.author!r} is a name that many people share, not an account. "
                "Erase each comment with --comment."
            )

    @property
    def stored_value(self) -> str:
        """The name or the id, as the tables spell it."""
        value = sanitize_text(self.author or self.comment_id or "")
        return str(truncate_indexed_text(pl.Series([value])).item())

    def build_condition(self, table: Table, day: ColumnElement[date]) -> ColumnElement[bool]:
        """Select the subject's rows of `table`, each of which is on `day`."""
        is_named = table.c["author" if self.author else "comment_id"] == self.stored_value
        return is_named & (day == self.day) if self.day else is_named


@dataclass(frozen=True)
class RemovedComments:
    stored: pl.DataFrame
    """The removed rows of `comments`, with their day."""
    judged: pl.DataFrame
    """Those of `verdict_comments`, with the random `surrogate_hash` that replaced each hash."""
    targets: pl.DataFrame
    """The rows of `verdict_targets` that have one of `texts`."""
    keys: pl.DataFrame
    """The distinct `SITE_KEY` of the comments."""
    verdict_ids: pl.Series
    """The verdicts that judged the comments or their texts, or that apply to them."""
    texts: pl.Series
    authors: pl.Series
    contacts: pl.Series


def remove_comments(connection: Connection, subject: ErasureSubject) -> RemovedComments:
    """Remove the subject's comments, and return what they contained."""

    def read_rows(table: Table) -> pl.DataFrame:
        condition = subject.build_condition(table, table.c.day)
        return read_frame(connection, select(table).where(condition))

    query = select(comments, runs.c.day).where(comments.c.run_id == runs.c.run_id)
    stored = read_frame(connection, query.where(subject.build_condition(comments, runs.c.day)))
    archived, in_feed = read_rows(archived_comments), read_rows(actions).drop_nulls("text")
    with_texts = pl.concat(
        frame.select(*SITE_KEY, "author", "text") for frame in (stored, archived, in_feed)
    )
    judged = read_rows(verdict_comments)
    identities = pl.concat(
        frame.select(*SITE_KEY, "author", "text_hash")
        for frame in (with_texts.with_columns(hash_texts(with_texts["text"])), judged)
    )
    _require_one_comment(subject, identities)

    targets = _read_targets(connection, subject, identities["text_hash"])
    contact_values = [
        *_remove_stored_comments(connection, stored),
        _remove_archived_comments(connection, archived["action_id"]),
    ]
    _remove_audit_samples(connection, identities)
    anonymize = actions.update().values(author=None, post=None, text=None)
    execute_in_batches(connection, anonymize, actions.c.action_id, in_feed["action_id"])
    texts = [with_texts["text"], targets["text"], _remove_judged_texts(connection, judged)]
    verdict_ids = [frame["verdict_id"] for frame in (stored, archived, in_feed, judged, targets)]
    return RemovedComments(
        stored=stored,
        judged=_anonymize_judged_comments(connection, judged),
        targets=targets,
        keys=identities.select(SITE_KEY).unique(),
        verdict_ids=pl.concat(verdict_ids).drop_nulls().unique(),
        texts=pl.concat(texts).unique(),
        authors=identities["author"].drop_nulls().unique(),
        contacts=pl.concat(contact_values).unique(),
    )


def _require_one_comment(subject: ErasureSubject, identities: pl.DataFrame) -> None:
    """An id can be a row number, or be reused by the site."""
    days = identities["day"].unique().sort()
    if subject.comment_id and len(days) > 1 and identities.n_unique(["author", "text_hash"]) > 1:
        raise ConflictError(
            f"Different comments have the id {subject.comment_id!r}, on "
            f"{', '.join(map(str, days))}. Choose one with --day."
        )


def _read_targets(
    connection: Connection, subject: ErasureSubject, text_hashes: pl.Series
) -> pl.DataFrame:
    target = verdict_targets.c

    def has_row_in(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(*(table.c[key] == target[key] for key in TARGET_KEY), *conditions)

    targets = read_in_batches(connection, select(verdict_targets), target.text_hash, text_hashes)
    if subject.author is None:
        return targets
    # A verdict on a run that schema 0001 pruned lists its accounts, but not its comments.
    by_account = select(verdict_targets).where(
        has_row_in(verdict_authors, verdict_authors.c.author == subject.stored_value),
        ~has_row_in(verdict_comments),
    )
    return pl.concat([targets, read_frame(connection, by_account)]).unique(TARGET_KEY)


def _remove_stored_comments(connection: Connection, stored: pl.DataFrame) -> list[pl.Series]:
    """Return the comments' contacts."""
    values = []
    for (run_id,), group in stored.group_by("run_id"):
        query = select(contacts.c.value).where(contacts.c.run_id == run_id)
        values.append(
            read_in_batches(connection, query, contacts.c.record, group["record"])["value"]
        )
        for table in contacts, comments:
            statement = table.delete().where(table.c.run_id == run_id)
            execute_in_batches(connection, statement, table.c.record, group["record"])
    return values


def _remove_archived_comments(connection: Connection, action_ids: pl.Series) -> pl.Series:
    """Return the comments' contacts."""
    contact = archived_contacts.c
    values = read_in_batches(connection, select(contact.value), contact.action_id, action_ids)
    for table in archived_contacts, archived_comments:
        execute_in_batches(connection, table.delete(), table.c.action_id, action_ids)
    return values["value"]


def _remove_audit_samples(connection: Connection, identities: pl.DataFrame) -> None:
    sample = audit_comments.c
    candidates = read_in_batches(
        connection, select(audit_comments), sample.text_hash, identities["text_hash"]
    )
    samples = candidates.join(identities, on=["comment_id", "text_hash"], how="semi")
    for key in samples.select("run_id", "record").iter_rows(named=True):
        connection.execute(audit_comments.delete().filter_by(**key))


def _remove_judged_texts(connection: Connection, judged: pl.DataFrame) -> pl.Series:
    """Return the texts of the comments that were judged alone."""
    column = verdict_comment_texts.c
    verdict_ids = judged.filter(pl.col("campaign_id").is_null())["verdict_id"]
    texts = read_in_batches(connection, select(column.text), column.verdict_id, verdict_ids)
    statement = verdict_comment_texts.update().values(text=ERASED_TEXT)
    execute_in_batches(connection, statement, column.verdict_id, verdict_ids)
    return texts["text"]


def _anonymize_judged_comments(connection: Connection, judged: pl.DataFrame) -> pl.DataFrame:
    """Keep the rows, with equal hashes still equal, since they define which verdict superseded."""
    hashes = judged["text_hash"].unique()
    surrogates = pl.Series([secrets.randbits(63) for _ in hashes], dtype=pl.Int64)
    judged = judged.join(hashes.to_frame().with_columns(surrogate_hash=surrogates), on="text_hash")
    anonymous = judged.select(
        "verdict_id", "number", text_hash="surrogate_hash", comment_id=pl.lit(""), author=None
    )
    update_frame(connection, verdict_comments, anonymous)
    return judged
