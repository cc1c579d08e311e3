"""Reads a source as batches of validated comments, and accounts for every record."""

import logging
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import polars as pl

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.column_aliases import COLUMN_ROLES, PROFILE_ALIASES, is_utc_column
from microclust.readers.deduplication import Deduplicator
from microclust.readers.file_source import FileSource, StdinSource
from microclust.readers.source import CommentSource, RecordStream, prefix_errors
from microclust.readers.timestamps import parse_timestamps
from microclust.runtime.parallel import prefetch_iterator
from microclust.settings import DailyRunSettings

log = logging.getLogger(__name__)

REJECTS_SCHEMA = pl.Schema(dict.fromkeys(("place", "reason", "excerpt"), pl.String))
EXCERPT_CHARACTERS = 200
# How databases and pandas write a missing value. As an author, it would be one busy account.
NULL_MARKERS = ["", "\\N", "NULL", "null", "None", "NaN", "nan", "N/A", "n/a", "#N/A", "<NA>"]
DATABASE_URL = re.compile(r"(sqlite|postgres(ql)?|mysql|mariadb)(\+\w+)?://")

type SourceLike = CommentSource | str | Path
"""A source, or a location that `open_source` accepts without a query."""


def open_source(location: str | Path, query: str | None = None) -> CommentSource:
    """Return the source for a database URL with a `query`, for `-`, or for a path or URL."""
    if query is not None:
        from microclust.readers.sql_source import SqlSource

        return SqlSource(str(location), query)
    if DATABASE_URL.match(str(location)):
        raise MicroclustError("A database URL needs a SELECT statement in --query.")
    return StdinSource() if location == "-" else FileSource(location)


