"""Adverts outside the text: in the author's nickname or profile link."""

import polars as pl

from microclust.schemas import PROFILE_SCHEMA
from microclust.scoring import weights
from microclust.scoring.contact_features import (
    MAX_DISPLAYED_CONTACT_LENGTH,
    add_contact_keys,
    add_contact_weights,
)
from microclust.settings import PhraseSettings
from microclust.text.contacts import extract_contacts
from microclust.text.contacts.domains import SHARED_DOMAINS
from microclust.text.factorization import factorize_texts
from microclust.text.normalization import normalize_texts
from microclust.text.phrase_matching import SELLING_KINDS, find_phrases

# An advert needs words or a domain. This excludes ids and hashes at little cost.
_MAY_ADVERTISE = r"[一-鿿]{2}|[ .]|(?i-u:qq|vx|wx)"
_TRUE_VALUES = ["1", "true", "t", "yes", "y", "是"]


def is_staff(staff: pl.Expr) -> pl.Expr:
    """Parse the staff column, which exports write in many ways."""
    return staff.str.to_lowercase().is_in(_TRUE_VALUES).fill_null(False)


def extract_profiles(comments: pl.DataFrame, settings: PhraseSettings) -> pl.DataFrame:
    """Return `PROFILE_SCHEMA`: a row for each contact or advertising name in a profile.

    `comments` has row, author, nickname, link and staff. Without a nickname, the name is `author`.
    """
    name = pl.coalesce("nickname", "author")
    profiles = comments.select(
        "row", "author", "link", "staff", name=pl.when(name.str.contains(_MAY_ADVERTISE)).then(name)
    ).filter(
        pl.col("name").is_not_null() | pl.col("link").is_not_null(), ~is_staff(pl.col("staff"))
    )
    if profiles.is_empty():
        return PROFILE_SCHEMA.to_frame()
    names, name_ids = factorize_texts(profiles["name"].fill_null(""))
    links, link_ids = factorize_texts(profiles["link"].fill_null(""))
    phrases = find_phrases(normalize_texts(names), settings)
    profiles = profiles.with_columns(
        name_id=name_ids,
        link_id=link_ids,
        has_soliciting_name=name_ids.is_in(phrases.filter(kind="soliciting")["index"].implode()),
        has_selling_name=name_ids.is_in(
            phrases.filter(pl.col("kind").is_in(SELLING_KINDS))["index"].implode()
        ),
    )
    # Many sites use a phone number or an e-mail address as the default name.
    name_contacts = profiles.join(
        extract_contacts(names), left_on="name_id", right_on="index"
    ).filter(~pl.col("kind").is_in(["phone", "email"]) | pl.col("has_selling_name"))
    link_contacts = profiles.join(extract_contacts(links), left_on="link_id", right_on="index")
    rows = [
        name_contacts.drop("link"),
        link_contacts,
        profiles.filter("has_soliciting_name").drop("link"),
    ]
    return pl.concat([PROFILE_SCHEMA.to_frame(), *rows], how="diagonal").select(*PROFILE_SCHEMA)


def select_profile_contacts(profiles: pl.DataFrame) -> pl.DataFrame:
    """Drop the links that only lead to the author's page on a platform, or on the site itself."""
    link, has_link = pl.col("link"), pl.col("link").is_not_null()
    is_own_site = (
        has_link.sum().over("value") > weights.MIN_OWN_SITE_LINK_FRACTION * has_link.sum()
    ) & (link.n_unique().over("value") >= weights.MIN_OWN_SITE_LINK_COUNT)
    is_platform_page = add_contact_keys(profiles)["host"].is_in(SHARED_DOMAINS).fill_null(False)
    return profiles.filter(~(has_link & (is_own_site | pl.lit(is_platform_page))))


def find_advertising_profiles(profiles: pl.DataFrame, contacts: pl.DataFrame) -> pl.DataFrame:
    """Return row and `advertising_profile`, the name or link to show, for each advertising profile.

    `contacts` are the labelled contacts of `profiles`. A link alone is no evidence, since bloggers
    link to their own sites; one that several accounts share, or that was judged spam, is.
    """
    contacts = add_contact_weights(contacts)
    is_shared_link = pl.col("author").n_unique().over("link") >= weights.MIN_AUTHORS_OF_SHARED_LINK
    has_advert = (
        pl.col("link").is_null()
        | pl.col("has_selling_name")
        | is_shared_link
        | pl.col("is_spam_contact")
    )
    return (
        pl.concat(
            frame.select(
                "row",
                advertising_profile=pl.concat_str("name", "link", separator=" ", ignore_nulls=True),
            )
            for frame in (contacts.filter(has_advert), profiles.filter("has_soliciting_name"))
        )
        .group_by("row")
        .agg(pl.col("advertising_profile").max().str.head(MAX_DISPLAYED_CONTACT_LENGTH))
    )
