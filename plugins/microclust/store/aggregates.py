"""Aggregates that behave alike on every database."""

from sqlalchemy import BigInteger, ColumnElement, case, cast, func


def build_conditional_count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    """Count the rows that satisfy `condition`. MySQL has no FILTER clause."""
    return func.count(case((condition, 1)))


def build_integer_sum(value: ColumnElement[int]) -> ColumnElement[int]:
    """Sum `value` to an integer, 0 for no rows. The server databases would return a decimal."""
    return cast(func.coalesce(func.sum(value), 0), BigInteger)
