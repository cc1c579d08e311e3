"""Pages of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass

from microclust.store.queries.rows import RowRange

PAGE_SIZE = 30


def get_row_range(page_number: int) -> RowRange:
    """Return the range of a page plus one row, which shows whether a next page exists."""
    return RowRange(limit=PAGE_SIZE + 1, offset=(page_number - 1) * PAGE_SIZE)


@dataclass(frozen=True)
class Page[T]:
    rows: Sequence[T]
    number: int
    """Starts at 1."""
    has_next: bool

    @property
    def is_past_end(self) -> bool:
        return self.number > 1 and not self.rows

    @classmethod
    def from_range(cls, rows: Sequence[T], number: int) -> Page[T]:
        """Build a page from the rows in `get_row_range(number)`."""
        return cls(rows[:PAGE_SIZE], number, has_next=len(rows) > PAGE_SIZE)

    @classmethod
    def from_all_rows(cls, rows: Sequence[T], number: int) -> Page[T]:
        limit, offset = get_row_range(number)
        return cls.from_range(rows[offset : offset + limit], number)
