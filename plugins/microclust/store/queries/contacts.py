"""The queue of contacts, and verdicts on contacts."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from microclust.settings import Verdict
from microclust.store.queries.rows import (
    CountedRows,
    RowRange,
    order_by_score,
    read_counted_rows,
    select_fields,
)
from microclust.store.queries.verdicts import VerdictFilter, build_verdict_condition
from microclust.store.views import contact_verdicts, suspect_contacts


class SuspectContact(NamedTuple):
    """A row of `suspect_contacts`. The counts cover the four weeks that end on its day."""

    kind: str
    value: str
    comments: int
    authors: int
    days: int
    score: int
    reasons: str | None
    evidence: str | None
    verdict: Verdict | None

    @property
    def sort_key(self) -> tuple[int, int, str, str]:
        return self.score, self.comments, self.value, self.kind


def list_suspect_contacts(
    connection: Connection,
    run_id: int,
    row_range: RowRange,
    *,
    verdict: VerdictFilter = "all",
    value_substring: str = "",
    after: tuple[int, int, str, str] | None = None,
) -> CountedRows[SuspectContact]:
    """List the contacts of a current run, highest score first, after a `sort_key`."""
    columns = suspect_contacts.c
    query = select_fields(SuspectContact, suspect_contacts).where(
        columns.run_id == run_id, build_verdict_condition(suspect_contacts, verdict)
    )
    query = order_by_score(query, [columns.value, columns.kind], after)
    if value_substring:
        query = query.where(columns.value.icontains(value_substring, autoescape=True))
    return read_counted_rows(connection, SuspectContact, query, row_range)


def find_contact_verdict(connection: Connection, contact: str) -> Verdict | None:
    columns = contact_verdicts.c
    query = select(columns.verdict).where(columns.contact == contact)
    verdict: Verdict | None = connection.scalar(query)
    return verdict
