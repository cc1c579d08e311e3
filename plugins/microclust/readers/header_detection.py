"""Finds the header row of a CSV file or a sheet, and names its columns."""

import re
from collections.abc import Sequence

from microclust.errors import MicroclustError
from microclust.readers import limits
from microclust.readers.column_aliases import Role, infer_column_role
from microclust.readers.column_mapping import find_column, get_column_overrides, strip_table_name
from microclust.settings import ReaderSettings

type Row = Sequence[str | None]

NUMBER_OR_DATE = re.compile(r"\s*-?\d[\d\s:./TZ+-]*")


def is_number_or_date(cell: str | None) -> bool:
    return NUMBER_OR_DATE.fullmatch(cell or "") is not None


def infer_header_roles(row: Row, settings: ReaderSettings) -> set[Role]:
    """Return the roles that `row` would name if it were the header."""
    cells = [cell for cell in row if cell and len(cell) < 100]
    overridden = {
        role
        for role, name in get_column_overrides(settings).items()
        if not name.isdecimal() and find_column(cells, name)
    }
    matches = map(infer_column_role, strip_table_name(cells))
    return overridden | {match[0] for match in matches if match}


def find_header(rows: Sequence[Row], settings: ReaderSettings) -> int | None:
    """Return the index of the row that names the most roles, which may be below a title."""
    header_index, max_role_count, max_width, follows_empty_row = None, 0, 0, False
    for index, row in enumerate(rows):
        width = sum(1 for cell in row if cell and cell.strip())
        role_count = len(infer_header_roles(row, settings))
        # A single alias may be a comment. It is a header only where a table could start.
        starts_table = width > max_width or (follows_empty_row and index <= 3)
        is_better = role_count > max_role_count and (role_count > 1 or starts_table)
        if is_better and not _is_data_row(row, rows[index + 1 :] or rows[:index]):
            header_index, max_role_count = index, role_count
        max_width, follows_empty_row = max(max_width, width), width == 0
    return header_index


def make_column_names(header: Row) -> list[str]:
    """Return a unique name for each column. An unnamed column is named by its number."""
    if len(header) > limits.MAX_COLUMNS:
        raise MicroclustError(
            f"It has {len(header):,} columns. The limit is {limits.MAX_COLUMNS:,}."
        )
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = (cell or "").strip() or str(number)
        names.append(f"{name} ({number})" if name in names else name)
    return names


def _is_data_row(row: Row, other_rows: Sequence[Row]) -> bool:
    """Whether `row` has numbers or dates in just the columns where most other rows have them."""

    def find_typed_columns(cells: Row) -> set[int]:
        return {index for index, cell in enumerate(cells) if is_number_or_date(cell)}

    typed_columns = find_typed_columns(row)
    peers = [find_typed_columns(other) for other in other_rows if len(other) == len(row)]
    return bool(typed_columns) and 2 * peers.count(typed_columns) >= max(len(peers), 1)
