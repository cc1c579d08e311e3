"""Split: embed one representative text per family, and partition the vectors into shards."""

import itertools
import logging
from collections.abc import Callable

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from microclust.moderation.comment_identity import hash_texts
from microclust.readers.dump import Dump, SourceLike
from microclust.runtime.array_types import Array
from microclust.runtime.parallel import map_in_threads
from microclust.stages.manifest import open_run_workspace
from microclust.stages.nightly.split_lookup import prefix_missing_ids
from microclust.stages.timings import record_timing
from microclust.stages.topics import TopicStage
from microclust.stages.topics.file_names import (
    COMMENTS_FILE,
    REPRESENTATIVES_FILE,
    SAMPLE_FILE,
    VOCABULARY_FILE,
    TopicManifest,
    get_vectors_file,
)
from microclust.stages.topics.frame_schemas import (
    COMMENTS_SCHEMA,
    REPRESENTATIVES_SCHEMA,
    SAMPLE_SCHEMA,
    VECTORS_SCHEMA,
    VOCABULARY_SCHEMA,
)
from microclust.stages.workspace import MANIFEST_FILE, Workspace
from microclust.topics import initialization
from microclust.topics.deduplication import segment_texts, select_representatives
from microclust.topics.embeddings import WordVectors
from microclust.topics.settings import TopicSettings
from microclust.topics.vocabulary import Vocabulary

log = logging.getLogger(__name__)

MAX_TRAINING_TEXTS = 100_000
"""The size of the sample of representatives that the vocabulary and embedding are fitted on."""

type Embedder = Callable[[pl.Series], Array]
"""Maps encoded texts to a matrix with one vector per text."""


def vectorize_dump(
    source: SourceLike, work_url: str, run_name: str, settings: TopicSettings, shard_count: int
) -> Workspace:
    """Write the vectors, the texts and the manifest to a workspace under `work_url`."""
    dump = Dump(source, settings)
    settings = settings.fill_default_day()
    workspace = open_run_workspace(work_url, run_name, dump, settings, shard_count)
    if _is_complete(workspace, shard_count):
        return workspace

    with record_timing(workspace, TopicStage.SPLIT), threadpool_limits(1):
        texts, vocabulary = _write_texts(dump, workspace, settings)
        log.info("vectors: %s distinct texts are long enough", f"{len(texts):,}")
        embed_texts = _fit_embedder(texts, vocabulary, settings.seed)
        split_count = _write_vectors(texts, embed_texts, workspace, settings, shard_count)
        sample = embed_texts(texts.head(initialization.SAMPLE_SIZE))
        workspace.write_frame(SAMPLE_FILE, pl.DataFrame({"vector": sample}), SAMPLE_SCHEMA)
        TopicManifest.from_dump(
            dump,
            key=workspace.key,
            settings=settings,
            shard_count=shard_count,
            split_count=split_count,
            map_thresholds=initialization.choose_map_thresholds(sample, settings),
        ).write_to(workspace)
    return workspace


def _is_complete(workspace: Workspace, shard_count: int) -> bool:
    vector_files = map(get_vectors_file, range(shard_count))
    return workspace.has_file(MANIFEST_FILE) and workspace.has_valid_checksums(
        [COMMENTS_FILE, REPRESENTATIVES_FILE, VOCABULARY_FILE, SAMPLE_FILE, *vector_files]
    )


def _write_texts(
    dump: Dump, workspace: Workspace, settings: TopicSettings
) -> tuple[pl.Series, Vocabulary]:
    """Write the inputs of the load stage. Return the encoded texts and their vocabulary."""
    comments = _read_comments(dump)
    log.info("split: %s comments", f"{len(comments):,}")
    if rejected_count := len(dump.rejects):
        log.warning("%s rows were rejected; `microclust inspect` says why", f"{rejected_count:,}")
    families, representatives = select_representatives(comments, settings, settings.seed)
    comments = comments.select("row", "comment_id", hash_texts(comments["text"]), families)
    representatives, vocabulary = _encode_representatives(representatives.drop("row"), settings)

    words = pl.DataFrame({"word": vocabulary.words, "weight": vocabulary.weights})
    workspace.write_frame(COMMENTS_FILE, comments, COMMENTS_SCHEMA)
    workspace.write_frame(REPRESENTATIVES_FILE, representatives, REPRESENTATIVES_SCHEMA)
    workspace.write_frame(VOCABULARY_FILE, words, VOCABULARY_SCHEMA)
    return representatives["words"], vocabulary


def _read_comments(dump: Dump) -> pl.DataFrame:
    """Return row, comment_id, author and text, with the ids that a nightly run would give."""
    columns = "row", "comment_id", "author", "text", "has_site_id"
    comments = pl.concat(batch.select(columns) for batch in dump.iter_batches())
    if comments["has_site_id"].any():
        comments = comments.with_columns(prefix_missing_ids())
    return comments.drop("has_site_id")


def _encode_representatives(
    representatives: pl.DataFrame, settings: TopicSettings
) -> tuple[pl.DataFrame, Vocabulary]:
    """Add `words`, as indexes into a vocabulary fitted on the first batch. Drop short texts."""
    batches = (
        batch.with_columns(words=segment_texts(batch, settings))
        for batch in representatives.iter_slices(MAX_TRAINING_TEXTS)
    )
    training_batch = next(batches)
    vocabulary = Vocabulary.from_word_lists(training_batch["words"])

    def encode_batch(batch: pl.DataFrame) -> pl.DataFrame:
        encoded = vocabulary.encode_words(batch["words"])
        has_min_words = batch["words"].list.n_unique() >= settings.min_words
        return batch.with_columns(words=encoded).filter(has_min_words & (encoded.list.len() > 0))

    return pl.concat(map(encode_batch, itertools.chain([training_batch], batches))), vocabulary


def _fit_embedder(texts: pl.Series, vocabulary: Vocabulary, seed: int) -> Embedder:
    word_vectors = WordVectors.from_tfidf(
        vocabulary.compute_tfidf(texts.head(MAX_TRAINING_TEXTS)), seed
    )
    # Half precision halves the bytes sent to the machines.
    return lambda batch: word_vectors.embed_texts(vocabulary.compute_tfidf(batch)).astype(
        np.float16
    )


def _write_vectors(
    texts: pl.Series,
    embed_texts: Embedder,
    workspace: Workspace,
    settings: TopicSettings,
    shard_count: int,
) -> int:
    """Write one file per shard, with one batch per split. Return the number of splits."""

    def embed_split(offset: int) -> pl.DataFrame:
        vectors = pl.DataFrame({"vector": embed_texts(texts.slice(offset, settings.split_size))})
        return vectors.with_row_index("representative_index", offset)

    offsets = range(0, len(texts), settings.split_size)
    for shard_index in range(shard_count):
        # A shard with no splits gets one empty batch.
        shard_offsets = offsets[shard_index::shard_count] or [len(texts)]
        name = get_vectors_file(shard_index)
        with workspace.open_frame_writer(name, VECTORS_SCHEMA) as append_batch:
            for batch in map_in_threads(embed_split, shard_offsets):
                append_batch(batch)
    return len(offsets)
