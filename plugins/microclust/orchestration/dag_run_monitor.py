"""Reads the DAG runs that have not succeeded from Airflow's database and logs, for the page."""

from collections import deque
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, cast
from zoneinfo import ZoneInfo

from airflow.api_fastapi.app import get_auth_manager
from airflow.api_fastapi.auth.managers.models.base_user import BaseUser
from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity, DagDetails
from airflow.models import DagModel, DagRun, TaskInstance
from airflow.sdk.types import DagRunProtocol
from airflow.utils.log.log_reader import TaskLogReader
from airflow.utils.session import create_session
from fastapi import Depends, HTTPException
from sqlalchemy import or_, select
from sqlalchemy.orm import selectinload

from microclust.orchestration.authentication import authenticate_request
from microclust.orchestration.params import defaults_of, get_run_day
from microclust.review.dag_runs import DagRunLog, DagRunState, DagRunSummary
from microclust.settings import DailyRunSettings

DAG_IDS = ("microclust_nightly", "microclust_topics")
FAILURE_WINDOW = timedelta(days=7)
MAX_RUNS = 20
MAX_LOG_LINES = 40


class AirflowDagRunMonitor:
    """Implements `DagRunMonitor`."""

    def __init__(self, user: Annotated[BaseUser, Depends(authenticate_request)]) -> None:
        self.user = user

    def list_incomplete_runs(self) -> list[DagRunSummary]:
        dag_ids = [dag_id for dag_id in DAG_IDS if self._may_read(dag_id, DagAccessEntity.RUN)]
        window_start = datetime.now(UTC) - FAILURE_WINDOW
        query = (
            select(DagRun)
            .where(DagRun.dag_id.in_(dag_ids), DagRun.state != "success")
            .where(or_(DagRun.state != "failed", DagRun.end_date >= window_start))
            .options(selectinload(DagRun.task_instances))
            .order_by(DagRun.id.desc())
            .limit(MAX_RUNS)
        )
        with create_session() as session:
            return list(map(_summarize_run, session.scalars(query)))

    def find_log(self, dag_id: str, run_id: str) -> DagRunLog | None:
        if dag_id not in DAG_IDS:
            return None
        if not self._may_read(dag_id, DagAccessEntity.TASK_LOGS):
            raise HTTPException(403, "Ask an administrator to let you read this DAG's task logs.")
        query = select(DagRun).filter_by(dag_id=dag_id, run_id=run_id)
        with create_session() as session:
            dag_run = session.scalar(query.where(DagRun.state != "success"))
            if dag_run is None:
                return None
            summary, task = _summarize_run(dag_run), _find_blocking_task(dag_run)
            return DagRunLog(summary, *_read_log(task)) if task else DagRunLog(summary, None, [])

    def _may_read(self, dag_id: str, entity: DagAccessEntity) -> bool:
        details = DagDetails(id=dag_id, team_name=DagModel.get_team_name(dag_id))
        return get_auth_manager().is_authorized_dag(
            method="GET", access_entity=entity, details=details, user=self.user
        )


def _summarize_run(dag_run: DagRun) -> DagRunSummary:
    task = _find_blocking_task(dag_run)
    is_waiting = task is not None and task.state == "up_for_reschedule"
    return DagRunSummary(
        dag_id=dag_run.dag_id,
        run_id=dag_run.run_id,
        day=_get_requested_day(dag_run),
        state="waiting" if is_waiting else cast(DagRunState, str(dag_run.state)),
        due_at=dag_run.run_after,
        task_id=task.task_id if task else None,
    )


def _find_blocking_task(dag_run: DagRun) -> TaskInstance | None:
    """Return the task that failed first, or else one that is in progress."""
    tasks: list[TaskInstance] = dag_run.task_instances
    if failed_tasks := [task for task in tasks if task.state == "failed"]:
        return min(failed_tasks, key=lambda task: task.end_date or dag_run.run_after)
    active_states = ("running", "up_for_reschedule", "up_for_retry")
    return next((task for task in tasks if task.state in active_states), None)


def _get_requested_day(dag_run: DagRun) -> str:
    sources = [*(event.extra for event in dag_run.consumed_asset_events), dag_run.conf or {}]
    if days := [source["day"] for source in sources if source.get("day")]:
        return str(days[0])
    timezone = ZoneInfo(defaults_of(DailyRunSettings).timezone)
    return str(get_run_day(cast(DagRunProtocol, dag_run), timezone))


def _read_log(task: TaskInstance) -> tuple[str | None, list[str]]:
    """Return the message of the last exception in the task's log, and the log's last lines."""
    records, _ = TaskLogReader().read_log_chunks(task, task.try_number, cast(Any, {}))
    error, lines = None, deque[str](maxlen=MAX_LOG_LINES)
    for record in records:
        if exceptions := getattr(record, "error_detail", None):
            error = exceptions[0]["exc_value"] or exceptions[0]["exc_type"]
        if not record.event.startswith(("::group::", "::endgroup::")):
            lines.append(record.event)
    return error, list(lines)
