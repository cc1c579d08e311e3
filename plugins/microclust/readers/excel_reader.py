"""Workbooks. Every visible sheet that holds comments is read."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import fastexcel
import polars as pl

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.column_mapping import SAMPLE_ROWS, map_columns
from microclust.readers.header_detection import find_header, infer_header_roles, make_column_names
from microclust.readers.source import RecordStream, make_truncation_error
from microclust.settings import ReaderSettings

HEAD_ROWS = 50
BATCH_ROWS = 100_000
# A cell beyond column Z that holds a value, rather than only a format.
CELL_BEYOND_Z = re.compile(rb'c r="([A-Z]{2,3})[0-9]+"[^/>]*>')
ROW_NUMBER = re.compile(rb'row r="([0-9]{1,9})"[^/>]*>')


def read_workbook(path: Path, settings: ReaderSettings) -> Iterator[RecordStream]:
    content = path.read_bytes()
    if content.startswith(b"PK"):
        _check_size_limits(path)
    try:
        workbook = fastexcel.read_excel(content)
        loaded = (
            workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in workbook.sheet_names
        )
        sheets = {
            sheet.name: sheet.to_polars()
            for sheet in loaded
            if sheet.visible == "visible" and sheet.width
        }
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise MicroclustError(f"It cannot be read as a workbook: {reason}") from None

    headers = {
        name: find_header(cells.head(HEAD_ROWS).rows(), settings) for name, cells in sheets.items()
    }
    roles = {
        name: set() if header is None else infer_header_roles(sheets[name].row(header), settings)
        for name, header in headers.items()
    }
    # A sheet of notes may have a heading such as "Comment", but not the other columns.
    best = max(roles.values(), key=lambda named: ("text" in named, len(named)), default=set())
    for name, cells in sheets.items():
        if roles[name] == best or ("text" in roles[name] and len(roles[name]) > 1):
            yield _read_sheet(name, cells, headers[name], settings)


def _read_sheet(
    sheet: str, cells: pl.DataFrame, header_index: int | None, settings: ReaderSettings
) -> RecordStream:
    names = make_column_names(
        [None] * cells.width if header_index is None else cells.row(header_index)
    )
    start = 0 if header_index is None else header_index + 1
    is_filled = cells.select(pl.any_horizontal(pl.all().str.contains(r"\S"))).to_series()
    positions = is_filled.arg_true()
    positions = positions.filter(positions >= start)
    rows = cells[positions].rename(dict(zip(cells.columns, names, strict=True)))
    columns = map_columns(rows.head(SAMPLE_ROWS).to_dict(as_series=False), settings)
    selected = pl.DataFrame(
        {"position": positions + 1} | {role: rows[name] for role, name in columns.items()}
    )
    return RecordStream(
        f"Excel (sheet {sheet})",
        names,
        columns,
        f"sheet {sheet}, row",
        selected.iter_slices(BATCH_ROWS),
    )


def _check_size_limits(path: Path) -> None:
    """A sheet is held in memory as a full rectangle, so one distant cell can allocate gigabytes."""
    try:
        with zipfile.ZipFile(path) as archive:
            if not {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                raise MicroclustError(
                    "It is a zip archive. Extract it, or read it as zip://*::PATH."
                )
            if sum(member.file_size for member in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
                limit = limits.format_byte_size(limits.MAX_WORKBOOK_BYTES)
                raise MicroclustError(
                    f"It decompresses to more than the limit of {limit}. Save it as CSV."
                )
            for name in archive.namelist():
                with archive.open(name) as member:
                    row_count, column_count = _measure_sheet(member)
                if row_count * column_count > limits.MAX_SHEET_CELLS:
                    raise MicroclustError(
                        f"A sheet spans {row_count:,} rows and {column_count:,} columns, over the "
                        f"limit of {limits.MAX_SHEET_CELLS:,} cells. Delete its distant cells, "
                        "or save it as CSV."
                    )
    except zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError:
        raise make_truncation_error("the workbook's archive is incomplete or corrupt") from None


def _measure_sheet(xml: IO[bytes]) -> tuple[int, int]:
    row_count, column_count, block = 0, 26, b""
    while data := xml.read(1 << 20):
        block = block[-200:] + data
        row_count = max([row_count, *map(int, ROW_NUMBER.findall(block))])
        for letters in set(CELL_BEYOND_Z.findall(block)):
            number = sum(
                (letter - ord("A") + 1) * 26**exponent
                for exponent, letter in enumerate(letters[::-1])
            )
            column_count = max(column_count, number)
    return row_count, column_count
