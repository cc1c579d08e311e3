"""Score clusters: collect their features, compute their points and report the signals."""

import polars as pl

from microclust.clustering.frame_store import Batches
from microclust.scoring import weights
from microclust.scoring.activity_features import RunActivity, compute_activity_features
from microclust.scoring.classifier_state import UNTRAINED, ClassifierState
from microclust.scoring.cluster_points import (
    add_cluster_points,
    convert_probability_to_points,
    divide_by_size,
)
from microclust.scoring.contact_features import compute_contact_features
from microclust.scoring.obfuscation_features import has_obfuscation
from microclust.scoring.signals import Signal, build_evidence, convert_points_to_score

_IS_ALLOWED = pl.col("is_allowed")
_IS_OK = pl.col("has_ok_text") | pl.col("has_ok_author")


class ClusterScorer:
    """Scores labelled comments in batches of whole families."""

    def __init__(
        self, batches: Batches, contacts: pl.DataFrame, classifier: ClassifierState
    ) -> None:
        self._contacts, self._classifier = contacts, classifier
        self._activity = RunActivity.from_batches(map(_select_suspect_comments, batches))
        self._rule_activity = RunActivity.from_batches(
            _select_suspect_comments(_clear_labels(batch)) for batch in batches
        )

    def score_batch(self, comments: pl.DataFrame, content_features: pl.DataFrame) -> pl.DataFrame:
        """Return cluster, kind, score, reasons, evidence, keywords, points and rule_score.

        `rule_score` is the score without any input that a verdict can change.
        """
        comments, contacts = comments.drop_nulls("cluster"), self._contacts
        comments = comments.with_columns(is_obfuscated=has_obfuscation(comments["text"]))
        features = _compute_features(comments, contacts, content_features, self._activity)
        rule_features = _compute_features(
            _clear_labels(comments),
            contacts.with_columns(is_spam_contact=False),
            content_features,
            self._rule_activity,
        )
        rule_scores = add_cluster_points(rule_features.with_columns(**UNTRAINED._asdict())).select(
            "cluster", rule_score=convert_points_to_score(pl.col("points"))
        )
        scores = _score_features(features, self._classifier)
        return scores.join(rule_scores, on="cluster").sort("cluster")


def _score_features(features: pl.DataFrame, classifier: ClassifierState) -> pl.DataFrame:
    features = add_cluster_points(features.with_columns(**classifier._asdict()))
    # Signals with equal points are reported in this order.
    signals = [
        *_build_activity_signals(),
        *_build_contact_signals(),
        *_build_content_signals(),
        *_build_classifier_signals(),
        *_build_verdict_signals(),
        *_build_boost_signals(),
        *_build_discount_signals(),
    ]
    default_signal_name = (
        pl.when(pl.col("specificity") < weights.MIN_SPECIFICITY_OF_UNCOMMON_TEXT)
        .then(pl.lit("stock"))
        .otherwise(pl.lit("nothing"))
    )
    evidence = build_evidence(features, "cluster", signals, default_signal_name)
    return (
        features.join(evidence, on="cluster")
        .with_columns(score=convert_points_to_score(pl.col("points")))
        .select("cluster", "kind", "score", "reasons", "evidence", "keywords", "points")
    )


def _clear_labels(comments: pl.DataFrame) -> pl.DataFrame:
    labels = "has_spam_text", "has_ok_text", "has_spam_author", "has_ok_author", "needs_review"
    return comments.with_columns(
        **dict.fromkeys(labels, False),
        spam_probability=0.0,
        # A profile also counts as advertising if its link was judged spam.
        advertising_profile=pl.lit(None, pl.String),
    )


def _select_suspect_comments(comments: pl.DataFrame) -> pl.DataFrame:
    """Allowed and ok comments give no evidence, but count in the size of their cluster."""
    return comments.filter(pl.col("cluster").is_not_null(), ~_IS_ALLOWED, ~_IS_OK)


