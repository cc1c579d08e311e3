"""The values and frames that cross a stage boundary."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Self

import polars as pl
from xxhash import xxh3_64_hexdigest

from microclust.settings import Settings

RESOLUTION_SCHEMA = pl.Schema(
    {
        "verdict_id": pl.Int64(),
        "verdict_source": pl.String(),  # comment, account, direct, contact or inherited
        "exclusion": pl.String(),  # Why a verdict on a similar text or on a contact does not apply.
    }
)

COMMENT_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),  # The record's number in the dump.
        "comment_id": pl.String(),
        "id_source": pl.String(),  # site; row if the dump has no ids; missing if only some rows do
        "author": pl.String(),
        "post": pl.String(),
        "posted_at": pl.Datetime("us", "UTC"),
        "text": pl.String(),
        "variant": pl.UInt64(),  # A hash of the normalized text.
        "cluster": pl.UInt32(),  # This and the next two are null outside clusters.
        "family": pl.UInt32(),
        "similarity": pl.Float64(),
        "is_representative": pl.Boolean(),
        "set_aside": pl.Boolean(),
        "is_audit_only": pl.Boolean(),  # True if only the audit needs the comment, or else null.
        "role": pl.String(),  # plain, payload, commentary, original or copy
        "staff": pl.String(),  # As the dump writes it.
        **RESOLUTION_SCHEMA,
    }
)

_SCORE_COLUMNS: dict[str, pl.DataType] = {
    "score": pl.Int16(),
    "reasons": pl.String(),
    "evidence": pl.String(),  # The reasons as JSON, for translation.
}

CLUSTER_SCHEMA = pl.Schema(
    {
        "cluster": pl.UInt32(),
        "family": pl.UInt32(),
        "role": pl.String(),
        "kind": pl.String(),  # advert or flood, by its main evidence; null without any
        "size": pl.UInt32(),
        "variants": pl.UInt32(),
        "authors": pl.UInt32(),
        "posts": pl.UInt32(),
        "sample_text": pl.String(),
        "keywords": pl.String(),
        "rule_score": pl.Int16(),  # The score without verdicts or the classifier.
        **_SCORE_COLUMNS,
    }
)

CONTACT_SCHEMA = pl.Schema({"row": pl.UInt32(), "kind": pl.String(), "value": pl.String()})

PROFILE_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "author": pl.String(),
        "name": pl.String(),
        "link": pl.String(),  # As written. Null unless this row's contact comes from it.
        "kind": pl.String(),  # This and `value` are null for a name with phrases only.
        "value": pl.String(),
        "has_soliciting_name": pl.Boolean(),
        "has_selling_name": pl.Boolean(),
    }
)

ACCOUNT_SCHEMA = pl.Schema(
    {"author": pl.String(), "comments": pl.UInt32(), "clusters": pl.UInt32(), **_SCORE_COLUMNS}
)

AUDIT_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "population": pl.String(),  # unflagged, or automatic for spam that no moderator was shown
        "population_size": pl.UInt32(),
        "position": pl.UInt32(),  # In the order of drawing, from 1.
    }
)

EXAMPLE_SCHEMA = pl.Schema({"text": pl.String(), "is_spam": pl.Boolean(), "source": pl.String()})
"""A labelled text. Its `source` is verdict, import or setting."""

SAMPLE_SCHEMA = pl.Schema({"text": pl.String(), "sample_weight": pl.Float64()})

PREDICTION_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "spam_probability": pl.Float64(),
        "text_score": pl.Int16(),  # From the classifier and the rules, for this text alone.
    }
)


@dataclass(frozen=True)
class TrainingCounts:
    """The distinct texts that a classifier was trained on, by the source of their label."""

    judged_spam: int
    judged_ok: int
    imported_spam: int
    imported_ok: int
    rule_hits: int
    unlabelled: int


CLASSIFIER_SCHEMA = pl.Schema(
    {
        "counts": pl.Struct({count.name: pl.Int64 for count in fields(TrainingCounts)}),
        "rule_trust": pl.Float64(),
        "intercept": pl.Float64(),
        "weights": pl.List(pl.Float32),
        "squared_idfs": pl.List(pl.Float32),
        "norm_floors": pl.List(pl.Float32),
    }
)
"""One row, with the fields of `classification.model.Classifier`."""

HISTORY_SCHEMA = pl.Schema(
    {
        "day": pl.Date(),
        "variant": pl.UInt64(),
        "author_hash": pl.UInt32(),
        "comment_hash": pl.UInt32(),  # Of the id and the time.
        "is_copy": pl.Boolean(),  # Whether another account had posted the text before.
    }
)
"""Who posted which long text, with a row for each comment."""

TARGET_KEY = ["verdict_id", "campaign_id"]
"""Identifies one judged cluster. A family verdict has several."""

_TARGET_COLUMNS = dict.fromkeys(TARGET_KEY, pl.Int64())
_VERDICT_COLUMNS: dict[str, pl.DataType] = {"verdict_id": pl.Int64(), "verdict": pl.String()}

MATCH_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        **_TARGET_COLUMNS,
        "similarity": pl.Float64(),
        "exclusion": pl.String(),  # Null if the comment has the judged text's role.
        "has_payload": pl.Boolean(),
    }
)

SNAPSHOT_SCHEMAS = {
    "verdicts": pl.Schema(_VERDICT_COLUMNS),
    "texts": pl.Schema(
        {
            **_TARGET_COLUMNS,
            "verdict": pl.String(),
            "day": pl.Date(),
            "text": pl.String(),
            "settings": pl.String(),  # MatchSettings as JSON.
            "has_payload": pl.Boolean(),
            "is_restricted": pl.Boolean(),
            "flood": pl.String(),  # Flood as JSON, if the cluster is one.
        }
    ),
    "text_contacts": pl.Schema({**_TARGET_COLUMNS, "kind": pl.String(), "value": pl.String()}),
    "text_authors": pl.Schema({**_TARGET_COLUMNS, "author": pl.String()}),
    "comments": pl.Schema(
        {
            **_VERDICT_COLUMNS,
            "verdict_source": pl.String(),
            "day": pl.Date(),
            "comment_id": pl.String(),
            "author": pl.String(),
            "text_hash": pl.Int64(),
        }
    ),
    "accounts": pl.Schema({**_VERDICT_COLUMNS, "author": pl.String(), "day": pl.Date()}),
    "contacts": pl.Schema({**_VERDICT_COLUMNS, "value": pl.String()}),
}


@dataclass(frozen=True)
class VerdictSnapshot:
    """The active verdicts at one moment. `SNAPSHOT_SCHEMAS` has each frame's columns."""

    verdicts: pl.DataFrame
    """Every verdict that is not undone."""
    texts: pl.DataFrame
    """The representatives of judged clusters, from which other comments inherit."""
    text_contacts: pl.DataFrame
    """The contacts in those clusters."""
    text_authors: pl.DataFrame
    """The accounts in those clusters, where the text alone does not prove spam."""
    comments: pl.DataFrame
    """Comments that were judged alone or in a cluster. Only those relevant to the caller."""
    accounts: pl.DataFrame
    """Judged accounts. A verdict applies from `day` on, or on every day if that is null."""
    contacts: pl.DataFrame
    """Judged contacts."""

    @classmethod
    def create_empty(cls) -> Self:
        return cls(**{name: schema.to_frame() for name, schema in SNAPSHOT_SCHEMAS.items()})

    def get_spam_contacts(self) -> pl.Series:
        """Return the contacts that were judged spam, alone or in a cluster, and not cleared.

        An `ok` verdict on a contact clears it. So does its use in more `ok` clusters than `spam`
        ones, not counting commentary.
        """
        is_spam = pl.col("verdict") == "spam"
        in_texts = (
            self.text_contacts.join(self.texts.filter(is_spam | pl.col("has_payload")), TARGET_KEY)
            .filter(is_spam.mean().over("value") >= 0.5)
            .select("value")
        )
        judged = pl.concat([in_texts, self.contacts.filter(verdict="spam").select("value")])
        return judged.join(self.contacts.filter(verdict="ok"), on="value", how="anti")["value"]

    @property
    def fingerprint(self) -> str:
        """Equal for two snapshots that resolve every comment alike."""
        return xxh3_64_hexdigest(self.verdicts["verdict_id"].sort().to_numpy().tobytes())

    @property
    def last_verdict_id(self) -> int:
        return int(self.verdicts["verdict_id"].to_numpy().max(initial=0))


