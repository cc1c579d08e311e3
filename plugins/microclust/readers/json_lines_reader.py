"""JSON Lines. Polars parses the flat records, and the `json` module the rest."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import polars as pl

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.column_aliases import COLUMN_ROLES
from microclust.readers.column_mapping import SAMPLE_ROWS
from microclust.readers.decoding import TextFile, split_lines
from microclust.readers.reply_flattening import (
    JSON_DECODER,
    NESTING_ERROR,
    REPLIES_KEY,
    JsonCommentExtractor,
    JsonRecord,
    make_rejected_record,
)
from microclust.readers.source import RecordStream, make_truncation_error
from microclust.settings import ReaderSettings

# What Polars misreads silently: nested replies, a lone surrogate, a long id written as a float.
SLOW_PATH_PATTERNS = (
    rf'(?i:{REPLIES_KEY.pattern}|\\u56de\\u590d|\\u8bc4\\u8bba)[^"]*"\s*:\s*(?:\[\s*)?\{{',
    r"\\u[dD][89abAB]..(?i:[^\\]|\\[^u]|\\u[^d]|\\ud[^c-f])",
    r"[0-9]{16}\.[0-9]",
)
MIN_BISECTION_LINES = 200


def is_json_lines(head: str) -> bool:
    """Whether complete objects are on lines of their own, outside any list or other object."""
    first, *others = head.strip().split("\n", 100)[:100]
    if not others or first.startswith("[") or first.rstrip().endswith(("[", "{", '",')):
        return False
    return any(re.fullmatch(r" ?\{.*\},?\s*", line) for line in (first, *others))


def read_json_lines(file: TextFile, settings: ReaderSettings) -> RecordStream:
    extractor = JsonCommentExtractor(settings)
    blocks = _iter_numbered_lines(file)
    first = next(blocks)
    extractor.infer_columns(_sample_records(first, extractor))
    batches = (_parse_batch(lines, extractor) for lines in chain([first], blocks))
    return RecordStream("JSON Lines", extractor.column_names, extractor.columns, "line", batches)


def _iter_numbered_lines(file: TextFile) -> Iterator[pl.DataFrame]:
    line_number = 1
    for block in file.iter_blocks():
        lines = split_lines(block).str.strip_chars(" \t\r\0\ufeff").str.strip_suffix(",")
        if (
            not file.ends_with_newline
            and lines[0]
            and isinstance(_decode_line(lines[0]), JsonRecord)
        ):
            raise make_truncation_error(f"line {line_number:,} ends inside a record")
        numbers = pl.int_range(line_number, line_number + len(lines), eager=True)
        yield pl.DataFrame({"position": numbers, "line": lines}).filter(lines != "")
        line_number += len(lines)


def _decode_line(line: str) -> Any:
    """Return the line's value, or a rejected record."""
    try:
        return JSON_DECODER.decode(line)
    except json.JSONDecodeError as error:
        return make_rejected_record(
            line, f"The line is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
        )
    except RecursionError:
        return make_rejected_record(line, NESTING_ERROR)


def _extract_line_records(line: str, extractor: JsonCommentExtractor) -> list[JsonRecord]:
    value = _decode_line(line)
    if isinstance(value, JsonRecord):
        return [value]
    if not isinstance(value, dict | list):
        return [make_rejected_record(line, "The line is not a JSON object")]
    try:
        return extractor.extract_records(value)
    except MicroclustError:
        return [make_rejected_record(line, NESTING_ERROR)]


def _sample_records(lines: pl.DataFrame, extractor: JsonCommentExtractor) -> Iterator[JsonRecord]:
    for line in lines["line"].gather_every(len(lines) // SAMPLE_ROWS + 1):
        yield from _extract_line_records(line, extractor)


def _parse_batch(lines: pl.DataFrame, extractor: JsonCommentExtractor) -> pl.DataFrame:
    if "text" not in extractor.columns:
        extractor.infer_columns(_sample_records(lines, extractor))
    elif len(extractor.columns) < len(COLUMN_ROLES):
        # An optional field may first appear late in the file.
        for record in _sample_records(lines, extractor):
            for role, name in record.columns.items():
                if name not in extractor.column_names:
                    extractor.columns.setdefault(role, name)

    parsed = pl.DataFrame(schema={"position": pl.Int64})
    if "text" in extractor.columns:
        flat_lines = lines.filter(~_needs_slow_path(lines["line"], extractor.columns["text"]))
        parsed = pl.concat([parsed, *_parse_with_polars(flat_lines, extractor)], how="diagonal")
    if len(parsed) == len(lines):
        return parsed
    other_lines = lines.join(parsed, on="position", how="anti", maintain_order="left").iter_rows()
    other_records = extractor.make_batch(
        (position, record)
        for position, line in other_lines
        for record in _extract_line_records(line, extractor)
    )
    return pl.concat([parsed, other_records], how="diagonal").sort("position", maintain_order=True)


def _needs_slow_path(lines: pl.Series, text_column: str) -> pl.Series:
    name = text_column.rpartition(".")[2]
    keys = {re.escape(json.dumps(name, ensure_ascii=is_ascii)[1:-1]) for is_ascii in (True, False)}
    listed_text = rf'\[\s*\{{.*(?i:text|content|body|message|内容|{"|".join(keys)})"\s*:'
    line = pl.col("line")
    flags = [line.str.contains(pattern) for pattern in (*SLOW_PATH_PATTERNS, listed_text)]
    # Polars follows nesting until its stack overflows.
    bracket_count = sum(line.str.count_matches(bracket, literal=True) for bracket in "[{")
    needs_slow_path = pl.any_horizontal(
        *flags, bracket_count > limits.MAX_NESTING_DEPTH, ~line.str.starts_with("{")
    )
    return lines.to_frame().select(needs_slow_path).to_series()


def _parse_with_polars(
    lines: pl.DataFrame, extractor: JsonCommentExtractor
) -> Iterator[pl.DataFrame]:
    """Yield the records that Polars parses correctly. One bad line fails the call, so bisect."""
    if lines.is_empty():
        return
    paths = {role: name.split(".") for role, name in extractor.columns.items()}
    try:
        data = lines["line"].str.join("\n").cast(pl.Binary).item()
        records = pl.read_ndjson(data, schema=_make_schema(list(paths.values())))
        records = records.select(**{role: _select_field(path) for role, path in paths.items()})
        records = records.hstack([lines["position"]])
    except pl.exceptions.PolarsError:
        if len(lines) >= MIN_BISECTION_LINES:
            for half in lines.iter_slices(len(lines) // 2 + 1):
                yield from _parse_with_polars(half, extractor)
        return
    # Polars turns a list or an object into text, and gives null for a name that has a dot in it.
    is_nested = pl.any_horizontal(
        pl.col(role).str.contains(r'^(?:\{["}]|\[["{\[\]0-9])') for role in paths
    )
    is_missing = pl.col("text").is_null()
    for role, path in paths.items():
        if len(path) > 1:
            is_missing |= pl.col(role).is_null()
    yield records.filter(~is_missing & ~is_nested.fill_null(False))


def _make_schema(paths: list[list[str]]) -> dict[str, Any]:
    children = {key: [rest for first, *rest in paths if first == key and rest] for key, *_ in paths}
    return {
        key: pl.Struct(_make_schema(subpaths)) if subpaths else pl.String
        for key, subpaths in children.items()
    }


def _select_field(path: list[str]) -> pl.Expr:
    field = pl.col(path[0])
    for name in path[1:]:
        field = field.struct.field(name)
    return field.cast(pl.String)
