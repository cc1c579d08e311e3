"""The requests to record and undo verdicts, which the page and the API both accept.

`microclust.moderation` is imported in the methods, because it loads numba.
"""

from datetime import date
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, ConfigDict, Field

from microclust.review.parameters import Id, NonNegativeId
from microclust.review.request_context import RequestContext
from microclust.settings import Verdict

if TYPE_CHECKING:
    from microclust.moderation.verdicts import UndoReport, VerdictReport

MAX_SUBJECT_COUNT = 2500
"""Enough for a page of groups."""
MAX_NOTE_LENGTH = 2000

_LIMITED = Field(max_length=MAX_SUBJECT_COUNT)


class VerdictRequest(BaseModel):
    """One verdict for each subject, recorded in one transaction."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    verdict: Verdict
    """`none` withdraws the subject's verdict."""
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    category: str = ""
    clusters: Annotated[list[Id], _LIMITED] = []
    campaigns: Annotated[list[Id], _LIMITED] = []
    includes_families: bool = False
    """Whether the verdict on each cluster and campaign extends to its family."""
    authors: Annotated[list[str], _LIMITED] = []
    contacts: Annotated[list[str], _LIMITED] = []
    comments: Annotated[list[str], _LIMITED] = []
    """Comments, by the site's id."""
    records: Annotated[list[tuple[Id, NonNegativeId]], _LIMITED] = []
    """Comments, by run_id and record."""
    day: date | None = None
    """The day of `campaigns` and `comments`, and the first day for `authors`."""
    last_seen_verdict_id: NonNegativeId | None = 0
    """Another moderator's different verdict after this one is a conflict. Null skips the check."""

    def record_verdicts(self, context: RequestContext) -> VerdictReport:
        from microclust.moderation.verdict_subjects import Subjects
        from microclust.moderation.verdicts import record_verdicts

        subjects = Subjects(
            cluster_ids=self.clusters,
            campaign_ids=self.campaigns,
            includes_families=self.includes_families,
            authors=self.authors,
            contacts=self.contacts,
            comment_ids=self.comments,
            records=self.records,
            day=self.day,
        )
        return record_verdicts(
            context.engine,
            self.verdict,
            subjects,
            moderator=context.user.name,
            note=self.note,
            category=self.category,
            last_seen_verdict_id=self.last_seen_verdict_id,
        )


class UndoRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    verdict_ids: list[Id] = Field(min_length=1)
    is_own_only: bool = True
    """Whether another moderator's verdict among them is a conflict."""

    def undo_verdicts(self, context: RequestContext) -> UndoReport:
        from microclust.moderation.verdicts import undo_verdicts

        return undo_verdicts(
            context.engine,
            self.verdict_ids,
            moderator=context.user.name,
            is_own_only=self.is_own_only,
        )
