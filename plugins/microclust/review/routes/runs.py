"""The run list, the page of one run, and publishing."""

import json
from datetime import date
from typing import NamedTuple

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from microclust.review.dag_runs import MonitorDependency
from microclust.review.pagination import Page, get_row_range
from microclust.review.parameters import Id, PageNumber
from microclust.review.request_context import ContextDependency
from microclust.runs.replacement_guard import is_withheld
from microclust.settings import Settings
from microclust.store.queries.classifiers import (
    ClassifierSummary,
    ScoreAgreement,
    get_classifier_summary,
    get_score_agreement,
)
from microclust.store.queries.runs import (
    RunSummary,
    find_current_run,
    list_rejected_rows,
    list_runs,
    list_timings,
)

router = APIRouter(prefix="/runs")


class ClassifierReport(NamedTuple):
    day: date
    summary: ClassifierSummary
    agreement: ScoreAgreement


@router.get("")
def show_runs(
    context: ContextDependency,
    monitor: MonitorDependency,
    day: date | None = None,
    page: PageNumber = 1,
) -> Response:
    """The classifier is that of `day`, or of the latest day. The list has every day's runs."""
    connection = context.connection
    runs = list_runs(connection, get_row_range(page), order_by="day")
    current_run = find_current_run(connection, day)
    return context.render_template(
        "runs.html",
        day=day,
        page=Page.from_range(runs, page),
        withheld_ids={run.run_id for run in runs if is_withheld(run)},
        dag_runs=monitor.list_incomplete_runs() if monitor else [],
        classifier_report=_read_classifier_report(connection, current_run) if current_run else None,
    )


@router.get("/{run_id}")
def show_run(context: ContextDependency, run_id: Id, page: PageNumber = 1) -> Response:
    run = context.select_run(run_id=run_id)
    settings = _parse_settings(run)
    defaults = Settings.validate_values().model_dump(mode="json")
    rejected_rows = list_rejected_rows(context.connection, run_id, get_row_range(page))
    return context.render_template(
        "run.html",
        current_run=find_current_run(context.connection, run.day),
        is_withheld=is_withheld(run),
        settings=settings,
        overridden_settings={name for name in settings if settings[name] != defaults.get(name)},
        classifier_report=_read_classifier_report(context.connection, run),
        timings=list_timings(context.connection, run_id),
        page=Page.from_range(rejected_rows, page),
    )


@router.post("/{run_id}/publish")
def post_publish(context: ContextDependency, run_id: Id) -> dict[str, date]:
    # Imported here because it loads numba, which no page view needs.
    from microclust.runs.publishing import publish_run

    return {"day": publish_run(context.engine, run_id)}


def _read_classifier_report(connection: Connection, run: RunSummary) -> ClassifierReport | None:
    summary = get_classifier_summary(connection, run.run_id)
    if summary is None:
        return None
    return ClassifierReport(run.day, summary, get_score_agreement(connection, run.run_id))


def _parse_settings(run: RunSummary) -> dict[str, object]:
    """Omit `day` and `publish`, which the page shows as the run's day and status."""
    settings = json.loads(run.settings)
    return {name: value for name, value in settings.items() if name not in ("day", "publish")}
