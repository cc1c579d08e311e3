"""Converts between string columns and ragged arrays of code points."""

import numpy as np
import polars as pl
import pyarrow as pa

from microclust.runtime.array_types import Array
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray

_MAX_UTF8_LENGTH = 4


def decode_code_points(texts: pl.Series) -> RaggedArray:
    """Return one row of `uint32` code points for each of `texts`. A null gives an empty row."""
    texts = texts.fill_null("") if texts.has_nulls() else texts
    strings = texts.to_arrow(compat_level=pl.CompatLevel.oldest())
    _, offsets, utf8 = strings.buffers()
    code_points = RaggedArray.allocate(len(texts), utf8.size, np.uint32)
    byte_offsets = np.frombuffer(offsets, np.int64)[strings.offset :]
    _decode_utf8(np.frombuffer(utf8, np.uint8), byte_offsets, code_points)
    return code_points.trim_capacity()


def encode_code_points(texts: RaggedArray) -> pl.Series:
    """Return one string for each row of `uint32` code points, which must not be surrogates."""
    encoded = RaggedArray.allocate(texts.row_count, _MAX_UTF8_LENGTH * len(texts.values), np.uint8)
    _encode_utf8(texts, encoded)
    utf8, offsets = map(pa.py_buffer, encoded.trim_capacity())
    return pl.Series(pa.LargeStringArray.from_buffers(texts.row_count, offsets, utf8))


@kernel
def _decode_utf8(utf8: Array, byte_offsets: Array, texts: RaggedArray) -> None:
    """Decode each row of `utf8`, which Polars has validated."""
    end = 0
    for row in range(len(texts.offsets) - 1):
        index = byte_offsets[row]
        while index < byte_offsets[row + 1]:
            lead = utf8[index]
            if lead < 0x80:
                code, length = lead, 1
            elif lead < 0xE0:
                code, length = _append_bits(lead & 0x1F, utf8, index, 2), 2
            elif lead < 0xF0:
                code, length = _append_bits(lead & 0x0F, utf8, index, 3), 3
            else:
                code, length = _append_bits(lead & 0x07, utf8, index, 4), 4
            texts.values[end] = code
            index, end = index + length, end + 1
        texts.offsets[row + 1] = end


@kernel
def _append_bits(code: int, utf8: Array, start: int, length: int) -> int:
    """Append to `code` six bits from each continuation byte of the sequence at `start`."""
    for position in range(1, length):
        code = code << 6 | utf8[np.uint64(start + position)] & 0x3F
    return code


@kernel
def _encode_utf8(texts: RaggedArray, encoded: RaggedArray) -> None:
    """Encode each row. `encoded` must have `_MAX_UTF8_LENGTH` bytes for each code point."""
    end = 0
    for row in range(len(texts.offsets) - 1):
        for code in texts.values[texts.offsets[row] : texts.offsets[row + 1]]:
            if code < 0x80:
                end += _write_sequence(code, 0x00, encoded.values, end, 1)
            elif code < 0x800:
                end += _write_sequence(code, 0xC0, encoded.values, end, 2)
            elif code < 0x10000:
                end += _write_sequence(code, 0xE0, encoded.values, end, 3)
            else:
                end += _write_sequence(code, 0xF0, encoded.values, end, 4)
        encoded.offsets[row + 1] = end


@kernel
def _write_sequence(code: int, lead_bits: int, utf8: Array, start: int, length: int) -> int:
    """Write the `length` bytes of `code` at `start`, and return `length`."""
    utf8[np.uint64(start)] = lead_bits | code >> 6 * (length - 1)
    for position in range(1, length):
        utf8[np.uint64(start + position)] = 0x80 | code >> 6 * (length - 1 - position) & 0x3F
    return length
