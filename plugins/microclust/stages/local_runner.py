"""Runs either pipeline in this process, one shard after another.

The topic stages are imported on use, so that a nightly run does not load scikit-learn.
"""

import ctypes
import itertools
import platform
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

import pyarrow as pa
from sqlalchemy import Engine

from microclust.moderation.verdict_snapshots import snapshot_active_verdicts
from microclust.paths import get_home_directory
from microclust.readers.dump import SourceLike
from microclust.runs.history_storage import iter_history
from microclust.runs.training_examples import read_training_examples
from microclust.runtime.scratch_directories import create_scratch_directory
from microclust.settings import Settings
from microclust.stages.jobs import SHARDED_STAGES, Job
from microclust.stages.manifest import RunManifest
from microclust.stages.nightly import CLUSTERING_STAGES, NightlyStage
from microclust.stages.nightly.exchange import exchange_families
from microclust.stages.nightly.load import load_result
from microclust.stages.nightly.merge import merge_shards
from microclust.stages.nightly.split import split_dump
from microclust.stages.topics import INITIALIZATION_STAGES, ROUND_STAGES, TopicStage
from microclust.stages.workspace import Workspace
from microclust.topics.settings import TopicSettings


def run_locally(dump: SourceLike, engine: Engine, settings: Settings, machines: int = 1) -> int:
    """Run the nightly pipeline on `dump` in `machines` shards, and return the run's id."""
    with _create_work_directory() as work_url:
        settings = settings.fill_default_day()
        verdicts = snapshot_active_verdicts(engine, settings.get_day())
        examples = read_training_examples(engine, settings)
        workspace = split_dump(
            dump,
            work_url,
            uuid4().hex,
            settings,
            machines,
            verdicts,
            examples,
            iter_history(engine, settings.get_day()),
        )
        run_clustering_stages(workspace)
        return load_result(workspace, engine)


def run_topics_locally(
    dump: SourceLike, engine: Engine, settings: TopicSettings, machines: int = 1
) -> int:
    """Run the topics pipeline on `dump` in `machines` shards, and return the run's id."""
    from microclust.stages.topics.load import load_topics
    from microclust.stages.topics.split import vectorize_dump

    with _create_work_directory() as work_url:
        workspace = vectorize_dump(dump, work_url, uuid4().hex, settings, machines)
        run_kmeans_stages(workspace)
        return load_topics(workspace, engine)


def run_clustering_stages(workspace: Workspace) -> None:
    """Run the nightly stages between split and load."""
    _run_stages(
        workspace,
        CLUSTERING_STAGES,
        {NightlyStage.EXCHANGE: exchange_families, NightlyStage.MERGE: merge_shards},
    )


def run_kmeans_stages(workspace: Workspace) -> None:
    """Run the topic stages between split and load."""
    from microclust.stages.topics.update import (
        initialize_centroids,
        is_last_round,
        update_centroids,
    )

    _run_stages(workspace, INITIALIZATION_STAGES, {TopicStage.START: initialize_centroids})
    for round_number in itertools.count(1):
        update = partial(update_centroids, round_number=round_number)
        _run_stages(workspace, ROUND_STAGES, {TopicStage.UPDATE: update})
        if is_last_round(workspace, round_number):
            return


def _run_stages(
    workspace: Workspace,
    stages: Iterable[str],
    coordinator_functions: Mapping[str, Callable[[Workspace], None]],
) -> None:
    shard_count = RunManifest.from_workspace(workspace).shard_count
    for stage in stages:
        if stage in SHARDED_STAGES:
            for shard_index in range(shard_count):
                Job(workspace, stage, shard_index).run()
        else:
            coordinator_functions[stage](workspace)
        _release_free_memory()


def _release_free_memory() -> None:
    """The allocators would otherwise keep one stage's memory throughout the next."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def _create_work_directory() -> Iterator[str]:
    # The system's temporary directory is often a tmpfs, which would hold the files in memory.
    with create_scratch_directory(get_home_directory() / "work") as directory:
        yield str(directory)
