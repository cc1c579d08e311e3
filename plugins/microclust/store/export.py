"""CSV, JSON Lines and id list encoders for exported rows."""

import codecs
from collections.abc import Iterable, Iterator

import polars as pl

EXCEL_CELL_LENGTH = 32_767
"""In UTF-16 code units. Excel spills the rest of a longer cell into rows of its own."""

_FORMULA_PATTERN = r"^\s*[=+\-@＝＋－＠]"
# What a spreadsheet would evaluate as a formula, or convert to a number, date or boolean.
_COERCED_TEXT_PATTERN = _FORMULA_PATTERN + (
    r"|^[\s\d.,:/%()$¥￥€£eE+\-年月日时分秒]*\d[\s\d.,:/%()eE+\-年月日时分秒]*$"
    r"|^(?i:true|false|[a-z]{3,9}[ /-]?\d{1,4}|\d{1,2}[ /-]?[a-z]{1,9})$"
)


def encode_csv(frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    """Encode `frames` as CSV for Excel, which needs a byte-order mark to detect UTF-8.

    Text that Excel would evaluate or convert, such as `=1+1` or a 19-digit id, is prefixed with a
    tab. The tab is invisible in the cell and keeps the value a string. A text over
    `EXCEL_CELL_LENGTH` is truncated, and ends in an ellipsis.
    """
    yield codecs.BOM_UTF8
    escaped = _escape_cells(pl.selectors.string(), _COERCED_TEXT_PATTERN)
    for index, frame in enumerate(frames):
        yield (
            frame.with_columns(escaped)
            .with_columns(pl.selectors.string().map_batches(_truncate_cells, pl.String))
            .write_csv(
                include_header=index == 0,
                line_terminator="\r\n",
                quote_style="non_numeric",
                datetime_format="%FT%TZ",
            )
            .encode()
        )


def encode_script_csv(frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    """Encode `frames` as plain CSV. Only a formula is escaped, and never in `comment_id`."""
    escaped = _escape_cells(pl.selectors.string().exclude("comment_id"), _FORMULA_PATTERN)
    for index, frame in enumerate(frames):
        escaped_frame = frame.with_columns(escaped)
        yield escaped_frame.write_csv(include_header=index == 0, datetime_format="%FT%TZ").encode()


def encode_ids(comment_ids: pl.Series) -> bytes:
    """Encode one id on each line. CSV quoting keeps an id with a line break from becoming two."""
    return comment_ids.to_frame().write_csv(include_header=False, separator="\t").encode()


def encode_json_lines(frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    """Encode `frames` as JSON Lines, with every text exactly as stored."""
    return (frame.write_ndjson().encode() for frame in frames)


def _escape_cells(text: pl.Expr, pattern: str) -> pl.Expr:
    return pl.when(text.str.contains(pattern)).then("\t" + text).otherwise(text).name.keep()


def _truncate_cells(texts: pl.Series) -> pl.Series:
    # UTF-8 never has fewer bytes than UTF-16 has code units.
    indices = (texts.str.len_bytes() > EXCEL_CELL_LENGTH).arg_true()
    if indices.is_empty():
        return texts
    return texts.clone().scatter(indices, list(map(_truncate_cell, texts.gather(indices))))


def _truncate_cell(text: str) -> str:
    encoded = text.encode("utf-16-le")
    if len(encoded) <= 2 * EXCEL_CELL_LENGTH:
        return text
    return encoded[: 2 * (EXCEL_CELL_LENGTH - 1)].decode("utf-16-le", errors="ignore") + "…"
