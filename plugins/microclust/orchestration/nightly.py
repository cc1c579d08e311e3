"""The task group that finds spam campaigns in a dump."""

import logging
from typing import Any, cast

from airflow.sdk import TaskGroup, TriggerRule, XComArg, get_current_context, task

from microclust.orchestration import common_tasks
from microclust.orchestration.backends.base import ShardReference
from microclust.orchestration.events import PUBLISHED_ALIAS, emit_asset_event
from microclust.orchestration.params import resolve_run_settings
from microclust.orchestration.sources import open_dump_source
from microclust.orchestration.task_errors import fail_without_retry
from microclust.settings import Settings
from microclust.stages.nightly import CLUSTERING_STAGES, NightlyStage

log = logging.getLogger(__name__)


def cluster_comments(
    dump: str | XComArg,
    *,
    query: str | None = None,
    group_id: str = "microclust",
    default_args: dict[str, Any] | None = None,
    **settings: Any,
) -> TaskGroup:
    """Return a task group that clusters `dump` and loads the result.

    `dump` is a templated URL or a task's output. With `connection://ID`, `query` is run on that
    Airflow connection. `settings` are the fields of `Settings`; a DAG Param with the same name
    overrides one.
    """
    dag_settings = Settings.validate_values(**settings)
    with common_tasks.create_task_group(group_id, default_args) as group:
        shards = common_tasks.add_preflight_task(run_split, dump, query, dag_settings)
        tasks = common_tasks.chain_stages(
            CLUSTERING_STAGES,
            {NightlyStage.EXCHANGE: run_exchange, NightlyStage.MERGE: run_merge},
            shards,
        )
        # A small night skips the stages in between, and merge needs a successful upstream task.
        shards >> tasks[NightlyStage.MERGE]
        tasks[CLUSTERING_STAGES[-1]] >> run_load() >> common_tasks.create_final_tasks()
    return group


@task(task_id="split")
def run_split(
    preflight: common_tasks.PreflightResult,
    dump: str,
    dag_settings: dict[str, Any],
    query: str | None,
) -> list[ShardReference]:
    """Streams the dump into split files, trains the classifier, and returns the shards.

    A night that fits in one split has none, since starting a job takes longer than its work.
    """
    from microclust.moderation.verdict_snapshots import snapshot_active_verdicts
    from microclust.orchestration.database import get_engine
    from microclust.runs.history_storage import iter_history
    from microclust.runs.training_examples import read_training_examples
    from microclust.stages.nightly.file_names import NightlyManifest
    from microclust.stages.nightly.split import split_dump

    engine = get_engine()
    context = get_current_context()
    with fail_without_retry():
        settings = resolve_run_settings(Settings, context, dag_settings).fill_default_day()
    verdicts = snapshot_active_verdicts(engine, settings.get_day())
    with open_dump_source(str(dump), query) as source:
        workspace = split_dump(
            source,
            preflight["work_url"],
            common_tasks.build_run_name(context),
            settings,
            len(preflight["machines"]),
            verdicts,
            read_training_examples(engine, settings),
            iter_history(engine, settings.get_day()),
        )
    shards = common_tasks.publish_shards(workspace, preflight, engine, NightlyStage.SPLIT)
    return shards if NightlyManifest.from_workspace(workspace).split_count > 1 else []


@task(task_id="exchange")
def run_exchange() -> list[ShardReference]:
    """Unions the shards' edges into families, and gathers their texts. Returns the shards."""
    from microclust.stages.nightly.exchange import exchange_families

    exchange_families(common_tasks.get_run_workspace())
    return cast(list[ShardReference], common_tasks.pull_xcom("split"))


@task(task_id="merge", trigger_rule=TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS)
def run_merge() -> None:
    """Resolves verdicts and scores the clusters. First runs the stages that a small night skips."""
    from microclust.stages.local_runner import run_clustering_stages
    from microclust.stages.nightly.merge import merge_shards

    run_stages = merge_shards if common_tasks.pull_xcom("split") else run_clustering_stages
    run_stages(common_tasks.get_run_workspace())


@task(task_id="load", outlets=[PUBLISHED_ALIAS])
def run_load() -> int:
    """Stores the run in one transaction, and returns its id."""
    from microclust.runs.replacement_guard import format_withheld_warning, is_withheld
    from microclust.stages.nightly.file_names import NightlyManifest
    from microclust.stages.nightly.load import load_result
    from microclust.store.database import open_transaction
    from microclust.store.queries.runs import get_run

    workspace = common_tasks.get_run_workspace()
    settings = NightlyManifest.from_workspace(workspace).settings
    context, engine = get_current_context(), common_tasks.get_run_engine()
    run_id = load_result(workspace, engine)
    with open_transaction(engine) as connection:
        run = get_run(connection, run_id)
    if run.status == "current":
        emit_asset_event(context, run_id, common_tasks.pull_xcom("check")["dump"], settings)
    elif is_withheld(run):
        warning = format_withheld_warning(run)
        log.warning("%s", warning)
        context["ti"].update_dagrun_note(warning)
    return run_id
