"""Writes a command's data to a file or to standard output."""

import secrets
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from microclust.errors import MicroclustError


def write_output(chunks: Iterable[bytes], path: Path | None = None) -> None:
    """Stream `chunks` to `path`, or to standard output. A regular file is replaced atomically."""
    try:
        if path is None:
            sys.stdout.buffer.writelines(chunks)
        elif path.exists() and not path.is_file():
            with path.open("wb") as device:
                device.writelines(chunks)
        else:
            _replace_file(path.resolve(), chunks)
    except BrokenPipeError:
        raise  # Typer exits silently when the reader, such as `head`, closes the pipe.
    except OSError as error:
        destination = path or "to standard output"
        raise MicroclustError(f"Cannot write {destination}: {error.strerror}") from None


def _replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    temporary_path = path.with_name(f".microclust-{secrets.token_hex(8)}.tmp")
    try:
        with temporary_path.open("xb") as file:
            if path.exists():
                shutil.copymode(path, temporary_path)
            file.writelines(chunks)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
