"""Simulate a week of moderation, and measure what it deletes and how many decisions it takes.

    python -m benchmarks.week DATA [--seed N] [--source NAME] [--background skip|ok]

DATA is a directory with comments.parquet. Each night is a sample of one source's comments, with
spam and innocent comments planted. A moderator works the queues of contacts, accounts and clusters
(by family) down to a score of 50, and judges an entry spam if most of its comments that night are
planted spam.

The real comments, or background, have no labels, and some are spam. The figures count all of them
as innocent. An entry made only of them counts as a decision each night that it is open, and gets no
verdict. `--background ok` judges it `ok`, which teaches the classifier that real adverts are fine.
"""

import argparse
import tempfile
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from sqlalchemy import Engine, Table, select

from benchmarks.week_comments import SPAM_KINDS, generate_nights
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store import views
from microclust.store.bulk_io import read_frame
from microclust.store.database import connect_database
from microclust.store.queries.verdicts import build_verdict_condition

DUMP_COLUMNS = ["id", "author", "nickname", "post", "time", "text"]
IS_SPAM = pl.col("kind").is_in(SPAM_KINDS)


class Queue(NamedTuple):
    entries: Table
    members: Table
    key: str
    """The column that identifies an entry in both views."""
    group: str
    """One verdict may cover several entries that agree in this column."""
    build_subjects: Callable[[list[Any]], Subjects]


# In the order of work: a verdict on a contact or an account also closes clusters.
QUEUES = {
    "contacts": Queue(
        views.suspect_contacts,
        views.comment_contacts,
        "value",
        "value",
        lambda keys: Subjects(contacts=keys),
    ),
    "accounts": Queue(
        views.suspect_accounts,
        views.stored_comments,
        "author",
        "author",
        lambda keys: Subjects(authors=keys),
    ),
    "clusters": Queue(
        views.moderation_queue,
        views.clustered_comments,
        "cluster_id",
        "family_id",
        lambda keys: Subjects(cluster_ids=keys, includes_families=True),
    ),
}


def read_open_entries(engine: Engine, queue: Queue, night: pl.DataFrame) -> pl.DataFrame:
    """Return key, group, is_spam and is_background for the flagged entries to judge, top first."""
    entries, members, day = queue.entries.c, queue.members.c, night["day"][0]
    entry_query = select(
        entries[queue.key].label("key"), entries[queue.group].label("group"), entries.score
    ).where(
        entries.day == day,
        entries.score >= views.FLAGGED_SCORE,
        build_verdict_condition(queue.entries, "open"),
    )
    member_query = select(members[queue.key].label("key"), members.comment_id.label("id"))
    with engine.connect() as connection:
        labels = (
            read_frame(connection, member_query.where(members.day == day))
            .join(night, on="id")
            .group_by("key")
            .agg(is_spam=IS_SPAM.mean() > 0.5, is_background=(pl.col("kind") == "background").all())
        )
        open_entries = read_frame(connection, entry_query).join(labels, on="key")
    return open_entries.sort("score", "key", descending=[True, False])


def judge_queue(
    engine: Engine, queue: Queue, night: pl.DataFrame, *, skips_background: bool
) -> pl.DataFrame:
    """Judge the top open entry of each group, until none is left. Return those entries."""
    remaining = read_open_entries(engine, queue, night)
    decisions = remaining.clear()
    while len(batch := remaining.unique("group", keep="first", maintain_order=True)):
        decisions = decisions.vstack(batch)
        judged = batch.filter(~pl.col("is_background")) if skips_background else batch
        for verdict, is_spam in ("ok", False), ("spam", True):
            if keys := judged.filter(is_spam=is_spam)["key"].to_list():
                record_verdicts(engine, verdict, queue.build_subjects(keys), moderator="benchmark")
        remaining = read_open_entries(engine, queue, night).join(decisions, on="key", how="anti")
    return decisions


def simulate_week(
    nights: list[pl.DataFrame], directory: Path, *, skips_background: bool
) -> pl.DataFrame:
    """Print each night's decisions, and return every comment with its final `is_deleted`."""
    engine = connect_database(f"sqlite:///{directory}/week.db")
    for night in nights:
        day: date = night["day"][0]
        night.select(DUMP_COLUMNS).write_parquet(dump := directory / f"{day}.parquet")
        run_locally(str(dump), engine, Settings(day=day))
        decisions = {
            name: judge_queue(engine, queue, night, skips_background=skips_background)
            for name, queue in QUEUES.items()
        }
        is_background = pl.concat(frame["is_background"] for frame in decisions.values())
        by_queue = ", ".join(f"{len(frame)} {name}" for name, frame in decisions.items())
        print(f"{day}: {len(is_background)} decisions ({by_queue}),", end=" ")
        print(f"{is_background.sum()} of them on the background")
    stored = views.stored_comments.c
    with engine.connect() as connection:
        deleted = read_frame(connection, select(stored.comment_id).where(stored.verdict == "spam"))
    return pl.concat(nights).with_columns(
        is_deleted=pl.col("id").is_in(deleted["comment_id"].implode())
    )


def print_outcomes(comments: pl.DataFrame) -> None:
    for title, group in ("Spam", comments.filter(IS_SPAM)), ("Innocent", comments.filter(~IS_SPAM)):
        kinds = group.sort("kind").partition_by("kind")
        for label, part in [(title, group), *((f"  {part['kind'][0]}", part) for part in kinds)]:
            is_deleted = part["is_deleted"]
            print(f"{label:17} {is_deleted.sum():5,} of {len(part):7,} deleted", end=" ")
            print(f"({is_deleted.mean():.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--source", default="weibo")
    parser.add_argument("--night-size", type=int, default=20_000)
    parser.add_argument("--background", choices=["skip", "ok"], default="skip")
    arguments = parser.parse_args()
    real = pl.read_parquet(arguments.data / "comments.parquet").filter(source=arguments.source)
    nights = list(generate_nights(real, arguments.night_size, arguments.seed))
    with tempfile.TemporaryDirectory() as directory:
        skips_background = arguments.background == "skip"
        print_outcomes(simulate_week(nights, Path(directory), skips_background=skips_background))


if __name__ == "__main__":
    main()
