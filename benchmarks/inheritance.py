"""Measure what spam verdicts delete on the night that they are given, and on the next.

    python -m benchmarks.inheritance DATA [--seed N]

DATA is a directory with disguised.csv. Night 1 has real adverts in plain text, commentary on them,
remarks, and bots that copy the remarks. A simulated moderator judges each cluster whose
representative is spam. Night 2 has the adverts' real disguises, and new innocent comments.
A "neighbour" disguises an advert that was in a judged cluster but was not its representative.
"""

import argparse
import tempfile
import tomllib
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from random import Random

import polars as pl
from sqlalchemy import Engine

from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store.database import connect_database

TEXTS = tomllib.loads(Path(__file__).with_name("inheritance.toml").read_text("utf-8"))
ADVERT_COPY_COUNT = 3
COMMENTARY_PER_ADVERT = 2
REMARK_COPY_COUNT = 5
BOT_COUNT = 8
SPAM_KINDS = ["advert", "disguised advert", "disguised neighbour", "copied remark"]
OUTCOME_QUERY = (
    "SELECT comment_id AS id, cluster_id, is_representative, score, verdict FROM stored_comments"
)

type Comment = tuple[str, str, str | None]
"""Kind, text, and the account if it recurs."""


def read_pairs(data_directory: Path) -> pl.DataFrame:
    """Return the pairs whose Chinese characters differ, as `benchmarks.quality` selects them."""
    pairs = pl.read_csv(data_directory / "disguised.csv")
    han_characters = pairs.select(pl.all().str.replace_all("[^一-鿿]", ""))
    return pairs.filter(han_characters["disguised"] != han_characters["plain"])


def generate_innocent_comments(adverts: list[str], rng: Random) -> Iterator[Comment]:
    for advert in adverts:
        for template in rng.sample(TEXTS["commentary"], COMMENTARY_PER_ADVERT):
            yield "commentary", template.replace("{advert}", advert), None
    for remark in TEXTS["remarks"]:
        yield from [("remark", remark, None)] * REMARK_COPY_COUNT


def generate_copies(rng: Random) -> Iterator[Comment]:
    """Half of the remarks get a payload. The same bots repeat the others verbatim."""
    for index, remark in enumerate(TEXTS["remarks"]):
        template = rng.choice(TEXTS["copies"]) if index % 2 else "{remark}"
        text = template.replace("{remark}", remark).replace(
            "{contact}", f"quan{rng.randrange(10**4, 10**5)}"
        )
        yield from (("copied remark", text, f"bot{number}") for number in range(BOT_COUNT))


def run_pipeline(
    engine: Engine, directory: Path, day: date, comments: list[Comment]
) -> pl.DataFrame:
    kinds, texts, authors = zip(*comments, strict=True)
    ids = [f"{day}/{index}" for index in range(len(comments))]
    start = datetime(day.year, day.month, day.day)
    dump_frame = pl.DataFrame(
        {
            "id": ids,
            "author": [author or f"user {id}" for author, id in zip(authors, ids, strict=True)],
            "time": [start + timedelta(seconds=3 * index) for index in range(len(ids))],
            "text": texts,
        }
    )
    dump_frame.write_parquet(dump := directory / f"{day}.parquet")
    run_locally(str(dump), engine, Settings(day=day))
    return dump_frame.with_columns(kind=pl.Series(kinds), day=day)


def read_outcomes(engine: Engine, comments: pl.DataFrame) -> pl.DataFrame:
    stored = pl.read_database(OUTCOME_QUERY, engine, infer_schema_length=None)
    is_deleted = pl.col("verdict").cast(pl.String).eq_missing("spam")
    return comments.join(stored, on="id", how="left").with_columns(
        is_deleted=is_deleted, is_queued=~is_deleted & (pl.col("score").fill_null(0) >= 50)
    )


def simulate_inheritance(data_directory: Path, seed: int) -> pl.DataFrame:
    """Return every comment of both nights, with `is_deleted` and `is_queued`."""
    rng, pairs = Random(seed), read_pairs(data_directory)
    adverts = pairs["plain"].unique().sort().to_list()
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        engine = connect_database(f"sqlite:///{directory}/inheritance.db")
        plain_adverts: list[Comment] = [
            ("advert", text, None) for text in adverts * ADVERT_COPY_COUNT
        ]
        comments = [
            *plain_adverts,
            *generate_innocent_comments(adverts, rng),
            *generate_copies(rng),
        ]
        first = run_pipeline(engine, directory, date(2026, 1, 1), comments)

        is_spam = pl.col("kind").is_in(SPAM_KINDS) & (pl.col("is_representative") == 1)
        judged = read_outcomes(engine, first).filter(is_spam)
        cluster_ids, judged_texts = judged["cluster_id"].to_list(), set(judged["text"])
        record_verdicts(engine, "spam", Subjects(cluster_ids=cluster_ids), moderator="benchmark")

        disguised: list[Comment] = [
            ("disguised advert" if plain in judged_texts else "disguised neighbour", text, None)
            for text, plain in pairs.select("disguised", "plain").iter_rows()
        ]
        comments = [*disguised, *generate_innocent_comments(adverts, rng), *generate_copies(rng)]
        second = run_pipeline(engine, directory, date(2026, 1, 2), comments)
        return read_outcomes(engine, pl.concat([first, second]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes = simulate_inheritance(arguments.data, arguments.seed)
    for (day, kind), group in outcomes.sort("day", "kind").group_by(
        "day", "kind", maintain_order=True
    ):
        deleted, queued = group["is_deleted"].mean(), group["is_queued"].mean()
        print(f"{day} {kind:19} {len(group):6,}: {deleted:7.2%} deleted, {queued:7.2%} queued")
    innocent = outcomes.filter(~pl.col("kind").is_in(SPAM_KINDS))["is_deleted"]
    print(f"Innocent: {innocent.sum():,} of {len(innocent):,} deleted ({innocent.mean():.2%})")


if __name__ == "__main__":
    main()
