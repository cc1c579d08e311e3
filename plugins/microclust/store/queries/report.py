"""The report for a range of days, read from the `report_*` views."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, func, select

from microclust.errors import MicroclustError
from microclust.store import views
from microclust.store.aggregates import build_integer_sum
from microclust.store.column_types import Query
from microclust.store.queries.audit import Population
from microclust.store.queries.rows import read_rows, select_fields
from microclust.store.tables import clusters, published_days

DEFAULT_DAY_COUNT = 30
MAX_LIST_LENGTH = 10


class DayTotals(NamedTuple):
    day: date
    comments: int
    spam: int
    manual_spam: int
    automatic_spam: int
    restored: int


class Backlog(NamedTuple):
    day: date
    clusters: int
    comments: int


class CampaignTotal(NamedTuple):
    campaign_id: int
    cluster_id: int
    """Its newest cluster in the range."""
    day_count: int
    last_day: date
    comments: int
    sample_text: str


class ContactTotal(NamedTuple):
    kind: str
    value: str
    day_count: int
    last_day: date
    comments: int


class Decisions(NamedTuple):
    moderator: str | None
    spam: int
    ok: int
    withdrawals: int
    reversed: int


class Reversal(NamedTuple):
    day: date
    verdict_id: int
    verdict: str
    moderator: str | None
    outcome: str
    """`undone`, `appeal`, or the verdict that superseded it."""
    reversed_by: str | None


class AuditCounts(NamedTuple):
    """One night's sample of one population."""

    day: date
    population: Population
    population_size: int
    sampled: int
    judged: int
    errors: int


class DayRange(NamedTuple):
    """Both ends are included."""

    first_day: date
    last_day: date

    def build_condition(self, view: Table) -> ColumnElement[bool]:
        return view.c.day.between(self.first_day, self.last_day)


@dataclass(frozen=True)
class Report:
    days: list[DayTotals]
    backlog: dict[date, Backlog]
    spam_by_category: dict[str | None, dict[date, int]]
    """The largest category first."""
    campaigns: list[CampaignTotal]
    contacts: list[ContactTotal]
    decisions: list[Decisions]
    reversals: list[Reversal]
    """The latest, up to `MAX_LIST_LENGTH`."""
    audits: list[AuditCounts]

    def sum_days(self, field: str) -> int:
        """Return the total of a field of `DayTotals`."""
        return sum(getattr(day, field) for day in self.days)


def resolve_day_range(
    connection: Connection, first_day: date | None, last_day: date | None, today: date
) -> DayRange:
    """By default, span the `DEFAULT_DAY_COUNT` days up to the latest published one, and on to
    `today`, on which that day is judged.
    """
    if first_day and last_day and first_day > last_day:
        raise MicroclustError("The first day must not be after the last day.")
    latest_day = connection.scalar(select(func.max(published_days.c.day))) or today
    if first_day is None:
        end_ordinal = (last_day or latest_day).toordinal()
        first_day = date.min + timedelta(max(end_ordinal - DEFAULT_DAY_COUNT, 0))
    return DayRange(first_day, last_day or max(today, latest_day, first_day))


def read_report(connection: Connection, day_range: DayRange) -> Report:
    def read_view[T](row_type: type[T], view: Table, query: Query) -> list[T]:
        return read_rows(connection, row_type, query.where(day_range.build_condition(view)))

    def read_by_day[T: NamedTuple](row_type: type[T], view: Table) -> list[T]:
        return read_view(row_type, view, select_fields(row_type, view).order_by(view.c.day))

    contacts = views.report_contacts
    return Report(
        days=read_by_day(DayTotals, views.report_days),
        backlog={row.day: row for row in read_by_day(Backlog, views.report_backlog)},
        spam_by_category=_read_spam_by_category(connection, day_range),
        campaigns=_read_top_campaigns(connection, day_range),
        contacts=read_view(ContactTotal, contacts, _select_top(contacts, ["kind", "value"])),
        decisions=read_view(Decisions, views.report_decisions, _select_decisions()),
        reversals=read_view(Reversal, views.report_reversals, _select_latest_reversals()),
        audits=read_by_day(AuditCounts, views.report_audit),
    )


def _read_spam_by_category(
    connection: Connection, day_range: DayRange
) -> dict[str | None, dict[date, int]]:
    view = views.report_spam
    key = view.c.category, view.c.day
    query = select(*key, build_integer_sum(view.c.comments)).group_by(*key)
    counts: dict[str | None, dict[date, int]] = defaultdict(dict)
    for category, day, count in connection.execute(query.where(day_range.build_condition(view))):
        counts[category][day] = count
    return dict(sorted(counts.items(), key=lambda item: (-sum(item[1].values()), item[0] or "")))


def _read_top_campaigns(connection: Connection, day_range: DayRange) -> list[CampaignTotal]:
    view = views.report_campaigns
    query = _select_top(view, ["campaign_id"], func.max(view.c.cluster_id).label("cluster_id"))
    top = query.where(day_range.build_condition(view)).subquery()
    query = select(top, clusters.c.sample_text).where(clusters.c.cluster_id == top.c.cluster_id)
    return read_rows(
        connection, CampaignTotal, query.order_by(top.c.total.desc(), top.c.campaign_id)
    )


def _select_top(view: Table, key_names: list[str], *details: ColumnElement[Any]) -> Query:
    key, total = view.c[*key_names,], build_integer_sum(view.c.comments).label("total")
    return (
        select(*key, *details, func.count(view.c.day.distinct()), func.max(view.c.day), total)
        .group_by(*key)
        .order_by(total.desc(), *key)
        .limit(MAX_LIST_LENGTH)
    )


def _select_decisions() -> Query:
    decisions = views.report_decisions.c
    return (
        select(decisions.moderator, *map(build_integer_sum, decisions[Decisions._fields[1:]]))
        .group_by(decisions.moderator)
        .order_by(func.sum(decisions.spam + decisions.ok).desc(), decisions.moderator)
    )


def _select_latest_reversals() -> Query:
    view = views.report_reversals
    query = select_fields(Reversal, view).order_by(view.c.day.desc(), view.c.verdict_id.desc())
    return query.limit(MAX_LIST_LENGTH)
