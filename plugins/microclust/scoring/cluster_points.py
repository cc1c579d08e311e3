"""The formula that converts a cluster's features to points.

The text gives the rules' or the classifier's points, whichever is more, and activity adds its own.
Benign intent and crowds discount them, spread and variants boost the rules and the activity, and
the points from earlier verdicts are added last.
"""

import polars as pl

from microclust.scoring import weights
from microclust.scoring.contact_features import CHAT_KINDS
from microclust.scoring.signals import POINT_DECIMALS


def add_cluster_points(features: pl.DataFrame) -> pl.DataFrame:
    """Add `kind`, `points`, and its terms: the *_points, *_boost and *_discount columns."""
    return (
        features.pipe(add_text_points)
        .pipe(_add_activity_points)
        .pipe(_add_verdict_points)
        .pipe(_add_boosts)
        .pipe(_add_crowd_discount)
        .pipe(_add_subtotals)
        .pipe(_add_classifier_points)
        .pipe(_add_totals)
    )


def add_text_points(features: pl.DataFrame) -> pl.DataFrame:
    """Add text_points and benign_discount, which need no authors, posts or times."""
    features = (
        features.pipe(_add_common_factors)
        .pipe(_add_contact_points)
        .pipe(_add_content_points)
        .pipe(_add_benign_discounts)
    )
    return features.with_columns(
        text_points=pl.col("contact_points")
        + pl.col("obfuscated_contact_points")
        + pl.col("phrase_points")
        + pl.col("obfuscation_points"),
        benign_discount=pl.max_horizontal("warning_discount", "appeal_discount"),
    )


def convert_probability_to_points(probability: pl.Expr) -> pl.Expr:
    """Return the points whose score is 100 times `probability`, or 0 if that is negligible."""
    points = -(1 - probability.clip(0, weights.MAX_SPAM_PROBABILITY)).log(2)
    return points * (probability >= weights.MIN_SPAM_PROBABILITY)


def divide_by_size(column: str) -> pl.Expr:
    """Convert a count to a fraction of the cluster's comments, or a sum to a mean."""
    return pl.col(column) / pl.col("size")


def _is_unlike_spam() -> pl.Expr:
    probability = divide_by_size("spam_probability_sum").round(POINT_DECIMALS)
    return pl.col("is_trained") & (probability < weights.MIN_SPAM_PROBABILITY)


def _add_common_factors(features: pl.DataFrame) -> pl.DataFrame:
    obfuscation_level = (
        weights.OBFUSCATED_CHARACTERS_WEIGHT * divide_by_size("obfuscated_comment_count")
        + weights.RESPELLED_PHRASE_WEIGHT * pl.col("respelled_phrase_count")
        + weights.HOMOPHONE_COUNT_RAMP("homophone_count")
    )
    return features.with_columns(
        obfuscation_level=obfuscation_level.clip(0, 1),
        size_factor=weights.CLUSTER_BASE_FACTOR
        + weights.CLUSTER_SIZE_FACTOR * weights.CLUSTER_SIZE_RAMP("size"),
        suspect_fraction=1
        - divide_by_size("allowed_comment_count")
        - divide_by_size("ok_comment_count"),
    )


def _add_activity_points(features: pl.DataFrame) -> pl.DataFrame:
    features = features.with_columns(
        post_dispersion=pl.when(pl.col("post_count") > 0)
        .then(weights.POST_DISPERSION_RAMP(1 - divide_by_size("top_post_comment_count")))
        .otherwise(weights.DEFAULT_POST_DISPERSION)
    )
    flooder_boost = weights.FLOODER_COUNT_BOOST * weights.FLOODER_COUNT_RAMP("flooder_count")
    flood_discount = weights.KEPT_TEXT_FLOOD_DISCOUNT * (
        pl.col("has_imported_labels") & _is_unlike_spam()
    )
    return features.with_columns(
        flood_points=divide_by_size("flood_points_sum")
        * (1 + flooder_boost)
        * (1 - flood_discount),
        generated_points=weights.GENERATED_TEXT_POINTS * divide_by_size("generated_comment_count"),
        copier_points=weights.COPIER_POINTS * divide_by_size("copier_comment_count"),
        burst_points=weights.BURST_POINTS
        * pl.col("burst_intensity")
        * weights.BURST_SIZE_RAMP("burst_size")
        * pl.col("specificity")
        * pl.col("post_dispersion")
        * pl.col("suspect_fraction"),
    )


