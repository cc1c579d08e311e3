"""Erases whole notes, since a moderator can write a person's data in any form."""

import polars as pl
from sqlalchemy import Connection, select

from microclust.runs.erasure.batches import execute_in_batches
from microclust.runs.erasure.comment_removal import ERASED_TEXT, RemovedComments
from microclust.runs.erasure.personal_data import PersonalData
from microclust.store.bulk_io import read_frame
from microclust.store.tables import verdicts
from microclust.text.contacts import extract_contacts


def erase_verdict_notes(
    connection: Connection, removed: RemovedComments, personal: PersonalData
) -> None:
    """Erase the notes that mention `personal`, and those of the verdicts on `removed`.

    This must run before `erase_from_verdicts` replaces the verdicts' subjects.
    """
    query = select(*verdicts.c["verdict_id", "author", "contact", "note"])
    notes = read_frame(connection, query.where(verdicts.c.note.is_not(None)))
    erased = notes.filter(
        pl.col("verdict_id").is_in(removed.verdict_ids.implode())
        | pl.col("author").is_in(pl.concat([removed.authors, personal.authors]).implode())
        | pl.col("contact").is_in(pl.concat([removed.contacts, personal.contacts]).implode())
        | personal.build_mention_filter(pl.col("note"))
        | _build_respelling_filter(notes["note"], personal)
    )
    statement = verdicts.update().values(note=ERASED_TEXT)
    execute_in_batches(connection, statement, verdicts.c.verdict_id, erased["verdict_id"])


def _build_respelling_filter(notes: pl.Series, personal: PersonalData) -> pl.Expr:
    """Whether each of `notes` has a term with other separators or case, or a disguised contact."""
    values = personal.texts, personal.authors, personal.contacts
    normalized = PersonalData(*map(_normalize_spelling, values))
    mentions = extract_contacts(notes).filter(pl.col("value").is_in(personal.contacts.implode()))
    has_contact = pl.row_index().is_in(mentions["index"].implode())
    return has_contact | normalized.build_mention_filter(pl.lit(_normalize_spelling(notes)))


def _normalize_spelling(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")
