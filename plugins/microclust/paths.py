"""The directories that microclust uses on this machine."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


def get_home_directory() -> Path:
    """Return the directory of the default database, `settings.toml` and work files."""
    return Path(os.environ.get("MICROCLUST_HOME") or "~/.microclust").expanduser().absolute()


@cache
def get_cache_directory() -> Path:
    """Return a writable directory for compiled kernels and character tables.

    That is `$MICROCLUST_CACHE`, or a temporary mirror of it where it is read-only, as in a
    container image: numba ignores a cache that it cannot write to.
    """
    user_cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    directory = Path(os.environ.get("MICROCLUST_CACHE") or f"{user_cache}/microclust").expanduser()
    with suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
    return directory if os.access(directory, os.W_OK) else _create_writable_mirror(directory)


def _create_writable_mirror(directory: Path) -> Path:
    mirror = Path(tempfile.mkdtemp(prefix="microclust-"))
    atexit.register(shutil.rmtree, mirror, ignore_errors=True)
    for parent, _, file_names in directory.walk():
        target = mirror / parent.relative_to(directory)
        target.mkdir(exist_ok=True)
        for name in file_names:
            (target / name).symlink_to(parent.absolute() / name)
    return mirror
