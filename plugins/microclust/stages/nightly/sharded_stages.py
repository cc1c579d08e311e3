"""The sharded stages of the nightly pipeline.

Their modules are imported only when a job runs, so that a backend can list a job's files without
loading the text and classification code.
"""

from collections.abc import Callable

from microclust.stages.nightly import NightlyStage, file_names
from microclust.stages.nightly.file_names import NightlyManifest
from microclust.stages.sharded_stage import ShardedStage
from microclust.stages.workspace import Workspace


def _bind_manifest[R](
    function: Callable[[NightlyManifest, int], R],
) -> Callable[[Workspace, int], R]:
    return lambda workspace, index: function(NightlyManifest.from_workspace(workspace), index)


def _run_prepare(workspace: Workspace, shard_index: int) -> None:
    from microclust.stages.nightly.prepare import prepare_shard

    prepare_shard(workspace, shard_index)


def _run_filter(workspace: Workspace, shard_index: int) -> None:
    from microclust.stages.nightly.filter import filter_shard

    filter_shard(workspace, shard_index)


def _run_link(workspace: Workspace, shard_index: int) -> None:
    from microclust.stages.nightly.link import link_shard

    link_shard(workspace, shard_index)


PREPARE = ShardedStage(
    NightlyStage.PREPARE,
    _bind_manifest(file_names.list_prepare_inputs),
    _bind_manifest(file_names.list_prepare_outputs),
    _run_prepare,
)
FILTER = ShardedStage(
    NightlyStage.FILTER,
    _bind_manifest(file_names.list_filter_inputs),
    _bind_manifest(file_names.list_filter_outputs),
    _run_filter,
)
LINK = ShardedStage(
    NightlyStage.LINK,
    _bind_manifest(file_names.list_link_inputs),
    _bind_manifest(file_names.list_link_outputs),
    _run_link,
)
