"""Parses CSV records so that a malformed row affects no other row.

A lenient parser takes a stray quote for the start of a cell, and silently swallows the rows after
it. So pyarrow gets only text that conforms to RFC 4180. The rest goes to the strict mode of the
`csv` module, which restarts at the next line after each error.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import polars as pl
import pyarrow as pa
import pyarrow.csv

from microclust.readers import limits
from microclust.readers.csv_escapes import MASKED_NEWLINE, BackslashEscapes
from microclust.readers.decoding import TextFile, to_string_series
from microclust.readers.source import make_truncation_error

# The `csv` module ends a row at a lone CR. Decoded text never contains this substitute.
MASKED_CR = "\udc0d"
MAX_RETRY_LINES = 100
"""The most lines that a record can span if a first attempt to parse them failed."""

# The default, 128 KiB, is less than the longest comment.
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class CsvLayout:
    separator: str
    header: list[str]
    """The header's cells, or empty strings if the file has no header."""
    header_line_count: int
    """The number of lines above the first record."""
    is_padded: bool
    """Whether a space follows each separator."""

    @property
    def width(self) -> int:
        return len(self.header)

    @cached_property
    def min_width(self) -> int:
        """A record may omit trailing columns that have no name."""
        named = (number for number, cell in enumerate(self.header, 1) if cell.strip())
        return max(named, default=self.width)

    @cached_property
    def cell_columns(self) -> list[str]:
        return [f"cell_{index}" for index in range(self.width)]


