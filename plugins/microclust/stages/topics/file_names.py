"""The manifest of a topics run, and the files that each stage reads and writes."""

import re

from microclust.stages.manifest import RunManifest, get_frame_file
from microclust.stages.workspace import Workspace
from microclust.topics.settings import TopicSettings

# Only the coordinator reads these files. Machines receive vectors, never text.
COMMENTS_FILE = "comments.arrow"
REPRESENTATIVES_FILE = "representatives.arrow"
VOCABULARY_FILE = "vocabulary.arrow"
SAMPLE_FILE = "sample.arrow"
THRESHOLDS_FILE = "thresholds.json"


class TopicManifest(RunManifest, frozen=True):
    settings: TopicSettings
    map_thresholds: tuple[float, float]
    """`t1` and `t2`, from the settings or estimated from the sample."""


def get_vectors_file(shard_index: int) -> str:
    return get_frame_file("vectors", shard_index)


def get_canopies_file(shard_index: int) -> str:
    return get_frame_file("canopies", shard_index)


def get_centroids_file(round_number: int) -> str:
    """Return the file of the centroids that round `round_number` starts from."""
    return f"centroids-{round_number}.arrow"


def get_sums_file(round_number: int, shard_index: int) -> str:
    return get_frame_file(f"sums-{round_number}", shard_index)


def find_latest_round(workspace: Workspace) -> int:
    """Return the highest round that has centroids. After a failover, earlier ones are absent."""
    paths = workspace.filesystem.find(workspace.root)
    matches = (re.search(r"/centroids-(\d+)\.arrow$", path) for path in paths)
    return max((int(match[1]) for match in matches if match), default=1)


def list_canopies_inputs(workspace: Workspace, shard_index: int) -> list[str]:
    return [get_vectors_file(shard_index)]


def list_canopies_outputs(workspace: Workspace, shard_index: int) -> list[str]:
    return [get_canopies_file(shard_index)]


def list_assign_inputs(workspace: Workspace, shard_index: int) -> list[str]:
    return [get_vectors_file(shard_index), get_centroids_file(find_latest_round(workspace))]


def list_assign_outputs(workspace: Workspace, shard_index: int) -> list[str]:
    return [get_sums_file(find_latest_round(workspace), shard_index)]
