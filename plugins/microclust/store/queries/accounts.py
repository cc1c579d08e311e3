"""The accounts that flood, and verdicts on accounts."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, select

from microclust.settings import Verdict
from microclust.store.bulk_io import read_frame
from microclust.store.queries.rows import (
    CountedRows,
    RowRange,
    order_by_score,
    read_counted_rows,
    read_rows,
    select_fields,
)
from microclust.store.queries.search import fold_term
from microclust.store.queries.verdicts import VerdictFilter, build_verdict_condition
from microclust.store.search_index import fold_texts
from microclust.store.tables import accounts
from microclust.store.views import account_verdicts, suspect_accounts


class SuspectAccount(NamedTuple):
    """A row of `suspect_accounts`."""

    author: str
    comments: int
    clusters: int
    score: int
    reasons: str | None
    evidence: str | None
    verdict: Verdict | None

    @property
    def sort_key(self) -> tuple[int, int, str]:
        return self.score, self.comments, self.author


class AccountScore(NamedTuple):
    author: str
    score: int
    evidence: str | None


def list_suspect_accounts(
    connection: Connection,
    run_id: int,
    row_range: RowRange,
    *,
    verdict: VerdictFilter = "all",
    name_substring: str = "",
    after: tuple[int, int, str] | None = None,
) -> CountedRows[SuspectAccount]:
    """List the flooding accounts of a current run, highest score first, after a `sort_key`."""
    columns = suspect_accounts.c
    query = select_fields(SuspectAccount, suspect_accounts).where(
        columns.run_id == run_id, build_verdict_condition(suspect_accounts, verdict)
    )
    query = order_by_score(query, [columns.author], after)
    if not name_substring:
        return read_counted_rows(connection, SuspectAccount, query, row_range)
    suspects = read_frame(connection, query)
    matches = suspects.filter(
        fold_texts(suspects["author"]).str.contains(fold_term(name_substring), literal=True)
    )
    rows = matches.slice(row_range.offset, row_range.limit).rows()
    return CountedRows(list(map(SuspectAccount._make, rows)), len(matches) if rows else 0)


def read_account_scores(
    connection: Connection, run_id: int, authors: Sequence[str]
) -> dict[str, AccountScore]:
    """Map each of `authors` that flooded in the run to its score."""
    query = select_fields(AccountScore, accounts).where(
        accounts.c.run_id == run_id, accounts.c.author.in_(authors)
    )
    return {row.author: row for row in read_rows(connection, AccountScore, query)}


def read_account_verdicts(
    connection: Connection, authors: Sequence[str], day: date
) -> dict[str, Verdict]:
    """Map each of `authors` that has an active verdict on `day` to that verdict."""
    columns = account_verdicts.c
    query = select(columns.author, columns.verdict).where(
        columns.author.in_(authors), columns.day.is_(None) | (columns.day <= day)
    )
    return {row.author: row.verdict for row in connection.execute(query)}
