"""Reads a dump in which one column holds each comment's label."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from microclust.errors import MicroclustError
from microclust.readers.dump import Dump, SourceLike
from microclust.settings import DailyRunSettings

MAX_LISTED_LABELS = 10
# A spam label and its opposites. They are never mixed: beside `spam`, WordPress's 1 means approved.
KNOWN_LABELS = {
    "1": {"0"},
    "true": {"false"},
    "t": {"f"},
    "yes": {"no"},
    "y": {"n"},
    "spam": {"ok", "ham", "normal", "approved", "not spam", "not_spam"},
    "是": {"否"},
    "垃圾": {"正常"},
    "广告": {"正常"},
}


class LabelledDump(NamedTuple):
    name: str
    comments: pl.DataFrame
    """text and is_spam."""
    unlabelled_count: int


def read_labelled_dump(
    source: SourceLike, label_column: str, spam_labels: Collection[str], settings: DailyRunSettings
) -> LabelledDump:
    """Read the comments that have a label. With `spam_labels`, every other label means ok."""
    # Training does not need the post, so that role carries the label through every reader.
    dump = Dump(source, settings.model_copy(update={"post_column": label_column}))
    label = pl.col("post").str.to_lowercase().alias("label")
    try:
        comments = pl.concat(batch.select("text", label) for batch in dump.iter_batches())
    except MicroclustError as error:
        raise MicroclustError(str(error).replace("post_column", "--label-column")) from None

    labels = set(comments["label"].drop_nulls().unique())
    spam_labels = {value.strip().lower() for value in spam_labels} or _infer_spam_labels(labels)
    if not (labels & spam_labels and labels - spam_labels):
        listed = ", ".join(repr(value[:30]) for value in sorted(labels)[:MAX_LISTED_LABELS])
        raise MicroclustError(
            f"The column {label_column!r} must mark some comments as spam and some as ok, but its "
            f"values are: {listed or 'none'}. Pass those that mean spam in --spam-label."
        )
    labelled = comments.drop_nulls().select("text", is_spam=pl.col("label").is_in(spam_labels))
    return LabelledDump(dump.name, labelled, len(comments) - len(labelled))


def _infer_spam_labels(labels: set[str]) -> set[str]:
    return {spam for spam, opposites in KNOWN_LABELS.items() if labels <= {spam, *opposites}}