class RecordParser:
    """Parses one file into frames of `position`, `reason`, `raw_line` and `cell_columns`.

    `reason` and `raw_line` are null except for rejected lines, whose cells are null.
    """

    def __init__(self, layout: CsvLayout, escapes: BackslashEscapes | None) -> None:
        self.layout = layout
        self.escapes = escapes
        self._line_number = layout.header_line_count + 1
        self._has_standard_quoting = False
        separator = f"\\x{ord(layout.separator):02x}"
        cell = rf'(?:"(?:[^"]|"")*"|[^"{separator}\r\n][^{separator}\r\n]*)?'
        self._conforming_rows = rf"^(?:{cell}(?:{separator}{cell})*\r?\n)*"
        # A cell that had to be quoted and was: evidence that a CSV library wrote the file.
        self._standard_quoting = (
            rf'(?m)(?:^|{separator})"[^"\n{separator}]*(?:""|{separator})'
            rf'(?:[^"\n]|"")*"(?:{separator}|\r?$)'
        )

    def iter_frames(self, file: TextFile) -> Iterator[pl.DataFrame]:
        blocks = file.iter_blocks()
        first_block = next(blocks, b"")
        for _ in range(self.layout.header_line_count):
            first_block = first_block.partition(b"\n")[2] or next(blocks, b"")
        remainder = b""
        for block in chain([first_block], blocks):
            text = remainder + (self.escapes.mask_block(block) if self.escapes else block)
            conforming, text = self._parse_conforming_prefix(text)
            recovered, remainder = self._parse_with_recovery(text, file, is_final=False)
            yield from self._clean_frames(conforming, recovered)
        recovered, remainder = self._parse_with_recovery(remainder, file, is_final=True)
        if remainder:
            raise make_truncation_error(f"line {self._line_number:,} ends inside a row")
        yield from self._clean_frames(recovered)

    def _parse_conforming_prefix(self, text: bytes) -> tuple[pl.DataFrame, bytes]:
        """Return the records that pyarrow can parse safely, and the text after them."""
        layout, series = self.layout, to_string_series(text)
        self._has_standard_quoting |= series.str.contains(self._standard_quoting).item()
        size = series.str.extract(self._conforming_rows, 0).str.len_bytes().item()
        if layout.is_padded:
            return pl.DataFrame(), text
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(memoryview(text)[:size]),
                pyarrow.csv.ReadOptions(
                    column_names=layout.cell_columns, block_size=size + 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=layout.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(layout.cell_columns, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            return pl.DataFrame(), text  # A row has the wrong width, or there is no row.
        has_quoted_newlines = text.count(b"\n", 0, size) > len(table)
        if has_quoted_newlines and not self._has_standard_quoting:
            return pl.DataFrame(), text  # They may be rows between two stray quotes.

        newlines = ["\n", MASKED_NEWLINE] if self.escapes else ["\n"] * has_quoted_newlines
        frame = pl.DataFrame(table)
        line_counts = frame.select(
            pl.sum_horizontal(
                pl.repeat(1, pl.len(), dtype=pl.Int64),
                *(pl.all().str.count_matches(newline, literal=True) for newline in newlines),
            )
        ).to_series()
        positions = line_counts.cum_sum() - line_counts + self._line_number
        self._line_number += int(line_counts.sum())
        null = pl.lit(None, pl.String)
        return frame.with_columns(position=positions, reason=null, raw_line=null), text[size:]

    def _parse_with_recovery(
        self, text: bytes, file: TextFile, is_final: bool
    ) -> tuple[pl.DataFrame, bytes]:
        """Return the records, and the text of a last record that is incomplete."""
        masked_text = re.sub(r"\r++\n?", _mask_inner_returns, text.decode())
        *lines, tail = masked_text.split("\n")
        lines = [f"{line}\n" for line in lines]
        rows: list[list[int | str | None]] = []
        index = failed_until = 0
        while index < len(lines):
            # Without this limit, reparsing the lines of a failed attempt takes quadratic time.
            stop = index + MAX_RETRY_LINES if index < failed_until else len(lines)
            cells, line_count = self._parse_strict_csv(lines, index, stop)
            if cells is None:
                failed_until = max(failed_until, index + line_count)
                has_open_quote = index + line_count > len(lines)
                has_escaped_quote = any('\\"' in line for line in lines[index : index + line_count])
                is_near_end = index + MAX_RETRY_LINES > len(lines)
                may_continue = not is_final and (
                    has_open_quote or (has_escaped_quote and is_near_end)
                )
                if may_continue and sum(map(len, lines[index:])) <= limits.MAX_RECORD_BYTES:
                    break
                cells, line_count = self._repair_record(lines, index, has_escaped_quote)
                is_incomplete = has_open_quote or len(cells) < self.layout.min_width
                is_unterminated = index == len(lines) - 1 and not file.ends_with_newline
                if is_incomplete and is_unterminated and not _is_empty(cells):
                    break
            record_text = "".join(lines[index : index + line_count])
            rows.append(self._make_row(cells, record_text))
            self._line_number += line_count
            self._line_number += record_text.count(MASKED_NEWLINE) if self.escapes else 0
            index += line_count
        names = ["reason", "raw_line", *self.layout.cell_columns]
        schema = pl.Schema({"position": pl.Int64} | dict.fromkeys(names, pl.String))
        remainder = "".join([*lines[index:], tail]).replace(MASKED_CR, "\r").encode()
        return pl.DataFrame(rows, schema, orient="row"), remainder

    def _make_row(self, cells: list[str], record_text: str) -> list[int | str | None]:
        width = self.layout.width
        if MASKED_CR in record_text:
            cells = [cell.replace(MASKED_CR, "\r") for cell in cells]
            record_text = record_text.replace(MASKED_CR, "\r")
        if self._has_valid_width(cells) or _is_empty(cells):
            return [self._line_number, None, None, *cells[:width], *[""] * (width - len(cells))]
        reason = f"The row should have {width} cells and has {len(cells)}"
        return [self._line_number, reason, record_text.rstrip("\r\n"), *[None] * width]

    def _parse_strict_csv(
        self, lines: list[str], start: int, stop: int
    ) -> tuple[list[str] | None, int]:
        """Return the cells of the record at `lines[start]`, or None, and the lines consumed.

        If a quoted cell is still open at `stop`, the count is one too many.
        """
        # The extra line lets an error at the end of the text be told from one in its last line.
        source = chain(map(lines.__getitem__, range(start, min(stop, len(lines)))), [""])
        reader = csv.reader(
            source,
            delimiter=self.layout.separator,
            skipinitialspace=self.layout.is_padded,
            strict=True,
        )
        with suppress(csv.Error):
            cells = next(reader)
            record_lines = lines[start : start + reader.line_num]
            if self._has_valid_width(cells) and not self._are_separate_rows(record_lines):
                return cells, reader.line_num
        return None, reader.line_num

    def _repair_record(
        self, lines: list[str], start: int, has_escaped_quote: bool
    ) -> tuple[list[str], int]:
        """Return the likeliest cells of a malformed record, and its number of lines."""
        if has_escaped_quote:
            # Spark and PHP write \" for "", and leave other backslashes as they are.
            standard_lines = [
                re.sub(r'\\(["\\])', lambda match: match[1].replace('"', '""'), line)
                for line in lines[start : start + MAX_RETRY_LINES]
            ]
            cells, line_count = self._parse_strict_csv(standard_lines, 0, MAX_RETRY_LINES)
            if cells is not None:
                return cells, line_count
        # Otherwise the writer escaped nothing, so the record is one line.
        separator = self.layout.separator
        cells = lines[start].rstrip("\r\n").split(separator)
        if self.layout.is_padded:
            cells = [cell.lstrip(" ") for cell in cells]
        surplus = len(cells) - self.layout.width
        for first in range(self.layout.width if surplus > 0 else 0):
            merged = separator.join(cells[first : first + surplus + 1]).strip(" ")
            if merged.startswith('"') and merged.endswith('"') and not _is_quoted(cells[first]):
                before, after = cells[:first], cells[first + surplus + 1 :]
                return [
                    *map(_unquote_cell, before),
                    _unquote_cell(merged, True),
                    *map(_unquote_cell, after),
                ], 1
        return list(map(_unquote_cell, cells)), 1

    def _has_valid_width(self, cells: list[str]) -> bool:
        surplus = cells[self.layout.width :]
        return len(cells) >= self.layout.min_width and not any(map(str.strip, surplus))

    def _are_separate_rows(self, lines: list[str]) -> bool:
        """Whether the lines of one record are really rows between two stray quotes."""
        if len(lines) < 2 or self._has_standard_quoting:
            return False
        rows = [line.split(self.layout.separator) for line in lines if line.strip()]
        full_rows = [row for row in rows if len(row) == self.layout.width]
        if len(full_rows) < 2 or 2 * len(full_rows) <= len(rows):
            return False
        # An id or a time has digits, in the same pattern in every row.
        patterns = (
            {re.sub(r"[0-9][0-9a-f]*", "0", cell) for cell in column}
            for column in zip(*full_rows, strict=True)
        )
        return any(len(pattern) == 1 and "0" in pattern.pop() for pattern in patterns)

    def _clean_frames(self, *frames: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """Drop empty rows and repeated headers, as concatenated files have, and decode escapes."""
        cells = pl.col(self.layout.cell_columns)
        is_record = pl.any_horizontal(cells.str.contains(r"[^\s\x00]"))
        # The first cell of a repeated header may follow a byte-order mark.
        _, *header = zip(self.layout.cell_columns, self.layout.header, strict=True)
        if any(cell for _, cell in header):
            is_record &= pl.any_horizontal(
                ~pl.col("cell_0").str.contains(self.layout.header[0], literal=True),
                *(pl.col(column) != cell for column, cell in header),
            )
        for frame in filter(len, frames):
            if len(records := frame.filter(is_record | pl.col("reason").is_not_null())):
                yield (
                    records.with_columns(self.escapes.unmask_cells(cells))
                    if self.escapes
                    else records
                )


def _mask_inner_returns(match: re.Match[str]) -> str:
    return match[0] if match[0].endswith("\n") else MASKED_CR * len(match[0])


def _is_empty(cells: list[str]) -> bool:
    return not "".join(cells).replace("\0", "").strip()


def _is_quoted(cell: str) -> bool:
    return re.fullmatch(r'"(?:[^"]|"")*+" *', cell) is not None


def _unquote_cell(cell: str, is_enclosed: bool = False) -> str:
    return cell.rstrip(" ")[1:-1].replace('""', '"') if is_enclosed or _is_quoted(cell) else cell
