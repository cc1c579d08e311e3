"""What each run's classifier was trained on, how well it scored, and the imports of examples."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from microclust.store.aggregates import build_conditional_count
from microclust.store.queries.rows import read_first_row, read_rows, select_fields
from microclust.store.tables import classifiers, clusters, runs, training_imports, verdicts
from microclust.store.views import FLAGGED_SCORE


class ClassifierSummary(NamedTuple):
    """The counts are those of `schemas.TrainingCounts`."""

    is_trained: bool
    rule_trust: float
    judged_spam: int
    judged_ok: int
    imported_spam: int
    imported_ok: int
    rule_hits: int
    unlabelled: int


class ScoreAgreement(NamedTuple):
    """A run's clusters that were judged after it scored them, by score and verdict."""

    flagged_spam: int
    flagged_ok: int
    unflagged_spam: int
    unflagged_ok: int


class TrainingImport(NamedTuple):
    import_id: int
    dump: str
    label_column: str
    spam_texts: int
    ok_texts: int
    imported_at: datetime
    withdrawn_at: datetime | None


def get_classifier_summary(connection: Connection, run_id: int) -> ClassifierSummary | None:
    """Return None for a run from before schema 0004."""
    query = select_fields(ClassifierSummary, classifiers).where(classifiers.c.run_id == run_id)
    return read_first_row(connection, ClassifierSummary, query)


def get_score_agreement(connection: Connection, run_id: int) -> ScoreAgreement:
    is_flagged = clusters.c.score >= FLAGGED_SCORE
    counts = (
        build_conditional_count(has_score & (verdicts.c.verdict == verdict))
        for has_score in (is_flagged, ~is_flagged)
        for verdict in ("spam", "ok")
    )
    query = (
        select(*counts)
        .join_from(clusters, runs, runs.c.run_id == clusters.c.run_id)
        .join(verdicts, verdicts.c.verdict_id == clusters.c.verdict_id)
        .where(clusters.c.run_id == run_id, clusters.c.verdict_source.in_(["direct", "comment"]))
        .where(verdicts.c.verdict_id > runs.c.last_verdict_id)
    )
    return ScoreAgreement._make(connection.execute(query).one())


def list_training_imports(connection: Connection) -> list[TrainingImport]:
    query = select_fields(TrainingImport, training_imports).order_by(training_imports.c.import_id)
    return read_rows(connection, TrainingImport, query)
