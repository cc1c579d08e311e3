"""What the page shows of Airflow's DAG runs. The plugin provides the implementation."""

from datetime import datetime
from typing import Annotated, Literal, NamedTuple, Protocol

from fastapi import Depends

type DagRunState = Literal["queued", "waiting", "running", "failed"]


class DagRunSummary(NamedTuple):
    dag_id: str
    run_id: str
    day: str
    """As it was requested, so it may be an invalid date."""
    state: DagRunState
    due_at: datetime
    task_id: str | None
    """The task that failed first, or else the one in progress."""


class DagRunLog(NamedTuple):
    dag_run: DagRunSummary
    error: str | None
    last_lines: list[str]


class DagRunMonitor(Protocol):
    """Reads DAG runs with the permissions of the request's user."""

    def list_incomplete_runs(self) -> list[DagRunSummary]:
        """List the runs that are in progress or failed recently, newest first."""

    def find_log(self, dag_id: str, run_id: str) -> DagRunLog | None:
        """Return the log of an incomplete run's `task_id`, or None if there is no such run."""


def get_dag_run_monitor() -> DagRunMonitor | None:
    """The plugin overrides this dependency. Outside Airflow there are no DAG runs."""
    return None


MonitorDependency = Annotated[DagRunMonitor | None, Depends(get_dag_run_monitor)]
