"""Finds the stored comments whose resolution can depend on a given set of verdicts."""

from collections.abc import Collection, Iterator
from datetime import date
from itertools import batched

import polars as pl
from sqlalchemy import ColumnElement, Connection, or_, select

from microclust.clustering.features import compute_text_features
from microclust.moderation.flood_matching import iter_flood_conditions
from microclust.moderation.text_index import find_candidates
from microclust.settings import MatchSettings
from microclust.store.bulk_io import build_in_condition, read_frame
from microclust.store.id_conditions import iter_id_conditions
from microclust.store.tables import (
    comments,
    contacts,
    verdict_authors,
    verdict_comments,
    verdict_targets,
    verdicts,
)

type Condition = ColumnElement[bool]

_VALUES_PER_CONDITION = 5_000


def iter_affected_conditions(
    connection: Connection, verdict_ids: Collection[int], run_days: dict[int, date]
) -> Iterator[Condition]:
    """Yield conditions on `comments`. Together they select a superset of the affected comments."""
    yield from _iter_judged_conditions(connection, verdict_ids, run_days)
    yield from _iter_subject_conditions(connection, verdict_ids, run_days)
    yield from _iter_match_conditions(connection, verdict_ids, run_days)
    yield from iter_flood_conditions(connection, verdict_ids, run_days)


def _iter_judged_conditions(
    connection: Connection, verdict_ids: Collection[int], run_days: dict[int, date]
) -> Iterator[Condition]:
    judged = verdict_comments.c
    is_selected = build_in_condition(judged.verdict_id, verdict_ids)
    judged_days = set(connection.scalars(select(judged.day).where(is_selected).distinct()))
    for run_id, day in run_days.items():
        if day in judged_days:
            has_judged_value = (
                comments.c[name].in_(select(judged[name]).where(is_selected, judged.day == day))
                for name in ("comment_id", "text_hash")
            )
            yield (comments.c.run_id == run_id) & or_(*has_judged_value)


def _iter_subject_conditions(
    connection: Connection, verdict_ids: Collection[int], run_days: dict[int, date]
) -> Iterator[Condition]:
    query = select(*verdicts.c["author", "contact", "day"])
    subjects = read_frame(
        connection, query.where(build_in_condition(verdicts.c.verdict_id, verdict_ids))
    )
    accounts = subjects.drop_nulls("author")
    first_day = min(accounts["day"].fill_null(date.min), default=date.max)
    run_ids = [run_id for run_id, day in run_days.items() if day >= first_day]
    is_in_run = build_in_condition(comments.c.run_id, run_ids)
    for batch in batched(accounts["author"].unique(), _VALUES_PER_CONDITION, strict=False):
        yield is_in_run & comments.c.author.in_(batch)

    query = select(*contacts.c["run_id", "record"]).where(
        build_in_condition(contacts.c.run_id, run_days)
    )
    for batch in batched(subjects["contact"].drop_nulls(), _VALUES_PER_CONDITION, strict=False):
        uses = read_frame(connection, query.where(contacts.c.value.in_(batch)))
        for (run_id,), run_uses in uses.group_by("run_id"):
            for has_record in iter_id_conditions(comments.c.record, run_uses["record"]):
                yield (comments.c.run_id == run_id) & has_record


def _iter_match_conditions(
    connection: Connection, verdict_ids: Collection[int], run_days: dict[int, date]
) -> Iterator[Condition]:
    """Narrow the index's candidates in SQL, since a harmless crowd has millions of comments."""
    target = verdict_targets.c
    targets = read_frame(
        connection,
        select(
            verdicts.c.verdict, *target["day", "text", "settings", "is_restricted", "has_payload"]
        )
        .join_from(verdict_targets, verdicts, verdicts.c.verdict_id == target.verdict_id)
        .where(build_in_condition(target.verdict_id, verdict_ids), verdicts.c.verdict != "none"),
    )
    judged_authors = select(verdict_authors.c.author).where(
        build_in_condition(verdict_authors.c.verdict_id, verdict_ids)
    )
    has_resolution = comments.c.verdict_id.is_not(None) | comments.c.exclusion.is_not(None)
    is_spam = pl.col("verdict") == "spam"
    for (settings_json, verdict, is_by_author), group in targets.group_by(
        "settings",
        "verdict",
        is_by_author=is_spam & pl.col("is_restricted") & ~pl.col("has_payload"),
    ):
        settings = MatchSettings.model_validate_json(settings_json)
        queries = compute_text_features(group["text"], settings)
        first_day = min(group["day"])
        for run_id, day in run_days.items():
            condition: Condition = comments.c.run_id == run_id
            if is_by_author:
                condition &= comments.c.author.in_(judged_authors)
            elif verdict == "ok" and day < first_day:
                condition &= has_resolution
            candidates = find_candidates(connection, run_id, queries, settings)
            for column, ids in zip(comments.c["cluster_id", "record"], candidates, strict=True):
                for has_id in iter_id_conditions(column, pl.Series(ids, dtype=pl.Int64)):
                    yield condition & has_id
