"""Measure the recall on obfuscated texts, and the precision and recall of the score.

    python -m benchmarks.quality DATA [--seed N]

DATA is a directory with the files that the documentation of the score lists.
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl

import microclust
from benchmarks.planted import DAY, generate_planted_comments
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store.database import connect_database

MIN_SPAM_SCORE = 50
BACKGROUND_COUNT = 100_000
REAL_TEMPLATE_COUNT = 200
COLUMN_SETS = {"all columns": ["id", "author", "post", "time", "text"], "text only": ["id", "text"]}
SCORE_QUERY = """
SELECT comment_id AS id, cluster_id, queue.score
FROM clustered_comments JOIN moderation_queue AS queue USING (cluster_id)"""


def score_comments(comments: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """Run the default pipeline on `columns` of `comments`, and add cluster_id and score."""
    with tempfile.TemporaryDirectory() as directory:
        comments.select(columns).write_parquet(dump := f"{directory}/dump.parquet")
        engine = connect_database(f"sqlite:///{directory}/quality.db")
        run_locally(dump, engine, Settings().fill_default_day())
        scores = pl.read_database(SCORE_QUERY, engine)
    return comments.join(scores, on="id", how="left").with_columns(pl.col("score").fill_null(0))


def report_obfuscation_recall(data_directory: Path) -> None:
    pairs = pl.read_csv(data_directory / "disguised.csv")
    texts = pl.concat([pairs["disguised"], pairs["plain"]])
    obfuscated_labels, plain_labels = microclust.cluster(texts, grouping="chained").reshape(2, -1)
    han_characters = pairs.select(pl.all().str.replace_all("[^一-鿿]", ""))
    is_changed = (han_characters["disguised"] != han_characters["plain"]).to_numpy()
    is_matched = ((obfuscated_labels == plain_labels) & (plain_labels >= 0))[is_changed]
    print(f"Real obfuscations: {is_matched.mean():.1%} of {len(is_matched):,} match the plain text")


def report_labelled_accuracy(data_directory: Path) -> None:
    comments = pl.read_csv(data_directory / "youtube_labelled.csv")
    for name, columns in COLUMN_SETS.items():
        flagged = score_comments(comments, columns).filter(pl.col("score") >= MIN_SPAM_SCORE)
        precision = flagged["is_spam"].mean()
        recall = flagged["is_spam"].sum() / comments["is_spam"].sum()
        print(
            f"Labelled YouTube comments, {name}: precision {precision:.3f}"
            f" at recall {recall:.3f} ({len(flagged)} flagged)"
        )


def sample_adverts(data_directory: Path, seed: int) -> list[str]:
    adverts = pl.read_csv(data_directory / "adverts.csv")["text"].unique().sort()
    # Digits are masked as x, and an advert that is mostly masked has too little to obfuscate.
    adverts = adverts.str.replace_all("x+", "").filter(adverts.str.count_matches("[一-鿿]") >= 20)
    return adverts.sample(REAL_TEMPLATE_COUNT, seed=seed).to_list()


def sample_benign_texts(data_directory: Path, held_out: pl.DataFrame, seed: int) -> list[str]:
    # Unlabelled YouTube comments are often spam, so English texts come from the labelled file.
    sources = [
        held_out.filter(pl.col("source") != "youtube"),
        pl.read_csv(data_directory / "youtube_labelled.csv").filter(is_spam=0),
    ]
    texts = []
    for source in sources:
        candidates = source.filter(pl.col("text").str.contains("^[^@]{15,}$"))["text"]
        texts += candidates.sample(REAL_TEMPLATE_COUNT // 2, seed=seed).to_list()
    return texts


def build_planted_dump(data_directory: Path, seed: int) -> pl.DataFrame:
    """Return real comments, moved to one day, with planted campaigns and crowds."""
    real_comments = pl.read_parquet(
        data_directory / "comments.parquet", columns=["author", "post", "time", "text", "source"]
    ).sample(BACKGROUND_COUNT + 10 * REAL_TEMPLATE_COUNT, seed=seed, shuffle=True)
    planted = generate_planted_comments(
        sample_adverts(data_directory, seed),
        sample_benign_texts(data_directory, real_comments.slice(BACKGROUND_COUNT), seed),
        real_comments["post"].drop_nulls().unique().sort().to_list(),
        seed,
    )
    background = real_comments.head(BACKGROUND_COUNT).with_columns(
        time=pl.lit(DAY).dt.combine(pl.col("time").dt.time())
    )
    comments = pl.concat([background, planted], how="diagonal")
    return comments.with_columns(id=pl.int_range(pl.len()).cast(pl.String))


def summarize_groups(scored_comments: pl.DataFrame) -> pl.DataFrame:
    """Return each planted group's size and max_score, and its largest cluster's size and score."""
    return (
        scored_comments.drop_nulls("group")
        .with_columns(cluster_size=pl.col("cluster_id").count().over("group", "cluster_id"))
        .sort("cluster_size", "score", descending=True)
        .group_by("group")
        .agg(pl.exclude("group").first(), size=pl.len(), max_score=pl.col("score").max())
    )


def report_planted_accuracy(data_directory: Path, seed: int) -> None:
    comments = build_planted_dump(data_directory, seed)
    for name, columns in COLUMN_SETS.items():
        groups = summarize_groups(score_comments(comments, columns))
        crowds = groups.filter(is_spam=False)
        campaigns = groups.filter(is_spam=True).with_columns(
            is_flagged=pl.col("score") >= MIN_SPAM_SCORE
        )
        clustered_fraction = campaigns["cluster_size"].sum() / campaigns["size"].sum()
        recall = campaigns["is_flagged"].mean()
        false_positive_rate = (crowds["max_score"] >= MIN_SPAM_SCORE).mean()
        print(f"Planted, {name}:")
        print(f"  {clustered_fraction:.1%} of campaign comments are in their largest cluster")
        print(f"  {recall:.1%} of {len(campaigns)} campaigns score {MIN_SPAM_SCORE} or more")
        for (kind,), subset in campaigns.sort("kind").group_by("kind", maintain_order=True):
            print(f"    {subset['is_flagged'].mean():.1%} of the {len(subset)} with {kind} texts")
        print(f"  {false_positive_rate:.1%} of {len(crowds)} crowds score {MIN_SPAM_SCORE} or more")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    report_obfuscation_recall(arguments.data)
    report_labelled_accuracy(arguments.data)
    report_planted_accuracy(arguments.data, arguments.seed)


if __name__ == "__main__":
    main()
