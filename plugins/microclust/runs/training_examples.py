"""The labelled texts that a run trains on: those of active verdicts, and imported ones.

A verdict's text is in its snapshot, so pruning keeps it, and undoing the verdict drops it.
"""

import polars as pl
from sqlalchemy import Connection, Engine, false, select, true

from microclust.moderation.active_verdicts import IS_ACTIVE, select_active_targets
from microclust.schemas import EXAMPLE_SCHEMA
from microclust.settings import Settings
from microclust.store.bulk_io import read_frame
from microclust.store.database import open_transaction
from microclust.store.tables import (
    imported_examples,
    verdict_comment_texts,
    verdict_targets,
    verdicts,
)
from microclust.text.shingles import find_short_texts

MAX_VERDICT_EXAMPLES = 10_000
"""The newest count, among verdicts on clusters and among those on single comments."""
MAX_IMPORTED_EXAMPLES_PER_LABEL = 15_000

# Commentary contains the words of spam, and a remark and its copies have the same words.
_AMBIGUOUS_ROLES = ("commentary", "copy")


def read_training_examples(engine: Engine, settings: Settings) -> pl.DataFrame:
    """Return `EXAMPLE_SCHEMA`, in order of precedence: allowed texts, newer verdicts, imports."""
    allowed = pl.DataFrame({"text": settings.allow_texts}, {"text": pl.String})
    with open_transaction(engine) as connection:
        sources = [
            allowed.with_columns(is_spam=False, source=pl.lit("setting")),
            _read_judged_texts(connection, settings).with_columns(source=pl.lit("verdict")),
            _read_imported_texts(connection).with_columns(source=pl.lit("import")),
        ]
    return pl.concat(source.select(*EXAMPLE_SCHEMA) for source in sources)


def _read_judged_texts(connection: Connection, settings: Settings) -> pl.DataFrame:
    newest_first = verdicts.c.verdict_id.desc()
    on_clusters = (
        select_active_targets()
        .add_columns(verdicts.c.verdict, *verdict_targets.c["text", "role", "is_restricted"])
        .order_by(newest_first, verdict_targets.c.campaign_id)
    )
    on_comments = (
        select(*verdicts.c["verdict_id", "verdict"], *verdict_comment_texts.c["text", "role"])
        .join_from(
            verdict_comment_texts,
            verdicts,
            verdicts.c.verdict_id == verdict_comment_texts.c.verdict_id,
        )
        .where(IS_ACTIVE, verdicts.c.verdict != "none")
        .order_by(newest_first)
    )
    clusters, comments = (
        read_frame(connection, query.limit(MAX_VERDICT_EXAMPLES))
        for query in (on_clusters, on_comments)
    )
    comments = comments.with_columns(is_restricted=find_short_texts(comments["text"], settings))
    return (
        pl.concat([clusters, comments], how="diagonal")
        .with_columns(is_spam=pl.col("verdict") == "spam")
        .filter(
            ~pl.col("role").is_in(_AMBIGUOUS_ROLES).fill_null(False),
            ~(pl.col("is_spam") & pl.col("is_restricted")),
        )
        .sort("verdict_id", "text", descending=[True, False])
    )


def _read_imported_texts(connection: Connection) -> pl.DataFrame:
    """Return the texts of each label that have the lowest hashes, those of newer imports first."""
    query = select(imported_examples).order_by(*imported_examples.c["text_hash", "import_id"])
    query = query.limit(MAX_IMPORTED_EXAMPLES_PER_LABEL)
    return pl.concat(
        read_frame(connection, query.where(imported_examples.c.is_spam == label))
        for label in (true(), false())
    ).sort("import_id", "text_hash", descending=[True, False])
