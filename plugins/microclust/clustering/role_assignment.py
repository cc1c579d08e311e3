"""Separates copies from their originals, numbers the clusters, and gives each comment a role."""

import polars as pl

from microclust.clustering.clusters import number_clusters, partition_families
from microclust.clustering.frame_schemas import ASSIGNMENT_SCHEMA
from microclust.roles.originals import assign_copy_roles
from microclust.roles.profiles import classify_texts
from microclust.settings import ClusteringSettings
from microclust.text.anonymous_authors import is_identifiable_author


def assign_clusters_and_roles(
    comments: pl.DataFrame, contacts: pl.DataFrame, copiers: pl.Series, settings: ClusteringSettings
) -> pl.DataFrame:
    """Return `number_clusters` of partitioned `comments`, with `role` and `is_repartitioned`.

    `comments` also has author, posted_at, advertising_profile and, where it is already known, the
    `text_role` of its text alone. Copies are recognized by author and time, which the clustering
    machines never see, so the families that have one are partitioned again here.
    """
    is_tight = settings.grouping == "tight"
    candidates = comments if is_tight else comments.clear()
    copy_roles = pl.concat(
        [
            _find_profile_adverts(candidates, settings),
            assign_copy_roles(candidates, copiers, settings),
        ]
    ).unique("row", keep="first", maintain_order=True)
    copy_role = pl.col("copy_role")
    # A `min_size` above the default asks for large clusters only.
    keeps_lone_comments = settings.min_size <= 2
    comments = comments.join(copy_roles, on="row", how="left", maintain_order="left").with_columns(
        is_copy=copy_role.eq_missing("copy")
    )
    comments = _repartition_families_with_copies(comments, settings)
    is_worth_keeping = copy_role.is_not_null() | pl.col("is_separated")
    comments = number_clusters(
        comments.with_columns(pl.col("is_pinned") | (is_worth_keeping & keeps_lone_comments)),
        settings.min_size,
    )
    comments = comments.with_columns(
        pl.col("is_commentary")
        & ~pl.col("cluster").is_in(_find_self_extensions(comments).implode())
    )
    comments = comments.with_columns(role=_compute_roles(comments, contacts, settings))
    return comments.drop(
        "copy_role", "text_role", "is_commentary", "is_separated", "is_copy", "is_pinned"
    )


def _compute_roles(
    comments: pl.DataFrame, contacts: pl.DataFrame, settings: ClusteringSettings
) -> pl.Series:
    """A clustered comment has its cluster's role.

    Outside clusters, a role matters only to verdicts on contacts, so a comment without a contact
    is `plain`.
    """
    comments = comments.select(
        "row", "cluster", "is_representative", "is_commentary", "copy_role", "text", "text_role"
    )
    has_contact = pl.col("row").is_in(contacts["row"].implode())
    is_in_tight_cluster = pl.col("cluster").is_not_null() & (settings.grouping == "tight")
    # A chained cluster can mix roles, so there each comment with a contact has its own.
    classified = comments.filter(pl.col("is_representative") | (has_contact & ~is_in_tight_cluster))
    unknown_indices = classified["text_role"].is_null().arg_true()
    text_roles = classified["text_role"].scatter(
        unknown_indices, classify_texts(classified["text"][unknown_indices], settings)
    )
    commentary = pl.when("is_commentary").then(pl.lit("commentary"))
    own_roles = classified.with_columns(role=pl.coalesce(commentary, "copy_role", text_roles))
    cluster_roles = own_roles.filter("is_representative").select("cluster", cluster_role="role")
    return (
        comments.join(own_roles.select("row", "role"), on="row", how="left", maintain_order="left")
        .join(cluster_roles, on="cluster", how="left", maintain_order="left")
        .select(pl.coalesce("role", "cluster_role", pl.lit("plain")))
        .to_series()
    )


def _repartition_families_with_copies(
    comments: pl.DataFrame, settings: ClusteringSettings
) -> pl.DataFrame:
    has_copies = pl.col("family").is_in(comments.filter("is_copy")["family"].implode())
    comments = comments.with_columns(is_repartitioned=has_copies)
    if not comments["is_repartitioned"].any():
        return comments
    repartitioned = partition_families(comments.filter("is_repartitioned"), settings)
    return comments.update(repartitioned.select(*ASSIGNMENT_SCHEMA), on="row")


def _find_profile_adverts(comments: pl.DataFrame, settings: ClusteringSettings) -> pl.DataFrame:
    """A harmless text under an advertising name is a copy: a verdict on it is about its account."""
    advertising = comments.drop_nulls("advertising_profile")
    is_harmless = classify_texts(advertising["text"], settings) == "plain"
    return advertising.filter(is_harmless).select("row", copy_role=pl.lit("copy"))


def _find_self_extensions(comments: pl.DataFrame) -> pl.Series:
    """Return the commentary clusters whose authors all post the base text too.

    An advertiser who appends a slogan to some copies is not commenting on the advert.
    """
    commentary = comments.filter("is_commentary").select("cluster", "family", "author")
    base_authors = (
        comments.join(commentary, on="family", how="semi")
        .filter(~pl.col("is_commentary"), is_identifiable_author(pl.col("author")))
        .select("family", "author")
    )
    with_other_author = commentary.join(base_authors, on=["family", "author"], how="anti")
    return commentary.join(with_other_author, on="cluster", how="anti")["cluster"]
