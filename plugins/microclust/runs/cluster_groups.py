"""Groups flagged adverts that are not similar texts, but share a contact or a theme.

A group is a set of clusters with an equal key, so it is never a chain. It only decides which
clusters the queue lists together: no verdict is inherited through it.
"""

import polars as pl

from microclust.store.views import FLAGGED_SCORE

MIN_THEME_SCORE = 90
"""Under this score, a text's strongest learned word is often an ordinary one."""
MAX_FAMILY_COMMENT_COUNT = 20
TARGET_GROUP_SIZE = 50
"""A moderator reads every member, so a key with more clusters is split between families."""

_GROUPED_ROLES = ["plain", "payload"]
_CONTACT_SIGNALS = ["same_contact", "one_contact"]
_DOUBT_SIGNALS = ["warning", "appeal", "like_spam", "new_contact", "judged_ok", "allowed"]
_EVIDENCE_TYPE = pl.List(pl.Struct(dict.fromkeys(["sign", "value", "words", "phrases"], pl.String)))


def assign_group_ids(clusters: pl.DataFrame) -> pl.DataFrame:
    """Add group_id and group_key to `clusters`, which has `CLUSTER_SCHEMA` and the stored ids.

    Both are null outside groups. A group has at least two families, each with all its clusters,
    and takes the id of its first cluster.
    """
    key = pl.col("group_key")
    families = (
        clusters.join(_compute_group_keys(clusters), on="cluster_id", how="left")
        .group_by("family_id")
        .agg(
            key.first(),
            key_count=key.n_unique(),
            cluster_count=pl.len(),
            comment_count=pl.col("size").sum(),
        )
        .drop_nulls("group_key")
        .filter(pl.col("key_count") == 1, pl.col("comment_count") <= MAX_FAMILY_COMMENT_COUNT)
        .sort("family_id")
        .with_columns(part=(pl.col("cluster_count").cum_sum().over(key) - 1) // TARGET_GROUP_SIZE)
        .filter(pl.len().over(key, "part") > 1)
        .select("family_id", key, group_id=pl.col("family_id").min().over(key, "part"))
    )
    return clusters.join(families, on="family_id", how="left", maintain_order="left")


def _compute_group_keys(clusters: pl.DataFrame) -> pl.DataFrame:
    """Return cluster_id and group_key: a shared contact, a learned word or the sales phrases.

    The key comes from the evidence, which already omits allowed domains and platforms' links.
    """
    score, signal_name = pl.col("score"), pl.col("sign")
    adverts = clusters.filter(
        score >= FLAGGED_SCORE, pl.col("role").is_in(_GROUPED_ROLES), kind="advert"
    )
    signals = (
        adverts.select("cluster_id", score, pl.col("evidence").str.json_decode(_EVIDENCE_TYPE))
        .explode("evidence")
        .unnest("evidence")
        .filter(~signal_name.is_in(_DOUBT_SIGNALS).any().over("cluster_id"))
    )
    # A cluster has at most one signal of each kind, so `max` selects the only value.
    contact = pl.col("value").filter(signal_name.is_in(_CONTACT_SIGNALS)).max()
    # On a site where contacts are often ok, spam and legitimate notices share them.
    is_ambiguous = (signal_name == "rules_overruled").any() & (score.first() < MIN_THEME_SCORE)
    strongest_word = pl.col("words").str.split(", ").list.first().max()
    keys = signals.group_by("cluster_id", "score").agg(
        contact=pl.when(~is_ambiguous).then(contact),
        theme=pl.coalesce(strongest_word, pl.col("phrases").max()),
    )
    return keys.select(
        "cluster_id",
        group_key=pl.coalesce(
            pl.when(pl.col("contact").is_duplicated()).then("contact"),
            pl.when(score >= MIN_THEME_SCORE).then("theme"),
        ),
    )
