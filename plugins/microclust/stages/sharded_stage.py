"""A stage that runs once per shard, and whose outputs can be recomputed from its inputs."""

import logging
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from microclust.stages.manifest import RunManifest
from microclust.stages.timings import record_timing, update_timing
from microclust.stages.workspace import Workspace

log = logging.getLogger(__name__)


class ShardedStage(NamedTuple):
    """Each function takes a workspace and a shard index."""

    name: str
    list_inputs: Callable[[Workspace, int], list[str]]
    list_outputs: Callable[[Workspace, int], list[str]]
    write_outputs: Callable[[Workspace, int], None]

    def run_shard(self, workspace: Workspace, shard_index: int) -> None:
        with record_timing(workspace, self.name, shard_index):
            workspace.verify_checksums(self.list_inputs(workspace, shard_index))
            self.write_outputs(workspace, shard_index)

    def rerun_corrupt_shards(self, workspace: Workspace, names: list[str]) -> None:
        """Rerun, in this process, the shard of each output that fails its checksum.

        The outputs `names` belong to the shards in round-robin order.
        """
        shard_indices = cycle(range(RunManifest.from_workspace(workspace).shard_count))
        for name, shard_index in zip(names, shard_indices, strict=False):
            if not workspace.has_valid_checksum(name):
                log.warning("%s is missing or corrupt; rerunning its %s job", name, self.name)
                self.run_shard(workspace, shard_index)
                note = f"Rerun because {name} was missing or corrupt."
                update_timing(workspace, self.name, shard_index, note=note)
