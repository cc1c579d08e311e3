"""The task group that finds a dump's topics."""

from typing import Any, cast

from airflow.sdk import TaskGroup, XComArg, get_current_context, task, task_group

from microclust.orchestration import common_tasks
from microclust.orchestration.backends.base import ShardReference
from microclust.orchestration.params import resolve_run_settings
from microclust.orchestration.sources import open_dump_source
from microclust.settings import MAX_ROUNDS
from microclust.stages.topics import INITIALIZATION_STAGES, ROUND_STAGES, TopicStage
from microclust.topics.settings import TopicSettings


def find_topics(
    dump: str | XComArg,
    *,
    query: str | None = None,
    group_id: str = "topics",
    default_args: dict[str, Any] | None = None,
    **settings: Any,
) -> TaskGroup:
    """Return a task group that finds and loads the topics of `dump`.

    The arguments are those of `cluster_comments`, with the fields of `TopicSettings`.
    """
    dag_settings = TopicSettings.validate_values(**settings)
    with common_tasks.create_task_group(group_id, default_args) as group:
        shards = common_tasks.add_preflight_task(run_split, dump, query, dag_settings)
        tasks = common_tasks.chain_stages(
            INITIALIZATION_STAGES, {TopicStage.START: run_start}, shards
        )
        rounds = run_round.partial(shards=tasks[TopicStage.START]).loop(
            max_iterations=MAX_ROUNDS, until=settled
        )
        rounds >> run_load() >> common_tasks.create_final_tasks()
    return group


@task(task_id="split")
def run_split(
    preflight: common_tasks.PreflightResult,
    dump: str,
    dag_settings: dict[str, Any],
    query: str | None,
) -> list[ShardReference]:
    """Reads the dump, embeds one text per family and partitions the vectors into shards."""
    from microclust.orchestration.database import get_engine
    from microclust.stages.topics.split import vectorize_dump

    engine = get_engine()
    context = get_current_context()
    with open_dump_source(str(dump), query) as source:
        workspace = vectorize_dump(
            source,
            preflight["work_url"],
            common_tasks.build_run_name(context),
            resolve_run_settings(TopicSettings, context, dag_settings),
            len(preflight["machines"]),
        )
    return common_tasks.publish_shards(workspace, preflight, engine, TopicStage.SPLIT)


@task(task_id="start")
def run_start() -> list[ShardReference]:
    """Reduces the shards' canopies to the initial centroids. Returns the shards."""
    from microclust.stages.topics.update import initialize_centroids

    initialize_centroids(common_tasks.get_run_workspace())
    return cast(list[ShardReference], common_tasks.pull_xcom("split"))


@task_group(group_id="rounds")
def run_round(shards: XComArg) -> None:
    """Weighted k-means. Each machine keeps its vectors, and returns only counts and sums."""
    common_tasks.chain_stages(ROUND_STAGES, {TopicStage.UPDATE: run_update}, shards)


@task(task_id="update")
def run_update(*, loop: Any = None) -> bool:
    """Computes new centroids and weights. Returns whether this was the last round."""
    from microclust.stages.topics.update import is_last_round, update_centroids

    workspace = common_tasks.get_run_workspace()
    update_centroids(workspace, loop.index)
    return is_last_round(workspace, loop.index)


def settled(*, loop: Any) -> bool:
    """The loop condition. Airflow uses the function's name as the task id."""
    return bool(loop.result)


@task(task_id="load")
def run_load() -> int:
    """Labels the comments, stores the topics in one transaction, and returns the run's id."""
    from microclust.stages.topics.load import load_topics

    return load_topics(common_tasks.get_run_workspace(), common_tasks.get_run_engine())
