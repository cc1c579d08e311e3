"""Imports a site's past moderation as training examples, and withdraws such an import."""

from typing import Any

import polars as pl
from sqlalchemy import Engine

from microclust.errors import NotFoundError
from microclust.moderation.comment_identity import hash_texts
from microclust.runs.training_examples import MAX_IMPORTED_EXAMPLES_PER_LABEL
from microclust.store.bulk_io import build_in_condition, insert_frame
from microclust.store.column_types import UtcNow
from microclust.store.database import open_transaction
from microclust.store.tables import imported_examples, training_imports


def select_examples(labelled: pl.DataFrame) -> pl.DataFrame:
    """Return text, is_spam and text_hash for the distinct texts that a run would train on.

    A text has the label of most of its copies, and is left out if they are evenly split.
    """
    texts = labelled.group_by("text").agg(spam_fraction=pl.col("is_spam").mean())
    texts = texts.filter(pl.col("spam_fraction") != 0.5)
    return (
        texts.select("text", hash_texts(texts["text"]), is_spam=pl.col("spam_fraction") > 0.5)
        .sort("text_hash")
        .filter(pl.int_range(pl.len()).over("is_spam") < MAX_IMPORTED_EXAMPLES_PER_LABEL)
    )


def import_examples(
    engine: Engine, examples: pl.DataFrame, dump_name: str, label_column: str
) -> int:
    """Store the result of `select_examples`, and return the import's id."""
    spam_count = int(examples["is_spam"].sum())
    statement = training_imports.insert().values(
        dump=dump_name,
        label_column=label_column,
        spam_texts=spam_count,
        ok_texts=len(examples) - spam_count,
    )
    with open_transaction(engine) as connection:
        primary_key: Any = connection.execute(statement).inserted_primary_key
        insert_frame(connection, imported_examples, examples, import_id=primary_key.import_id)
    return int(primary_key.import_id)


def withdraw_import(engine: Engine, import_id: int) -> None:
    """Delete an import's examples. Its row remains, with the time of the withdrawal."""
    is_active = build_in_condition(training_imports.c.import_id, [import_id])
    is_active &= training_imports.c.withdrawn_at.is_(None)
    with open_transaction(engine) as connection:
        withdrawal = training_imports.update().where(is_active).values(withdrawn_at=UtcNow())
        if not connection.execute(withdrawal).rowcount:
            raise NotFoundError(
                f"There is no active import {import_id}. `microclust train --list` lists them."
            )
        connection.execute(
            imported_examples.delete().where(imported_examples.c.import_id == import_id)
        )
