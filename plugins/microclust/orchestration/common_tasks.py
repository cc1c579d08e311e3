"""The `check` and `clean_up` tasks of both pipelines, and the wiring of the stages between them."""

import logging
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypedDict

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import Context, TaskGroup, XComArg, chain, get_current_context, literal, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from microclust.diagnostics.fingerprint import compute_fingerprint, hash_fingerprint
from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError
from microclust.orchestration.backends import (
    get_operator_class,
    load_machines,
    parse_machine,
    probe_machines,
)
from microclust.orchestration.backends.base import (
    MACHINES_FILE,
    ShardReference,
    deduplicate_machines,
    make_no_machine_error,
)
from microclust.orchestration.sources import list_dump_files
from microclust.orchestration.task_errors import fail_without_retry
from microclust.orchestration.variables import AirflowVariables
from microclust.redaction import redact_url
from microclust.settings import BaseSettingsModel
from microclust.stages.workspace_cleanup import delete_expired_workspaces

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from microclust.stages.workspace import Workspace

log = logging.getLogger(__name__)

TASK_DEFAULTS: dict[str, Any] = {
    "retries": 3,
    "retry_delay": timedelta(seconds=20),
    "retry_exponential_backoff": 2,
    "execution_timeout": timedelta(hours=2),
}
WORK_BYTES_PER_DUMP_BYTE = 4


class PreflightResult(TypedDict):
    """The return value of the `check` task."""

    dump: str
    """The dump's URL with its credentials masked, since XComs are logged and displayed."""
    work_url: str
    machines: list[dict[str, Any]]
    """The machine entry of each shard."""
    exclusions: list[str]
    """A message for each machine that failed its probe."""


def create_task_group(group_id: str, default_args: dict[str, Any] | None) -> TaskGroup:
    merged_args: Any = TASK_DEFAULTS | (default_args or {})
    return TaskGroup(group_id, default_args=merged_args)


def add_preflight_task(
    split_task: Callable[..., XComArg], dump: Any, query: str | None, settings: BaseSettingsModel
) -> XComArg:
    """Add `check` and then `split_task`, whose output is returned."""
    # `literal` keeps Airflow from rendering the settings and the query as Jinja templates.
    dag_settings = literal(settings.model_dump(mode="json", exclude_unset=True))
    return split_task(check_machines(dump), dump, dag_settings, literal(query))


def chain_stages(
    stages: Iterable[str], coordinator_tasks: Mapping[str, Callable[[], XComArg]], shards: XComArg
) -> dict[str, Any]:
    """Add one task per stage, in sequence, and return the tasks by stage.

    A stage that is not in `coordinator_tasks` is sharded. It is mapped over the output of the
    preceding coordinator task, or over `shards` if there is none.
    """
    tasks: dict[str, Any] = {}
    for stage in stages:
        if stage in coordinator_tasks:
            tasks[stage] = shards = coordinator_tasks[stage]()
        else:
            task_id = stage.rpartition(".")[-1]
            operator = get_operator_class().partial(task_id=str(task_id), stage=str(stage))
            tasks[stage] = operator.expand(shard=shards)
    chain(*tasks.values())
    return tasks


def create_final_tasks() -> list[Any]:
    """Return the leaf tasks, from whose states Airflow derives the run's.

    `done` passes on an upstream failure, so that only its cause is listed as failed. Cancelling a
    run skips `done`, which counts as success, so then the teardown fails the run.
    """
    return [EmptyOperator(task_id="done"), clean_up_run().as_teardown(on_failure_fail_dagrun=True)]


@task(task_id="check", multiple_outputs=False)
def check_machines(dump: str) -> PreflightResult:
    """Probes the machines and excludes those that fail. Fails only if all of them do."""
    with fail_without_retry():
        work_url = AirflowVariables.load_values().work_url
        machines = load_machines()
    dump_bytes = sum(file.size for file in list_dump_files(dump))
    requirements = MachineRequirements.from_this_machine(dump_bytes * WORK_BYTES_PER_DUMP_BYTE)
    error_messages = probe_machines(machines, requirements, work_url)

    result = PreflightResult(
        dump=redact_url(str(dump)), work_url=work_url, machines=[], exclusions=[]
    )
    for machine, error_message in zip(machines, error_messages, strict=True):
        if error_message:
            result["exclusions"].append(f"Excluded {machine.name}: {error_message}")
            log.warning("%s", result["exclusions"][-1])
        else:
            result["machines"] += [machine.model_dump(mode="json")] * machine.count
            log.info("%s is ready.", machine.name)
    if not result["machines"]:
        raise make_no_machine_error(result["exclusions"])
    return result


