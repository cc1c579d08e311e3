"""Decodes a text file into blocks of valid UTF-8."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import chardet
import polars as pl

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.source import make_truncation_error

BLOCK_CHARACTERS = 2 << 20
HEAD_CHARACTERS = 1 << 20
# Among all code pages, some wrong one fits a few lines of spam best.
DETECTED_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("gb18030", "big5", "cp1252"),
)
# Files labelled GBK or GB2312 contain characters that only their superset has.
SUPERSETS = {"gbk": "gb18030", "gb2312": "gb18030"}
# A higher rate of bad bytes means that the detected encoding is wrong.
MAX_BAD_BYTE_RATE = 0.001
# What the error handler `surrogateescape` substitutes for a bad byte. Valid text has none.
BAD_BYTE = re.compile("[\udc80-\udcff]")

# Unlike `surrogateescape`, this handler also accepts bad bytes below 128, as UTF-16 has.
codecs.register_error(
    "microclust.mark_bad_bytes",
    lambda error: ("\udcff" * (error.end - error.start), error.end),
)


class TextFile:
    """A local text file. Each bad byte is replaced by U+FFFD, and counted."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        self.encoding = encoding or detect_encoding(path)
        self.is_encoding_detected = encoding is None
        self.bad_byte_count = 0
        self.ends_with_newline = True
        """Valid once `iter_blocks` has yielded the last block."""
        self._open = partial(
            path.open,
            encoding=SUPERSETS.get(self.encoding, self.encoding),
            errors="microclust.mark_bad_bytes",
        )
        with self._open(newline="") as file:
            head = BAD_BYTE.sub("\ufffd", file.read(HEAD_CHARACTERS)).removeprefix("\ufeff")
        # Excel for Mac ends lines with CR. In any other file, a lone CR is part of a comment.
        has_cr_newlines = re.match(r"[^\r\n]*+\r++[^\n]", head)
        self._newline = None if has_cr_newlines else ""
        self.head = re.sub(r"\r\n?", "\n", head) if has_cr_newlines else head
        """The start of the text, from which to infer the format."""

    def iter_blocks(self, terminator: bytes = b"\n") -> Iterator[bytes]:
        """Yield the text in blocks that end with `terminator`; the last ends with a newline."""
        remainder = b""
        for chunk in self._iter_chunks():
            end = chunk.rfind(terminator) + 1
            first_size = len(remainder) + (chunk.find(terminator) if end else len(chunk))
            if first_size > limits.MAX_RECORD_BYTES:
                limit = limits.format_byte_size(limits.MAX_RECORD_BYTES)
                raise MicroclustError(f"A record is longer than the limit of {limit}.")
            if end:
                yield remainder + memoryview(chunk)[:end]
                remainder = b""
            remainder += chunk[end:]
        # DOS tools end a file with Ctrl-Z.
        if remainder := remainder.rstrip(b"\x1a"):
            self.ends_with_newline = False
            yield remainder + b"\n"

    def _iter_chunks(self) -> Iterator[bytes]:
        self.bad_byte_count, self.ends_with_newline = 0, True
        with self._open(newline=self._newline) as file:
            text = file.read(BLOCK_CHARACTERS).removeprefix("\ufeff")
            while text:
                yield self._encode_utf8(text)
                last_character, text = text[-1], file.read(BLOCK_CHARACTERS)
                if not text and BAD_BYTE.match(last_character):
                    raise make_truncation_error("it ends inside a multibyte character")

    def _encode_utf8(self, text: str) -> bytes:
        try:
            return text.encode()
        except UnicodeEncodeError:
            text, count = BAD_BYTE.subn("\ufffd", text)
        self.bad_byte_count += count
        if self.is_encoding_detected and count > max(MAX_BAD_BYTE_RATE * len(text), 10):
            raise MicroclustError(
                f"{count:,} bytes are not valid {self.encoding}: the file is not text, or has "
                "another encoding, or mixes two. Pass --encoding, such as utf-8 or gb18030, and "
                "bad bytes will be replaced and counted."
            )
        return text.encode()


def detect_encoding(path: Path) -> str:
    detection = chardet.detect(
        _read_encoding_sample(path), include_encodings=DETECTED_ENCODINGS, no_match_encoding=None
    )
    return codecs.lookup(detection["encoding"] or "utf-8").name


def _read_encoding_sample(path: Path) -> bytes:
    """Start near the first non-ASCII byte, since what precedes it fits most encodings."""
    with path.open("rb") as file:
        # Chunks are a multiple of 4 bytes, which keeps UTF-16 and UTF-32 aligned.
        chunks = iter(partial(file.read, 256), b"")
        if not (sample := next((chunk for chunk in chunks if not chunk.isascii()), b"")):
            file.seek(0)
        return sample + file.read(chardet.DEFAULT_MAX_BYTES)


def decode_utf8(data: bytes) -> tuple[str, int]:
    """Return the text, with U+FFFD for each bad byte, and the number of bad bytes."""
    return BAD_BYTE.subn("\ufffd", data.decode(errors="surrogateescape"))


def to_string_series(block: bytes) -> pl.Series:
    """Wrap `block` as one value, for Polars' linear-time string kernels."""
    return pl.Series([block]).cast(pl.String)


def split_lines(block: bytes) -> pl.Series:
    """Return the lines of `block` without their LF, but with any CR."""
    lines: pl.Series = to_string_series(block).str.split("\n").item()
    return lines.head(len(lines) - 1).alias("line")
