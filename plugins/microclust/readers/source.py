"""The interface between a source of comments and the code that validates them."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from microclust.errors import MicroclustError, RetryableError
from microclust.readers.column_aliases import Role
from microclust.settings import DailyRunSettings


@dataclass(frozen=True)
class RecordStream:
    """The records of one file, sheet or query, and how they are parsed."""

    format: str
    column_names: list[str]
    columns: dict[Role, str]
    """The name of the column that has each role."""
    position_unit: str
    """What `position` counts, such as "line"."""
    batches: Iterator[pl.DataFrame]
    """Frames of `position`, a column for each role in `columns`, and optionally `reason`.

    A record with a reason is rejected, and its `text` is the raw input at that position.
    """
    name: str = ""
    """The file or database, for error messages."""
    compression: str | None = None
    encoding: str | None = None
    get_bad_byte_count: Callable[[], int] = int
    """The number of undecodable bytes in the batches read so far."""


class CommentSource(Protocol):
    """Where a dump's records come from: files, standard input or a SQL query."""

    @property
    def name(self) -> str:
        """The location, without credentials, so that it can be logged and stored."""

    @property
    def fingerprint(self) -> str:
        """A key that two sources share only if they hold the same records."""

    def iter_streams(self, settings: DailyRunSettings) -> Generator[RecordStream]:
        """Yield the streams in order. A stream is readable until the next one is requested."""


def make_truncation_error(evidence: str) -> MicroclustError:
    return MicroclustError(f"The file is truncated: {evidence}. Export or copy it again.")


@contextmanager
def prefix_errors(name: str) -> Iterator[None]:
    """Prefix the message of an input error with the `name` of the input."""
    try:
        yield
    except RetryableError:
        raise  # It names what failed, and its type tells callers that a retry may succeed.
    except (MicroclustError, PermissionError, UnicodeError) as error:
        raise MicroclustError(f"{name}: {error}") from None
