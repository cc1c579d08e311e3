"""The directory of one run's work files, at any fsspec URL.

A frame file is an Arrow IPC stream followed by a checksum of the run's key, the file's name and
the stream. One comparison therefore detects a file that is truncated, corrupt, renamed or from
another run.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self, cast
from uuid import uuid4

import polars as pl
import pyarrow as pa
from fsspec.implementations.local import LocalFileSystem
from xxhash import xxh3_128

from microclust import __version__
from microclust.errors import MicroclustError, translate_write_errors
from microclust.readers.file_listing import connect_file_system

MANIFEST_FILE = "manifest.json"
CHECKSUM_BYTES = 16
READ_BLOCK_BYTES = 1 << 20


class Workspace:
    def __init__(self, url: str | Path, key: str | None = None) -> None:
        """Open the workspace at `url`. If `key` is omitted, it is read from the manifest."""
        self.url = str(url)
        self.filesystem, self.root = connect_file_system(self.url)
        # Other machines write here too. As an option, this would reach paramiko, which rejects it.
        self.filesystem.dircache.use_listings_cache = False
        self._key = key

    @classmethod
    def from_identity(cls, work_url: str, *identity: str | int) -> Self:
        """Return the workspace under `work_url` keyed on `identity` and the package version."""
        key = xxh3_128(repr((identity, __version__)).encode()).hexdigest()
        return cls(f"{work_url.rstrip('/')}/{key}", key)

    @property
    def key(self) -> str:
        """A hash of the run's input, settings and version."""
        if self._key is None:
            self._key = str(self.read_json(MANIFEST_FILE)["key"])
        return self._key

    def get_path(self, name: str) -> str:
        return f"{self.root}/{name}"

    def has_file(self, name: str) -> bool:
        return bool(self.filesystem.exists(self.get_path(name)))

    def get_file_size(self, name: str) -> int:
        return int(self.filesystem.size(self.get_path(name)))

    def open_file(self, name: str) -> IO[bytes]:
        try:
            return cast(IO[bytes], self.filesystem.open(self.get_path(name), "rb"))
        except FileNotFoundError:
            raise self._make_missing_file_error(name) from None

    @contextmanager
    def create_file(self, name: str) -> Iterator[IO[bytes]]:
        """Write a file atomically: it appears under `name` only if the block succeeds."""
        partial_path = self.get_path(f"{name}.{uuid4().hex}.partial")
        try:
            with translate_write_errors(self.root):
                self._create_directory()
                with self.filesystem.open(partial_path, "wb") as file:
                    yield file
                self.filesystem.mv(partial_path, self.get_path(name))
        except BaseException:
            with suppress(OSError):
                self.filesystem.rm_file(partial_path)
            raise

    def delete_file(self, name: str) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.rm_file(self.get_path(name))

    def delete_directory(self) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.rm(self.root, recursive=True)

    def write_json(self, name: str, value: object) -> None:
        with self.create_file(name) as file:
            file.write(json.dumps(value).encode())

    def read_json(self, name: str) -> Any:
        with self.open_file(name) as file:
            return json.load(file)

    @contextmanager
    def open_frame_writer(
        self, name: str, schema: pl.Schema
    ) -> Iterator[Callable[[pl.DataFrame], None]]:
        """Yield a function that appends a batch with `schema`."""
        with self.create_file(name) as file:
            sink = _HashingWriter(file, self._create_hasher(name))
            stream = None

            def append_batch(frame: pl.DataFrame) -> None:
                nonlocal stream
                _validate_schema(name, frame, schema)
                table = frame.rechunk().to_arrow()
                stream = stream or pa.ipc.new_stream(sink, table.schema)
                # An empty batch is written too, so that a reader always gets the columns.
                batches = table.to_batches() or [pa.RecordBatch.from_pylist([], table.schema)]
                stream.write_batch(batches[0])

            yield append_batch
            if stream is None:
                append_batch(schema.to_frame())
            cast(Any, stream).close()
            file.write(sink.hasher.digest())

    def write_frame(self, name: str, frame: pl.DataFrame, schema: pl.Schema) -> None:
        self.write_batches(name, [frame], schema)

    def write_batches(self, name: str, batches: Iterable[pl.DataFrame], schema: pl.Schema) -> None:
        with self.open_frame_writer(name, schema) as append_batch:
            for batch in batches:
                append_batch(batch)

    def iter_batches(self, *names: str) -> Iterator[pl.DataFrame]:
        """Yield the batches of frame files. The caller must verify their checksums first."""
        is_local = isinstance(self.filesystem, LocalFileSystem)
        for name in names:
            with (
                self.open_file(name) as file,
                pa.OSFile(self.get_path(name)) if is_local else file as source,
            ):
                for batch in pa.ipc.open_stream(source):
                    yield pl.DataFrame(batch)

    def read_frame(self, *names: str) -> pl.DataFrame:
        """Return the concatenation of frame files that have the same schema."""
        return pl.concat(self.iter_batches(*names), rechunk=False)

    def map_frame(self, name: str) -> pl.DataFrame:
        """Return `read_frame`, memory-mapped if local, so that unused columns are not read."""
        if not isinstance(self.filesystem, LocalFileSystem):
            return self.read_frame(name)
        batches = pa.ipc.open_stream(pa.memory_map(self.get_path(name)))
        return pl.concat(map(pl.DataFrame, batches), rechunk=False)

    def has_valid_checksum(self, name: str) -> bool:
        """Return whether the frame file exists exactly as this run wrote it."""
        if not self.has_file(name):
            return False
        hasher = self._create_hasher(name)
        with self.open_file(name) as file:
            remaining_bytes = self.get_file_size(name) - CHECKSUM_BYTES
            while remaining_bytes > 0 and (
                block := file.read(min(remaining_bytes, READ_BLOCK_BYTES))
            ):
                hasher.update(block)
                remaining_bytes -= len(block)
            return file.read() == hasher.digest()

    def has_valid_checksums(self, names: Iterable[str]) -> bool:
        return all(map(self.has_valid_checksum, names))

    def verify_checksums(self, names: Iterable[str]) -> None:
        """Raise `MicroclustError` for the first frame file that is missing or corrupt."""
        for name in names:
            if self.has_valid_checksum(name):
                continue
            if not self.has_file(name):
                raise self._make_missing_file_error(name)
            raise MicroclustError(
                f"The work file {name} in {self.root} is corrupt or from another run. "
                "Rerun the stage that writes it."
            )

    def _create_directory(self) -> None:
        if isinstance(self.filesystem, LocalFileSystem):
            Path(self.root).mkdir(mode=0o700, parents=True, exist_ok=True)
        elif "sftp" in self.filesystem.protocol:
            self.filesystem.makedirs(self.root, exist_ok=True, mode=0o700)

    def _create_hasher(self, name: str) -> xxh3_128:
        return xxh3_128(f"{self.key}/{name}".encode())

    def _make_missing_file_error(self, name: str) -> MicroclustError:
        return MicroclustError(
            f"The work file {name} is not in {self.root}. If Airflow's tasks share no disk, "
            "set microclust_work_url to storage that all of them can access."
        )


@dataclass(frozen=True)
class FileBatches:
    """The batches of frame files, which each iteration reads again."""

    workspace: Workspace
    names: Sequence[str]

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return self.workspace.iter_batches(*self.names)


class _HashingWriter:
    """A write-only file object that hashes the bytes it forwards to `file`."""

    closed = False

    def __init__(self, file: IO[bytes], hasher: xxh3_128) -> None:
        self.file = file
        self.hasher = hasher

    def write(self, block: bytes) -> int:
        self.hasher.update(block)
        return self.file.write(block)


def _validate_schema(name: str, frame: pl.DataFrame, schema: pl.Schema) -> None:
    # Compared by item, so that a bare `pl.Array` in `schema` matches an array of any width.
    if list(frame.schema.items()) != list(schema.items()):
        raise TypeError(f"Schema mismatch in {name}: expected {schema}, got {frame.schema}.")
