"""Reproduce the experiments of the papers on parallel canopies and on weighted k-means.

    python -m benchmarks.topics_papers FUDAN [OTHER_DUMP...]

Each dump has the columns text and label. Comments with no topic are excluded from the results.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics import normalized_mutual_info_score as compute_nmi
from sklearn.metrics.cluster import contingency_matrix

from benchmarks.topics import read_labelled_dump, run_topic_stages
from microclust.errors import MicroclustError
from microclust.runtime.array_types import Array
from microclust.stages.topics.array_io import read_centroids
from microclust.stages.topics.file_names import (
    COMMENTS_FILE,
    REPRESENTATIVES_FILE,
    find_latest_round,
    get_vectors_file,
)
from microclust.topics import canopies, initialization, kmeans
from microclust.topics.canopies import Thresholds
from microclust.topics.kmeans import Centroids
from microclust.topics.settings import TopicSettings

SEEDS = range(5)
SYNTHETIC_CLASS_COUNT = 6
SYNTHETIC_CLASS_SIZE = 500
SYNTHETIC_ATTRIBUTE_COUNT = 48


class Corpus(NamedTuple):
    name: str
    points: Array
    """One vector for each representative."""
    point_indices: Array
    """For each comment, the index of its representative in `points`."""
    labels: Array
    """For each comment, its true class."""
    topics: Array
    """For each comment, the topic that the pipeline assigned."""

    @property
    def class_count(self) -> int:
        return len(set(self.labels))


def read_corpus(path: Path) -> Corpus:
    labels = read_labelled_dump(path)["label"]
    with run_topic_stages(path, k=labels.n_unique()) as workspace:
        points = workspace.read_frame(get_vectors_file(0))["vector"].to_numpy().astype(np.float32)
        representatives = workspace.read_frame(REPRESENTATIVES_FILE).with_row_index()
        comments = workspace.read_frame(COMMENTS_FILE).join(representatives, on="family")
        centroids, _ = read_centroids(workspace, find_latest_round(workspace))
    point_indices = comments["index"].to_numpy()
    topics = kmeans.assign_labels(points, centroids)[point_indices]
    return Corpus(path.stem, points, point_indices, labels[comments["row"] - 1].to_numpy(), topics)


def report_class_accuracy(corpus: Corpus) -> None:
    """Print precision and recall by class, where each topic predicts its majority class."""
    predictions = pl.DataFrame({"label": corpus.labels, "topic": corpus.topics}).with_columns(
        prediction=pl.col("label").mode().min().over("topic")
    )
    print_header("Class", "Documents", "Topics", "Precision", "Recall")
    for label, size in predictions["label"].value_counts(sort=True).rows():
        positives = predictions.filter(prediction=label)
        true_positive_count = len(positives.filter(label=label))
        precision = f"{true_positive_count / len(positives):.0%}" if len(positives) else "none"
        recall = f"{true_positive_count / size:.0%}"
        print_row(label, size, positives["topic"].n_unique(), precision, recall)


def report_published_thresholds(corpus: Corpus) -> None:
    print_header("T1 and T2 of 0.03 and 0.02, as", f"Canopies of {len(corpus.points):,} texts")
    interpretations = {"distances": Thresholds(0.03, 0.02), "similarities": Thresholds(0.98, 0.97)}
    for interpretation, thresholds in interpretations.items():
        try:
            print_row(interpretation, len(canopies.build_canopies(corpus.points, thresholds).sizes))
        except MicroclustError:
            print_row(interpretation, f"over {canopies.MAX_CANOPIES:,}")


def compute_initial_means(points: Array, k: int, seed: int) -> dict[str, Array]:
    """Return the `k` initial means that each initialization method chooses."""
    points = np.random.default_rng(seed).permutation(points)
    sample, settings = points[: initialization.SAMPLE_SIZE], TopicSettings(k=k)
    map_canopies = canopies.build_canopies(
        points, initialization.choose_map_thresholds(sample, settings)
    )
    first_candidate = next(
        initialization.iter_initializations(map_canopies, k, initialization.THRESHOLD_GRID)
    )
    best_candidate = initialization.initialize_centroids(map_canopies, sample, settings)
    return {
        "random points": points[:k],
        "k-means++": kmeans_plusplus(points, k, random_state=seed)[0],
        "canopies alone": first_candidate.centroids.means,
        "canopies, evaluated on a sample": best_candidate.centroids.means,
    }


def report_initializations(corpora: list[Corpus]) -> None:
    print_header("Corpus", "Initialization", "Plain: rounds", "NMI", "Weighted: rounds", "NMI")
    for corpus in corpora:
        sigma = kmeans.choose_sigma(corpus.points, initialization.SMOOTHING)
        trials = [compute_initial_means(corpus.points, corpus.class_count, seed) for seed in SEEDS]
        for method in trials[0]:
            cells = []
            for weighted in (False, True):
                results = []
                for trial in trials:
                    round_count, topics = fit_kmeans(corpus.points, trial[method], sigma, weighted)
                    nmi = compute_nmi(corpus.labels, topics[corpus.point_indices])
                    results.append((round_count, nmi))
                mean_round_count, mean_nmi = np.mean(results, axis=0)
                cells += [f"{mean_round_count:.1f}", f"{mean_nmi:.3f}"]
            print_row(corpus.name, method, *cells)


def generate_synthetic_points(seed: int, informative_count: int) -> tuple[Array, Array]:
    """Return points and labels. Each class has low variance in `informative_count` attributes."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(SYNTHETIC_CLASS_COUNT), SYNTHETIC_CLASS_SIZE)
    mask = np.arange(SYNTHETIC_ATTRIBUTE_COUNT) < informative_count
    is_informative = rng.permuted(np.tile(mask, (SYNTHETIC_CLASS_COUNT, 1)), axis=1)
    means = np.where(is_informative, rng.normal(0, 1, is_informative.shape), 0)
    return rng.normal(means[labels], np.where(is_informative, 0.3, 2)[labels]), labels


