"""Erases from posting histories, topics, training examples and classifiers.

Few of these record an author. A text belongs to the subject if its variant is that of a removed
comment or of the account's posting history, which also covers long comments that were not stored.
"""

import json

import polars as pl
from sqlalchemy import Connection, select

from microclust.moderation.site_ids import read_by_site_key
from microclust.runs.erasure.batches import execute_in_batches
from microclust.runs.erasure.comment_removal import ERASED_TEXT, ErasureSubject, RemovedComments
from microclust.runs.erasure.personal_data import PersonalData
from microclust.runs.history_storage import iter_run_history, write_history
from microclust.scoring.posting_history import hash_postings
from microclust.settings import SimilaritySettings
from microclust.store.bulk_io import read_frame, update_frame
from microclust.store.tables import (
    classifiers,
    imported_examples,
    posting_histories,
    topic_comments,
    topic_examples,
    topic_runs,
    topics,
)
from microclust.text.normalization import normalize_texts
from microclust.text.shingles import extract_features, hash_strings


def erase_from_learned_data(
    connection: Connection,
    subject: ErasureSubject,
    removed: RemovedComments,
    personal: PersonalData,
) -> None:
    posted_variants = _remove_postings(connection, subject, removed)
    query = select(topic_examples.c.text).where(topic_examples.c.run_id == topic_runs.c.run_id)
    is_by_subject = subject.build_condition(topic_examples, topic_runs.c.day)
    texts = pl.concat([removed.texts, read_frame(connection, query.where(is_by_subject))["text"]])
    variants = pl.concat([_compute_variants(texts), *posted_variants])

    def is_personal(texts: pl.Series) -> pl.Expr:
        is_variant = _compute_variants(texts).is_in(variants.implode())
        return personal.build_mention_filter(pl.lit(texts)) | is_variant

    examples = read_frame(connection, select(*imported_examples.c["text_hash", "text"]))
    text_hashes = examples.filter(is_personal(examples["text"]))["text_hash"]
    execute_in_batches(
        connection, imported_examples.delete(), imported_examples.c.text_hash, text_hashes
    )

    examples = read_frame(connection, select(topic_examples))
    has_personal_name = personal.build_mention_filter(pl.col("author"))
    examples = examples.filter(is_personal(examples["text"]) | has_personal_name)
    for key in examples.select("run_id", "number").iter_rows(named=True):
        connection.execute(topic_examples.delete().filter_by(**key))

    samples = read_frame(connection, select(*topics.c["topic_id", "keywords", "samples"]))
    samples = samples.with_columns(pl.col("samples").str.json_decode(pl.List(pl.String)))
    samples = samples.explode("samples").drop_nulls("samples")
    samples = samples.with_columns(is_personal=is_personal(samples["samples"]))
    _update_topics(connection, subject, removed, samples)

    # Any model may have sampled the text. Each run trains its own, so none is needed again.
    connection.execute(classifiers.update().values(content=b""))


def _compute_variants(texts: pl.Series) -> pl.Series:
    return pl.Series(extract_features(texts, SimilaritySettings())[0])


def _remove_postings(
    connection: Connection, subject: ErasureSubject, removed: RemovedComments
) -> list[pl.Series]:
    """Remove the subject from every posting history, and return the variants that it posted."""
    if subject.author:
        hashes = hash_strings(pl.Series([subject.stored_value]))
        keys = hashes.cast(pl.UInt32, wrap_numerical=True).to_frame("author_hash")
    else:
        stored = removed.stored.with_row_index("row")
        postings = hash_postings(stored.with_columns(pl.col("id_source").fill_null("site")))
        keys = postings.select("author_hash", "comment_hash")
    variants = []
    for run_id in connection.scalars(select(posting_histories.c.run_id).distinct()).all():
        history = pl.concat(iter_run_history(connection, run_id))
        if len(posted := history.join(keys, on=keys.columns, how="semi")):
            variants.append(posted["variant"])
            connection.execute(posting_histories.delete().filter_by(run_id=run_id))
            remaining = history.join(keys, on=keys.columns, how="anti", maintain_order="left")
            write_history(connection, run_id, [remaining])
    return variants


def _update_topics(
    connection: Connection,
    subject: ErasureSubject,
    removed: RemovedComments,
    samples: pl.DataFrame,
) -> None:
    """`samples` has topic_id, keywords, one of the topic's samples, and is_personal."""
    members = _remove_topic_comments(connection, subject, removed)
    had_comment = pl.col("topic_id").is_in(members["topic_id"].implode())
    if subject.comment_id and removed.texts.is_empty():
        # The text is unknown, so it may be any sample of the comment's topic.
        samples = samples.with_columns(pl.col("is_personal") | had_comment)
    affected = samples.filter(had_comment | pl.col("is_personal").any().over("topic_id"))
    rows = []
    for (topic_id, keywords), group in affected.group_by("topic_id", "keywords"):
        kept = group.filter(~pl.col("is_personal"))["samples"]
        erased = pl.concat([removed.texts, group.filter("is_personal")["samples"]])
        kept_text, erased_text = (" ".join(normalize_texts(texts)) for texts in (kept, erased))
        words = [word for word in keywords.split() if word in kept_text or word not in erased_text]
        texts = kept.to_list() or [ERASED_TEXT]
        rows.append((topic_id, " ".join(words), texts[0], json.dumps(texts, ensure_ascii=False)))
    columns = ["topic_id", "keywords", "sample_text", "samples"]
    update_frame(connection, topics, pl.DataFrame(rows, columns, orient="row"))


def _remove_topic_comments(
    connection: Connection, subject: ErasureSubject, removed: RemovedComments
) -> pl.DataFrame:
    """Return the removed rows of `topic_comments`."""
    query = select(topic_comments, topic_runs.c.day).join_from(
        topic_runs, topic_comments, topic_comments.c.run_id == topic_runs.c.run_id
    )
    if subject.comment_id and removed.keys.is_empty():
        condition = subject.build_condition(topic_comments, topic_runs.c.day)
        members = read_frame(connection, query.where(condition))
    else:
        members = read_by_site_key(connection, query, removed.keys)
    for (run_id,), group in members.group_by("run_id"):
        statement = topic_comments.delete().filter_by(run_id=run_id)
        execute_in_batches(connection, statement, topic_comments.c.comment_id, group["comment_id"])
    return members
