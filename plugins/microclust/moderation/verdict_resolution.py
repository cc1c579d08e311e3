"""The verdict rules: which verdict each comment and each cluster has. Every function is pure.

The sources of a comment's verdict are, strongest first: a verdict on that comment, on its account,
on its cluster (direct), on one of its contacts, and on a text that it matches (inherited).
"""

import polars as pl

from microclust.moderation.comment_identity import join_judged_comments
from microclust.roles.contact_offers import mark_offered_contacts
from microclust.roles.profiles import classify_texts
from microclust.schemas import RESOLUTION_SCHEMA, TARGET_KEY, VerdictSnapshot
from microclust.settings import PhraseSettings
from microclust.store.bulk_io import truncate_indexed_text
from microclust.text.anonymous_authors import is_identifiable_author

VERDICT_SOURCES = ("comment", "account", "direct", "contact", "inherited")

# If several apply to a comment, the first is stored.
_EXCLUSIONS = pl.Enum(
    [
        "commentary",
        "mention",
        "payload_added",
        "conflict",
        "reworded",
        "other_account",
        "original",
        "payload_removed",
    ]
)
_IS_SPAM, _IS_OK = pl.col("verdict") == "spam", pl.col("verdict") == "ok"


def resolve_comment_verdicts(
    comments: pl.DataFrame, contacts: pl.DataFrame, matches: pl.DataFrame, snapshot: VerdictSnapshot
) -> pl.DataFrame:
    """Return `row`, `RESOLUTION_SCHEMA` and `needs_review` for each of `comments`, in order.

    `comments` has row, day, comment_id, id_source, author, text and role. `matches` is the result
    of `match_verdicts`. `contacts` has row, value and, unless `comments` is a whole run,
    is_offered. A comment needs review if a verdict nearly covers it and it has none.
    """
    # A stored comment also has its previous resolution, whose columns would shadow the verdicts'.
    comments = comments.drop(RESOLUTION_SCHEMA, strict=False).with_columns(
        truncate_indexed_text(comments["author"])
    )
    judged = join_judged_comments(comments, snapshot.comments)
    direct = _select_newest_verdicts(judged.filter(verdict_source="direct"))
    candidates = _evaluate_matches(comments, contacts, matches, direct, snapshot)
    inherited, conflicts = _select_inherited_verdicts(candidates)
    by_contact = _evaluate_contacts(comments, contacts, candidates, inherited, snapshot)

    verdicts_by_source = [
        _select_newest_verdicts(judged.filter(verdict_source="comment")),
        _join_account_verdicts(comments, snapshot),
        direct,
        _select_newest_verdicts(by_contact.filter(pl.col("exclusion").is_null()), _IS_SPAM),
        inherited,
    ]
    verdicts = pl.concat(
        frame.filter(pl.col("verdict") != "none").select(
            "row", "verdict_id", verdict_source=pl.lit(source)
        )
        for source, frame in zip(VERDICT_SOURCES, verdicts_by_source, strict=True)
    ).unique("row", keep="first", maintain_order=True)
    exclusions = (
        pl.concat(
            frame.select("row", "exclusion", "needs_review")
            for frame in (candidates, conflicts, by_contact)
        )
        .drop_nulls("exclusion")
        # Only a run looks for near matches, so storing one would make a refresh differ from it.
        .with_columns(pl.col("exclusion").replace("distant", None).cast(_EXCLUSIONS))
        .group_by("row")
        .agg(pl.col("exclusion").min().cast(pl.String), pl.col("needs_review").any())
    )
    return (
        comments.select("row")
        .join(verdicts, on="row", how="left", maintain_order="left")
        .join(exclusions, on="row", how="left", maintain_order="left")
        .select(
            "row",
            *RESOLUTION_SCHEMA,
            pl.col("needs_review").fill_null(False) & pl.col("verdict_id").is_null(),
        )
    )


