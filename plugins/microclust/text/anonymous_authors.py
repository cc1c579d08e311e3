"""Placeholder author names. Counted as one account, their comments would look like a flood."""

import polars as pl

_ANONYMOUS_NAME = (
    r"(?i)^\s*(?:|0|-1?|null|none|nan|n/a|unknown|anon|anonymous(?: user)?|guest|visitor"
    r"|\[?deleted\]?|匿名(?:用户|网友)?|游客|访客|网友|佚名|已注销|(?:账号|用户)已注销"
    r"|.?\*{2,}.?)\s*$"  # A masked name, such as j***n.
)


def is_identifiable_author(author: pl.Expr) -> pl.Expr:
    """Return whether `author` names one account, as opposed to a placeholder or a masked name."""
    return ~author.str.contains(_ANONYMOUS_NAME)
