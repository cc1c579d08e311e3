"""Builds small runs by hand. A cluster is a list of comments; the first is its representative."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from tempfile import TemporaryDirectory
from uuid import uuid4

import polars as pl
from sqlalchemy import text
from xxhash import xxh3_64_intdigest

from microclust.moderation.verdict_matching import match_verdicts
from microclust.moderation.verdict_resolution import resolve_comment_verdicts
from microclust.moderation.verdict_snapshots import snapshot_active_verdicts
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from microclust.runs.loading import load_run
from microclust.schemas import (
    COMMENT_SCHEMA,
    CONTACT_SCHEMA,
    RESOLUTION_SCHEMA,
    RowCounts,
    RunResult,
    StageTiming,
    VerdictSnapshot,
)
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store import tables
from microclust.store.database import connect_database

NOON = datetime(2026, 3, 1, 12, 30, 5, tzinfo=UTC)
ADVERT = "专业代开各类正规发票点数优惠欢迎咨询"
ADVERT_VARIANT = ADVERT + "谢谢"
SONG = "两只老虎跑得快一只没有眼睛真奇怪"
# Each of these matches its neighbours, but the ends do not match. No word is in a dictionary.
_WORDS = [f"{first}{second}xq" for first in "bcdf" for second in "ghjklm"]
DRIFT = [" ".join(_WORDS[start : start + 16]) for start in (0, 4, 8)]


@dataclass
class CommentSpec:
    text: str
    author: str | None = "someone"
    qq: str | None = None
    id: str | None = None


def make_date(day):
    return date(2026, 3, day)


def build_comments(clusters, alone, flood, families):
    rows, contacts = [], []
    for cluster, group in [*enumerate(clusters), (None, alone), (None, flood)]:
        for index, item in enumerate(group):
            comment = CommentSpec(item) if isinstance(item, str) else item
            row, is_clustered = len(rows) + 1, cluster is not None
            rows.append(
                {
                    "row": row,
                    "comment_id": comment.id or str(row),
                    "id_source": "site",
                    "author": comment.author,
                    "post": "post",
                    "posted_at": NOON,
                    "text": comment.text,
                    "variant": xxh3_64_intdigest(comment.text.encode()),
                    "cluster": cluster,
                    "family": families[cluster] if is_clustered else None,
                    "similarity": 1.0 if is_clustered else None,
                    "is_representative": index == 0,
                    "set_aside": group is flood,
                    "role": "payload" if comment.qq else "plain",
                }
            )
            contacts += [(row, "qq", comment.qq)] if comment.qq else []
    return (
        pl.DataFrame(rows, COMMENT_SCHEMA).drop(*RESOLUTION_SCHEMA),
        pl.DataFrame(contacts, CONTACT_SCHEMA, orient="row"),
    )


def build_run_result(
    *clusters, day=1, verdicts=None, alone=(), flood=(), families=None, scores=None, **settings
):
    verdicts = verdicts or VerdictSnapshot.create_empty()
    comments, contacts = build_comments(clusters, alone, flood, families or range(len(clusters)))
    resolutions = resolve_comment_verdicts(
        comments.with_columns(day=make_date(day)),
        contacts,
        match_verdicts(comments, verdicts),
        verdicts,
    )
    members = comments.drop_nulls("cluster")
    reasons = {"reasons": pl.lit("a reason"), "evidence": pl.lit("[]")}
    return RunResult(
        key=uuid4().hex,
        dump="comments.csv",
        settings=Settings(day=make_date(day), **settings),
        row_counts=RowCounts(len(comments) + 1, len(members), len(alone), len(flood), 0, 0, 1),
        bad_byte_count=0,
        timings=[
            StageTiming("split", "here", 1.5, 1.0),
            StageTiming("link", "there", 2, 1, 0.5, "stood in"),
        ],
        verdicts=verdicts,
        comments=[comments.hstack(resolutions.select(*RESOLUTION_SCHEMA))],
        clusters=members.group_by("cluster", "family", maintain_order=True)
        .agg(
            pl.col("role").first(),
            size=pl.len(),
            variants=pl.col("variant").n_unique(),
            authors=pl.col("author").n_unique(),
            posts=1,
            sample_text=pl.col("text").first(),
        )
        .with_columns(pl.Series("score", scores or [60] * len(clusters)), keywords=pl.lit("words"))
        .with_columns(**reasons, kind=pl.lit("advert")),
        contacts=contacts,
        accounts=members.drop_nulls("author")
        .group_by("author")
        .agg(comments=pl.len(), clusters=pl.col("cluster").n_unique(), score=70, **reasons),
        history=[],
        rejects=pl.DataFrame(
            {"place": ["line 9"], "reason": ["too many fields"], "excerpt": ["a"]}
        ),
    )


def replace_comment_columns(result, **columns):
    return replace(result, comments=[batch.with_columns(**columns) for batch in result.comments])


class DatabaseFixture:
    """A database, as the nightly job and a moderator with a SQL client use it."""

    def __init__(self, url):
        self.url = url
        self.engine = connect_database(url)

    def delete_all_rows(self):
        with self.engine.begin() as connection:
            for table in reversed(tables.metadata.sorted_tables):
                if table is not tables.campaign_counter:
                    connection.execute(table.delete())

    def load_clusters(self, *clusters, day=1, **options):
        verdicts = snapshot_active_verdicts(self.engine, make_date(day))
        return load_run(
            self.engine, build_run_result(*clusters, day=day, verdicts=verdicts, **options)
        )

    def run_pipeline(self, rows, day=1, machine_count=1, **settings):
        """Run the whole pipeline on `rows`, each a dict of a dump's columns."""
        with TemporaryDirectory() as directory:
            pl.DataFrame(rows).write_csv(dump := f"{directory}/comments.csv")
            run_settings = Settings(day=make_date(day), **settings)
            return run_locally(dump, self.engine, run_settings, machine_count)

    def judge(self, verdict, **subjects):
        """Record `verdict` on `Subjects(**subjects)`, and return the report."""
        return record_verdicts(self.engine, verdict, Subjects(**subjects), moderator="mod")

    def execute_sql(self, statement, **values):
        with self.engine.begin() as connection:
            result = connection.execute(text(statement), values)
            return [tuple(row) for row in result] if result.returns_rows else None

    def read_column(self, statement, **values):
        return [value for (value,) in self.execute_sql(statement, **values)]

    def read_cluster(self, columns, sample_text, day=1):
        """Return `columns` of the cluster of `day` whose representative is `sample_text`."""
        query = f"SELECT {columns} FROM moderation_queue WHERE day = :day AND sample_text = :sample"
        [row] = self.execute_sql(query, day=str(make_date(day)), sample=sample_text)
        return row if len(row) > 1 else row[0]

    def get_campaign_id(self, sample_text, day=1):
        return self.read_cluster("campaign_id", sample_text, day)

    def read_verdicts(self, day=1, by="text"):
        query = f"SELECT {by}, verdict FROM clustered_comments WHERE day = :day"
        pairs = set(self.execute_sql(query, day=str(make_date(day))))
        assert len(pairs) == len(dict(pairs)), pairs
        return dict(pairs)

    def judge_cluster(self, verdict, sample_text, day=1):
        cluster_id = self.read_cluster("cluster_id", sample_text, day)
        return self.judge(verdict, cluster_ids=[cluster_id]).verdict_ids

    def insert_verdict(self, verdict, sample_text, day=1):
        self.execute_sql(
            "INSERT INTO verdicts (campaign_id, verdict, moderator, note) "
            "VALUES (:campaign, :verdict, 'mod', 'by hand')",
            campaign=self.get_campaign_id(sample_text, day),
            verdict=verdict,
        )