class Dump:
    """The comments of a source. The counts cover the batches that have been read."""

    def __init__(self, source: SourceLike, settings: DailyRunSettings) -> None:
        self.source = open_source(source) if isinstance(source, str | Path) else source
        self.settings = settings.fill_default_day()
        self.name = self.source.name
        self._reset_counts()

    def _reset_counts(self) -> None:
        self.row_count = self.blank_count = self.repeated_count = 0
        self.bad_byte_count = self.bad_time_count = self.missing_id_count = 0
        self.rejects = pl.DataFrame(schema=REJECTS_SCHEMA)
        self.streams: list[RecordStream] = []
        """The streams opened so far, without their batches."""

    @property
    def comment_count(self) -> int:
        return self.row_count - self.blank_count - self.repeated_count - len(self.rejects)

    def iter_batches(self) -> Iterator[pl.DataFrame]:
        """Yield row, comment_id, author, post, posted_at, text, nickname, link, staff, has_site_id.

        Blank, repeated and rejected records are counted and omitted. A dump can fail at its very
        end, so nothing may be published before the last batch.
        """
        self._reset_counts()
        deduplicator = Deduplicator()
        with closing(self.source.iter_streams(self.settings)) as streams:
            for stream in streams:
                if stream.columns not in [{}, *(known.columns for known in self.streams)]:
                    log.info("columns: %s", _describe_columns(stream))
                self.streams.append(replace(stream, batches=iter(())))
                with prefix_errors(stream.name):
                    for records in filter(len, prefetch_iterator(stream.batches)):
                        comments = self._validate_records(records, stream)
                        if len(comments := self._assign_ids(comments, deduplicator)):
                            yield comments
                self.bad_byte_count += stream.get_bad_byte_count()
        self._check_reject_rate()
        if not self.comment_count:
            detail = f" All {self.row_count:,} of its records are blank." if self.row_count else ""
            raise MicroclustError(f"{self.name} holds no comments.{detail}")
        self._log_warnings()

    def _log_warnings(self) -> None:
        if self.missing_id_count:
            log.warning(
                "dump: %s of %s comments have no id and got their record number instead. These "
                "are not the site's ids: do not delete by them. Name the column with --id-column.",
                f"{self.missing_id_count:,}",
                f"{self.comment_count:,}",
            )
        if self.bad_byte_count:
            log.warning("dump: %s bad bytes were replaced by U+FFFD", f"{self.bad_byte_count:,}")
        if self.bad_time_count:
            log.warning(
                "dump: %s times are unparsable, relative or ambiguous, and were left empty",
                f"{self.bad_time_count:,}",
            )

    def _validate_records(self, records: pl.DataFrame, stream: RecordStream) -> pl.DataFrame:
        """Number the records, drop the rejected and blank ones, and convert their types."""
        if self.row_count + len(records) > limits.MAX_RECORDS:
            raise MicroclustError(
                f"The dump has more than the limit of {limits.MAX_RECORDS:,} records."
            )
        absent = [name for name in (*COLUMN_ROLES, "reason") if name not in records.columns]
        records = records.with_columns(
            self._to_strings(records["text"]), **dict.fromkeys(absent, pl.lit(None, pl.String))
        ).with_row_index("row", self.row_count + 1)
        self.row_count += len(records)

        records = self._remove_rejects(records, stream)
        nonblank = records.with_columns(_remove_nul(records["text"])).filter(
            pl.col("text").str.contains(r"\S")
        )
        self.blank_count += len(records) - len(nonblank)
        return pl.DataFrame(
            {
                "row": nonblank["row"],
                "comment_id": self._to_identifiers(nonblank["id"]),
                **{role: self._to_identifiers(nonblank[role]) for role in ("author", "post")},
                "posted_at": self._to_timestamps(nonblank["time"], stream),
                "text": nonblank["text"],
                **{role: self._to_identifiers(nonblank[role]) for role in PROFILE_ALIASES},
            }
        )

    def _assign_ids(self, comments: pl.DataFrame, deduplicator: Deduplicator) -> pl.DataFrame:
        """Drop repeated comments, and give those without an id their row number."""
        unique = deduplicator.drop_duplicates(comments)
        self.repeated_count += len(comments) - len(unique)
        ids = unique["comment_id"]
        self.missing_id_count += ids.null_count()
        if ids.has_nulls():
            unique = unique.with_columns(ids.fill_null(unique["row"].cast(pl.String)))
        return unique.with_columns(has_site_id=ids.is_not_null())

    def _remove_rejects(self, records: pl.DataFrame, stream: RecordStream) -> pl.DataFrame:
        """Move the records that have a reason or are too long to `rejects`."""
        text, max_length = pl.col("text"), limits.MAX_COMMENT_CHARACTERS
        if (records["text"].str.len_bytes() > max_length).any():
            reason = pl.when(text.str.head(max_length + 1).str.len_chars() > max_length).then(
                pl.lit(f"The comment is longer than the limit of {max_length:,} characters")
            )
            records = records.with_columns(pl.col("reason").fill_null(reason))
        if not records["reason"].count():
            return records
        has_parts = isinstance(self.source, FileSource) and len(self.source.files) > 1
        prefix = f"{stream.name}, " if has_parts else ""
        rejects = records.drop_nulls("reason").select(
            place=f"{prefix}{stream.position_unit} " + pl.col("position").cast(pl.String),
            reason="reason",
            # Concatenation copies the excerpt, which would otherwise keep its block in memory.
            excerpt=pl.concat_str(
                text.str.head(EXCERPT_CHARACTERS).str.replace_all("\0", "", literal=True),
                pl.lit(""),
            ),
        )
        self.rejects = pl.concat([self.rejects, rejects])
        if len(self.rejects) > limits.FAIL_FAST_REJECT_COUNT:
            self._check_reject_rate()
        return records.filter(pl.col("reason").is_null())

    def _check_reject_rate(self) -> None:
        if 100 * len(self.rejects) > limits.MAX_REJECTED_PERCENT * self.row_count:
            examples = "".join(
                f"\n  {place}: {reason}: {excerpt[:60]!r}"
                for place, reason, excerpt in self.rejects.head(5).iter_rows()
            )
            raise MicroclustError(
                f"{len(self.rejects):,} of {self.row_count:,} records were rejected, which is over "
                f"the limit of {limits.MAX_REJECTED_PERCENT}%. The first:{examples}"
            )

    def _to_strings(self, values: pl.Series) -> pl.Series:
        if values.dtype.is_float():
            # pandas stores integers as floats when some are missing.
            integers = values.cast(pl.Int128, strict=False)
            return integers.cast(pl.String).zip_with(
                (integers == values).fill_null(True), values.cast(pl.String)
            )
        try:
            return values.cast(pl.String)
        except pl.exceptions.PolarsError:
            from microclust.readers.decoding import decode_utf8

            texts, counts = zip(*(decode_utf8(value or b"") for value in values), strict=True)
            self.bad_byte_count += sum(counts)
            return pl.Series(values.name, texts)

    def _to_identifiers(self, values: pl.Series) -> pl.Series:
        strings = self._to_strings(values)
        if values.dtype.is_numeric() or not strings.count():
            return strings
        strings = _remove_nul(strings).str.strip_chars()
        # Exports write ="007" so that Excel keeps the digits.
        if strings.str.starts_with('="').any():
            strings = strings.str.replace(r'^="(.*)"$', "$1")
        return pl.select(pl.when(~strings.is_in(NULL_MARKERS)).then(strings)).to_series()

    def _to_timestamps(self, values: pl.Series, stream: RecordStream) -> pl.Series:
        if not (values.dtype.is_temporal() or values.dtype.is_numeric()):
            values = self._to_identifiers(values)
        zone = "UTC" if is_utc_column(stream.columns.get("time", "")) else self.settings.timezone
        times = parse_timestamps(values, zone, self.settings.day)
        self.bad_time_count += times.null_count() - values.null_count()
        return times


def _describe_columns(stream: RecordStream) -> str:
    names = {role: repr(name) for role, name in stream.columns.items()}
    roles = [role for role in COLUMN_ROLES if role in names or role not in PROFILE_ALIASES]
    return ", ".join(f"{role} = {names.get(role, 'none')}" for role in roles)


def _remove_nul(texts: pl.Series) -> pl.Series:
    """PostgreSQL rejects a NUL in text."""
    if texts.str.contains("\0", literal=True).any():
        return texts.str.replace_all("\0", "", literal=True)
    return texts
