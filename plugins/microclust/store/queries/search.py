"""Search of a run's stored comments by text, author, contact or id.

`microclust.text` is imported in the functions, because it loads numba, which no other query needs.
"""

from dataclasses import dataclass

import polars as pl
from sqlalchemy import Connection, select

from microclust.store.bulk_io import read_frame
from microclust.store.queries.runs import RunSummary
from microclust.store.search_index import fold_texts, scan_search_index
from microclust.store.tables import contacts

MAX_AUTHOR_COUNT = 5


@dataclass(frozen=True)
class SearchResult:
    records: pl.Series
    """The matching comments, in ascending order."""
    cluster_ids: set[int]
    """The clusters in which any comment matches, not only the representative."""
    author_counts: dict[str, int]
    """Comment counts of the first authors whose name contains the term, exact matches first."""
    contact: str | None
    """The stored contact that equals the normalized search term."""


def search_run(connection: Connection, run: RunSummary, term: str) -> SearchResult:
    """Match `term` against whole names and ids, and against substrings of texts and contacts."""
    from microclust.text.normalization import normalize_texts

    contact = normalize_contact(term)
    contact_matches = read_frame(
        connection,
        select(*contacts.c["record", "value"]).where(
            contacts.c.run_id == run.run_id, contacts.c.value.icontains(contact, autoescape=True)
        ),
    )
    exact_contacts = contact_matches.filter(pl.col("value").str.to_lowercase() == contact.lower())

    folded_term = fold_term(term)
    is_author = pl.col("folded_author") == folded_term
    is_match = (
        # Normalization removes mentions, hashtags and quotations, which the folded text keeps.
        _build_contains_condition("folded_text", folded_term)
        | pl.col("is_normalized_match")
        | pl.col("record").is_in(contact_matches["record"].implode())
        | (pl.col("comment_id") == term)
        | is_author
    )
    normalized_term = normalize_texts(pl.Series([term])).item()
    match_frames, author_frames = [], []
    for batch in scan_search_index(
        connection, run.run_id, _build_contains_condition("normalized_text", normalized_term)
    ):
        match_frames.append(batch.select(pl.col("record", "cluster_id").filter(is_match)))
        author_frames.append(
            batch.select("author", "folded_author").filter(
                _build_contains_condition("folded_author", folded_term)
            )
        )
    matches = pl.concat(match_frames)
    authors = (
        pl.concat(author_frames)
        .group_by("author")
        .agg(pl.len(), is_exact=is_author.first())
        .sort("is_exact", "len", "author", descending=[True, True, False])
    )
    return SearchResult(
        records=matches["record"].sort(),
        cluster_ids=set(matches["cluster_id"].drop_nulls().unique()),
        author_counts=dict(authors.head(MAX_AUTHOR_COUNT).select("author", "len").rows()),
        contact=next(iter(exact_contacts["value"]), None),
    )


def fold_term(term: str) -> str:
    """Fold width, case and traditional forms. A term of only invisible characters is kept."""
    return fold_texts(pl.Series([term])).item() or term


def normalize_contact(term: str) -> str:
    """Return the contact in `term` as it would be stored, or `term` if it contains none."""
    from microclust.text.contacts import extract_contacts

    # The extractor accepts a number that is not a phone number only after a keyword.
    candidates = [term] if any(map(str.isalpha, term)) else [term, f"QQ {term}"]
    for candidate in candidates:
        values: list[str] = extract_contacts(pl.Series([candidate]))["value"].to_list()
        if values:
            # Of several contacts, the longest is the most selective.
            return max(values, key=len)
    return term


def _build_contains_condition(column: str, substring: str) -> pl.Expr:
    """An empty `substring`, which is what a term of only symbols normalizes to, matches nothing."""
    return pl.col(column).str.contains(substring, literal=True) & pl.lit(bool(substring))
