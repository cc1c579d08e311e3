"""The sharded stages of the topics pipeline.

Their modules are imported only when a job runs, so that a backend can list a job's files without
loading scikit-learn.
"""

from microclust.stages.sharded_stage import ShardedStage
from microclust.stages.topics import TopicStage, file_names
from microclust.stages.workspace import Workspace


def _run_canopies(workspace: Workspace, shard_index: int) -> None:
    from microclust.stages.topics.canopies import build_shard_canopies

    build_shard_canopies(workspace, shard_index)


def _run_assign(workspace: Workspace, shard_index: int) -> None:
    from microclust.stages.topics.assign import assign_shard

    assign_shard(workspace, shard_index)


CANOPIES = ShardedStage(
    TopicStage.CANOPIES,
    file_names.list_canopies_inputs,
    file_names.list_canopies_outputs,
    _run_canopies,
)
ASSIGN = ShardedStage(
    TopicStage.ASSIGN, file_names.list_assign_inputs, file_names.list_assign_outputs, _run_assign
)
