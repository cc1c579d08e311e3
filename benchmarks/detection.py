"""Measure the precision and recall of the score on labelled comments, with default settings.

    python -m benchmarks.detection DATA [--seed N] [--only NAME ...]

A night has at most 15,000 normal comments and a ninth as much spam, shuffled, and is cut in two.
A comment is flagged if its verdict is spam, or it has none and scores 50 or more.

- cold: one run on an empty database, on all the labelled YouTube comments.
- verdicts: five times, run the first half and judge the top 100 unjudged clusters by their
  majority label. Then run the second half as the next day, and measure that.
- imported: import the first half's labels, and run and measure the second.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import polars as pl

from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from microclust.runs.training_imports import import_examples, select_examples
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store.database import connect_database
from microclust.store.views import FLAGGED_SCORE

DATA_SETS = ("gambling", "sms", "game_chat")
PROTOCOLS = ("cold", "verdicts", "imported")
MAX_NORMAL_COUNT = 15_000
NORMAL_PER_SPAM = 9
ROUND_COUNT, VERDICTS_PER_ROUND = 5, 100
# Probabilities of 0.4 to 0.6. A flagged advert's score is raised above the floods' 50 to 59.
IS_NEAR_THRESHOLD = pl.col("score").is_between(40, 68)
FIRST_DAY, SECOND_DAY = date(2026, 1, 1), date(2026, 1, 2)


class Site:
    """An empty database, with the nightly job and a moderator who knows the labels."""

    def __init__(self, directory: str) -> None:
        self.dump = Path(directory, "dump.parquet")
        self.engine = connect_database(f"sqlite:///{directory}/detection.db")

    def run_night(self, comments: pl.DataFrame, day: date) -> pl.DataFrame:
        """Return `comments` with their cluster_id, score and verdict."""
        comments.drop("is_spam").write_parquet(self.dump)
        run_id = run_locally(self.dump, self.engine, Settings(day=day))
        query = f"""SELECT comment_id AS id, cluster_id, score, verdict
            FROM stored_comments WHERE run_id = {run_id}"""
        stored = pl.read_database(query, self.engine, infer_schema_length=None)
        return comments.join(stored.cast({"verdict": pl.String}), on="id", how="left")

    def judge_top_clusters(self, scored: pl.DataFrame) -> None:
        clusters = (
            scored.drop_nulls("cluster_id")
            .group_by("cluster_id")
            .agg(is_spam=pl.col("is_spam").mean() > 0.5, is_open=pl.col("verdict").has_nulls())
            .filter("is_open")
            .sort("cluster_id")  # Ids are in queue order.
            .head(VERDICTS_PER_ROUND)
        )
        for (is_spam,), group in clusters.group_by("is_spam", maintain_order=True):
            subjects = Subjects(cluster_ids=group["cluster_id"].to_list())
            record_verdicts(self.engine, "spam" if is_spam else "ok", subjects, moderator="bench")


@contextmanager
def create_site() -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as directory:
        yield Site(directory)


def read_labelled_comments(path: Path) -> pl.DataFrame:
    comments = pl.read_csv(path) if path.suffix == ".csv" else pl.read_parquet(path)
    return comments.filter(pl.col("text").str.contains(r"\S")).with_columns(
        pl.col("is_spam").cast(pl.Boolean), id=pl.int_range(pl.len()).cast(pl.String)
    )


def sample_halves(comments: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    normal = comments.filter(~pl.col("is_spam"))
    normal = normal.sample(min(len(normal), MAX_NORMAL_COUNT), seed=seed)
    spam = comments.filter("is_spam").sample(len(normal) // NORMAL_PER_SPAM, seed=seed)
    night = pl.concat([normal, spam]).sample(fraction=1, shuffle=True, seed=seed)
    return night.head(len(night) // 2), night.slice(len(night) // 2)


def measure_verdicts(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    with create_site() as site:
        for _ in range(ROUND_COUNT):
            site.judge_top_clusters(site.run_night(first, FIRST_DAY))
        return site.run_night(second, SECOND_DAY)


def measure_import(first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
    with create_site() as site:
        import_examples(site.engine, select_examples(first), "first half", "is_spam")
        return site.run_night(second, SECOND_DAY)


def print_accuracy(protocol: str, name: str, scored: pl.DataFrame) -> None:
    is_flagged = pl.coalesce(pl.col("verdict") == "spam", pl.col("score") >= FLAGGED_SCORE, False)
    flagged = scored.filter(is_flagged)["is_spam"]
    precision, recall = (
        flagged.sum() / max(len(flagged), 1),
        flagged.sum() / scored["is_spam"].sum(),
    )
    borderline = scored.filter(pl.col("verdict").is_null(), IS_NEAR_THRESHOLD)["is_spam"]
    calibration = f"{borderline.sum()} of {len(borderline)} near the threshold are spam"
    print(f"{protocol:9} {name:10} {precision:.3f} / {recall:.3f}  {calibration}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=PROTOCOLS, default=PROTOCOLS)
    arguments = parser.parse_args()

    if "cold" in arguments.only:
        comments = read_labelled_comments(arguments.data / "youtube_labelled.csv")
        with create_site() as site:
            print_accuracy("cold", "youtube", site.run_night(comments, FIRST_DAY))
    for protocol, measure in ("verdicts", measure_verdicts), ("imported", measure_import):
        for name in DATA_SETS if protocol in arguments.only else ():
            comments = read_labelled_comments(arguments.data / f"{name}.parquet")
            print_accuracy(protocol, name, measure(*sample_halves(comments, arguments.seed)))


if __name__ == "__main__":
    main()
