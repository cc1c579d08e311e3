"""Chooses the clusters that a verdict on a campaign or a family judges, and snapshots them."""

import polars as pl
from sqlalchemy import ColumnElement, Connection, Table, func, literal, select

from microclust.clustering.reference_search import find_matches
from microclust.moderation.comment_identity import hash_texts
from microclust.moderation.flood_matching import describe_floods
from microclust.moderation.verdict_matching import build_role_exclusion
from microclust.roles.comparison import compare_roles
from microclust.roles.profiles import build_profiles
from microclust.schemas import TARGET_KEY
from microclust.settings import MatchSettings
from microclust.store.bulk_io import build_in_condition, insert_frame, read_frame
from microclust.store.tables import (
    clusters,
    comments,
    contacts,
    runs,
    verdict_authors,
    verdict_comments,
    verdict_contacts,
    verdict_targets,
    verdicts,
)
from microclust.text.anonymous_authors import is_identifiable_author
from microclust.text.shingles import find_short_texts


def parse_match_settings(run_settings: str) -> MatchSettings:
    return MatchSettings.model_validate_json(run_settings, extra="ignore")


def read_clusters(connection: Connection, condition: ColumnElement[bool]) -> pl.DataFrame:
    """Return the clusters that `condition` selects, with their run's day and settings."""
    direct_verdict = select(verdicts.c.verdict).where(
        verdicts.c.verdict_id == clusters.c.verdict_id, clusters.c.verdict_source == "direct"
    )
    query = select(
        *clusters.c["cluster_id", "campaign_id", "family_id", "size", "role"],
        clusters.c.sample_text.label("text"),
        direct_verdict.scalar_subquery().label("direct_verdict"),
        *runs.c["day", "settings"],
    ).join_from(clusters, runs, runs.c.run_id == clusters.c.run_id)
    return read_frame(connection, query.where(condition).order_by(clusters.c.cluster_id))


def read_family(connection: Connection, cluster_id: int, verdict: str) -> pl.DataFrame:
    """Return the clusters of a cluster's family, with the `exclusion` of each that is left out."""
    named = clusters.alias("named")
    family_id = select(named.c.family_id).where(named.c.cluster_id == cluster_id).scalar_subquery()
    family = read_clusters(connection, clusters.c.family_id == family_id)
    settings = parse_match_settings(family["settings"][0])
    # Clusters from schema 0001 have no stored role.
    if family["role"].has_nulls():
        roles = build_profiles(family["text"], settings)["role"]
        family = family.with_columns(pl.col("role").fill_null(roles))
    if len(family) == 1:
        return family.with_columns(exclusion=pl.lit(None, pl.String))
    anchor = family.row(by_predicate=pl.col("cluster_id") == cluster_id, named=True)
    references = pl.repeat(anchor["text"], len(family), eager=True)
    matching_rows = find_matches(family["text"], references.head(1), settings)["text"]
    compared = family.hstack(compare_roles(family["text"], references, settings)).with_columns(
        verdict=pl.lit("spam" if verdict == "none" else verdict),
        is_match=pl.int_range(pl.len()).is_in(matching_rows.implode()),
        # A family is made of rewordings, so here they do not count.
        replaces_clause=pl.col("replaces_clause") & ~pl.col("reference_replaces_clause"),
        reference_replaces_clause=False,
    )
    role, direct_verdict = pl.col("role"), pl.col("direct_verdict")
    is_separate_role = role.is_in(["commentary", "original", "copy"])
    is_advert = (role == "payload") & (pl.col("verdict") == "spam")
    exclusion = (
        pl.when(pl.col("cluster_id") == cluster_id)
        .then(None)
        .when(~direct_verdict.is_in([verdict, anchor["direct_verdict"] or verdict]))
        .then(pl.lit("judged"))
        .when((role != anchor["role"]) & is_separate_role)
        .then(role)
        .when(role != anchor["role"])
        .then(pl.lit("other_role"))
        .when(
            pl.col("cluster_id").is_in(
                _find_clusters_by_same_authors(connection, family, cluster_id).implode()
            )
            & is_advert
        )
        .then(None)
        .when("is_match")
        .then(build_role_exclusion())
        .when(role == "commentary")
        .then(role)
        .when((pl.col("verdict") == "ok") & pl.col("changes_payload"))
        .then(pl.lit("payload_added"))
    )
    return family.with_columns(compared.select(exclusion=exclusion))


