"""Merge: add authors and times to the shards' clusters, resolve verdicts, and score."""

import logging
from collections.abc import Iterator

import polars as pl

from microclust.classification.explanation import find_spam_words
from microclust.classification.model import Classifier
from microclust.clustering.frame_store import FrameStore
from microclust.clustering.role_assignment import assign_clusters_and_roles
from microclust.moderation.verdict_resolution import resolve_comment_verdicts
from microclust.roles.originals import find_copiers
from microclust.schemas import (
    COMMENT_SCHEMA,
)
from microclust.scoring.content_features import CONTENT_FEATURE_SCHEMA, compute_content_features
from microclust.scoring.run_scores import score_run
from microclust.scoring.weights import MIN_EXPLAINED_PROBABILITY
from microclust.stages.nightly import NightlyStage
from microclust.stages.nightly.audit_sampling import (
    draw_samples,
    find_populations,
)
from microclust.stages.nightly.comment_gathering import GatheredComments, gather_comments
from microclust.stages.nightly.comment_selection import (
    dissolve_other_clusters,
    get_min_borderline_score,
    mark_optional_clusters,
    select_queued_clusters,
    select_stored_comments,
)
from microclust.stages.nightly.file_names import (
    CLASSIFIER_FILE,
    HISTORY_FILE,
    LINKED_FRAMES,
    MERGED_FILES,
    VERDICT_FILES,
    NightlyManifest,
    read_verdict_snapshot,
)
from microclust.stages.nightly.merge_output import iter_stored_comments, write_result_frame
from microclust.stages.nightly.sharded_stages import LINK, PREPARE
from microclust.stages.nightly.split_lookup import SplitLookup
from microclust.stages.spilling import open_frame_store
from microclust.stages.timings import record_timing
from microclust.stages.workspace import FileBatches, Workspace
from microclust.store.views import FLAGGED_SCORE

log = logging.getLogger(__name__)


def merge_shards(workspace: Workspace) -> None:
    """Write the frames of the run's result, unless valid ones already exist."""
    if workspace.has_valid_checksums(MERGED_FILES.values()):
        return
    manifest = NightlyManifest.from_workspace(workspace)
    workspace.verify_checksums([CLASSIFIER_FILE, HISTORY_FILE, *VERDICT_FILES.values()])
    splits = SplitLookup.open_verified(workspace, manifest)
    for name in ("contacts", "matches"):
        PREPARE.rerun_corrupt_shards(workspace, manifest.list_shard_files(name))
    for name in LINKED_FRAMES:
        LINK.rerun_corrupt_shards(workspace, manifest.list_partition_files(name))
    with (
        record_timing(workspace, NightlyStage.MERGE),
        open_frame_store(workspace, manifest.family_partition_count) as store,
    ):
        _Merge(workspace, manifest, splits, store).write_result()


