"""A job is one shard of one stage. Every backend runs jobs through this module."""

import logging
from dataclasses import dataclass

from microclust.stages.nightly.sharded_stages import FILTER, LINK, PREPARE
from microclust.stages.timings import get_timing_file
from microclust.stages.topics.sharded_stages import ASSIGN, CANOPIES
from microclust.stages.workspace import MANIFEST_FILE, Workspace

log = logging.getLogger(__name__)

SHARDED_STAGES = {stage.name: stage for stage in (PREPARE, FILTER, LINK, CANOPIES, ASSIGN)}


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    stage: str
    """A key of `SHARDED_STAGES`."""
    shard_index: int

    def list_input_files(self) -> list[str]:
        """Return the files to upload to a machine that does not share the workspace."""
        inputs = SHARDED_STAGES[self.stage].list_inputs(self.workspace, self.shard_index)
        return [MANIFEST_FILE, *inputs]

    def list_output_files(self) -> list[str]:
        """Return the files to download from a machine that does not share the workspace."""
        return [get_timing_file(self.stage, self.shard_index), *self._list_frame_outputs()]

    def is_complete(self) -> bool:
        return self.workspace.has_valid_checksums(self._list_frame_outputs())

    def run(self) -> None:
        """Run the job, unless valid outputs already exist."""
        if self.is_complete():
            log.debug("%s: shard %d is already complete", self.stage, self.shard_index)
        else:
            SHARDED_STAGES[self.stage].run_shard(self.workspace, self.shard_index)

    def _list_frame_outputs(self) -> list[str]:
        return SHARDED_STAGES[self.stage].list_outputs(self.workspace, self.shard_index)
