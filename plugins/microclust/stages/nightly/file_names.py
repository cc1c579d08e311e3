"""The manifest of a nightly run, and the files that each stage reads and writes."""

from collections.abc import Iterable
from dataclasses import fields

from microclust.schemas import VerdictSnapshot
from microclust.settings import Measure, Settings
from microclust.stages.manifest import RunManifest, get_frame_file
from microclust.stages.workspace import Workspace

REJECTS_FILE = "rejects.arrow"
CLASSIFIER_FILE = "classifier.arrow"
FLOODS_FILE = "floods.arrow"
HISTORY_FILE = "history.arrow"
VERDICT_FILES = {field.name: f"verdict-{field.name}.arrow" for field in fields(VerdictSnapshot)}
POSTINGS_FILE = "postings.arrow"
LINKED_FRAMES = ("assignments", "representatives", "index_entries")
"""The frames that the link stage writes for each partition of the families."""
MERGED_FILES = {
    name: f"merged-{name}.arrow"
    for name in ("comments", "clusters", "contacts", "accounts", "history", "audit")
}


class NightlyManifest(RunManifest, frozen=True):
    settings: Settings
    has_site_ids: bool
    """Whether any comment has an id."""
    sketch_partition_count: int
    family_partition_count: int

    @property
    def is_exact_merge(self) -> bool:
        return self.settings.merge == "exact"

    def list_split_files(self) -> list[str]:
        """Return both files of every split."""
        return [
            name
            for index in range(self.split_count)
            for name in (get_texts_file(index), get_metadata_file(index))
        ]

    def list_splits(self, shard_index: int) -> range:
        """Return the splits assigned round-robin to `shard_index`."""
        return range(shard_index, self.split_count, self.shard_count)

    def list_sketch_partitions(self, shard_index: int) -> range:
        return range(shard_index, self.sketch_partition_count, self.shard_count)

    def list_family_partitions(self, shard_index: int) -> range:
        return range(shard_index, self.family_partition_count, self.shard_count)

    def list_partition_files(self, frame_name: str) -> list[str]:
        """Return a frame's file for each partition of the families."""
        partitions = range(self.family_partition_count)
        return [get_frame_file(frame_name, partition) for partition in partitions]

    def list_order_files(self) -> list[str]:
        return list(map(get_order_file, self.settings.measures))

    def list_sketch_frames(self, partitions: Iterable[int]) -> list[str]:
        return [
            get_sketch_frame(measure, partition)
            for partition in partitions
            for measure in self.settings.measures
        ]

    def list_prepared_frames(self) -> list[str]:
        """Return the names of the frames that each shard of the prepare stage writes."""
        sketch_frames = self.list_sketch_frames(range(self.sketch_partition_count))
        return ["contacts", "matches", *(sketch_frames if self.is_exact_merge else ["edges"])]


def get_texts_file(split_index: int) -> str:
    return f"split-{split_index}.arrow"


def get_metadata_file(split_index: int) -> str:
    """Return the file of a split's ids, authors, posts and times, which no machine receives."""
    return f"metadata-{split_index}.arrow"


def get_annotations_file(split_index: int) -> str:
    return f"annotations-{split_index}.arrow"


def get_order_file(measure: Measure) -> str:
    return f"order-{measure}.arrow"


def get_sketch_frame(measure: Measure, partition: int) -> str:
    return f"sketches-{measure}-{partition}"


def list_prepare_inputs(manifest: NightlyManifest, shard_index: int) -> list[str]:
    text_files = map(get_texts_file, manifest.list_splits(shard_index))
    run_files = CLASSIFIER_FILE, FLOODS_FILE, VERDICT_FILES["texts"], *manifest.list_order_files()
    return [*run_files, *text_files]


def list_prepare_outputs(manifest: NightlyManifest, shard_index: int) -> list[str]:
    shard_files = (get_frame_file(name, shard_index) for name in manifest.list_prepared_frames())
    return [*shard_files, *map(get_annotations_file, manifest.list_splits(shard_index))]


def list_filter_inputs(manifest: NightlyManifest, shard_index: int) -> list[str]:
    frames = manifest.list_sketch_frames(manifest.list_sketch_partitions(shard_index))
    return [name for frame in frames for name in manifest.list_shard_files(frame)]


def list_filter_outputs(manifest: NightlyManifest, shard_index: int) -> list[str]:
    """With `merge=representatives` there are none, because prepare writes the edges."""
    return [get_frame_file("edges", shard_index)] if manifest.is_exact_merge else []


def list_link_inputs(manifest: NightlyManifest, shard_index: int) -> list[str]:
    partitions = manifest.list_family_partitions(shard_index)
    family_files = (get_frame_file("families", partition) for partition in partitions)
    return [*manifest.list_order_files(), *family_files]


def list_link_outputs(manifest: NightlyManifest, shard_index: int) -> list[str]:
    partitions = manifest.list_family_partitions(shard_index)
    return [get_frame_file(name, index) for index in partitions for name in LINKED_FRAMES]


def read_verdict_snapshot(workspace: Workspace) -> VerdictSnapshot:
    frames = {field: workspace.read_frame(name) for field, name in VERDICT_FILES.items()}
    return VerdictSnapshot(**frames)
