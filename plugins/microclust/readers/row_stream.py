"""Converts rows of Python values, from a database cursor or an XML parser, to a RecordStream."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any

import polars as pl
import pyarrow as pa

from microclust.readers.column_mapping import SAMPLE_ROWS, map_columns
from microclust.readers.header_detection import make_column_names
from microclust.readers.source import RecordStream
from microclust.settings import ReaderSettings

type RowBatch = Sequence[Sequence[Any]]

BATCH_ROWS = 20_000


def make_row_stream(
    format_name: str,
    header: Sequence[str],
    row_batches: Iterator[RowBatch],
    settings: ReaderSettings,
) -> RecordStream:
    names = make_column_names(header)
    first_batch = next(row_batches, [])
    if not first_batch:
        return RecordStream(format_name, names, {}, "record", iter(()))
    samples = zip(*first_batch[:SAMPLE_ROWS], strict=True)
    columns = map_columns(dict(zip(names, samples, strict=True)), settings)
    getters = {role: itemgetter(names.index(name)) for role, name in columns.items()}

    def iter_batches() -> Iterator[pl.DataFrame]:
        position = 1
        for rows in chain([first_batch], row_batches):
            series = {role: _make_series(list(map(get, rows))) for role, get in getters.items()}
            yield pl.DataFrame(series).with_row_index("position", position)
            position += len(rows)

    return RecordStream(format_name, names, columns, "record", iter_batches())


def _make_series(values: list[Any]) -> pl.Series:
    """Use the values' own type, or strings for mixed types and others such as UUID."""
    with suppress(pa.ArrowException, OverflowError):
        array = pa.array(values)
        if not (isinstance(array.type, pa.BaseExtensionType) or pa.types.is_nested(array.type)):
            return pl.Series(array)
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)
