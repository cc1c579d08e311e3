"""Tells a comment that offers a contact from one that only mentions it, as a complaint does.

An offer needs positive evidence, so a word that `words.toml` lacks leaves an advert in doubt
instead of deleting a complaint. Evidence does not count beside the function words of a narrative
or a question, which are a closed class. Neither markup nor the subject of an advert is evidence,
since a complaint has both.
"""

import polars as pl

from microclust.roles.word_lists import WORD_LISTS, build_word_pattern
from microclust.runtime.parallel import map_in_threads
from microclust.text.contacts import extract_contacts
from microclust.text.contacts.handles import KEYWORD
from microclust.text.contacts.prefix_patterns import GAP_TOKEN, build_substitutions
from microclust.text.normalization import fold_characters
from microclust.text.phrase_matching import load_built_in_phrases

MIN_SALES_WORD_COUNT = 2
"""A complaint about a purchase often has one."""
MIN_TEMPLATE_TEXT_COUNT = 5
"""So many different texts must end in a contact before their shared clauses count as a template."""
MIN_SHARED_CLAUSE_COUNT = 2
"""Victims may share one stock phrase."""
USES_PER_BATCH = 50_000

_PUNCTUATION = ",.!?;。…~\n"
_ADDRESS_CHARACTER = "[a-z0-9_@:/.=&%+-]"
_LABEL = f"(?:{KEYWORD}|{GAP_TOKEN}|[^0-9a-z一-鿿]|{build_word_pattern(*WORD_LISTS['labels'])})"
_IMPERATIVE_VERB = build_word_pattern(*WORD_LISTS["invitations"]) + "|[+]"
_IMPERATIVE = f"(?:{_IMPERATIVE_VERB}){_LABEL}*$"
# An imperative begins its clause, or follows its addressee or a polite word.
_INVITATION = (
    f"(?:^|的|{build_word_pattern(*WORD_LISTS['invitation_prefixes'])})[^0-9a-z一-鿿]*{_IMPERATIVE}"
)
_NARRATIVE = build_word_pattern(*WORD_LISTS["narrative_words"]) + r"|\?|[a-z]{2}[a-df-z]ed(?-u:\b)"
_NEGATION = build_word_pattern(*WORD_LISTS["negations"])
_OBJECTION = build_word_pattern(*WORD_LISTS["objections"])
_STATEMENT = build_word_pattern(*WORD_LISTS["statement_words"])
_PREPOSITION = f"(?:{build_word_pattern(*WORD_LISTS['prepositions'])}){_LABEL}*$"
_OPEN_HASHTAG = r"^[^#]*(?:#[^#]*#[^#]*)*#([^#]*)$"


def mark_offered_contacts(contacts: pl.DataFrame, comments: pl.DataFrame) -> pl.DataFrame:
    """Add `is_offered` to `contacts` (row, value), given a whole run of `comments` (row, text)."""
    uses = contacts.join(comments.select("row", "text"), on="row", maintain_order="left")
    located = _locate_contacts(uses.select("value", "text").unique())
    is_offered = _add_own_evidence(located, _find_templated_texts(located))
    offers = located.select("value", "text", is_offered=is_offered)
    return uses.join(offers, on=["value", "text"], maintain_order="left").drop("text")


def find_offered_contacts(uses: pl.DataFrame) -> pl.Series:
    """Whether each of `uses` (value, text) is an offer on the evidence of its own text."""
    located = _locate_contacts(uses.select("value", "text"))
    return _add_own_evidence(located, pl.repeat(False, len(uses), eager=True)).rename("is_offered")


def _locate_contacts(uses: pl.DataFrame) -> pl.DataFrame:
    """Add to `_split_at_contacts` `is_last` and `stem`, the text before the contact's label."""

    def locate_batch(batch: pl.DataFrame) -> pl.DataFrame:
        return _split_at_contacts(batch).with_columns(
            stem=pl.col("before").str.replace(f"{_LABEL}*$", ""),
            is_last=~pl.col("after").str.contains(r"\pL"),
        )

    batches = map_in_threads(locate_batch, [*uses.iter_slices(USES_PER_BATCH)] or [uses])
    return pl.concat(batches).drop("index").with_row_index()


