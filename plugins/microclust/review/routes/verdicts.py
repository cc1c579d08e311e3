"""Recording and undoing verdicts, and the verdict history.

`microclust.moderation` is imported in the route that needs it, because it loads numba.
"""

from datetime import date
from http import HTTPStatus
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from microclust.errors import ConflictError
from microclust.review.pagination import Page, get_row_range
from microclust.review.parameters import Id, NonNegativeId, PageNumber
from microclust.review.request_context import ContextDependency, RequestContext
from microclust.review.verdict_requests import MAX_SUBJECT_COUNT, UndoRequest, VerdictRequest
from microclust.store.queries.clusters import list_grouped_cluster_ids, read_clusters
from microclust.store.queries.comments import read_texts_by_id
from microclust.store.queries.recent_verdicts import list_recent_verdicts
from microclust.store.queries.verdicts import list_verdicts

if TYPE_CHECKING:
    from microclust.moderation.verdicts import DayChange

router = APIRouter(prefix="/verdicts")


class RecentParams(BaseModel):
    after: NonNegativeId
    run: Id
    cluster: list[Id] = Field([], max_length=MAX_SUBJECT_COUNT)
    group: list[Id] = Field([], max_length=MAX_SUBJECT_COUNT)
    """Stands for its clusters, whose ids would make the URL too long."""
    record: list[NonNegativeId] = Field([], max_length=MAX_SUBJECT_COUNT)


@router.post("")
def post_verdicts(context: ContextDependency, body: VerdictRequest) -> Response:
    from microclust.moderation.verdict_conflicts import VerdictConflictError

    try:
        report = body.record_verdicts(context)
    except VerdictConflictError as conflict:
        detail = _describe_verdict(context, conflict.verdict, conflict.moderator)
        return JSONResponse(
            {"detail": detail, "conflicting_verdict_id": conflict.verdict_id}, HTTPStatus.CONFLICT
        )
    return JSONResponse(
        {
            "verdict_ids": report.verdict_ids,
            "summary": _describe_changes(context, report.changes),
            "exclusions_html": context.render_html(
                "excluded_clusters.html", clusters=report.excluded_clusters
            ),
        }
    )


@router.post("/undo")
def post_undo(context: ContextDependency, body: UndoRequest) -> dict[str, list[int] | str]:
    try:
        report = body.undo_verdicts(context)
    except ConflictError as error:
        raise HTTPException(409, "Another user gave this verdict, so it was not undone.") from error
    return {"undone_ids": report.undone_ids, "summary": _describe_changes(context, report.changes)}


@router.get("/recent")
def get_recent_verdicts(
    context: ContextDependency, params: Annotated[RecentParams, Query()]
) -> list[dict[str, str]]:
    """An open page polls this for other moderators' verdicts on its rows."""
    member_ids = list_grouped_cluster_ids(context.connection, params.run, params.group)
    recent_verdicts = list_recent_verdicts(
        context.connection,
        params.after,
        context.user.name,
        run_id=params.run,
        cluster_ids=[*params.cluster, *member_ids],
        records=params.record,
    )
    return [
        {
            "kind": row.subject_kind,
            "subject": str(row.subject),
            "verdict": row.verdict,
            "message": _describe_verdict(context, row.verdict, row.moderator),
        }
        for row in recent_verdicts
    ]


@router.get("")
def show_verdicts(
    context: ContextDependency, day: date | None = None, page: PageNumber = 1
) -> Response:
    """`day` filters nothing. It is passed on to the links that have no day of their own."""
    connection = context.connection
    verdict_page = Page.from_range(list_verdicts(connection, get_row_range(page)), page)
    rows = verdict_page.rows
    return context.render_template(
        "verdicts.html",
        day=day,
        page=verdict_page,
        clusters=read_clusters(connection, [row.cluster_id for row in rows if row.cluster_id]),
        comment_texts=read_texts_by_id(
            connection, [(row.day, row.comment_id) for row in rows if row.day and row.comment_id]
        ),
    )


def _describe_verdict(context: RequestContext, verdict: str, moderator: str | None) -> str:
    _ = context.translations.gettext
    messages = {
        "spam": _("{moderator} has marked this as spam."),
        "ok": _("{moderator} has marked this as OK."),
        "none": _("{moderator} has cleared this verdict."),
    }
    return messages[verdict].format(moderator=moderator or _("Another moderator"))


def _describe_changes(context: RequestContext, changes: list[DayChange]) -> str:
    ngettext = context.translations.ngettext
    count = sum(change.comment_count for change in changes)
    day_count = len({change.day for change in changes})
    if day_count > 1:
        message = context.translations.gettext("{count:,} comments changed on {day_count:,} days")
    else:
        message = ngettext("{count:,} comment changed", "{count:,} comments changed", count)
    return message.format(count=count, day_count=day_count)
