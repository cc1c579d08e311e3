"""Erases from the columns in which a run may have quoted a comment."""

import json

import polars as pl
from sqlalchemy import Connection, select

from microclust.runs.erasure.comment_removal import ERASED_TEXT
from microclust.runs.erasure.personal_data import PersonalData
from microclust.store.bulk_io import read_frame, update_frame
from microclust.store.tables import rejects, runs

_REDACTED_COLUMNS = (rejects.c.reason,)
# The rest of such a value is probably the subject's too.
_CLEARED_COLUMNS = (rejects.c.excerpt,)
_ALLOW_LISTS = ("allow_authors", "allow_texts")


def erase_from_free_text(connection: Connection, personal: PersonalData) -> None:
    for column in *_REDACTED_COLUMNS, *_CLEARED_COLUMNS:
        query = select(*column.table.primary_key, column).where(column.is_not(None))
        text = pl.col(column.name)
        rows = read_frame(connection, query).filter(personal.build_mention_filter(text))
        if rows.is_empty():
            continue
        redacted = text.str.replace_many(
            personal.terms, [ERASED_TEXT], ascii_case_insensitive=True, leftmost=True
        )
        value = pl.lit(ERASED_TEXT) if column in set(_CLEARED_COLUMNS) else redacted
        update_frame(connection, column.table, rows.with_columns(value.alias(column.name)))
    _erase_from_run_settings(connection, {*personal.authors, *personal.texts})


def _erase_from_run_settings(connection: Connection, values: set[str]) -> None:
    for run_id, settings_json in connection.execute(select(runs.c.run_id, runs.c.settings)).all():
        settings = json.loads(settings_json)
        changes = {
            name: [value for value in settings[name] if value not in values]
            for name in _ALLOW_LISTS
            if values.intersection(settings.get(name, []))
        }
        if changes:
            updated_json = json.dumps(settings | changes, ensure_ascii=False)
            connection.execute(runs.update().filter_by(run_id=run_id).values(settings=updated_json))
