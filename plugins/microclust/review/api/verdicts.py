"""Verdicts, and the feed of actions that they cause."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse

from microclust.errors import NotFoundError
from microclust.review.api.cursors import PageParams
from microclust.review.api.models import (
    Action,
    ConflictingVerdict,
    Error,
    Page,
    RecordedVerdict,
    UndoResult,
    VerdictResult,
)
from microclust.review.parameters import Id, NonNegativeId
from microclust.review.request_context import ContextDependency
from microclust.review.verdict_requests import UndoRequest, VerdictRequest
from microclust.store.queries import actions, verdicts

router = APIRouter(tags=["Verdicts"])


class VerdictParams(PageParams):
    campaign_id: Id | None = None
    author: str | None = None
    comment_id: str | None = None
    contact: str | None = None
    is_active_only: bool = False


class ActionParams(PageParams):
    after: NonNegativeId = 0
    """The last `action_id` that the client has applied."""


@router.get("/verdicts", response_model=Page[RecordedVerdict])
def list_verdicts(context: ContextDependency, params: Annotated[VerdictParams, Query()]) -> Any:
    """List verdicts, including superseded and undone ones, newest first."""
    rows = verdicts.list_verdicts(
        context.connection,
        params.row_range,
        campaign_id=params.campaign_id,
        author=params.author,
        comment_id=params.comment_id,
        contact=params.contact,
        is_active_only=params.is_active_only,
        before_id=params.decode_cursor(Id),
    )
    return params.split_page(rows, lambda row: row.verdict_id)


@router.get("/verdicts/{verdict_id}", response_model=RecordedVerdict)
def get_verdict(context: ContextDependency, verdict_id: Id) -> Any:
    """Return one verdict."""
    if verdict := verdicts.find_verdict(context.connection, verdict_id):
        return verdict
    raise NotFoundError(f"There is no verdict {verdict_id}.")


@router.post(
    "/verdicts",
    response_model=VerdictResult,
    responses={HTTPStatus.CONFLICT: {"model": ConflictingVerdict}},
)
def record_verdicts(context: ContextDependency, body: VerdictRequest) -> Any:
    """Judge clusters, campaigns, families, accounts, contacts or comments: all of them, or none."""
    # Imported here because it loads numba, which most reads do not need.
    from microclust.moderation.verdict_conflicts import VerdictConflictError

    try:
        return body.record_verdicts(context)
    except VerdictConflictError as error:
        conflict = ConflictingVerdict(detail=str(error), conflicting_verdict_id=error.verdict_id)
        return JSONResponse(conflict.model_dump(mode="json"), HTTPStatus.CONFLICT)


@router.post(
    "/verdicts/undo", response_model=UndoResult, responses={HTTPStatus.CONFLICT: {"model": Error}}
)
def undo_verdicts(context: ContextDependency, body: UndoRequest) -> Any:
    """Undo verdicts, which reactivates those that they superseded."""
    return body.undo_verdicts(context)


@router.get("/actions", response_model=Page[Action])
def list_actions(context: ContextDependency, params: Annotated[ActionParams, Query()]) -> Any:
    """List the deletions and restorations that the site should apply, in order."""
    after_id = params.decode_cursor(Id) or params.after
    rows = actions.list_actions(context.connection, after_id=after_id, limit=params.row_range.limit)
    return params.split_page(rows, lambda row: row.action_id)
