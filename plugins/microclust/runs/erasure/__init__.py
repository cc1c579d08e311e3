"""Erases an account's or a comment's text, name and contacts from the database.

`comment_removal` first deletes the comments themselves. What no remaining comment shares with them
becomes the `PersonalData`, which the other modules then remove from everything derived from it.
"""

from dataclasses import dataclass

from sqlalchemy import Engine

from microclust.moderation.verdict_snapshots import lock_and_snapshot_verdicts
from microclust.runs.erasure.comment_removal import ErasureSubject, remove_comments
from microclust.runs.erasure.free_text import erase_from_free_text
from microclust.runs.erasure.learned_data import erase_from_learned_data
from microclust.runs.erasure.personal_data import collect_personal_data
from microclust.runs.erasure.run_data import erase_from_runs
from microclust.runs.erasure.verdict_data import erase_from_verdicts
from microclust.runs.erasure.verdict_notes import erase_verdict_notes
from microclust.store.compaction import purge_deleted_rows
from microclust.store.database import open_transaction


@dataclass(frozen=True)
class ErasureReport:
    comment_count: int
    shared_text_count: int
    """The erased texts that remain, because other comments have them too."""
    ended_verdict_ids: list[int]
    """The verdicts on an erased name or contact, which no longer apply to anything."""


def erase_comments(engine: Engine, subject: ErasureSubject) -> ErasureReport:
    """Erase `subject` in one transaction, then purge the database's files. Safe to repeat."""
    with open_transaction(engine) as connection:
        lock_and_snapshot_verdicts(connection)
        removed = remove_comments(connection, subject)
        personal = collect_personal_data(connection, subject, removed)
        erase_from_runs(connection, removed, personal)
        erase_verdict_notes(connection, removed, personal)
        ended_verdict_ids = erase_from_verdicts(connection, removed, personal)
        erase_from_learned_data(connection, subject, removed, personal)
        erase_from_free_text(connection, personal)
    purge_deleted_rows(engine)
    return ErasureReport(
        comment_count=len(removed.keys),
        shared_text_count=len(removed.texts) - len(personal.texts),
        ended_verdict_ids=ended_verdict_ids,
    )
