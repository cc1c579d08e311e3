"""Statements on any number of values, since databases limit the number of parameters."""

from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, Delete, Update, false

from microclust.store.bulk_io import read_frame
from microclust.store.column_types import Query

_VALUES_PER_STATEMENT = 5_000


def read_in_batches(
    connection: Connection, query: Query, column: ColumnElement[Any], values: Iterable[Any]
) -> pl.DataFrame:
    """Return the rows of `query` whose `column` is in `values`."""
    conditions = [false(), *_iter_conditions(column, values)]
    return pl.concat(read_frame(connection, query.where(where)) for where in conditions)


def execute_in_batches(
    connection: Connection,
    statement: Delete | Update,
    column: ColumnElement[Any],
    values: Iterable[Any],
) -> None:
    """Execute `statement` on the rows whose `column` is in `values`."""
    for condition in _iter_conditions(column, values):
        connection.execute(statement.where(condition))


def _iter_conditions(
    column: ColumnElement[Any], values: Iterable[Any]
) -> Iterator[ColumnElement[bool]]:
    return map(column.in_, batched(dict.fromkeys(values), _VALUES_PER_STATEMENT, strict=False))
