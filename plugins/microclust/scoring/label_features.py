"""Labels from the site's allow-list and earlier verdicts."""

import polars as pl

from microclust.clustering.reference_search import find_matches
from microclust.schemas import VerdictSnapshot
from microclust.scoring.contact_features import add_contact_keys
from microclust.scoring.profile_features import is_staff
from microclust.settings import ScoringSettings, Settings, SimilaritySettings
from microclust.text.contacts import extract_contacts
from microclust.text.contacts.domains import get_registered_domain


def label_contacts(
    contacts: pl.DataFrame, verdicts: VerdictSnapshot, settings: Settings
) -> pl.DataFrame:
    """Drop the contacts on `allow_domains`, and add the contact keys and `is_spam_contact`."""
    return drop_allowed_contacts(contacts, settings).with_columns(
        is_spam_contact=_is_in_values("value", verdicts.get_spam_contacts())
    )


def drop_allowed_contacts(contacts: pl.DataFrame, settings: ScoringSettings) -> pl.DataFrame:
    """Return the contacts outside `allow_domains`, with the contact keys."""
    contacts = add_contact_keys(contacts)
    if not settings.allow_domains:
        return contacts
    return contacts.filter(~_is_on_domains(settings.allow_domains))


def label_comments(
    comments: pl.DataFrame, contacts: pl.DataFrame, verdicts: VerdictSnapshot, settings: Settings
) -> pl.DataFrame:
    """Add is_allowed, has_spam_text, has_ok_text, has_spam_author and has_ok_author."""

    def has_verdict(verdict: str, targets: pl.DataFrame, key: str) -> pl.Expr:
        return _is_in_values(key, targets.filter(verdict=verdict)[key])

    is_about_text = pl.col("verdict_source").ne_missing("account")
    is_allowed = _is_in_values("author", pl.Series(settings.allow_authors, dtype=pl.String))
    is_allowed |= is_staff(pl.col("staff"))
    if settings.allow_texts:
        is_allowed |= _is_in_values("row", _find_allowed_rows(comments, contacts, settings))
    return comments.with_columns(
        is_allowed=is_allowed,
        has_spam_text=has_verdict("spam", verdicts.verdicts, "verdict_id") & is_about_text,
        has_ok_text=has_verdict("ok", verdicts.verdicts, "verdict_id") & is_about_text,
        has_spam_author=has_verdict("spam", verdicts.accounts, "author"),
        has_ok_author=has_verdict("ok", verdicts.accounts, "author"),
    )


def parse_hosts(domains: tuple[str, ...]) -> pl.Series:
    """Return the host of each of `domains`, which may be written as URLs."""
    pattern = r"^(?:[a-z]+://)?[ *.]*(?:www\.)?([^/ ]*)"
    return pl.Series(domains).str.to_lowercase().str.extract(pattern)


def _find_allowed_rows(
    comments: pl.DataFrame, contacts: pl.DataFrame, settings: Settings
) -> pl.Series:
    """Return the rows that match one of `allow_texts` and add no contact to it."""
    allowed_texts = pl.Series(settings.allow_texts)
    texts = comments["text"].unique()
    matches = find_matches(texts, allowed_texts, settings.extract_group(SimilaritySettings))
    matches = matches.select(
        text=texts.gather(matches["text"]), index=pl.col("reference_index").cast(pl.UInt32)
    )
    matches = comments.select("row", "text").join(matches, on="text")
    added_contacts = matches.join(contacts, on="row").join(
        extract_contacts(allowed_texts), on=["index", "kind", "value"], how="anti"
    )
    return matches.join(added_contacts, on=["row", "index"], how="anti")["row"]


def _is_on_domains(domains: tuple[str, ...]) -> pl.Expr:
    """Return whether a contact is on one of `domains`."""
    hosts = parse_hosts(domains)
    host_pattern = rf"(?:^|\.)(?:{hosts.str.escape_regex().str.join('|').item()})$"
    matches_host = pl.col("host").str.contains(host_pattern).fill_null(False)
    # A domain contact is stored without its subdomain.
    registered_domains = pl.select(get_registered_domain(pl.lit(hosts))).to_series()
    return matches_host | _is_in_values("value", registered_domains)


def _is_in_values(column: str, values: pl.Series) -> pl.Expr:
    return pl.col(column).is_in(values.implode()).fill_null(False)
