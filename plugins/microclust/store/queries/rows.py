"""Typed result rows, and the query fragments that several modules share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, func, select, tuple_

from microclust.store.column_types import Query


class RowRange(NamedTuple):
    """The LIMIT and OFFSET of a query."""

    limit: int
    offset: int = 0

    def restrict_query(self, query: Query) -> Query:
        return query.limit(self.limit).offset(self.offset)


@dataclass(frozen=True)
class CountedRows[T]:
    """The rows in a `RowRange`, and the number of matches without that restriction."""

    rows: list[T]
    total_count: int
    """0 if the range starts after the last match."""


def select_fields(row_type: type[NamedTuple], source: FromClause) -> Query:
    """Select the columns of `source` that are fields of `row_type`, in field order."""
    return select(*source.c[row_type._fields])


def read_rows[T](connection: Connection, row_type: Callable[..., T], query: Query) -> list[T]:
    """Execute `query`, whose columns must be in the order of the fields of `row_type`."""
    return [row_type(*row) for row in connection.execute(query)]


def read_first_row[T](connection: Connection, row_type: Callable[..., T], query: Query) -> T | None:
    return next(iter(read_rows(connection, row_type, query.limit(1))), None)


def read_counted_rows[T](
    connection: Connection, row_type: Callable[..., T], query: Query, row_range: RowRange
) -> CountedRows[T]:
    """Read `row_range` of `query`, and count all its rows in the same statement."""
    counted_query = query.add_columns(func.count().over())
    rows = connection.execute(row_range.restrict_query(counted_query)).all()
    return CountedRows([row_type(*row[:-1]) for row in rows], rows[0][-1] if rows else 0)


def order_by_score(
    query: Query, names: Sequence[ColumnElement[str]], after: Sequence[Any] | None
) -> Query:
    """Order by descending score and comments, then by `names`, starting after the key `after`."""
    counts = query.selected_columns["score"], query.selected_columns["comments"]
    query = query.order_by(*(column.desc() for column in counts), *names)
    if after is None:
        return query
    # A row-value comparison cannot mix directions, so the counts are negated.
    key = tuple_(*(-column for column in counts), *names)
    return query.where(key > (-after[0], -after[1], *after[2:]))


def group_rows[K, T](rows: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Group unsorted rows by `key`. A key with no rows maps to an empty list."""
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def select_top_per_group(
    query: Query, group: ColumnElement[Any], order: Sequence[ColumnElement[Any]], limit: int
) -> Query:
    """Keep the first `limit` rows by `order` for each value of `group`."""
    row_number = func.row_number().over(partition_by=group, order_by=order).label("group_rank")
    *columns, rank = query.add_columns(row_number).subquery().c
    return select(*columns).where(rank <= limit).order_by(rank)
