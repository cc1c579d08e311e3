"""Parquet, with struct fields and nested replies."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.column_aliases import rank_candidates
from microclust.readers.column_mapping import SAMPLE_ROWS, map_columns
from microclust.readers.reply_flattening import REPLIES_KEY, JsonCommentExtractor
from microclust.readers.source import RecordStream, make_truncation_error
from microclust.settings import ReaderSettings

BATCH_ROWS = 100_000
# Five 16-byte values, however well they are compressed in the file.
MIN_ROW_BYTES = 80
READ_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, pa.ArrowException, OSError)
MIN_ROWS_PER_SCAN = 1_000_000


def read_parquet(path: Path, settings: ReaderSettings) -> RecordStream:
    with _translate_errors():
        _check_size_limits(path)
        scan = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        schema = scan.collect_schema()
        if any(_is_reply_list(name, dtype) for name, dtype in schema.items()):
            extractor = JsonCommentExtractor(settings)
            rows = (
                row for batch in _iter_batches(scan, path) for row in batch.iter_rows(named=True)
            )
            records = chain.from_iterable(map(extractor.extract_records, rows))
            return extractor.make_stream("Parquet", records)
        fields = {
            name: field
            for index, (column, dtype) in enumerate(schema.items())
            for name, field in _iter_leaf_fields(column, pl.nth(index), dtype)
        }
        sample = scan.head(SAMPLE_ROWS).select(**fields).collect()
    # Times need no sample, and Python cannot hold every one that Parquet can.
    sample = sample.with_columns(pl.selectors.temporal().to_physical())
    columns = map_columns({column.name: _get_sample_values(column) for column in sample}, settings)
    selected = scan.select(**{role: fields[name] for role, name in columns.items()})
    return RecordStream(
        "Parquet",
        list(fields),
        columns,
        "record",
        _number_rows(_iter_batches(selected, path)),
    )


def _get_sample_values(column: pl.Series) -> list[object]:
    return [
        value[:100] if isinstance(value, str | bytes) else value
        for value in map(column.item, range(len(column)))
    ]


def _check_size_limits(path: Path) -> None:
    with path.open("rb") as file:
        file.seek(-4, 2)
        if file.read() != b"PAR1":
            raise make_truncation_error("Parquet's footer is missing")
    metadata = pyarrow.parquet.read_metadata(path)
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        if max(group.total_byte_size, MIN_ROW_BYTES * group.num_rows) > limits.MAX_ROW_GROUP_BYTES:
            raise MicroclustError(
                "A row group decompresses to more than the limit of "
                f"{limits.format_byte_size(limits.MAX_ROW_GROUP_BYTES)}. Write smaller row groups."
            )


def _iter_leaf_fields(
    name: str, column: pl.Expr, dtype: pl.DataType
) -> Iterator[tuple[str, pl.Expr]]:
    """Yield the column, or the fields of a struct under paths such as `user.id`."""
    if isinstance(dtype, pl.Struct):
        for inner, inner_dtype in dtype.to_schema().items():
            yield from _iter_leaf_fields(f"{name}.{inner}", column.struct.field(inner), inner_dtype)  # type: ignore[arg-type]
    elif not dtype.is_nested():
        yield name, column


def _is_reply_list(name: str, dtype: object) -> bool:
    if (
        isinstance(dtype, pl.List)
        and isinstance(dtype.inner, pl.Struct)
        and REPLIES_KEY.search(name)
    ):
        return bool(
            rank_candidates(dict(_iter_leaf_fields("data", pl.first(), dtype.inner)), "text")
        )
    return False


def _number_rows(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Add `position`. In the scan, it would make each slice read all the rows before it."""
    position = 1
    for batch in batches:
        yield batch.with_row_index("position", position)
        position += len(batch)


def _iter_row_ranges(path: Path) -> Iterator[tuple[int, int]]:
    """Yield the offset and length of runs of whole row groups.

    A scan maps the file into memory, and keeps each page that it has read until it ends.
    """
    metadata, offset, length = pyarrow.parquet.read_metadata(path), 0, 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        if length >= MIN_ROWS_PER_SCAN:
            yield offset, length
            offset, length = offset + length, 0
        length += group.num_rows
    yield offset, length


def _iter_batches(scan: pl.LazyFrame, path: Path) -> Iterator[pl.DataFrame]:
    # A dictionary can repeat one long value any number of times at no cost in the file.
    remaining_bytes = max(
        limits.MAX_ROW_GROUP_BYTES, limits.MAX_COMPRESSION_RATIO * path.stat().st_size
    )
    sizes = (
        pl.selectors.string().str.len_bytes(),
        pl.selectors.categorical().cat.len_bytes(),
        pl.selectors.binary().bin.size(),
    )
    with _translate_errors():
        for batch in chain.from_iterable(
            scan.slice(*row_range).collect_batches(chunk_size=BATCH_ROWS)
            for row_range in _iter_row_ranges(path)
        ):
            remaining_bytes -= sum(
                int(column.cast(pl.Int64).sum()) for column in batch.select(*sizes)
            )
            if remaining_bytes < 0:
                base_size = limits.format_byte_size(limits.MAX_ROW_GROUP_BYTES)
                raise MicroclustError(
                    f"It decompresses to over {base_size} and over "
                    f"{limits.MAX_COMPRESSION_RATIO} times its size, which is the limit."
                )
            yield batch


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except READ_ERRORS as error:
        raise MicroclustError(f"It cannot be read as Parquet: {error}") from None
