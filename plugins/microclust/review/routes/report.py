"""The report: what moderation did over a range of days."""

from datetime import date, datetime
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BeforeValidator

from microclust.errors import MicroclustError
from microclust.review.bar_charts import build_bar_chart
from microclust.review.request_context import ContextDependency
from microclust.store.queries.report import read_report, resolve_day_range

MAX_CHARTED_CATEGORIES = 5

# A form submits an empty date field as an empty string.
OptionalDate = Annotated[date | None, BeforeValidator(lambda text: text or None)]

router = APIRouter()


@router.get("/report")
def show_report(
    context: ContextDependency,
    first_day: Annotated[OptionalDate, Query(alias="from")] = None,
    last_day: Annotated[OptionalDate, Query(alias="to")] = None,
    day: date | None = None,
) -> Response:
    """`day` filters nothing. It is passed on to the links of the other tabs."""
    # SciPy stays out of the API server until a report is requested.
    from microclust.moderation.audit_rates import estimate_error_rates

    connection, today = context.connection, datetime.now(context.timezone).date()
    try:
        day_range = resolve_day_range(connection, first_day, last_day, today)
    except MicroclustError as error:
        raise HTTPException(422, "The first day must not be after the last day.") from error
    report = read_report(connection, day_range)
    days = [totals.day for totals in report.days]
    categories = list(report.spam_by_category)
    return context.render_template(
        "report.html",
        day=day,
        day_range=day_range,
        report=report,
        estimates=estimate_error_rates(report.audits),
        charted_categories=categories[:MAX_CHARTED_CATEGORIES],
        source_chart=build_bar_chart(
            days,
            {totals.day: totals.manual_spam for totals in report.days},
            {totals.day: totals.automatic_spam for totals in report.days},
        ),
        category_chart=build_bar_chart(
            days, *report.spam_by_category.values(), max_series=MAX_CHARTED_CATEGORIES
        ),
        backlog_chart=build_bar_chart(
            days, {backlog.day: backlog.clusters for backlog in report.backlog.values()}
        ),
    )