def _add_own_evidence(located: pl.DataFrame, is_offered: pl.Series) -> pl.Series:
    """Extend `is_offered`. A sign is tested only on undecided uses that meet its precondition."""
    before, after, stem, words = map(pl.col, ["before", "after", "stem", "words"])
    located = located.with_columns(words=stem + " " + after)
    signs = [
        (pl.col("is_last") & (stem == ""), ~_has_narrative_word(before + " " + after)),
        (before.str.contains("#"), _is_offer_in_hashtag()),
        (before.str.contains(_IMPERATIVE_VERB), _is_invitation()),
        (words.str.contains(_build_sales_word_pattern()), _is_sales_pitch()),
    ]
    is_offered = is_offered | located["is_in_profile"]
    for precondition, sign in signs:
        if len(candidates := located.filter(~is_offered).filter(precondition)):
            is_offered.scatter(candidates.filter(sign)["index"], True)
    return is_offered


def _is_invitation() -> pl.Expr:
    """Whether an imperative introduces the contact, which ends the text or has a seller's words."""
    stem, after = pl.col("stem"), pl.col("after")
    label = pl.col("before").str.slice(stem.str.len_chars())
    # A label may contain punctuation, so only the stem and the gap after it are searched.
    clause = (
        pl.when(label.str.contains(f"^[{_PUNCTUATION}]|^ +[一-鿿]"))
        .then(label.str.replace(f"^[{_PUNCTUATION}]+", ""))
        .otherwise(stem.str.replace(f"(?s)^.*(?:[{_PUNCTUATION}]|[一-鿿] )", "") + label)
    )
    return (
        clause.str.replace_all("联系(?:电话|方式)|contact:", " | ").str.contains(_INVITATION)
        & ~clause.str.contains(_NEGATION)
        & ~_has_narrative_word(clause + " " + after)
        & (pl.col("is_last") | _has_seller_phrase(pl.col("words")) | _has_only_sales_words(after))
    )


def _is_sales_pitch() -> pl.Expr:
    """Whether a seller's words surround the contact, and no sentence is about the contact."""
    before, after, words = map(pl.col, ["before", "after", "words"])
    sales_word = _build_sales_word_pattern()
    has_pitch = _has_seller_phrase(words) | _has_only_sales_words(words)
    precedes_pitch = after.str.contains(rf"^\PL*(?:{sales_word})") & ~words.str.contains(_NEGATION)
    return (
        has_pitch
        & (_count_sales_words(words) >= MIN_SALES_WORD_COUNT)
        & (pl.col("is_last") | precedes_pitch)
        & ~before.str.contains(_PREPOSITION)
        & ~_has_narrative_word(before + " " + after)
        & ~_remove_idioms(words).str.contains(_OBJECTION)
        & ~words.str.replace_all(sales_word, " ").str.contains(_STATEMENT)
    )


def _is_offer_in_hashtag() -> pl.Expr:
    """Whether the contact is in a hashtag that is an offer by itself.

    A bot puts its hashtag before a copied remark, so narrative after the hashtag is ignored.
    """
    before, after = pl.col("before"), pl.col("after")
    opening = before.str.extract(_OPEN_HASHTAG)
    has_sales_word = _count_sales_words(opening.str.replace(_IMPERATIVE, "")) > 0
    hashtag = opening + " " + after.str.extract("^([^#]*)#")
    return (
        opening.str.contains(_IMPERATIVE)
        & (opening.str.contains(_INVITATION) | has_sales_word)
        & ~hashtag.str.contains(_NEGATION)
        & ~_has_narrative_word(before)
        & ~_has_narrative_word(hashtag)
        & ~_remove_idioms(pl.col("words")).str.contains(rf"{_OBJECTION}|\?")
    ).fill_null(value=False)


def _has_narrative_word(text: pl.Expr) -> pl.Expr:
    return _remove_idioms(text).str.contains(_NARRATIVE)


