"""Bulk transfer between Polars frames and the database."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import Column, ColumnElement, Connection, Table, bindparam
from xxhash import xxh3_64_hexdigest

from microclust.store.column_types import (
    MAX_INDEXED_LENGTH,
    IndexedText,
    LongText,
    Query,
    UtcDateTime,
    sanitize_text,
)

BATCH_ROWS = 50_000
_SQLITE_ROWS_PER_STATEMENT = 100

_DTYPES: dict[type, type[pl.DataType]] = {
    int: pl.Int64,
    float: pl.Float64,
    bool: pl.Boolean,
    date: pl.Date,
}


def insert_frame(
    connection: Connection, table: Table, frame: pl.DataFrame, **constants: Any
) -> None:
    """Insert the columns of `frame` that `table` has, plus `constants` such as `run_id`."""
    insert_batch = _BATCH_INSERTERS[connection.dialect.name]
    for batch in frame.iter_slices(BATCH_ROWS):
        batch = batch.with_columns(**{name: pl.lit(value) for name, value in constants.items()})
        # A column that is all NULL is left to its default, since binding a None is slow.
        columns = [
            _convert_column_values(batch[column.name], column)
            for column in table.c
            if column.name in batch.columns and batch[column.name].count()
        ]
        insert_batch(connection, table, pl.DataFrame(columns))


def update_frame(connection: Connection, table: Table, frame: pl.DataFrame) -> None:
    """Update the rows of `table` that match `frame` by primary key, from its other columns."""
    keys = {column.name: f"key_{column.name}" for column in table.primary_key}
    statement = table.update().where(*(table.c[name] == bindparam(keys[name]) for name in keys))
    for batch in frame.rename(keys).iter_slices(BATCH_ROWS):
        connection.execute(statement, batch.to_dicts())


def iter_frames(connection: Connection, query: Query) -> Iterator[pl.DataFrame]:
    """Yield the rows of `query` in batches, after an empty frame that carries the schema."""
    schema = {name: _get_dtype(column) for name, column in query.selected_columns.items()}
    result = connection.execute(query)
    yield pl.DataFrame(schema=schema)
    for rows in result.partitions(BATCH_ROWS):
        yield pl.DataFrame(list(zip(*rows, strict=True)), schema, orient="col")


def read_frame(connection: Connection, query: Query) -> pl.DataFrame:
    """Return all rows of `query` as one frame."""
    return pl.concat(iter_frames(connection, query))


def build_in_condition(column: ColumnElement[int], ids: Iterable[int]) -> ColumnElement[bool]:
    """Build `column IN ids` with literals, since databases limit the number of parameters."""
    return column.in_(bindparam(None, list(ids), expanding=True, literal_execute=True))


def truncate_indexed_text(texts: pl.Series) -> pl.Series:
    """Return `texts` as stored: one over `MAX_INDEXED_LENGTH` is cut and ends in its hash."""
    texts = _sanitize_texts(texts)
    return _map_masked_texts(texts, texts.str.len_chars() > MAX_INDEXED_LENGTH, _truncate_with_hash)


def _truncate_with_hash(text: str) -> str:
    suffix = f"…{xxh3_64_hexdigest(text.encode())}"
    return text[: MAX_INDEXED_LENGTH - len(suffix)] + suffix


def _sanitize_texts(texts: pl.Series) -> pl.Series:
    texts = texts.cast(pl.String)
    # A Polars string is valid UTF-8, so it cannot contain a lone surrogate.
    return _map_masked_texts(texts, texts.str.contains("\0", literal=True), sanitize_text)


def _map_masked_texts(
    texts: pl.Series, mask: pl.Series, function: Callable[[str], str]
) -> pl.Series:
    """Apply `function` to the rare `texts` that `mask` selects."""
    indices = mask.arg_true()
    if indices.is_empty():
        return texts
    return texts.clone().scatter(indices, [function(text) for text in texts.gather(indices)])


def _convert_column_values(values: pl.Series, column: Column[Any]) -> pl.Series:
    match column.type:
        case IndexedText():
            return truncate_indexed_text(values)
        case LongText():
            return _sanitize_texts(values)
    return values.cast(_get_dtype(column))


def _get_dtype(column: ColumnElement[Any]) -> pl.DataType | type[pl.DataType]:
    if isinstance(column.type, UtcDateTime):
        return pl.Datetime("us", "UTC")
    return _DTYPES.get(column.type.python_type, pl.String)


def _format_insert_target(connection: Connection, table: Table, frame: pl.DataFrame) -> str:
    quote = connection.dialect.identifier_preparer.quote
    return f"{quote(table.name)} ({', '.join(map(quote, frame.columns))})"


def _insert_postgresql(connection: Connection, table: Table, frame: pl.DataFrame) -> None:
    target = _format_insert_target(connection, table, frame)
    statement = f"COPY {target} FROM STDIN (FORMAT csv, ENCODING utf8)"
    # Quoted, so that an empty string is not NULL and a line `\.` does not end the data.
    rows = frame.write_csv(include_header=False, quote_style="non_numeric")
    cursor: Any = connection.connection.cursor()
    with cursor, cursor.copy(statement) as copy:
        copy.write(rows)


def _convert_to_driver_types(frame: pl.DataFrame) -> pl.DataFrame:
    """Convert dates, times and booleans to the forms that SQLite and MySQL store."""
    return frame.with_columns(
        pl.selectors.datetime().dt.replace_time_zone(None).dt.to_string("%F %T%.f"),
        pl.selectors.date().cast(pl.String),
        pl.selectors.boolean().cast(pl.Int8),
    )


def _insert_mysql(connection: Connection, table: Table, frame: pl.DataFrame) -> None:
    """Insert with `executemany`, which PyMySQL rewrites into multi-row statements."""
    # MySQL would round a fraction of a second, perhaps into the next day.
    frame = frame.with_columns(pl.selectors.datetime().dt.truncate("1s"))
    placeholders = ", ".join(["%s"] * frame.width)
    target = _format_insert_target(connection, table, frame)
    statement = f"INSERT INTO {target} VALUES ({placeholders})"
    connection.exec_driver_sql(statement, _convert_to_driver_types(frame).rows())


def _insert_sqlite(connection: Connection, table: Table, frame: pl.DataFrame) -> None:
    """Insert with multi-row statements. `executemany` took 1.4 times the CPU for 350,000 rows."""
    # OR FAIL avoids a statement journal. A failure rolls back the transaction anyway.
    prefix = f"INSERT OR FAIL INTO {_format_insert_target(connection, table, frame)} VALUES "
    row_placeholders = f"({','.join('?' * frame.width)})"
    cursor = connection.connection.cursor()
    values_per_statement = _SQLITE_ROWS_PER_STATEMENT * frame.width
    # Small chunks keep their Python objects in the CPU cache.
    for chunk in _convert_to_driver_types(frame).iter_slices(10 * _SQLITE_ROWS_PER_STATEMENT):
        values: list[Any] = [None] * (chunk.height * chunk.width)
        for index, column in enumerate(chunk):
            values[index :: chunk.width] = column.to_list()
        for start in range(0, len(values), values_per_statement):
            parameters = values[start : start + values_per_statement]
            row_count = len(parameters) // chunk.width
            cursor.execute(prefix + ",".join([row_placeholders] * row_count), parameters)


_BATCH_INSERTERS = {
    "sqlite": _insert_sqlite,
    "postgresql": _insert_postgresql,
    "mysql": _insert_mysql,
}