def compute_accuracy(labels: Array, topics: Array) -> float:
    """Return the accuracy under the best one-to-one assignment of topics to classes."""
    contingency = contingency_matrix(labels, topics)
    return contingency[linear_sum_assignment(contingency, maximize=True)].sum() / len(labels)


def report_synthetic_accuracy() -> None:
    print_header("Informative attributes", "Method", "Rounds", "Accuracy")
    methods = {
        "plain": (1, False),
        "weighted, σ = 1": (1, True),
        "weighted, σ = 0.01": (0.01, True),
    }
    for informative_count in (6, 12, SYNTHETIC_ATTRIBUTE_COUNT):
        for method, (smoothing, weighted) in methods.items():
            results = []
            for seed in SEEDS:
                points, labels = generate_synthetic_points(seed, informative_count)
                means = kmeans_plusplus(points, SYNTHETIC_CLASS_COUNT, random_state=seed)[0]
                sigma = kmeans.choose_sigma(points, smoothing)
                round_count, topics = fit_kmeans(points, means, sigma, weighted)
                results.append((round_count, compute_accuracy(labels, topics)))
            mean_round_count, mean_accuracy = np.mean(results, axis=0)
            attributes = f"{informative_count} of {SYNTHETIC_ATTRIBUTE_COUNT}"
            print_row(attributes, method, f"{mean_round_count:.1f}", f"{mean_accuracy:.0%}")


def fit_kmeans(points: Array, means: Array, sigma: float, weighted: bool) -> tuple[int, Array]:
    """Run k-means from `means` to convergence. Return the round count and each point's topic."""
    centroids, objectives = kmeans.fit_centroids(
        points,
        Centroids.from_means(means, sigma),
        weighted=weighted,
        max_rounds=200,
        tolerance=1e-5,
    )
    return len(objectives), kmeans.assign_labels(points, centroids)


def print_header(*column_names: str) -> None:
    print()
    print_row(*column_names)
    print("|---" * len(column_names) + "|")


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path, nargs="+")
    corpora = [read_corpus(path) for path in parser.parse_args().dumps]
    report_class_accuracy(corpora[0])
    report_published_thresholds(corpora[0])
    report_initializations(corpora)
    report_synthetic_accuracy()


if __name__ == "__main__":
    main()
