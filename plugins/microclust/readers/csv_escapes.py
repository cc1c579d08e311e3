r"""The backslash escapes of `mysql --batch`, `INTO OUTFILE` and PostgreSQL's `COPY`.

Before parsing, each escape is masked as a backslash and a letter, so that the text is ordinary CSV
with one record on each line. The masks are decoded in the parsed cells.
"""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import polars as pl

from microclust.readers.decoding import TextFile, to_string_series

LETTER_ESCAPES = {
    **{r"\n": "\n", r"\r": "\r", r"\t": "\t", r"\b": "\b", r"\f": "\f", r"\v": "\v"},
    **{r"\0": "\0", r"\N": ""},
}
MASKED_NEWLINE = r"\L"
# A newline that is neither escaped nor after the quote, NULL or number that ends a row.
UNESCAPED_NEWLINE = re.compile(r'[^"\\N\d]\n')


@dataclass(frozen=True)
class BackslashEscapes:
    separator: str
    has_enclosing_quotes: bool
    """Whether quotes enclose cells, as with `ENCLOSED BY '"'`. Otherwise they are data."""
    has_crlf_newlines: bool

    def mask_block(self, block: bytes) -> bytes:
        masks = {
            "\\\r\n": rf"\r{MASKED_NEWLINE}",
            **{escape: escape for escape in LETTER_ESCAPES},
            **{"\\\n": MASKED_NEWLINE, "\\\r": r"\r", "\\\t": r"\t", '\\"': r"\Q", "\\\\": r"\B"},
            f"\\{self.separator}": r"\S",
            "\\": r"\B",
            **({"\r\n": "\r\n"} if self.has_crlf_newlines else {}),
            "\r": r"\r",
            **({} if self.has_enclosing_quotes else {'"': r"\Q"}),
        }
        masked = to_string_series(block).str.replace_many(masks, leftmost=True)
        return bytes(masked.cast(pl.Binary).item())

    def unmask_cells(self, cells: pl.Expr) -> pl.Expr:
        masks = {MASKED_NEWLINE: "\n", r"\Q": '"', r"\B": "\\", r"\S": self.separator}
        return cells.str.replace_many(LETTER_ESCAPES | masks)


def infer_backslash_escapes(
    file: TextFile, separator: str, width: int, mode: Literal["auto", "backslash", "none"]
) -> BackslashEscapes | None:
    """Return the file's escapes, or None if its backslashes are data."""
    if mode == "none":
        return None
    sample, block = "", b""
    for block in file.iter_blocks():
        if b"\\" in block:
            # Rewriting each pair as another escape leaves only backslashes that start one.
            block = block.replace(b"\\\\", rb"\b")
            # A writer that escapes doubles every other backslash, so one exception rules it out.
            if mode == "auto" and re.search(rf'\\[^nrtbfv0N\n\r\t"{separator}]'.encode(), block):
                return None
            if not sample and re.search(rb"\\[^N]", block):
                sample = block.decode()
    sample = sample or file.head
    escapes = BackslashEscapes(
        separator,
        has_enclosing_quotes=_has_enclosing_quotes(sample, separator),
        has_crlf_newlines=4 * sample.count("\r\n") > sample.count("\n"),
    )
    if mode == "backslash":
        return escapes
    ends_with_backslash = block.endswith((b"\\\n", b"\\\r\n"))
    return escapes if not ends_with_backslash and _is_escaped(sample, escapes, width) else None


def _has_enclosing_quotes(sample: str, separator: str) -> bool:
    """Only a writer that encloses cells escapes a quote, or has a quoted cell in every row."""
    row_count = sample.count("\n") - sample.count("\\\n")
    quoted_cell_count = len(re.findall(rf'(?m)(?:^|[{separator}])"', sample))
    return '\\"' in sample or quoted_cell_count >= max(0.9 * row_count, 2)


def _is_escaped(sample: str, escapes: BackslashEscapes, width: int) -> bool:
    """Decide for a sample in which every backslash could start an escape."""
    separator = escapes.separator
    cell_start = f"(?m)(?:^|[{separator}])"
    doubled_quote_count = len(re.findall(rf'{cell_start}"(?:[^"\\\n]|\\[^"\n])*+""', sample))
    bare_quote_count = len(re.findall(rf'{cell_start}[^"\n{separator}]++"', sample))
    if doubled_quote_count > bare_quote_count:
        return False
    if separator == "\t":
        has_evidence = bare_quote_count > 0 or re.search(r"\\[^N]", sample) is not None
    else:
        # Comments do contain `\n`, which CSV writers leave as it is, so that is no evidence.
        has_null = re.search(rf"{cell_start}\\N[{separator}\r\n]", sample) is not None
        is_like_outfile = escapes.has_enclosing_quotes and not UNESCAPED_NEWLINE.search(sample)
        has_evidence = has_null or (is_like_outfile and re.search(r"\\[\nb]", sample) is not None)
    if not has_evidence and "\\" not in sample:
        return False
    escaped_count, standard_count = (
        _count_bad_lines(text, separator, width)
        for text in (escapes.mask_block(sample.encode()).decode(), sample)
    )
    return escaped_count < standard_count or (escaped_count == standard_count and has_evidence)


def _count_bad_lines(sample: str, separator: str, width: int) -> int:
    """Count the lines in rows that are malformed or have another width."""
    lines = sample.replace("\r", "").split("\n")
    reader = csv.reader(lines, delimiter=separator, strict=True)
    good_count = 0
    while (start := reader.line_num) < len(lines):
        with suppress(csv.Error):
            if len(next(reader)) in (0, width):
                good_count += reader.line_num - start
    return len(lines) - good_count
