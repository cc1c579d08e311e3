"""CSV, TSV and plain lines: finds the separator and the header."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import polars as pl

from microclust.readers.column_mapping import SAMPLE_ROWS, get_column_overrides, map_columns
from microclust.readers.csv_escapes import infer_backslash_escapes
from microclust.readers.csv_records import CsvLayout, RecordParser
from microclust.readers.decoding import TextFile, split_lines
from microclust.readers.header_detection import (
    find_header,
    infer_header_roles,
    is_number_or_date,
    make_column_names,
)
from microclust.readers.source import RecordStream
from microclust.settings import ReaderSettings

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", "\x01": "Ctrl-A"}
# For a table of one column, whose commas belong to the comments.
NO_SEPARATOR = "\x1f"
HEAD_LINES = 50
HEAD_LINE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Candidate:
    """The layout that one separator gives to the first lines, and how well it fits them."""

    layout: CsvLayout
    role_count: int
    """The number of column roles that the header names."""
    consistency: float
    """The fraction of the rows below the header that have its width."""
    has_typed_column: bool
    """Whether some column holds a number or a date in every row."""


def read_csv_or_lines(file: TextFile, suffixes: set[str], settings: ReaderSettings) -> RecordStream:
    """Read plain lines only if neither the name, the settings nor the content indicate a table."""
    expects_table = bool(suffixes & {".csv", ".tsv"} or get_column_overrides(settings))
    # An escaped separator or newline must not count as one.
    head = re.sub(r'\\[\\\n\t,"]', "_", file.head)
    lines = [line[:HEAD_LINE_CHARACTERS] for line in head.split("\n", HEAD_LINES)[:HEAD_LINES]]
    candidates = [_evaluate_separator(lines, separator, settings) for separator in SEPARATORS]
    if tables := [candidate for candidate in candidates if _is_table(candidate, expects_table)]:
        best = max(tables, key=lambda table: (table.role_count, table.consistency))
    elif expects_table:
        best = _evaluate_separator(lines, NO_SEPARATOR, settings)
    else:
        return RecordStream("plain lines", [], {"text": "the line"}, "line", _iter_lines(file))
    return _read_table(file, best.layout, settings)


def _read_table(file: TextFile, layout: CsvLayout, settings: ReaderSettings) -> RecordStream:
    names = make_column_names(layout.header)
    escapes = infer_backslash_escapes(file, layout.separator, len(names), settings.escapes)
    traits = SEPARATORS.get(layout.separator, "one column")
    format_name = f"CSV ({traits}, backslash escapes)" if escapes else f"CSV ({traits})"
    frames = RecordParser(layout, escapes).iter_frames(file)
    if (first := next(frames, None)) is None:
        return RecordStream(format_name, names, {}, "line", iter(()))

    cells = dict(zip(names, map(pl.col, layout.cell_columns), strict=True))
    sample = first.filter(pl.col("reason").is_null()).head(SAMPLE_ROWS).select(**cells)
    columns = map_columns(sample.to_dict(as_series=False), settings)
    selection: dict[str, pl.Expr] = {role: cells[name] for role, name in columns.items()}
    selection["text"] = pl.coalesce("raw_line", selection["text"])
    batches = (frame.select("position", "reason", **selection) for frame in chain([first], frames))
    return RecordStream(format_name, names, columns, "line", batches)


def _evaluate_separator(lines: list[str], separator: str, settings: ReaderSettings) -> Candidate:
    rows = [next(_parse_rows([line], separator), []) for line in lines]
    header_index = find_header(rows, settings)
    start = 0 if header_index is None else header_index + 1
    # Line by line, a quoted newline splits a row. Across lines, a stray quote joins rows.
    parses = [
        [row for row in parse if any(map(str.strip, row))]
        for parse in (rows[start:], _parse_rows(lines[start:], separator))
    ]
    widths = Counter(len(row) for row in parses[1])
    header = rows[start - 1] if start else [""] * max(widths, key=widths.__getitem__, default=1)
    consistency = max(
        sum(len(row) == len(header) for row in parse) / len(parse) if parse else 1
        for parse in parses
    )
    columns = zip(*parses[1], strict=False)
    has_typed_column = len(parses[1]) > 1 and any(all(map(is_number_or_date, c)) for c in columns)
    named_count = sum(1 for cell in header if cell.strip()) or len(header)
    is_padded = 0 < named_count - 1 <= lines[max(start - 1, 0)].count(f"{separator} ")
    layout = CsvLayout(separator, header, start, is_padded)
    return Candidate(
        layout, len(infer_header_roles(header, settings)), consistency, has_typed_column
    )


def _parse_rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        cleaned = (line.replace("\r", "") for line in lines)
        yield from csv.reader(cleaned, delimiter=separator, skipinitialspace=True)


def _is_table(candidate: Candidate, expects_table: bool) -> bool:
    layout, role_count = candidate.layout, candidate.role_count
    if layout.width < 2:
        return False
    starts_with_header = layout.header_line_count == 1
    if expects_table:
        return role_count > 1 or candidate.consistency > 0.5 or starts_with_header
    if role_count:
        return candidate.consistency > 0.8 or (role_count > 1 and starts_with_header)
    # Prose has commas, but no column of dates, nor the same number of tabs on every line.
    is_tabulated = candidate.consistency == 1 and layout.separator in "\t\x01"
    return is_tabulated or (candidate.has_typed_column and candidate.consistency > 0.5)


def _iter_lines(file: TextFile) -> Iterator[pl.DataFrame]:
    line_number = 1
    for block in file.iter_blocks():
        lines = split_lines(block).str.strip_chars_end("\r")
        yield lines.to_frame("text").with_row_index("position", line_number)
        line_number += len(lines)