def resolve_cluster_verdicts(counts: pl.DataFrame, snapshot: VerdictSnapshot) -> pl.DataFrame:
    """Return cluster_id, verdict_id, verdict_source and uncovered for each cluster.

    `counts` has cluster_id, verdict_id, verdict_source and comment_count. `uncovered` counts the
    comments with no verdict. A cluster has the verdict of more than half of its comments or, when
    all are covered and it is a tie, its direct verdict or else the newest.
    """
    comment_count, is_covered = pl.col("comment_count"), pl.col("verdict_id").is_not_null()
    clusters = counts.group_by("cluster_id").agg(
        size=comment_count.sum(), uncovered=comment_count.filter(~is_covered).sum()
    )
    winners = (
        counts.join(snapshot.verdicts, on="verdict_id")
        .with_columns(support=comment_count.sum().over("cluster_id", "verdict"))
        .sort(
            "support",
            pl.col("verdict_source") == "direct",
            comment_count,
            "verdict_id",
            descending=True,
        )
        .unique("cluster_id", keep="first")
        .join(clusters, on="cluster_id")
        .filter((2 * pl.col("support") > pl.col("size")) | (pl.col("uncovered") == 0))
        .select("cluster_id", "verdict_id", "verdict_source")
    )
    return clusters.join(winners, on="cluster_id", how="left").select(*winners.columns, "uncovered")


def _select_newest_verdicts(verdicts: pl.DataFrame, *priorities: pl.Expr) -> pl.DataFrame:
    """Keep each row's newest verdict among those that rank highest by `priorities`."""
    return verdicts.sort(*priorities, "verdict_id", descending=True).unique("row", keep="first")


def _join_account_verdicts(comments: pl.DataFrame, snapshot: VerdictSnapshot) -> pl.DataFrame:
    accounts = snapshot.accounts.filter(is_identifiable_author(pl.col("author")))
    return comments.join(accounts.rename({"day": "first_day"}), on="author").filter(
        pl.col("first_day").is_null() | (pl.col("first_day") <= pl.col("day"))
    )


def _evaluate_matches(
    comments: pl.DataFrame,
    contacts: pl.DataFrame,
    matches: pl.DataFrame,
    direct: pl.DataFrame,
    snapshot: VerdictSnapshot,
) -> pl.DataFrame:
    """Complete each match's `exclusion` with the rules that depend on more than the two texts."""
    pair_key = ["row", *TARGET_KEY]
    targets = snapshot.texts.select(
        *TARGET_KEY, "verdict", "is_restricted", judged_day="day", judged_has_payload="has_payload"
    )
    judged_authors = snapshot.text_authors.filter(is_identifiable_author(pl.col("author")))
    withdrawals = direct.filter(verdict="none").select("row", withdrawal_id="verdict_id")
    contact_flags = (
        matches.select(pair_key)
        .join(contacts.select("row", "value"), on="row")
        .join(
            snapshot.text_contacts.select(*TARGET_KEY, "value", is_judged=True),
            on=[*TARGET_KEY, "value"],
            how="left",
        )
        .group_by(pair_key)
        .agg(
            has_judged_contact=pl.col("is_judged").any(),
            has_new_contact=pl.col("is_judged").has_nulls(),
        )
    )
    candidates = (
        matches.join(targets, on=TARGET_KEY)
        .join(comments.select("row", "day", "author", "role"), on="row")
        .join(
            judged_authors.with_columns(has_judged_author=True),
            on=[*TARGET_KEY, "author"],
            how="left",
        )
        .join(contact_flags, on=pair_key, how="left")
        .join(withdrawals, on="row", how="left")
        .with_columns(pl.selectors.boolean().fill_null(False))
    )
    has_judged_payload = pl.col("judged_has_payload")
    is_other_account = (
        _IS_SPAM
        & pl.col("is_restricted")
        & ~pl.col("has_judged_author")
        & ~(has_judged_payload & pl.col("has_judged_contact"))
    )
    exclusion = pl.coalesce(
        pl.when(_IS_OK & pl.col("has_new_contact")).then(pl.lit("payload_added")),
        "exclusion",
        pl.when(is_other_account).then(pl.lit("other_account")),
        pl.when(_IS_SPAM & (pl.col("role") == "original")).then(pl.lit("original")),
    )
    is_new_payload = (pl.col("exclusion") == "payload_added") & (
        pl.col("judged_day") <= pl.col("day")
    )
    # A judged text without a recognized payload is, as a whole, the payload.
    resembles_advert = pl.col("exclusion").is_in(["commentary", "reworded"]) & ~has_judged_payload
    return (
        candidates.filter(pl.col("withdrawal_id").fill_null(0) < pl.col("verdict_id"))
        # Anyone may write a stock phrase or a copied remark, so that is not even worth noting.
        .filter(~is_other_account | has_judged_payload)
        .with_columns(exclusion=exclusion)
        .filter(_IS_SPAM | pl.col("exclusion").is_null() | is_new_payload)
        .with_columns(needs_review=pl.col("has_payload") | resembles_advert)
    )