def _add_contact_points(features: pl.DataFrame) -> pl.DataFrame:
    rotates_contacts = (pl.col("contact_count") > 1) & (
        divide_by_size("top_contact_count") < weights.MAX_TOP_CONTACT_FRACTION_FOR_ROTATION
    )
    return features.with_columns(
        contact_points=divide_by_size("contact_weight_sum")
        * pl.col("size_factor")
        * (1 + weights.CONTACT_ROTATION_BOOST * rotates_contacts),
        obfuscated_contact_points=weights.OBFUSCATED_CONTACT_POINTS
        * divide_by_size("obfuscated_contact_count")
        * pl.col("size_factor"),
    )


def _add_content_points(features: pl.DataFrame) -> pl.DataFrame:
    soliciting_count = pl.col("soliciting_phrase_count")
    extra_soliciting_count = (soliciting_count - 1).clip(0, weights.MAX_EXTRA_SOLICITING_PHRASES)
    contact_absence = 1 - divide_by_size("contact_weight_sum").clip(0, 1)
    has_chat_id = pl.col("top_contact_kind").is_in(CHAT_KINDS).fill_null(False) * (
        1 - contact_absence
    )
    selling_count = (
        pl.col("selling_phrase_count")
        - pl.col("byte_count") / weights.BYTES_PER_FREE_SELLING_PHRASE
        - weights.FREE_SELLING_PHRASES_WITHOUT_CONTACT * contact_absence
    ).clip(0, weights.MAX_SELLING_PHRASES)
    phrase_points = (
        weights.FIRST_SOLICITING_PHRASE_POINTS * soliciting_count.clip(0, 1)
        + weights.EXTRA_SOLICITING_PHRASE_POINTS * extra_soliciting_count
        + weights.SELLING_PHRASE_POINTS * selling_count * pl.col("size_factor")
        + weights.OFFER_WITH_CHAT_ID_POINTS
        * (soliciting_count + selling_count).clip(0, 1)
        * has_chat_id
    )
    return features.with_columns(
        phrase_points=phrase_points * pl.col("suspect_fraction"),
        obfuscation_points=weights.OBFUSCATION_POINTS
        * pl.col("obfuscation_level")
        * pl.col("specificity")
        * pl.col("suspect_fraction"),
    )


def _add_verdict_points(features: pl.DataFrame) -> pl.DataFrame:
    # Comments with an ok verdict are excluded from contact_count, so any contact there is new.
    has_new_contact = (pl.col("ok_text_comment_count") > 0) & (pl.col("contact_count") > 0)
    return features.with_columns(
        profile_points=weights.PROFILE_POINTS * divide_by_size("profile_comment_count"),
        spam_contact_points=weights.SPAM_CONTACT_POINTS * divide_by_size("spam_contact_count"),
        new_contact_points=weights.OK_TEXT_WITH_NEW_CONTACT_POINTS * has_new_contact,
        spam_author_points=weights.SPAM_AUTHOR_POINTS * divide_by_size("spam_author_comment_count"),
        spam_text_points=weights.SPAM_VERDICT_POINTS * divide_by_size("spam_text_comment_count"),
    )


def _add_boosts(features: pl.DataFrame) -> pl.DataFrame:
    return features.with_columns(
        spread_boost=weights.SPREAD_BOOST
        * weights.POST_COUNT_RAMP("post_count")
        * pl.col("post_dispersion"),
        variant_boost=weights.VARIANT_BOOST
        * weights.VARIANT_COUNT_RAMP("variant_count")
        * weights.VARIANT_FRACTION_RAMP(divide_by_size("variant_count")),
    )


def _add_benign_discounts(features: pl.DataFrame) -> pl.DataFrame:
    unobfuscated_factor = 1 - weights.BENIGN_OBFUSCATION_RAMP("obfuscation_level")
    noncommercial_factor = 1 - weights.APPEAL_COMMERCIAL_PHRASE_RAMP(
        pl.col("selling_phrase_count") + pl.col("soliciting_phrase_count")
    )
    first_appeal_phrase = weights.FIRST_BENIGN_PHRASE_RAMP("appeal_phrase_count")
    second_appeal_phrase = weights.SECOND_BENIGN_PHRASE_RAMP("appeal_phrase_count")
    appeal_discount = (
        weights.FIRST_APPEAL_PHRASE_DISCOUNT * first_appeal_phrase
        + weights.SECOND_APPEAL_PHRASE_DISCOUNT * second_appeal_phrase
    )
    return features.with_columns(
        warning_discount=weights.WARNING_DISCOUNT
        * weights.FIRST_BENIGN_PHRASE_RAMP("warning_phrase_count")
        * unobfuscated_factor,
        appeal_discount=appeal_discount * unobfuscated_factor * noncommercial_factor,
    )