@task(task_id="clean_up")
def clean_up_run() -> None:
    """Deletes the run's work files and pods, and expired runs. Fails if the run was cancelled."""
    task_instance = get_current_context()["ti"]
    run_id = task_instance.run_id
    states = task_instance.get_task_states(task_instance.dag_id, run_ids=[run_id])[run_id]
    is_loaded = states[_resolve_task_id("load")] == "success"
    with fail_without_retry():
        variables = AirflowVariables.load_values()

    if pull_xcom("split", "work_url") is not None:
        workspace = get_run_workspace()
        _release_machine_resources(workspace)
        if is_loaded:
            workspace.delete_directory()
    delete_expired_workspaces(variables.work_url, timedelta(days=variables.keep_days))
    if is_loaded and variables.retention_days:
        _prune_expired_runs(variables.retention_days)

    if states[_resolve_task_id("check")] == "skipped" and "failed" not in states.values():
        raise AirflowSkipException
    if not is_loaded and states[_resolve_task_id("done")] == "skipped":
        raise AirflowFailException(
            "The run was cancelled, so nothing was loaded. Clear its failed task within "
            f"{variables.keep_days} days, and it resumes from its work files."
        )


def build_run_name(context: Context) -> str:
    """Return a name unique to this DAG run, its clear count and the installed code and data."""
    task_instance, dag_run = context["ti"], context["dag_run"]
    return (
        f"{task_instance.dag_id}/{task_instance.task_id}/{task_instance.run_id}"
        f"/{dag_run.clear_number}/{hash_fingerprint(compute_fingerprint())}"
    )


def publish_shards(
    workspace: Workspace, preflight: PreflightResult, engine: Engine, split_stage: str
) -> list[ShardReference]:
    """Record the machines, workspace and database for later tasks, and return the shards."""
    from microclust.stages.timings import update_timing

    workspace.write_json(MACHINES_FILE, preflight["machines"])
    if preflight["exclusions"]:
        update_timing(workspace, split_stage, 0, note=" ".join(preflight["exclusions"]))
    task_instance = get_current_context()["ti"]
    task_instance.xcom_push("work_url", workspace.url)
    task_instance.xcom_push("database", engine.name)
    return [
        ShardReference(workspace_url=workspace.url, shard_index=index)
        for index in range(len(preflight["machines"]))
    ]


def pull_xcom(task_name: str, key: str = "return_value") -> Any:
    """Return an XCom of a task in this group. A task argument would add an edge to the graph."""
    return get_current_context()["ti"].xcom_pull(_resolve_task_id(task_name), key=key)


def get_run_workspace() -> Workspace:
    from microclust.stages.workspace import Workspace

    return Workspace(pull_xcom("split", "work_url"))


def get_run_engine() -> Engine:
    """Return the engine, after verifying that its dialect is the one that `split` used."""
    from microclust.orchestration.database import CONNECTION_ID, get_engine

    engine, expected_dialect = get_engine(), pull_xcom("split", "database")
    if engine.name != expected_dialect:
        raise MicroclustError(
            f"The run started on {expected_dialect} and would load into {engine.name}. "
            f"Restore the connection {CONNECTION_ID}, or clear the whole run."
        )
    return engine


def _resolve_task_id(task_name: str) -> str:
    """Return the full id of `task_name` in the nearest enclosing task group that has it."""
    group: Any = get_current_context()["task"].task_group
    while group.child_id(task_name) not in group.children:
        group = group.parent_group
    return str(group.child_id(task_name))


def _prune_expired_runs(retention_days: int) -> None:
    from microclust.runs.retention import prune_expired_runs

    pruned = prune_expired_runs(get_run_engine(), retention_days)
    log.info("Pruned nightly runs: %s, topic runs: %s.", pruned.runs, pruned.topic_runs)


def _release_machine_resources(workspace: Workspace) -> None:
    entries = workspace.read_json(MACHINES_FILE) if workspace.has_file(MACHINES_FILE) else []
    for machine in deduplicate_machines(map(parse_machine, entries)):
        try:
            machine.release_run_resources(workspace)
        except MicroclustError as error:
            log.warning("%s keeps this run's files until they expire: %s", machine.name, error)
