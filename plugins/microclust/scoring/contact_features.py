"""Features from the contacts in comments."""

import polars as pl

from microclust.scoring import weights
from microclust.text.contacts.domains import CHAT_DOMAINS, SHARED_DOMAINS, SHORTENER_DOMAINS

CHAT_KINDS = ["qq", "wechat", "telegram"]
# These platforms shorten every URL, so their short URLs are no evidence of concealment.
AUTOMATIC_SHORTENER_DOMAINS = ["b23.tv", "t.cn", "t.co", "url.cn"]
OFFICIAL_HOST_PATTERN = r"(?:^|\.)(?:gov|edu|ac|mil)(?:\.[a-z]{2})?$|(?:^|\.)wikipedia\.org$"
MAX_DISPLAYED_CONTACT_LENGTH = 60
# Phone numbers are normally written in groups, so only this many final digits are contiguous.
PHONE_SUFFIX_LENGTH = 4


def add_contact_keys(contacts: pl.DataFrame) -> pl.DataFrame:
    """Add contact_hash, from kind and value, and the `host` of a URL, domain or e-mail address."""
    address = pl.when(pl.col("kind").is_in(["url", "domain", "email"])).then("value")
    return contacts.with_columns(
        contact_hash=pl.struct("kind", "value").hash(),
        host=address.str.replace("[/?].*", "").str.replace(".*@", ""),
    )


def add_contact_weights(contacts: pl.DataFrame, *, is_whole_run: bool = True) -> pl.DataFrame:
    """Add each contact's `weight` in points, and drop the contacts whose weight is 0.

    A contact's frequency counts only if `is_whole_run`, since otherwise it depends on the batch.
    """
    kind, value, host = pl.col("kind"), pl.col("value"), pl.col("host")
    is_platform_domain = value.is_in(SHARED_DOMAINS + SHORTENER_DOMAINS + CHAT_DOMAINS)
    points = (
        pl.when(kind.is_in(CHAT_KINDS))
        .then(weights.CHAT_CONTACT_POINTS)
        .when(host.str.contains(OFFICIAL_HOST_PATTERN) | is_platform_domain)
        .then(0)
        .when(host.is_in(CHAT_DOMAINS))
        .then(weights.CHAT_CONTACT_POINTS)
        .when(host.is_in(SHORTENER_DOMAINS) & ~host.is_in(AUTOMATIC_SHORTENER_DOMAINS))
        .then(weights.SHORTENED_URL_POINTS)
        .when((kind == "url") & (value != host))
        .then(weights.SHARED_HOST_URL_POINTS)
        .otherwise(weights.OTHER_CONTACT_POINTS)
    )
    frequency = weights.CONTACT_FREQUENCY_RAMP(pl.len().over("contact_hash")) * is_whole_run
    factor = weights.CONTACT_BASE_FACTOR + weights.CONTACT_FREQUENCY_FACTOR * frequency
    return contacts.with_columns(weight=points * factor).filter(pl.col("weight") > 0)


def compute_contact_features(comments: pl.DataFrame, contacts: pl.DataFrame) -> pl.DataFrame:
    """Return the features of each cluster that has contacts.

    They are contact_weight_sum, spam_contact_count, obfuscated_contact_count and the columns of
    `summarize_contacts`. The first three take one contact per comment, which may have thousands.
    """
    contacts = contacts.join(comments.select("row", "cluster", "text"), on="row")
    top_contacts = _select_top_contact(
        contacts, "row", pl.col("weight") + pl.col("is_spam_contact")
    )
    return (
        top_contacts.select(
            "cluster",
            contact_weight_sum="weight",
            spam_contact_count="is_spam_contact",
            obfuscated_contact_count=_is_obfuscated(top_contacts),
        )
        .group_by("cluster")
        .sum()
        .join(summarize_contacts(contacts, "cluster"), on="cluster")
    )


def summarize_contacts(contacts: pl.DataFrame, key: str) -> pl.DataFrame:
    """Return each `key`'s contact_count, and the kind, value, weight and count of its top contact.

    The top contact has the largest product of weight and number of occurrences.
    """
    contacts = contacts.with_columns(occurrence_count=pl.len().over(key, "contact_hash"))
    return (
        _select_top_contact(contacts, key, pl.col("weight") * pl.col("occurrence_count"))
        .select(
            key,
            top_contact_kind="kind",
            top_contact_value=pl.col("value").str.head(MAX_DISPLAYED_CONTACT_LENGTH),
            top_contact_weight="weight",
            top_contact_count="occurrence_count",
        )
        .join(contacts.group_by(key).agg(contact_count=pl.col("contact_hash").n_unique()), on=key)
    )


def _select_top_contact(contacts: pl.DataFrame, key: str, priority: pl.Expr) -> pl.DataFrame:
    """Return each `key`'s contact of highest `priority`. Ties go by hash, not by row order."""
    contact_hash = pl.col("contact_hash")
    return (
        contacts.filter(priority == priority.max().over(key))
        .filter(contact_hash == contact_hash.min().over(key))
        .unique(key)
    )


def _is_obfuscated(contacts: pl.DataFrame) -> pl.Series:
    """Return whether a case-insensitive search of `text` fails to find each contact."""
    text, search_term = pl.col("text"), pl.col("search_term")
    phone_suffix = pl.when(pl.col("kind") == "phone").then(
        pl.col("value").str.tail(PHONE_SUFFIX_LENGTH)
    )
    searches = contacts.select("text", search_term=pl.coalesce(phone_suffix, "host", "value"))
    is_missing = searches.select(~text.str.contains(search_term, literal=True)).to_series()
    # Lowercasing is slow, so it is applied only where the exact search failed.
    is_missing_in_lowercase = searches.filter(is_missing).select(
        ~text.str.to_lowercase().str.contains(search_term, literal=True)
    )
    return is_missing.scatter(is_missing.arg_true(), is_missing_in_lowercase.to_series())