def _add_crowd_discount(features: pl.DataFrame) -> pl.DataFrame:
    crowd_level = (
        weights.CROWD_AUTHOR_COUNT_RAMP("author_count")
        * weights.CROWD_FRACTION_RAMP(divide_by_size("author_count"))
        * weights.CROWD_FRACTION_RAMP(divide_by_size("top_post_comment_count"))
        * (1 - weights.CROWD_FRACTION_RAMP(divide_by_size("variant_count")))
    )
    return features.with_columns(
        crowd_discount=weights.CROWD_DISCOUNT
        * crowd_level
        * (1 - weights.CROWD_PHRASE_POINTS_RAMP("phrase_points"))
    )


def _add_subtotals(features: pl.DataFrame) -> pl.DataFrame:
    """Add rule_points, activity_points, other_points and base_points (before adjustments)."""
    flood_points, benign_discount = pl.col("flood_points"), pl.col("benign_discount")
    coordination_points = pl.sum_horizontal("copier_points", "burst_points", "generated_points")
    rule_points = pl.col("rule_trust") * pl.col("text_points")
    boost = 1 + pl.col("spread_boost") + pl.col("variant_boost")
    text_factor = boost * (1 - pl.col("crowd_discount")) * (1 - benign_discount)
    discounted_flood_points = flood_points * (1 - weights.BENIGN_FLOOD_FACTOR * benign_discount)
    return features.with_columns(
        base_points=flood_points
        + coordination_points
        + rule_points
        + pl.col("spam_contact_points"),
        activity_points=boost
        * (discounted_flood_points + coordination_points * (1 - benign_discount)),
        rule_points=rule_points * text_factor,
        other_points=pl.col("spam_contact_points") * text_factor
        + pl.col("profile_points")
        + pl.sum_horizontal("new_contact_points", "spam_author_points", "spam_text_points"),
    ).with_columns(pl.col("rule_points", "activity_points", "other_points").round(POINT_DECIMALS))


def _add_classifier_points(features: pl.DataFrame) -> pl.DataFrame:
    # Commentary contains the words of the spam that it is about.
    intent_discount = pl.max_horizontal(
        "benign_discount", weights.WARNING_DISCOUNT * divide_by_size("commentary_count")
    )
    # Without labels, the classifier only extends the rules to texts that have too few copies.
    unsupervised_discount = (
        weights.UNSUPERVISED_DISCOUNT
        * weights.CLUSTER_SIZE_RAMP("size")
        * (~pl.col("is_supervised") & (pl.col("rule_points") < 1))
    )
    probability = (
        divide_by_size("spam_probability_sum").round(POINT_DECIMALS)
        * (1 - intent_discount)
        * (1 - pl.col("crowd_discount"))
        * (1 - unsupervised_discount)
    )
    return features.with_columns(classifier_points=convert_probability_to_points(probability))


def _add_totals(features: pl.DataFrame) -> pl.DataFrame:
    """Add `kind` and `points`. Among flagged clusters, every advert outranks every flood."""
    classifier_points, activity = pl.col("classifier_points"), pl.col("activity_points")
    # A rule hit that the classifier contradicts stays flagged, but ranks under the others.
    rule_points = (
        pl.when(_is_unlike_spam())
        .then(_compress_points(pl.col("rule_points")))
        .otherwise("rule_points")
    )
    # A text that is probably harmless must not push a crowd's burst over the threshold.
    text_points = pl.max_horizontal(rule_points, classifier_points * (classifier_points >= 1))
    content = text_points + pl.col("other_points")
    needs_review = pl.col("review_comment_count") > 0
    is_advert = (content >= weights.MIN_ADVERT_POINTS) | (content > activity) | needs_review
    points = (
        pl.when(content + activity < 1)
        .then(pl.max_horizontal(content + activity, classifier_points))
        .when(is_advert)
        .then(content + _compress_points(activity) + weights.FLOOD_POINT_RANGE)
        .otherwise(_compress_points(content + activity))
    )
    # A comment that a verdict nearly covers must reach a moderator, whatever the discounts.
    is_only_resemblance = pl.col("uncovered_comment_count") == 0
    review_discount = (
        weights.UNTRUSTED_REVIEW_DISCOUNT * (1 - pl.col("rule_trust")) * is_only_resemblance
    )
    review_points = weights.MIN_POINTS_TO_REVIEW * needs_review * (1 - review_discount)
    return features.with_columns(
        review_points=review_points,
        kind=pl.when(is_advert).then(pl.lit("advert")).when(activity > 0).then(pl.lit("flood")),
        points=pl.max_horizontal(points, review_points).round(POINT_DECIMALS),
    )


def _compress_points(points: pl.Expr) -> pl.Expr:
    """Map the points above 1 into `FLOOD_POINT_RANGE`, keeping their order."""
    excess = (points - 1).clip(0)
    return points - excess + weights.FLOOD_POINT_RANGE * excess / (1 + excess)
