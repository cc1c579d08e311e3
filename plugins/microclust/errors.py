"""The exceptions that users see as a message, without a traceback."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UNWRITABLE_ERRNOS = (errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST)


class MicroclustError(Exception):
    """An error that the user can correct. The message names the cause and the remedy."""


class NotFoundError(MicroclustError):
    """A requested run, cluster, campaign, comment or verdict does not exist."""


class ConflictError(MicroclustError):
    """A request contradicts the stored state, such as another moderator's newer verdict."""


class RetryableError(MicroclustError):
    """A service or a disk failed, so the same request may succeed later."""


class DatabaseError(RetryableError):
    """The database is unreachable, or it rejected a statement."""


@contextmanager
def translate_write_errors(directory: object) -> Iterator[None]:
    """Raise `RetryableError` if the block fails because `directory` is full or read-only."""
    try:
        yield
    except OSError as error:
        if error.errno not in _DISK_FULL_ERRNOS + _UNWRITABLE_ERRNOS:
            raise
        remedy = "Free some space" if error.errno in _DISK_FULL_ERRNOS else "Make it writable"
        raise RetryableError(
            f"Cannot write to {error.filename or directory}: {error.strerror}. {remedy}, or move "
            "it with MICROCLUST_HOME, TMPDIR or the Airflow Variable microclust_work_url."
        ) from None
