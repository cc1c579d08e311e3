"""A night's audit samples, which moderators judge one comment at a time."""

from datetime import date
from typing import Literal

from fastapi import APIRouter, Response

from microclust.review.pagination import Page
from microclust.review.parameters import PageNumber
from microclust.review.request_context import ContextDependency
from microclust.store.queries.audit import list_sampled_comments

router = APIRouter()


@router.get("/audit")
def show_audit(
    context: ContextDependency,
    day: date | None = None,
    verdict: Literal["open", "all"] = "open",
    page: PageNumber = 1,
) -> Response:
    sampled = list_sampled_comments(context.connection, context.select_run(day))
    unjudged = [comment for comment in sampled if comment.verdict is None]
    return context.render_template(
        "audit.html",
        verdict=verdict,
        page=Page.from_all_rows(unjudged if verdict == "open" else sampled, page),
        sampled_count=len(sampled),
        judged_count=len(sampled) - len(unjudged),
    )
