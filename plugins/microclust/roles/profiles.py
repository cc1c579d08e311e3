"""What one text shows about its role, without another text to compare it with."""

import polars as pl

from microclust.roles.clauses import has_objecting_clause
from microclust.roles.reports import has_report
from microclust.settings import PhraseSettings
from microclust.text.contacts import extract_contacts
from microclust.text.factorization import factorize_texts
from microclust.text.markup import extract_hashtags
from microclust.text.normalization import (
    AUTHORSHIP_MARKUP,
    normalize_authored_texts,
    normalize_texts,
)
from microclust.text.phrase_matching import SELLING_KINDS, find_phrases
from microclust.text.prefiltering import find_matching_rows
from microclust.text.quotations import QUOTATION_MARK, strip_all_quotations

# A shorter quotation is a title or an emphasis inside the author's own text.
MIN_QUOTED_FRACTION = 0.4

_DIGIT = "[0-9〇零一二三四五六七八九壹贰叁肆伍陆柒捌玖]"
_IDENTIFIER = f"[a-zа-я]{{3,}}{_DIGIT}{{2,}}|{_DIGIT}{{7,}}"

PROFILE_SCHEMA = pl.Schema(
    {
        "normalized": pl.String(),
        "authored": pl.String(),  # Normalized, with hashtags and mentions but without quotations.
        "contacts": pl.List(pl.String),
        "phrases": pl.List(pl.String),  # Soliciting phrases, and selling words in hashtags.
        "identifiers": pl.List(pl.String),  # Strings shaped like a contact, parsed or not.
        "has_payload": pl.Boolean(),
        "has_selling_word": pl.Boolean(),
        "has_warning": pl.Boolean(),
        "has_appeal": pl.Boolean(),
        "has_hashtag": pl.Boolean(),
        "has_report": pl.Boolean(),
        "is_quoting": pl.Boolean(),  # A long quotation beside words that have no payload.
        "role": pl.String(),
    }
)


def build_profiles(texts: pl.Series, settings: PhraseSettings) -> pl.DataFrame:
    """Return `PROFILE_SCHEMA` for each raw text. `role` is commentary, payload or plain."""
    quoting_rows, remainders = _strip_long_quotations(texts)
    # One call for both, since each call compiles about 60 regular expressions.
    payloads = _extract_payloads(pl.concat([texts, remainders]), settings)
    tagged_rows = find_matching_rows(texts, "[#＃@＠]")
    profiles = payloads.head(len(texts)).with_columns(
        is_quoting=pl.repeat(False, len(texts), eager=True).scatter(
            quoting_rows, ~payloads["has_payload"].tail(len(remainders))
        ),
        has_report=pl.repeat(False, len(texts), eager=True).scatter(
            tagged_rows, has_report(texts[tagged_rows])
        ),
    )
    is_objecting = pl.col("has_payload") & pl.lit(has_objecting_clause(texts))
    role = (
        pl.when(pl.col("has_warning") | pl.col("is_quoting") | is_objecting)
        .then(pl.lit("commentary"))
        .when("has_payload")
        .then(pl.lit("payload"))
        .otherwise(pl.lit("plain"))
    )
    identifiers = pl.col("authored").str.extract_all(_IDENTIFIER)
    return profiles.with_columns(role=role, identifiers=identifiers).select(*PROFILE_SCHEMA)


def classify_texts(texts: pl.Series, settings: PhraseSettings) -> pl.Series:
    """Return the `role` of each of `texts`, which may repeat."""
    distinct, indices = factorize_texts(texts)
    return build_profiles(distinct, settings)["role"].gather(indices)


def _extract_payloads(texts: pl.Series, settings: PhraseSettings) -> pl.DataFrame:
    normalized = normalize_texts(texts)
    markup_rows = find_matching_rows(texts, AUTHORSHIP_MARKUP)
    authored = normalized.clone().scatter(
        markup_rows, normalize_authored_texts(texts.gather(markup_rows))
    )

    hashtags = extract_hashtags(texts.gather(markup_rows))
    hashtag_rows = markup_rows.filter(hashtags != "")
    phrases = find_phrases(
        authored.append(normalize_texts(hashtags.filter(hashtags != ""))), settings
    )
    authored = authored.head(len(texts))
    text_rows = pl.int_range(len(texts), dtype=pl.UInt32, eager=True).append(hashtag_rows)
    kind = pl.col("kind")
    is_payload = (kind == "soliciting") | ((kind == "selling") & pl.col("is_in_hashtag"))
    phrases_by_text = (
        phrases.with_columns(
            is_in_hashtag=pl.col("index") >= len(texts), index=text_rows.gather(phrases["index"])
        )
        .group_by("index")
        .agg(
            phrases=pl.col("phrase").filter(is_payload).unique(),
            has_selling_word=kind.is_in(SELLING_KINDS).any(),
            has_warning=((kind == "warning") & ~pl.col("is_in_hashtag")).any(),
            has_appeal=(kind == "appeal").any(),
        )
    )
    contacts_by_text = extract_contacts(texts).group_by("index").agg(contacts="value")
    return (
        pl.DataFrame({"normalized": normalized, "authored": authored})
        .with_row_index()
        .join(phrases_by_text, on="index", how="left", maintain_order="left")
        .join(contacts_by_text, on="index", how="left", maintain_order="left")
        .with_columns(
            pl.col("contacts", "phrases").fill_null([]),
            pl.selectors.boolean().fill_null(False),
            has_hashtag=pl.col("index").is_in(hashtag_rows.implode()),
        )
        .with_columns(
            has_payload=(pl.col("contacts").list.len() > 0) | (pl.col("phrases").list.len() > 0)
        )
    )


def _strip_long_quotations(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return the indices of the texts with words beside a long quotation, and those words."""
    rows = find_matching_rows(texts, QUOTATION_MARK)
    remainders = strip_all_quotations(texts[rows])
    lengths = normalize_texts(pl.concat([remainders, texts[rows]])).str.len_chars()
    own_length, total_length = lengths.head(len(rows)), lengths.tail(len(rows))
    is_beside_words = (own_length > 0) & (own_length <= (1 - MIN_QUOTED_FRACTION) * total_length)
    return rows.filter(is_beside_words), remainders.filter(is_beside_words)
