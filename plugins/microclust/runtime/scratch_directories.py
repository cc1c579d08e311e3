"""Private temporary directories, which the next process deletes if their owner was killed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from filelock import FileLock

from microclust.errors import translate_write_errors

NAME_PREFIX = "microclust-scratch-"
LOCK_FILE = "lock"


@contextmanager
def create_scratch_directory(parent: Path | None = None) -> Iterator[Path]:
    """Yield a new directory in `parent`, by default the system's temporary directory."""
    parent = parent or Path(gettempdir())
    with translate_write_errors(parent):
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _delete_abandoned_directories(parent)
        with (
            TemporaryDirectory(prefix=NAME_PREFIX, dir=parent, ignore_cleanup_errors=True) as path,
            # The operating system releases the lock however the process ends.
            FileLock(Path(path, LOCK_FILE), thread_local=False),
        ):
            yield Path(path)


def _delete_abandoned_directories(parent: Path) -> None:
    for directory in parent.glob(f"{NAME_PREFIX}*"):
        # The directory may be in use (`Timeout` is an `OSError`), or belong to another user.
        with suppress(OSError):
            # One without data may be so new that its owner has not locked it yet.
            has_data = any(path.name != LOCK_FILE for path in directory.iterdir())
            if has_data and not directory.is_symlink():
                with FileLock(directory / LOCK_FILE, timeout=0):
                    shutil.rmtree(directory, ignore_errors=True)