def snapshot_clusters(connection: Connection, targets: pl.DataFrame) -> None:
    """Copy `targets` into the snapshot tables.

    They are rows of `read_clusters` with equal `settings`, plus verdict_id and verdict.
    """
    settings = parse_match_settings(targets["settings"][0])
    keys = targets.select("cluster_id", *TARGET_KEY, "day")
    members = _read_cluster_rows(connection, comments, targets, "comment_id", "author", "text")
    target_contacts = _read_cluster_rows(connection, contacts, targets, "kind", "value")

    author = pl.col("author")
    accounts = members.group_by("cluster_id").agg(
        is_repeated=is_identifiable_author(author).fill_null(False).all()
        & (pl.len() >= 2 * author.n_unique())
    )
    profiles = build_profiles(targets["text"], settings).select("has_payload", "has_selling_word")
    # Without a payload, what makes copies or a few accounts' repeats spam is who posted them.
    is_about_accounts = pl.col("role").eq_missing("copy") | (
        pl.col("is_repeated") & ~pl.col("has_payload") & ~pl.col("has_selling_word")
    )
    targets = (
        targets.hstack(profiles)
        .with_columns(
            hash_texts(targets["text"]), is_short=find_short_texts(targets["text"], settings)
        )
        .join(accounts, on="cluster_id")
        .join(describe_floods(members, settings), on="cluster_id", how="left")
        .with_columns(
            is_restricted=pl.col("is_short") | is_about_accounts,
            settings=pl.lit(settings.model_dump_json()),
        )
    )
    needs_authors = (pl.col("verdict") == "spam") & (
        pl.col("is_restricted") | ~pl.col("has_payload")
    )
    authors = members.select("cluster_id", "author").drop_nulls().unique()
    judged_comments = members.with_columns(hash_texts(members["text"])).join(keys, on="cluster_id")
    for table, frame in [
        (verdict_targets, targets),
        (verdict_comments, judged_comments.sort("verdict_id").with_row_index("number")),
        (verdict_contacts, target_contacts.unique().join(keys, on="cluster_id")),
        (verdict_authors, authors.join(targets.filter(needs_authors), on="cluster_id")),
    ]:
        insert_frame(connection, table, frame)


def copy_last_snapshot(connection: Connection, verdict_id: int, campaign_id: int) -> None:
    """Snapshot a campaign whose runs were all pruned, from the last verdict on it."""
    last_id = connection.scalar(
        select(func.max(verdict_targets.c.verdict_id)).where(
            verdict_targets.c.campaign_id == campaign_id
        )
    )
    for table in verdict_targets, verdict_comments, verdict_contacts, verdict_authors:
        columns = [
            c for c in table.c if c.name not in ("verdict_id", "superseded_by", "is_withdrawn")
        ]
        rows = select(literal(verdict_id), *columns).where(
            table.c.verdict_id == last_id, table.c.campaign_id == campaign_id
        )
        connection.execute(table.insert().from_select([table.c.verdict_id, *columns], rows))


def _find_clusters_by_same_authors(
    connection: Connection, family: pl.DataFrame, cluster_id: int
) -> pl.Series:
    """Return the clusters of `family` whose authors all have a comment in `cluster_id`."""
    authors = _read_cluster_rows(connection, comments, family, "author")
    known_authors = authors.filter(is_identifiable_author(pl.col("author")), cluster_id=cluster_id)
    with_other_author = authors.join(known_authors, on="author", how="anti")
    return family.join(with_other_author, on="cluster_id", how="anti")["cluster_id"]


def _read_cluster_rows(
    connection: Connection, table: Table, targets: pl.DataFrame, *columns: str
) -> pl.DataFrame:
    is_target = build_in_condition(table.c.cluster_id, targets["cluster_id"])
    return read_frame(connection, select(*table.c["cluster_id", *columns]).where(is_target))
