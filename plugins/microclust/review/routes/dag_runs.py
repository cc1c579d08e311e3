"""The page that says why a DAG run failed, or what it is waiting for."""

from fastapi import APIRouter, Response

from microclust.errors import NotFoundError
from microclust.review.dag_runs import MonitorDependency
from microclust.review.request_context import ContextDependency

router = APIRouter()


@router.get("/dag-run")
def show_dag_run(
    context: ContextDependency, monitor: MonitorDependency, dag_id: str, run_id: str
) -> Response:
    log = monitor.find_log(dag_id, run_id) if monitor else None
    if log is None:
        raise NotFoundError("There is no such DAG run. It may have succeeded since.")
    return context.render_template("dag_run.html", log=log)