@dataclass(frozen=True)
class RowCounts:
    """The dump's records by outcome. The other fields add up to `rows`."""

    rows: int
    clustered: int
    alone: int
    set_aside: int
    blank: int
    repeated: int
    rejected: int


@dataclass(frozen=True)
class StageTiming:
    """The duration of one stage on one machine."""

    stage: str
    machine: str
    seconds: float
    cpu_seconds: float
    transfer_seconds: float = 0.0
    note: str | None = None


@dataclass(frozen=True)
class RunResult:
    """The output of the merge stage and the input of the load."""

    key: str
    """The idempotency key: a retried load does not store the run twice."""
    dump: str
    settings: Settings
    row_counts: RowCounts
    bad_byte_count: int
    timings: list[StageTiming]
    verdicts: VerdictSnapshot
    """The snapshot that `comments` were resolved against."""
    comments: Iterable[pl.DataFrame]
    """COMMENT_SCHEMA: one or more batches of the comments to store. It is iterated twice."""
    clusters: pl.DataFrame
    """CLUSTER_SCHEMA."""
    contacts: pl.DataFrame
    """CONTACT_SCHEMA."""
    accounts: pl.DataFrame
    """ACCOUNT_SCHEMA: the suspect accounts."""
    history: Iterable[pl.DataFrame]
    """HISTORY_SCHEMA: batches for the run's own day."""
    rejects: pl.DataFrame
    """place, reason and excerpt of each rejected record."""
    classifier: pl.DataFrame = field(default_factory=CLASSIFIER_SCHEMA.to_frame)
    """CLASSIFIER_SCHEMA: the classifier that scored the run."""
    audit: pl.DataFrame = field(default_factory=AUDIT_SCHEMA.to_frame)
    """AUDIT_SCHEMA: the sampled rows of `comments`."""
    index_entries: Iterable[pl.DataFrame] = ()
    """INDEX_ENTRY_SCHEMA: batches of any entries. The load computes those that are missing."""
