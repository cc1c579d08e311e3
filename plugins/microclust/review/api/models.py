"""Response bodies. Fields that mirror a view keep its column names."""

from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Json

from microclust.review.parameters import Id, NonNegativeId
from microclust.settings import Verdict
from microclust.store.queries.verdicts import SubjectKind, VerdictStatus

type EffectiveVerdict = Literal["spam", "ok"]
type VerdictSource = Literal["comment", "account", "direct", "contact", "inherited"]


class ResponseModel(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Page[T](ResponseModel):
    items: list[T]
    next_cursor: str | None
    """Null on the last page."""


class RunPage[T](Page[T]):
    run_id: Id
    day: date
    last_verdict_id: NonNegativeId
    """The newest verdict when the page was read. Send it back as `last_seen_verdict_id`."""


class Cluster(ResponseModel):
    cluster_id: Id
    run_id: Id
    day: date
    campaign_id: Id | None
    """Null in a trial."""
    family_id: Id
    group_id: Id | None
    group_key: str | None
    score: int
    reasons: str | None
    role: str
    size: int
    variants: int
    authors: int | None
    posts: int | None
    sample_text: str
    keywords: str | None
    verdict: EffectiveVerdict | None
    verdict_source: VerdictSource | None
    verdict_id: Id | None
    category: str | None
    uncovered: int
    """The number of its comments that have no verdict."""


class ClusterContact(ResponseModel):
    kind: str
    value: str
    comment_count: int


class ClusterDetail(Cluster):
    contacts: list[ClusterContact]
    """The most frequent ones."""
    last_verdict_id: NonNegativeId


class Account(ResponseModel):
    author: str
    comments: int
    clusters: int
    score: int
    reasons: str | None
    verdict: EffectiveVerdict | None


class Contact(ResponseModel):
    """The counts cover the four weeks that end on the day."""

    kind: str
    value: str
    comments: int
    authors: int
    days: int
    score: int
    reasons: str | None
    verdict: EffectiveVerdict | None


class Comment(ResponseModel):
    record: NonNegativeId
    """With the run's id, it identifies the comment even if `comment_id` is repeated."""
    comment_id: str
    cluster_id: Id | None
    author: str | None
    post: str | None
    posted_at: datetime | None
    text: str
    role: str | None
    """Null for a plain comment."""
    verdict: EffectiveVerdict | None
    verdict_source: VerdictSource | None
    category: str | None
    exclusion: str | None
    """Why a verdict on a similar text or on a contact does not apply."""


class RecordedVerdict(ResponseModel):
    verdict_id: Id
    verdict: Verdict
    status: VerdictStatus
    subject_kind: SubjectKind
    campaign_id: Id | None
    cluster_id: Id | None
    family_id: Id | None
    author: str | None
    comment_id: str | None
    contact: str | None
    day: date | None
    text: str | None
    """The comment that was judged, or the representative of the cluster that was."""
    category: str | None
    moderator: str | None
    note: str | None
    judged_at: datetime
    superseded_by: Id | None
    undone_at: datetime | None
    undone_by: str | None


class DayChange(ResponseModel):
    """The comments of a published day that now have `verdict`, and had another or none."""

    day: date
    verdict: EffectiveVerdict | None
    comment_count: int


class ExcludedCluster(ResponseModel):
    cluster_id: Id
    campaign_id: Id
    size: int
    text: str
    exclusion: str


class VerdictResult(ResponseModel):
    verdict_ids: list[Id]
    """One for each subject."""
    changes: list[DayChange]
    superseded_ids: list[Id]
    excluded_clusters: list[ExcludedCluster]
    """The clusters that a verdict on a family left out."""


class UndoResult(ResponseModel):
    undone_ids: list[Id]
    already_undone_ids: list[Id]
    changes: list[DayChange]


class Action(ResponseModel):
    action_id: Id
    """Ascends in commit order. It is the idempotency key."""
    action: Literal["delete", "restore"]
    day: date
    comment_id: str
    author: str | None
    post: str | None
    text: str | None
    verdict_id: Id
    verdict_source: VerdictSource | None
    category: str | None
    created_at: datetime


class Run(ResponseModel):
    run_id: Id
    day: date
    status: Literal["current", "replaced", "trial"]
    dump: str
    settings: Json[dict[str, Any]]
    version: str
    loaded_at: datetime
    clusters: int
    flagged: int
    bad_bytes: int
    records: int
    clustered: int
    alone: int
    set_aside: int
    blank: int
    repeated: int
    rejected: int


class RunCounts(ResponseModel):
    """A run's counts by the rules alone, which no verdict changes."""

    run_id: Id
    has_rule_scores: bool
    """False for a run from release 0.1.0, whose scores include the verdicts that it knew."""
    clusters: int
    clustered_comments: int
    flagged_clusters: int
    flagged_comments: int
    flagged_spam: int
    """The flagged comments whose verdict is now spam."""
    flagged_ok: int


class ChangeCounts(ResponseModel):
    comments: int
    spam: int
    ok: int


class Comparison(ResponseModel):
    old: RunCounts
    new: RunCounts
    gained: ChangeCounts
    """The comments that only the new run flags."""
    lost: ChangeCounts
    """The comments that only the old run flags."""


class Error(ResponseModel):
    detail: str


class ConflictingVerdict(Error):
    conflicting_verdict_id: Id | None = None
    """Set if another moderator's verdict conflicts. To replace it, resend with it as seen."""
