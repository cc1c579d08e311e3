"""Load: label each comment with its representative's topic, and store the topics."""

import logging

import numpy as np
import polars as pl
from sqlalchemy import Engine
from threadpoolctl import threadpool_limits

from microclust.runs.topic_loading import TopicRun, load_topic_run
from microclust.runtime.array_types import Array
from microclust.runtime.parallel import map_in_threads
from microclust.stages.topics.array_io import iter_vector_splits, read_centroids
from microclust.stages.topics.file_names import (
    COMMENTS_FILE,
    REPRESENTATIVES_FILE,
    THRESHOLDS_FILE,
    VOCABULARY_FILE,
    TopicManifest,
    find_latest_round,
)
from microclust.stages.workspace import Workspace
from microclust.topics import kmeans
from microclust.topics.summaries import select_keyword_examples, summarize_topics
from microclust.topics.vocabulary import Vocabulary

log = logging.getLogger(__name__)


def load_topics(workspace: Workspace, engine: Engine) -> int:
    """Store the run and return its id."""
    return load_topic_run(engine, read_topic_run(workspace))


def read_topic_run(workspace: Workspace) -> TopicRun:
    manifest = TopicManifest.from_workspace(workspace)
    vector_files = manifest.list_shard_files("vectors")
    workspace.verify_checksums(
        [COMMENTS_FILE, REPRESENTATIVES_FILE, VOCABULARY_FILE, *vector_files]
    )
    centroids, objectives = read_centroids(workspace, find_latest_round(workspace))
    labels = _label_representatives(workspace, manifest.shard_count, centroids)
    representatives = workspace.read_frame(REPRESENTATIVES_FILE).hstack(labels)
    words, weights = workspace.read_frame(VOCABULARY_FILE)
    family_topics = representatives.select("family", "topic")
    comments = workspace.read_frame(COMMENTS_FILE).join(family_topics, on="family")
    log.info("load: %s comments have a topic", f"{len(comments):,}")
    vocabulary = Vocabulary(words, weights.to_numpy())
    topics = summarize_topics(representatives, vocabulary)
    return TopicRun(
        key=manifest.key,
        dump=manifest.dump_name,
        settings=manifest.settings.model_copy(update=workspace.read_json(THRESHOLDS_FILE)),
        comments_read=manifest.comment_count,
        rounds=len(objectives),
        converged=kmeans.has_converged(objectives, manifest.settings.tolerance),
        topics=topics,
        comments=comments.drop("family"),
        examples=select_keyword_examples(representatives, topics, vocabulary),
    )


def _label_representatives(
    workspace: Workspace, shard_count: int, centroids: kmeans.Centroids
) -> pl.DataFrame:
    """Return each representative's `topic` and `centroid_similarity` (a dot product)."""

    def label_split(split: tuple[Array, Array]) -> pl.DataFrame:
        indexes, points = split[0], split[1].astype(np.float32)
        topics = kmeans.assign_labels(points, centroids)
        centroid_similarity = np.einsum(
            "ij,ij->i", points, centroids.means.astype(np.float32)[topics]
        )
        return pl.DataFrame(
            {"index": indexes, "topic": topics, "centroid_similarity": centroid_similarity}
        )

    splits = (
        split
        for shard_index in range(shard_count)
        for split in iter_vector_splits(workspace, shard_index)
    )
    with threadpool_limits(1):
        return pl.concat(map_in_threads(label_split, splits)).sort("index").drop("index")