def _remove_idioms(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(build_word_pattern(*WORD_LISTS["non_narrative_words"]), " ")


def _split_at_contacts(uses: pl.DataFrame) -> pl.DataFrame:
    """Add the folded text `before` and `after` each contact, and `is_in_profile`.

    A contact whose disguise hides its position is taken to follow the whole text.
    """
    text = (
        pl.lit(fold_characters(uses["text"]))
        .str.replace_many(build_substitutions())
        .str.replace_all("['’]", "")
        .str.replace_all(r"<a href=|</a>|\[/?url=?", " ")
        .str.replace_all(r"([0-9])[ ()-]{1,2}([0-9])", "$1$2")
    )
    host_or_id = pl.col("value").str.to_lowercase().str.replace_all(r"^\+|/.*", "")
    parts = text.str.splitn(host_or_id, 2).struct.rename_fields(["before", "after"])
    uses = uses.with_columns(parts.struct.unnest()).with_row_index("index")
    unlocated = uses.filter(pl.col("after").is_null())
    disguised = unlocated.with_row_index("position").join(
        extract_contacts(unlocated["text"]).rename({"index": "position"}), on=["position", "value"]
    )
    return uses.with_columns(
        pl.col("before").str.replace(r"(?:https?://)?(?:[a-z0-9-]+\.)*$", ""),
        pl.col("after").str.replace(rf"^{_ADDRESS_CHARACTER}*(?:\?[!-~]+=[!-~--\x22>]*)?", ""),
        is_in_profile=pl.col("after").is_null()
        & ~pl.col("index").is_in(disguised["index"].implode()),
    ).with_columns(pl.col("after").fill_null(""))


def _build_sales_word_pattern() -> str:
    phrases = load_built_in_phrases()
    return build_word_pattern(
        *phrases["soliciting"],
        *phrases["selling"],
        *WORD_LISTS["sales_words"],
        *WORD_LISTS["seller_phrases"],
    )


def _count_sales_words(text: pl.Expr) -> pl.Expr:
    """Count the distinct sales words of `text`. A soliciting phrase suffices alone."""
    soliciting = build_word_pattern(*load_built_in_phrases()["soliciting"])
    word_count = text.str.extract_all(_build_sales_word_pattern()).list.n_unique()
    return word_count + MIN_SALES_WORD_COUNT * text.str.contains(soliciting).cast(pl.UInt32)


def _has_only_sales_words(text: pl.Expr) -> pl.Expr:
    return ~text.str.replace_all(_build_sales_word_pattern(), " ").str.contains(r"\pL")


def _has_seller_phrase(text: pl.Expr) -> pl.Expr:
    """Whether `text` has a phrase in a seller's voice that no negation directly precedes."""
    soliciting = load_built_in_phrases()["soliciting"]
    phrase = build_word_pattern(
        *(phrase for phrase in soliciting if phrase not in WORD_LISTS["soliciting_subjects"]),
        *WORD_LISTS["seller_phrases"],
    )
    return text.str.replace_all(f"(?:{_NEGATION}) ?(?:{phrase})", " ").str.contains(phrase)


def _find_templated_texts(located: pl.DataFrame) -> pl.Series:
    """Whether each text ends in its contact, after clauses that mostly recur in other such texts.

    A testimonial has the grammar of a complaint, but victims write in their own words.
    """
    signed = located.filter("is_last").select(
        "index", "value", wording=pl.col("stem").str.extract_all(r"[\pL\pN]+(?: [a-z0-9]+)*")
    )
    wording_count = pl.col("wording").n_unique()
    templated = (
        signed.with_columns(clause="wording", wording=pl.col("wording").list.join(" "))
        .filter(wording_count.over("value") >= MIN_TEMPLATE_TEXT_COUNT)
        .explode("clause")
        .with_columns(is_shared=wording_count.over("value", "clause") > 1)
        .group_by("index")
        .agg(shared_count=pl.col("is_shared").sum(), shared_fraction=pl.col("is_shared").mean())
        .filter(pl.col("shared_count") >= MIN_SHARED_CLAUSE_COUNT, pl.col("shared_fraction") > 0.5)
    )
    return located["index"].is_in(templated["index"].implode())
