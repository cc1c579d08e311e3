"""Builds a database of many small nights and their verdicts, from the comments of one dump."""

import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl
from sqlalchemy import Connection, Engine, Table, func, select

from microclust.moderation.pending_verdicts import apply_pending_verdicts
from microclust.runs.publishing import mark_run_published
from microclust.runs.run_rows import insert_run
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store import tables
from microclust.store.bulk_io import insert_frame, read_frame
from microclust.store.views import comment_contacts, moderation_queue, stored_comments

NIGHT_COUNT = 120
COMMENTS_PER_NIGHT = 3_000
VERDICT_COUNTS = {
    "cluster": 11_900,
    "family": 100,
    "account": 3_000,
    "contact": 2_000,
    "comment": 3_000,
}
VERDICT_PROBABILITIES = {"spam": 0.75, "ok": 0.2, "none": 0.05}
UNDONE_FRACTION = 0.02
CAMPAIGN_TEXT_PATTERN = r"^[\p{Han}，。！？]{20,80}$"
RECURRING_RATIO = 5
"""One campaign in this many lasts for a week. The others last for a night."""
COPIED_TABLES = [
    tables.comments,
    tables.clusters,
    tables.contacts,
    tables.accounts,
    tables.contact_scores,
    tables.audit_comments,
    tables.campaigns,
    tables.campaign_variants,
]
HAN_CODE_POINTS = np.arange(0x4E00, 0x9FA6)


def generate_night(comments: pl.DataFrame, row_count: int, seed: int) -> pl.DataFrame:
    """Sample `comments`, and give a third of the sample the texts of campaigns.

    A campaign is a real Chinese text, most with a QQ number, posted about four times with a
    random last character. Some campaigns are the same for every `seed`.
    """
    rng = np.random.default_rng(seed)
    night = comments.select("author", "text").sample(row_count, seed=seed)
    numbers = rng.integers(row_count // 12, size=row_count // 3)
    campaigns = pl.Series(np.where(numbers % RECURRING_RATIO, numbers + seed * row_count, numbers))
    long_texts = comments.filter(pl.col("text").str.contains(CAMPAIGN_TEXT_PATTERN))["text"]
    posts = pl.select(
        pl.concat_str(
            long_texts.gather(campaigns.hash() % len(long_texts)),
            pl.when(campaigns % 3 > 0).then(pl.format("，加QQ500{}", campaigns + 100_000)),
            pl.Series(rng.choice(list("啊呀哦哈嘿嗯"), len(campaigns))),
            ignore_nulls=True,
        )
    ).to_series()
    return night.with_columns(
        id=seed * row_count + pl.int_range(row_count),
        text=pl.concat([posts, night["text"].slice(len(posts))]),
    )


def store_history(engine: Engine, comments: pl.DataFrame, last_day: date) -> None:
    """Store all but the last of `NIGHT_COUNT` nights that end on `last_day`, and judge them.

    Only the first goes through the pipeline, which would take minutes for all of them.
    """
    first_day = last_day - timedelta(days=NIGHT_COUNT - 1)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "night.parquet")
        generate_night(comments, COMMENTS_PER_NIGHT, seed=0).write_parquet(path)
        run_locally(path, engine, Settings(day=first_day))
    with engine.begin() as connection:
        frames = {table: read_frame(connection, select(table)) for table in COPIED_TABLES}
        for night_index in range(1, NIGHT_COUNT - 1):
            _copy_night(connection, frames, night_index)
        last_id = select(func.max(tables.campaigns.c.campaign_id)).scalar_subquery()
        connection.execute(tables.campaign_counter.update().values(last_campaign_id=last_id))
    _record_verdicts(engine)


def _copy_night(
    connection: Connection, frames: dict[Table, pl.DataFrame], night_index: int
) -> None:
    """Publish a copy of the first run, `night_index` days later, with different contents."""
    run = connection.execute(select(tables.runs).filter_by(run_id=1)).one()._asdict()
    del run["run_id"], run["run_key"]
    run["day"] += timedelta(days=night_index)
    run_id, _ = insert_run(connection, tables.runs, f"copy {night_index}", **run)
    cluster_ids = pl.selectors.by_name("cluster_id", "family_id", "group_id", require_all=False)
    for table, frame in frames.items():
        rows = _rewrite_contents(frame, night_index)
        if "cluster_id" in table.c:
            is_recurring = (frame["cluster_id"] % RECURRING_RATIO).eq_missing(0)
            week_rows = _rewrite_contents(frame.filter(is_recurring), night_index // 7 * 7)
            rows = pl.concat([rows.filter(~is_recurring), week_rows])
        rows = rows.with_columns(cluster_ids + night_index * tables.IDS_PER_RUN)
        insert_frame(connection, table, rows, run_id=run_id)
    mark_run_published(connection, run_id)


def _rewrite_contents(frame: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Replace the texts, names, contacts and campaigns by others that depend only on `seed`."""
    if seed == 0:
        return frame

    def select_columns(*names: str) -> pl.Expr:
        return pl.selectors.by_name(*names, require_all=False).as_expr()

    rotation = [*range(HAN_CODE_POINTS[0]), *np.roll(HAN_CODE_POINTS, 97 * seed).tolist()]
    return frame.with_columns(
        select_columns("text", "sample_text", "value")
        .map_elements(lambda text: text.translate(rotation), pl.String)
        .str.replace(r"500(\d{6})", f"{500 + seed}$1"),
        select_columns("author", "comment_id") + f"-{seed}",
        select_columns("variant").hash(seed).reinterpret(signed=True),
        select_columns("campaign_id") + seed * COMMENTS_PER_NIGHT,
    )


def _record_verdicts(engine: Engine) -> None:
    """Insert `VERDICT_COUNTS` random verdicts, some of them undone, and apply them."""
    cluster_columns = moderation_queue.c["campaign_id", "cluster_id"]
    queries = {
        "cluster": select(*cluster_columns),
        "family": select(*cluster_columns, moderation_queue.c.family_id),
        "account": select(*stored_comments.c["author", "day"]),
        "contact": select(comment_contacts.c.value.label("contact")),
        "comment": select(*stored_comments.c["comment_id", "day"]),
    }
    rng = np.random.default_rng(0)
    with engine.begin() as connection:
        subjects = pl.concat(
            (
                read_frame(connection, query).drop_nulls().sample(VERDICT_COUNTS[kind], seed=0)
                for kind, query in queries.items()
            ),
            how="diagonal",
        ).sample(fraction=1, shuffle=True, seed=0)
        values, probabilities = zip(*VERDICT_PROBABILITIES.items(), strict=True)
        is_undone = pl.Series(rng.random(len(subjects)) < UNDONE_FRACTION)
        rows = subjects.with_columns(
            verdict=rng.choice(values, len(subjects), p=probabilities),
            undone_at=pl.when(is_undone).then(datetime.now(UTC)),
        )
        insert_frame(connection, tables.verdicts, rows, moderator="benchmark")
    apply_pending_verdicts(engine)
