"""Extracts contacts from comments: URLs, e-mail addresses, phone numbers and chat ids."""

import polars as pl

from microclust.text.bidi import RIGHT_TO_LEFT_OVERRIDE, restore_reading_order
from microclust.text.contacts import handles, links, prefix_patterns
from microclust.text.markup import strip_embedded_urls
from microclust.text.normalization import fold_characters
from microclust.text.quotations import strip_quotations

CONTACT_SCHEMA = pl.Schema({"index": pl.UInt32, "kind": pl.String, "value": pl.String})
MAX_VALUE_LENGTH = 255

# Styled letters (ａ, ⓐ, 𝐚, 🅐), which the other patterns match only after folding.
_STYLED_LETTER = "[Ａ-Ｚａ-ｚ⒜-ⓩ\U0001d400-\U0001d6a3\U0001f110-\U0001f189]"
# An invisible character, a homoglyph or a phonetic letter (ᴛ, ᵉ) inside a Latin word.
_OBFUSCATED_WORD = (
    r"[a-zA-Z.][\p{Default_Ignorable_Code_Point}--\ufeff]+[a-zA-Z.]|[a-z.][а-яα-ω]+[a-z.]"
    "|[a-zɐ-ʸᴀ-ᶿ][ɐ-ʸᴀ-ᶿℓєѕі]"
)
# One pass of this pattern over the raw text excludes most comments from all the other passes.
_PREFILTER = "|".join(
    [
        RIGHT_TO_LEFT_OVERRIDE,
        _STYLED_LETTER,
        _OBFUSCATED_WORD,
        links.RAW_PREFILTER,
        handles.PREFILTER,
    ]
)


def extract_contacts(texts: pl.Series) -> pl.DataFrame:
    """Return the contacts in raw `texts`, in canonical form (`CONTACT_SCHEMA`). No URL is fetched.

    `index` is the text's position, and `kind` is url, domain, email, phone, qq, wechat or
    telegram. A contact is listed once for each text that contains it outside a quotation.
    """
    texts = texts.cast(pl.String)
    rows = texts.str.contains(f"{_PREFILTER}|{prefix_patterns.build_id_prefilter()}").arg_true()
    if rows.is_empty():
        return CONTACT_SCHEMA.to_frame()
    own_texts = strip_quotations(strip_embedded_urls(restore_reading_order(texts[rows])))
    folded = fold_characters(own_texts, keep_case=True).str.replace_many(
        prefix_patterns.build_latin_homoglyphs()
    )
    candidates = pl.DataFrame({"index": rows, "text": folded})
    may_have_address = folded.str.contains(links.FOLDED_PREFILTER)
    address_texts = candidates.filter(may_have_address).with_columns(
        links.deobfuscate_addresses(pl.col("text"))
    )
    # Addresses are masked, so that the digits in a URL are not read as a phone number.
    masked_texts = address_texts.with_columns(pl.col("text").str.replace_all(links.ADDRESS, " | "))
    handle_texts = pl.concat([masked_texts, candidates.filter(~may_have_address)])
    addresses = links.extract_addresses(address_texts, masked_texts["text"])
    return (
        pl.concat([addresses, handles.extract_handles(handle_texts)])
        .with_columns(pl.col("value").str.head(MAX_VALUE_LENGTH))
        .unique()
        .sort(CONTACT_SCHEMA.names())
    )
