"""Records which machine ran each stage, and for how long."""

import logging
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from microclust.schemas import StageTiming
from microclust.stages.workspace import Workspace

log = logging.getLogger(__name__)


def get_timing_file(stage: str, shard_index: int = 0) -> str:
    return f"timing-{stage}-{shard_index}.json"


@contextmanager
def record_timing(workspace: Workspace, stage: str, shard_index: int = 0) -> Iterator[None]:
    """Write and log the wall-clock and CPU time of the block, if it succeeds."""
    start_time, start_cpu_time = time.perf_counter(), time.process_time()
    yield
    timing = StageTiming(
        stage=stage,
        machine=socket.gethostname(),
        seconds=time.perf_counter() - start_time,
        cpu_seconds=time.process_time() - start_cpu_time,
    )
    workspace.write_json(get_timing_file(stage, shard_index), asdict(timing))
    log.info("%s: finished in %.1f s, CPU time %.1f s", stage, timing.seconds, timing.cpu_seconds)


def update_timing(workspace: Workspace, stage: str, shard_index: int, /, **fields: object) -> None:
    """Set the `StageTiming` fields that only the caller knows, such as `transfer_seconds`."""
    name = get_timing_file(stage, shard_index)
    workspace.write_json(name, workspace.read_json(name) | fields)


def read_timings(
    workspace: Workspace, stages: Iterable[str], shard_count: int
) -> list[StageTiming]:
    """Return the timings recorded so far, ordered by stage and then by shard."""
    names = (get_timing_file(stage, index) for stage in stages for index in range(shard_count))
    return [StageTiming(**workspace.read_json(name)) for name in names if workspace.has_file(name)]