def _compute_features(
    comments: pl.DataFrame,
    contacts: pl.DataFrame,
    content_features: pl.DataFrame,
    activity: RunActivity,
) -> pl.DataFrame:
    is_allowed, is_ok = _IS_ALLOWED, _IS_OK
    features = (
        comments.select(
            "cluster",
            allowed_comment_count=is_allowed,
            ok_comment_count=is_ok & ~is_allowed,
            ok_text_comment_count="has_ok_text",
            spam_text_comment_count=pl.col("has_spam_text")
            & ~is_allowed
            & ~pl.col("has_ok_author"),
            spam_author_comment_count=pl.col("has_spam_author") & ~is_allowed & ~is_ok,
            review_comment_count=pl.col("needs_review") & ~is_allowed,
            uncovered_comment_count=pl.col("exclusion").fill_null("payload_added")
            != "payload_added",
            profile_comment_count=pl.col("advertising_profile").is_not_null()
            & ~(is_allowed | is_ok),
            generated_comment_count=pl.col("flood").is_not_null() & ~(is_allowed | is_ok),
            commentary_count=pl.col("role") == "commentary",
            spam_probability_sum=pl.col("spam_probability") * ~(is_allowed | is_ok),
            obfuscated_comment_count="is_obfuscated",
        )
        .group_by("cluster")
        .agg(pl.all().sum(), size=pl.len())
    )
    suspect_comments = _select_suspect_comments(comments)
    for feature_group in (
        content_features,
        comments.filter("is_representative").select("cluster", "spam_words"),
        comments.group_by("cluster").agg(pl.col("advertising_profile").max()),
        compute_activity_features(suspect_comments, activity),
        compute_contact_features(suspect_comments, contacts),
    ):
        features = features.join(feature_group, on="cluster", how="left")
    return features.fill_null(0)


def _build_activity_signals() -> list[Signal]:
    flood_points, flooder_count = pl.col("flood_points"), pl.col("flooder_count")
    return [
        Signal("one_account", flood_points * (flooder_count == 1), ("repeat_count",)),
        Signal(
            "few_accounts", flood_points * (flooder_count > 1), ("flooder_count", "repeat_count")
        ),
        Signal("generated", pl.col("generated_points"), ("generated_comment_count",)),
        Signal("copiers", pl.col("copier_points"), ("copier_comment_count",)),
        Signal("burst", pl.col("burst_points"), ("burst_size", "burst_minutes")),
    ]


def _build_contact_signals() -> list[Signal]:
    points, contact_count = pl.col("contact_points"), pl.col("contact_count")
    top_contact = ("top_contact_kind", "top_contact_value")
    is_shared = (pl.col("top_contact_count") > 1) & (pl.col("top_contact_count") >= contact_count)
    has_many_contacts = ~is_shared & (contact_count > 1)
    has_one_contact = ~is_shared & (contact_count == 1)
    return [
        Signal("same_contact", points * is_shared, (*top_contact, "top_contact_count")),
        Signal("many_contacts", points * has_many_contacts, (*top_contact, "contact_count")),
        Signal("one_contact", points * has_one_contact, top_contact),
        Signal("hidden_contact", pl.col("obfuscated_contact_points")),
        Signal("spam_contact", pl.col("spam_contact_points")),
    ]


def _build_content_signals() -> list[Signal]:
    return [
        Signal("phrases", pl.col("phrase_points"), ("commercial_phrases",)),
        Signal("profile", pl.col("profile_points"), ("advertising_profile",)),
        Signal("disguise", pl.col("obfuscation_points")),
    ]


def _build_classifier_signals() -> list[Signal]:
    points, has_words = pl.col("classifier_points"), pl.col("spam_words").is_not_null()
    is_slight = points < convert_probability_to_points(pl.lit(weights.MIN_EXPLAINED_PROBABILITY))
    return [
        Signal("learned_words", points * (~is_slight & has_words), ("spam_words",)),
        Signal("learned_style", points * (~is_slight & ~has_words)),
        Signal("learned_slightly", points * is_slight),
        Signal("rules_overruled", (pl.col("rule_trust") - 1) * pl.col("text_points")),
    ]


def _build_verdict_signals() -> list[Signal]:
    return [
        Signal("new_contact", pl.col("new_contact_points")),
        Signal("spam_accounts", pl.col("spam_author_points"), ("spam_author_comment_count",)),
        Signal("like_spam", pl.col("review_points")),
        Signal("judged_spam", pl.col("spam_text_points")),
    ]


def _build_boost_signals() -> list[Signal]:
    spread_points = pl.col("base_points") * pl.col("spread_boost")
    has_many_authors = pl.col("author_count") > 1
    return [
        Signal("spread", spread_points * has_many_authors, ("author_count", "post_count")),
        Signal("posts", spread_points * ~has_many_authors, ("post_count",)),
        Signal("spellings", pl.col("base_points") * pl.col("variant_boost"), ("variant_count",)),
    ]


def _build_discount_signals() -> list[Signal]:
    base_points = pl.col("base_points")
    appeal_points = -base_points * pl.col("appeal_discount") * (pl.col("warning_phrase_count") == 0)
    return [
        Signal("warning", -base_points * pl.col("warning_discount"), ("benign_phrase",)),
        Signal("appeal", appeal_points, ("benign_phrase",)),
        Signal("crowd", -pl.col("text_points") * pl.col("crowd_discount")),
        Signal("allowed", -divide_by_size("allowed_comment_count")),
        Signal("judged_ok", -divide_by_size("ok_comment_count")),
    ]