def _select_inherited_verdicts(candidates: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return each row's closest, then newest, covering verdict, and separately the conflicts.

    `ok` on a later day only displaces `spam`, since clearing every past crowd would cost much and
    change nothing. A conflict is `spam` on a text with no payload that was also judged ok: the
    difference lies in who posted it, so other accounts' comments wait for a moderator.
    """
    similarity = pl.col("similarity")
    covering = candidates.filter(pl.col("exclusion").is_null()).with_columns(
        has_spam=_IS_SPAM.any().over("row"),
        ok_similarity=pl.when(_IS_OK).then(similarity).max().over("row"),
    )
    is_effective = pl.col("has_spam") | (pl.col("judged_day") <= pl.col("day"))
    winners = (
        covering.filter(is_effective)
        .sort(
            "similarity", "verdict_id", "has_judged_author", "judged_has_payload", descending=True
        )
        .unique("row", keep="first")
    )
    is_conflict = (
        _IS_SPAM
        & ~pl.col("judged_has_payload")
        & ~pl.col("has_judged_author")
        & (pl.col("ok_similarity") >= similarity).fill_null(False)
    )
    conflicts = winners.filter(is_conflict).select(
        "row", exclusion=pl.lit("conflict"), needs_review=True
    )
    return winners.filter(~is_conflict), conflicts


def _evaluate_contacts(
    comments: pl.DataFrame,
    contacts: pl.DataFrame,
    candidates: pl.DataFrame,
    inherited: pl.DataFrame,
    snapshot: VerdictSnapshot,
) -> pl.DataFrame:
    """Return the verdicts on each comment's contacts, with an `exclusion` where `spam` is in doubt.

    `spam` needs the contact to be offered. `ok` needs all of the comment's contacts, and cannot
    clear an advert by being appended to it.
    """
    judged = (
        contacts.select("row", "value", pl.selectors.by_name("is_offered", require_all=False))
        .join(snapshot.contacts, on="value", how="left")
        .filter(_IS_SPAM | (_IS_OK & _IS_OK.fill_null(False).all().over("row")))
        .join(comments.select("row", "text", "role"), on="row")
    )
    if judged.is_empty():
        return judged.with_columns(exclusion=pl.lit(None, pl.String), needs_review=True)
    if "is_offered" not in judged.columns:
        judged = mark_offered_contacts(judged.drop("text"), comments).with_columns(judged["text"])
    inherited_spam = inherited.filter(_IS_SPAM & ~pl.col("has_judged_contact"))["row"]
    judged = judged.filter(_IS_SPAM | ~pl.col("row").is_in(inherited_spam.implode()))
    # A run from schema 0001 has no stored roles.
    has_commentary_text = classify_texts(judged["text"], PhraseSettings()) == "commentary"
    commentary_rows = candidates.filter(exclusion="commentary")["row"]
    is_commentary = (
        pl.lit(has_commentary_text)
        | (pl.col("role") == "commentary")
        | pl.col("row").is_in(commentary_rows.implode())
    )
    exclusion = pl.coalesce(
        pl.when(is_commentary).then(pl.lit("commentary")),
        pl.when(_IS_SPAM & ~pl.col("is_offered")).then(pl.lit("mention")),
    )
    return judged.with_columns(exclusion=exclusion, needs_review=True).filter(
        _IS_SPAM | pl.col("exclusion").is_null()
    )
