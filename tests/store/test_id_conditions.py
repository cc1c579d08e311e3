import polars as pl
import pytest
from sqlalchemy import Column, Integer, MetaData, Table, create_engine, select

from microclust.store.id_conditions import iter_id_conditions


@pytest.mark.parametrize("ids", [[], [7, 7], [900, *range(600, 2, -1), 1, *range(700, 705)]])
def test_conditions_select_each_id_once(ids):
    table = Table("rows", MetaData(), Column("id", Integer))
    with create_engine("sqlite://").begin() as connection:
        table.create(connection)
        connection.execute(table.insert(), [{"id": number} for number in range(1000)])
        selected_ids = [
            number
            for condition in iter_id_conditions(table.c.id, pl.Series(ids, dtype=pl.Int64))
            for number in connection.scalars(select(table).where(condition))
        ]
    assert sorted(selected_ids) == sorted(set(ids))
