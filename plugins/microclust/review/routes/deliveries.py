"""The state of each destination, and the actions that have not reached it."""

from datetime import date
from typing import Literal, get_args

from fastapi import APIRouter, Response

from microclust.review.pagination import Page, get_row_range
from microclust.review.parameters import PageNumber
from microclust.review.request_context import ContextDependency
from microclust.store.queries.deliveries import (
    count_deliveries,
    list_deliveries,
    list_destinations,
    read_action_texts,
)

ListedState = Literal["refused", "held", "rejected", "pending", "unchanged", "delivered"]

router = APIRouter()


@router.get("/deliveries")
def show_deliveries(
    context: ContextDependency,
    state: ListedState = "refused",
    page: PageNumber = 1,
    day: date | None = None,
) -> Response:
    connection = context.connection
    deliveries = list_deliveries(connection, state, get_row_range(page))
    return context.render_template(
        "deliveries.html",
        destinations=list_destinations(connection),
        state_counts=count_deliveries(connection, get_args(ListedState)),
        day=day,
        state=state,
        page=Page.from_range(deliveries, page),
        texts=read_action_texts(connection, [delivery.action_id for delivery in deliveries]),
    )