class _Merge:
    """Works in passes over the partitions of the families, with one in memory at a time."""

    def __init__(
        self,
        workspace: Workspace,
        manifest: NightlyManifest,
        splits: SplitLookup,
        store: FrameStore,
    ) -> None:
        self._workspace, self._manifest, self._splits = workspace, manifest, splits
        self._settings, self._verdicts = manifest.settings, read_verdict_snapshot(workspace)
        self._classifier = Classifier.from_frame(workspace.read_frame(CLASSIFIER_FILE))
        self._store = store
        self._linked_representatives = FileBatches(
            workspace, manifest.list_partition_files("representatives")
        )

    def write_result(self) -> None:
        settings, verdicts, store = self._settings, self._verdicts, self._store
        min_score = get_min_borderline_score(self._classifier)
        log.info("merge: step 1 of 4, selecting comments")
        gathered = gather_comments(self._workspace, self._manifest, verdicts, min_score, store)
        contacts, text_contacts = gathered.contacts, gathered.text_contacts

        log.info("merge: step 2 of 4, assigning roles and verdicts")
        batches = store.materialize(self._iter_resolved_batches(gathered))
        del gathered

        log.info("merge: step 3 of 4, scoring")
        contents = store.materialize(
            map(self._complete_content, batches, self._linked_representatives, strict=True)
        )
        state = self._classifier.get_state()
        scores = score_run(batches, contents, text_contacts, verdicts, settings, state, store)
        clusters = store.materialize(
            mark_optional_clusters(
                _summarize_clusters(batch, batch_scores), batch, verdicts, settings
            )
            for batch, batch_scores in zip(batches, scores.clusters, strict=True)
        )
        clusters = store.materialize(select_queued_clusters(clusters, min_score, settings))
        batches = store.materialize(
            select_stored_comments(dissolve_other_clusters(batch, queued), contacts).select(
                *COMMENT_SCHEMA, is_flagged=_is_in_flagged_cluster(queued)
            )
            for batch, queued in zip(batches, clusters, strict=True)
        )

        log.info("merge: step 4 of 4, drawing the audit")
        populations = find_populations(self._splits, batches, verdicts)
        audit = draw_samples(self._splits, populations, settings)
        result = {
            "comments": iter_stored_comments(self._splits, batches, scores.accounts, audit),
            "clusters": clusters,
            "contacts": [contacts],
            "accounts": [scores.accounts],
            "audit": [audit],
        }
        for name, frames in result.items():
            write_result_frame(self._workspace, name, frames)

    def _iter_resolved_batches(self, gathered: GatheredComments) -> Iterator[pl.DataFrame]:
        """Add each comment's cluster, role and verdict. Cluster numbers continue across batches."""
        settings, contacts = self._settings, gathered.contacts
        copiers, cluster_count = find_copiers(gathered.batches, settings), 0
        for batch, linked in zip(gathered.batches, self._linked_representatives, strict=True):
            text_roles = linked.select("text_role", row="cluster")
            comments = batch.join(text_roles, on="row", how="left", maintain_order="left")
            comments = assign_clusters_and_roles(comments, contacts, copiers, settings)
            comments = comments.with_columns(
                pl.col("cluster", "family") + cluster_count, is_audit_only=pl.lit(None, pl.Boolean)
            )
            cluster_count += int(comments["is_representative"].sum())
            resolutions = resolve_comment_verdicts(
                comments.with_columns(day=settings.get_day()),
                contacts,
                gathered.matches,
                self._verdicts,
            )
            comments = select_stored_comments(comments.hstack(resolutions.drop("row")), contacts)
            yield self._add_spam_words(comments)

    def _add_spam_words(self, comments: pl.DataFrame) -> pl.DataFrame:
        is_suspect = pl.col("spam_probability") >= MIN_EXPLAINED_PROBABILITY
        explained = comments.filter("is_representative", is_suspect)
        spam_words = explained.select(
            "row", spam_words=find_spam_words(explained["text"], self._classifier, self._settings)
        )
        return comments.join(spam_words, on="row", how="left", maintain_order="left")

    def _complete_content(self, comments: pl.DataFrame, linked: pl.DataFrame) -> pl.DataFrame:
        """Return every cluster's content features. The link stage has computed most of them."""
        comments = comments.select(
            "row", "cluster", "variant", "text", "is_representative", "is_repartitioned"
        )
        known = (
            comments.filter("is_representative", ~pl.col("is_repartitioned"))
            .join(linked, left_on="row", right_on="cluster")
            .select(*CONTENT_FEATURE_SCHEMA)
        )
        others = comments.filter(~pl.col("cluster").is_in(known["cluster"].implode()))
        return pl.concat([known, compute_content_features(others, self._settings)])


def _is_in_flagged_cluster(clusters: pl.DataFrame) -> pl.Expr:
    flagged_clusters = clusters.filter(pl.col("score") >= FLAGGED_SCORE)["cluster"]
    return pl.col("cluster").is_in(flagged_clusters.implode()).fill_null(False)


def _summarize_clusters(comments: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    members = comments.drop_nulls("cluster")
    counts = members.group_by("cluster").agg(
        size=pl.len(),
        variants=pl.col("variant").n_unique(),
        authors=pl.col("author").drop_nulls().n_unique(),
        posts=pl.col("post").drop_nulls().n_unique(),
    )
    samples = members.filter("is_representative").select(
        "cluster", "family", "role", "variant", sample_text="text"
    )
    return samples.join(counts, on="cluster").join(scores, on="cluster").sort("cluster")
