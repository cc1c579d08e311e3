"""Prepare: compute the sketches, contacts, verdict matches and predictions of one shard."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from microclust.classification.model import Classifier
from microclust.classification.prediction import predict_comments
from microclust.clustering import representative_merge
from microclust.clustering.features import FeatureBatch, compute_features
from microclust.clustering.floods.membership import exclude_flood_members, find_flood_members
from microclust.clustering.sketches import build_sketches
from microclust.moderation.verdict_matching import match_verdicts
from microclust.runtime.parallel import map_in_threads
from microclust.schemas import VerdictSnapshot
from microclust.stages.nightly import NightlyStage
from microclust.stages.nightly.file_names import (
    CLASSIFIER_FILE,
    FLOODS_FILE,
    VERDICT_FILES,
    NightlyManifest,
    get_annotations_file,
    get_sketch_frame,
    get_texts_file,
)
from microclust.stages.nightly.frame_schemas import ANNOTATION_SCHEMA
from microclust.stages.nightly.planning import read_join_plan
from microclust.stages.nightly.shard_output import NamedFrames, write_shard_frames
from microclust.stages.progress import track_progress
from microclust.stages.workspace import Workspace
from microclust.text.contacts import extract_contacts


def prepare_shard(workspace: Workspace, shard_index: int) -> None:
    """Write each split's annotations, and the frames of `list_prepared_frames()`."""
    manifest = NightlyManifest.from_workspace(workspace)
    processor, splits = _SplitProcessor(workspace, manifest), manifest.list_splits(shard_index)
    batches = track_progress(
        map_in_threads(processor.process_split, splits), len(splits), NightlyStage.PREPARE, "splits"
    )
    if not manifest.is_exact_merge:
        batches = _merge_representatives(batches, manifest)
    write_shard_frames(workspace, shard_index, manifest.list_prepared_frames(), batches)


class _SplitProcessor:
    def __init__(self, workspace: Workspace, manifest: NightlyManifest) -> None:
        self._workspace, self._manifest = workspace, manifest
        judged_texts = workspace.read_frame(VERDICT_FILES["texts"])
        self._verdicts = replace(VerdictSnapshot.create_empty(), texts=judged_texts)
        self._classifier = Classifier.from_frame(workspace.read_frame(CLASSIFIER_FILE))
        self._floods = workspace.read_frame(FLOODS_FILE)
        self._plan = read_join_plan(workspace, manifest)

    def process_split(self, split_index: int) -> NamedFrames:
        """Write the split's annotations, and return its batch of each of the shard's frames."""
        settings = self._manifest.settings
        split = self._workspace.read_frame(get_texts_file(split_index))
        features, contacts = compute_features(split, settings), extract_contacts(split["text"])
        contacts = contacts.select(split["row"].gather(contacts["index"]), "kind", "value")
        predictions = predict_comments(split, contacts, self._classifier, settings)
        flood_members = find_flood_members(split, self._floods, settings)
        annotations = features.variants.hstack(predictions.drop("row")).join(
            flood_members, on="row", how="left", maintain_order="left"
        )
        self._workspace.write_frame(
            get_annotations_file(split_index), annotations, ANNOTATION_SCHEMA
        )
        matches = match_verdicts(
            split, self._verdicts, (settings, features), includes_near_matches=True
        )
        frames = {"contacts": contacts, "matches": matches}
        if self._manifest.is_exact_merge:
            return frames | self._build_sketches(exclude_flood_members(features, flood_members))
        edges = representative_merge.cluster_split(features, settings)
        return frames | {
            "edges": edges,
            "texts": representative_merge.select_representatives(edges, split),
        }

    def _build_sketches(self, features: FeatureBatch) -> NamedFrames:
        settings, partition_count = self._manifest.settings, self._manifest.sketch_partition_count
        return {
            get_sketch_frame(measure, partition): sketches
            for measure in settings.measures
            for partition, sketches in enumerate(
                build_sketches(features.sets, measure, settings, self._plan, partition_count)
            )
        }


def _merge_representatives(
    batches: Iterator[NamedFrames], manifest: NightlyManifest
) -> Iterator[NamedFrames]:
    """Replace the splits' edges by the shard's, which also connect their representatives."""
    edges, texts = [], []
    for frames in batches:
        edges.append(frames.pop("edges"))
        texts.append(frames.pop("texts"))
        yield frames
    if edges:
        settings = manifest.settings
        yield {
            "edges": representative_merge.merge_clusters(
                pl.concat(edges), pl.concat(texts), settings
            )
        }
