"""Measure the NMI of topics with known classes, against scikit-learn's LSA and k-means++.

    python -m benchmarks.topics DUMP... [--seeds 5]

Each dump is a Parquet or CSV file with the columns text and label.
"""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import normalized_mutual_info_score as compute_nmi

from benchmarks import topics_baseline
from microclust.runtime.array_types import Array
from microclust.stages.local_runner import run_kmeans_stages
from microclust.stages.topics.load import read_topic_run
from microclust.stages.topics.split import vectorize_dump
from microclust.stages.workspace import Workspace
from microclust.topics.settings import TopicSettings

NO_TOPIC = -1


def read_labelled_dump(path: Path) -> pl.DataFrame:
    return pl.read_csv(path) if path.suffix == ".csv" else pl.read_parquet(path)


@contextmanager
def run_topic_stages(path: Path, **settings: Any) -> Iterator[Workspace]:
    """Run every stage before load on one shard, and yield the workspace."""
    with tempfile.TemporaryDirectory() as work_url:
        topic_settings = TopicSettings(**settings)
        workspace = vectorize_dump(str(path), work_url, "benchmark", topic_settings, shard_count=1)
        run_kmeans_stages(workspace)
        yield workspace


def predict_topics(path: Path, row_count: int, **settings: Any) -> Array:
    """Return each row's topic. Rows without one get `NO_TOPIC`, which is scored as a topic."""
    with run_topic_stages(path, **settings) as workspace:
        comments = read_topic_run(workspace).comments
    topics = np.full(row_count, NO_TOPIC)
    topics[comments["row"].to_numpy() - 1] = comments["topic"].to_numpy()
    return topics


def evaluate_dump(path: Path, seed_count: int) -> str:
    """Return the row of the results table for the dump at `path`."""
    dump = read_labelled_dump(path)
    classes, class_count = dump["label"].rank("dense").to_numpy(), dump["label"].n_unique()
    seeds = range(seed_count)

    def format_scores(predictions: Iterator[Array]) -> str:
        scores = [compute_nmi(classes, topics) for topics in predictions]
        return f"{np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})"

    tf_idf = topics_baseline.compute_tf_idf(dump["text"])
    with_k = format_scores(
        predict_topics(path, len(dump), k=class_count, seed=seed) for seed in seeds
    )
    baseline = format_scores(
        topics_baseline.predict_topics(tf_idf, class_count, seed) for seed in seeds
    )
    topics = predict_topics(path, len(dump))
    without_k = f"{compute_nmi(classes, topics):.3f}, {len(set(topics) - {NO_TOPIC})} topics"
    return f"| {path.name} | {class_count} | {with_k} | {baseline} | {without_k} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    print("| Corpus | Classes | With --k | scikit-learn | No --k |\n|---|---|---|---|---|")
    for path in arguments.dumps:
        print(evaluate_dump(path, arguments.seeds), flush=True)


if __name__ == "__main__":
    main()
