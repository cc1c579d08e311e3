"""Finds the texts, names and contacts that only the removed comments had."""

from dataclasses import dataclass
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, exists, select

from microclust.moderation.comment_identity import hash_texts
from microclust.runs.erasure.batches import read_in_batches
from microclust.runs.erasure.comment_removal import ErasureSubject, RemovedComments
from microclust.schemas import TARGET_KEY
from microclust.store.bulk_io import read_frame
from microclust.store.tables import (
    actions,
    archived_comments,
    archived_contacts,
    comments,
    contacts,
    verdict_comment_texts,
    verdict_comments,
    verdict_contacts,
    verdict_targets,
)
from microclust.text.contacts import extract_contacts

MIN_TERM_BYTES = 4
"""A shorter name or text occurs by chance inside other words."""

_COMMENT_TABLES = (comments, archived_comments, actions)


@dataclass(frozen=True)
class PersonalData:
    texts: pl.Series
    authors: pl.Series
    contacts: pl.Series

    @property
    def terms(self) -> list[str]:
        """The values to search for in free text, longest first."""
        values = pl.concat([self.texts, self.authors, self.contacts]).unique()
        return sorted(values.filter(values.str.len_bytes() >= MIN_TERM_BYTES), key=len)[::-1]

    def build_mention_filter(self, text: pl.Expr) -> pl.Expr:
        """Whether `text` contains one of `terms`."""
        if not (terms := self.terms):
            return pl.lit(False)
        return text.str.contains_any(terms, ascii_case_insensitive=True)


def collect_personal_data(
    connection: Connection, subject: ErasureSubject, removed: RemovedComments
) -> PersonalData:
    """Return the contents of `removed` that no remaining comment has."""
    texts = _drop_stored_values(connection, removed.texts, *(t.c.text for t in _COMMENT_TABLES))
    own_hashes = _drop_stored_values(connection, hash_texts(texts), verdict_comments.c.text_hash)
    texts = texts.filter(hash_texts(texts).is_in(own_hashes.implode()))

    if subject.author:
        authors = pl.Series([subject.stored_value])
    else:
        author_columns = (table.c.author for table in (*_COMMENT_TABLES, verdict_comments))
        authors = _drop_stored_values(connection, removed.authors, *author_columns)

    values = pl.concat(
        [
            removed.contacts,
            extract_contacts(pl.concat([removed.texts, authors]))["value"],
            _read_orphaned_contacts(connection, removed),
        ]
    )
    values = _drop_stored_values(connection, values, contacts.c.value, archived_contacts.c.value)
    other_values = _extract_judged_contacts(connection, except_texts=texts)
    return PersonalData(texts, authors, values.filter(~values.is_in(other_values.implode())))


def _drop_stored_values(
    connection: Connection, values: pl.Series, *columns: ColumnElement[Any]
) -> pl.Series:
    """Return the distinct `values` that are in none of `columns`."""
    values = values.unique()
    for column in columns:
        stored = read_in_batches(connection, select(column).distinct(), column, values)
        values = values.filter(~values.is_in(stored.to_series().implode()))
    return values


def _read_orphaned_contacts(connection: Connection, removed: RemovedComments) -> pl.Series:
    """Return the contacts of judged clusters with no comment left. Some are from profile links."""
    contact, judged = verdict_contacts.c, verdict_comments.c
    has_comment = exists().where(
        *(judged[key] == contact[key] for key in TARGET_KEY), judged.comment_id != ""
    )
    query = select(verdict_contacts).where(~has_comment)
    orphaned = read_in_batches(connection, query, contact.verdict_id, removed.judged["verdict_id"])
    return orphaned["value"]


def _extract_judged_contacts(connection: Connection, except_texts: pl.Series) -> pl.Series:
    """Return the contacts in the texts that verdicts keep, whose comments may all be pruned."""
    texts = pl.concat(
        read_frame(connection, select(table.c.text))["text"]
        for table in (verdict_targets, verdict_comment_texts)
    )
    return extract_contacts(texts.filter(~texts.is_in(except_texts.implode())))["value"]
