"""Text diffs and search highlights, as spans for the templates to mark up."""

import re
from functools import cache
from typing import Literal, NamedTuple

import polars as pl
from rapidfuzz.distance import Indel

from microclust.store.search_index import fold_texts

# A Latin word or a number is one token. Any other character is a token by itself.
_TOKEN = re.compile(r"[A-Za-zÀ-ɏ]+|\d+|.", re.DOTALL)
_SURROGATES = range(0xD800, 0xE000)


class Span(NamedTuple):
    kind: Literal["equal", "inserted", "deleted", "highlighted"]
    text: str


def diff_texts(representative: str, variant: str) -> list[Span]:
    """Return the edits that turn `representative` into `variant`, with the unchanged text."""
    opcodes = Indel.opcodes(_expand_tokens(representative), _expand_tokens(variant))
    spans, old_offset, new_offset = [], 0, 0
    for old_start, new_start, length in opcodes.as_matching_blocks():
        equal_text = variant[new_start : new_start + length]
        # Matching only whitespace would fragment one replacement into several.
        if equal_text.isspace():
            continue
        spans += [
            Span("deleted", representative[old_offset:old_start]),
            Span("inserted", variant[new_offset:new_start]),
            Span("equal", equal_text),
        ]
        old_offset, new_offset = old_start + length, new_start + length
    return [span for span in spans if span.text]


def _expand_tokens(text: str) -> list[tuple[str, int]]:
    """Return (token, index in token) for each character, which weights tokens by length."""
    return [(token, index) for token in _TOKEN.findall(text) for index in range(len(token))]


def highlight_matches(text: str, term: str) -> list[Span]:
    """Split `text` at the occurrences of `term`, ignoring case, width and traditional forms."""
    if not term:
        return [Span("equal", text)]
    fold_table = _build_fold_table()
    characters = [character.translate(fold_table) for character in text]
    # A character folds to any number of characters, so each folded one keeps its source's index.
    source_indexes = [index for index, folded in enumerate(characters) for _ in folded]
    spans, offset = [], 0
    for match in re.finditer(re.escape(term.translate(fold_table) or term), "".join(characters)):
        start = max(offset, source_indexes[match.start()])
        end = source_indexes[match.end() - 1] + 1
        spans += [Span("equal", text[offset:start]), Span("highlighted", text[start:end])]
        offset = end
    return [*spans, Span("equal", text[offset:])]


@cache
def _build_fold_table() -> dict[int, str]:
    """Return a `str.translate` table. A page has too many texts to call `fold_texts` on each."""
    # Imported here because it loads numba, which only a search needs.
    from microclust.text.character_tables import CODE_POINT_LIMIT

    characters = pl.Series(
        [chr(code) for code in range(CODE_POINT_LIMIT) if code not in _SURROGATES]
    )
    pairs = pl.DataFrame({"character": characters, "folded": fold_texts(characters)})
    changed_pairs = pairs.filter(pl.col("character") != pl.col("folded"))
    return str.maketrans(dict(changed_pairs.iter_rows()))
