"""The sources that read files: those at a URL, and standard input."""

import shutil
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from xxhash import xxh3_128_hexdigest

from microclust.errors import MicroclustError, translate_write_errors
from microclust.readers.decompression import decompress_file
from microclust.readers.file_formats import parse_file
from microclust.readers.file_listing import InputFile, list_files, translate_storage_errors
from microclust.readers.source import RecordStream, prefix_errors
from microclust.redaction import redact_url
from microclust.runtime.scratch_directories import create_scratch_directory
from microclust.settings import ReaderSettings


class FileSource:
    """A file, a directory or a glob pattern, local or at any fsspec URL."""

    def __init__(self, url: str | Path) -> None:
        self.name = redact_url(str(url))
        self.files = list_files(url)
        if not self.files:
            raise MicroclustError(f"There is no dump at {self.name}.")
        self.fingerprint = xxh3_128_hexdigest(repr(self.files).encode())

    def iter_streams(self, settings: ReaderSettings) -> Generator[RecordStream]:
        for file in self.files:
            with prefix_errors(file.name), _ensure_local_file(file) as path:
                yield from _read_local_file(path, file.name, settings)


class StdinSource:
    """Standard input, in any file format. It can be read only once."""

    name = "standard input"

    def __init__(self) -> None:
        self.fingerprint = uuid4().hex

    def iter_streams(self, settings: ReaderSettings) -> Generator[RecordStream]:
        with prefix_errors(self.name), _create_temporary_path() as path:
            with path.open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            yield from _read_local_file(path, self.name, settings)


def _read_local_file(path: Path, name: str, settings: ReaderSettings) -> Iterator[RecordStream]:
    with decompress_file(path) as (content_path, compression):
        for stream in parse_file(content_path, name, settings):
            yield replace(stream, name=name, compression=compression)


@contextmanager
def _ensure_local_file(file: InputFile) -> Iterator[Path]:
    """Parsers seek, and read some files twice, so each gets a local file."""
    if file.is_local:
        yield Path(file.path)
    else:
        with _create_temporary_path() as path:
            with translate_storage_errors("download", file.path), translate_write_errors(path):
                file.fs.get_file(file.path, str(path))
            yield path


@contextmanager
def _create_temporary_path() -> Iterator[Path]:
    with create_scratch_directory() as directory:
        yield directory / "input"
