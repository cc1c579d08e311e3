"""Splits texts into clauses at their punctuation."""

import polars as pl

_SEPARATOR = "\0"


def split_clauses(text: pl.Expr, extra_delimiter: str) -> pl.Expr:
    """Return the clauses of `text`, each with its delimiter. `extra_delimiter` is a pattern.

    ASCII punctuation ends a clause only before a space or after a Chinese character, so an address
    stays whole. A space ends one only after a Chinese character.
    """
    clause_end = (
        rf"((?:[，。！？；…\n]|{extra_delimiter})+|[,.!?;]+\s|[\x{{3400}}-\x{{9fff}}][\s,.!?;~]+)"
    )
    return text.str.replace_all(clause_end, "${1}" + _SEPARATOR).str.split(_SEPARATOR)
