"""The entry point of scoring."""

from typing import NamedTuple

import polars as pl

from microclust.clustering.frame_store import Batches, FrameStore
from microclust.schemas import VerdictSnapshot
from microclust.scoring.account_scores import score_accounts, select_account_inputs
from microclust.scoring.activity_features import add_activity_keys, collect_seconds
from microclust.scoring.classifier_state import ClassifierState
from microclust.scoring.cluster_scores import ClusterScorer
from microclust.scoring.contact_features import add_contact_weights
from microclust.scoring.label_features import label_comments, label_contacts
from microclust.settings import Settings


class RunScores(NamedTuple):
    clusters: Batches
    """`ClusterScorer.score_batch` of each batch of comments."""
    accounts: pl.DataFrame
    """`ACCOUNT_SCHEMA`, highest score first."""


def score_run(
    batches: Batches,
    content_batches: Batches,
    contacts: pl.DataFrame,
    verdicts: VerdictSnapshot,
    settings: Settings,
    classifier: ClassifierState,
    store: FrameStore,
) -> RunScores:
    """Score a run whose comments are in `batches` of whole families.

    The comments have `COMMENT_SCHEMA`, `RECURRENCE_SCHEMA`, flood, spam_probability and,
    for a representative, spam_words. `content_batches` has the content features of each batch.
    """
    contacts = add_contact_weights(label_contacts(contacts, verdicts, settings))
    labelled = store.materialize(
        add_activity_keys(label_comments(comments, contacts, verdicts, settings)).join(
            content.select("cluster", "specificity"), on="cluster", how="left"
        )
        for comments, content in zip(batches, content_batches, strict=True)
    )
    scorer = ClusterScorer(labelled, contacts, classifier)
    cluster_scores = store.materialize(
        map(scorer.score_batch, labelled, content_batches, strict=True)
    )

    account_inputs = (
        select_account_inputs(comments, contacts, scores)
        for comments, scores in zip(labelled, cluster_scores, strict=True)
    )
    seconds = collect_seconds(comments["posted_at"] for comments in labelled)
    accounts = pl.concat(
        score_accounts(comments, contacts, seconds, settings)
        for comments in store.repartition(account_inputs, pl.col("author_hash").fill_null(0))
    )
    return RunScores(cluster_scores, accounts.sort("score", "author", descending=[True, False]))
