"""Split: stream the dump into files of `split_size` comments, find floods, train the classifier."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from microclust.classification.sampling import TextSampler
from microclust.classification.training import train_classifier
from microclust.clustering.floods.detection import FLOOD_SAMPLE_SIZE, detect_floods
from microclust.clustering.frame_schemas import FLOOD_SCHEMA
from microclust.clustering.text_sample import TextSample
from microclust.readers.dump import Dump, SourceLike
from microclust.schemas import (
    CLASSIFIER_SCHEMA,
    EXAMPLE_SCHEMA,
    HISTORY_SCHEMA,
    SNAPSHOT_SCHEMAS,
    VerdictSnapshot,
)
from microclust.settings import Settings
from microclust.stages.manifest import open_run_workspace
from microclust.stages.nightly import NightlyStage
from microclust.stages.nightly.file_names import (
    CLASSIFIER_FILE,
    FLOODS_FILE,
    HISTORY_FILE,
    REJECTS_FILE,
    VERDICT_FILES,
    NightlyManifest,
    get_metadata_file,
    get_texts_file,
)
from microclust.stages.nightly.frame_schemas import SPLIT_METADATA_SCHEMA, SPLIT_TEXTS_SCHEMA
from microclust.stages.nightly.planning import ORDER_SAMPLE_SIZE, write_join_plan
from microclust.stages.timings import record_timing
from microclust.stages.workspace import MANIFEST_FILE, Workspace

log = logging.getLogger(__name__)


def split_dump(
    source: SourceLike,
    work_url: str,
    run_name: str,
    settings: Settings,
    shard_count: int,
    verdicts: VerdictSnapshot,
    examples: pl.DataFrame | None = None,
    history: Iterable[pl.DataFrame] = (),
) -> Workspace:
    """Write the splits, `verdicts`, `history`, the classifier and the manifest under `work_url`.

    The classifier is trained on a sample of the dump and on `examples` (`EXAMPLE_SCHEMA`).
    """
    dump = Dump(source, settings)
    settings = settings.fill_default_day()
    workspace = open_run_workspace(work_url, run_name, dump, settings, shard_count)
    if _is_complete(workspace):
        return workspace

    with record_timing(workspace, NightlyStage.SPLIT):
        sampler, flood_sample = TextSampler(settings), TextSample(FLOOD_SAMPLE_SIZE)
        order_sample, split_count, text_bytes = TextSample(ORDER_SAMPLE_SIZE), 0, 0
        for split_count, split in enumerate(_iter_splits(dump, settings.split_size), 1):
            _write_split(workspace, split_count - 1, split)
            sampler.add_comments(split)
            flood_sample.add_texts(split["text"])
            order_sample.add_texts(split["text"])
            text_bytes += int(split["text"].str.len_bytes().cast(pl.Int64).sum())
        # A night that fits in one split is not worth distributing.
        shard_count = shard_count if split_count > 1 else 1
        log.info("split: training the classifier")
        examples = EXAMPLE_SCHEMA.to_frame() if examples is None else examples
        with ThreadPoolExecutor(1) as pool:
            training = pool.submit(train_classifier, examples, sampler.get_sample(), settings)
            partition_counts = write_join_plan(
                workspace, order_sample, dump.comment_count, text_bytes, shard_count, settings
            )
            workspace.write_frame(FLOODS_FILE, detect_floods(flood_sample, settings), FLOOD_SCHEMA)
        workspace.write_frame(CLASSIFIER_FILE, training.result().to_frame(), CLASSIFIER_SCHEMA)
        workspace.write_batches(HISTORY_FILE, history, HISTORY_SCHEMA)
        workspace.write_frame(REJECTS_FILE, dump.rejects, dump.rejects.schema)
        for field, name in VERDICT_FILES.items():
            workspace.write_frame(name, getattr(verdicts, field), SNAPSHOT_SCHEMAS[field])
        NightlyManifest.from_dump(
            dump,
            key=workspace.key,
            settings=settings,
            shard_count=shard_count,
            split_count=split_count,
            has_site_ids=dump.missing_id_count < dump.comment_count,
            **partition_counts._asdict(),
        ).write_to(workspace)
    return workspace


def _is_complete(workspace: Workspace) -> bool:
    if not workspace.has_file(MANIFEST_FILE):
        return False
    manifest = NightlyManifest.from_workspace(workspace)
    run_files = [REJECTS_FILE, CLASSIFIER_FILE, FLOODS_FILE, HISTORY_FILE, *VERDICT_FILES.values()]
    return workspace.has_valid_checksums(
        [*run_files, *manifest.list_order_files(), *manifest.list_split_files()]
    )


def _write_split(workspace: Workspace, split_index: int, split: pl.DataFrame) -> None:
    for name, schema in (
        (get_texts_file(split_index), SPLIT_TEXTS_SCHEMA),
        (get_metadata_file(split_index), SPLIT_METADATA_SCHEMA),
    ):
        workspace.write_frame(name, split.select(*schema), schema)


def _iter_splits(dump: Dump, split_size: int) -> Iterator[pl.DataFrame]:
    comment_count = 0
    for split in _resize_batches(dump.iter_batches(), split_size):
        comment_count += len(split)
        log.info("split: comments read: %s", f"{comment_count:,}")
        yield split


def _resize_batches(batches: Iterator[pl.DataFrame], row_count: int) -> Iterator[pl.DataFrame]:
    """Yield the same rows in frames of `row_count` rows. The last may be shorter."""
    buffer = pl.DataFrame()
    for batch in batches:
        buffer = buffer.vstack(batch)
        while len(buffer) >= row_count:
            yield buffer.head(row_count)
            buffer = buffer.slice(row_count)
    if len(buffer):
        yield buffer
