"""Expands a URL, directory or glob pattern into files. Does not import Polars."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from glob import has_magic
from pathlib import Path, PurePosixPath
from typing import Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from microclust.errors import MicroclustError, RetryableError
from microclust.redaction import MASK, redact_url, redact_urls

# Exporters, Spark and browsers write these, and rename them when they are complete.
TEMPORARY_NAME = re.compile(r"(?i)^_temporary$|\.(tmp|part|partial|crdownload)$")
# Spark, rsync and Office write these beside the data.
METADATA_NAME = re.compile(
    r"(?i)^([._]|~\$|readme\b|thumbs\.db$|desktop\.ini$)|\.(crc|md5|sha\d*)$"
)
# Object stores have no directories, so consoles and Hadoop write empty objects in their place.
DIRECTORY_MARKER_SUFFIXES = ("/", "_$folder$")
# fsspec does not standardize the key of the modification time.
MODIFICATION_TIME_KEYS = ("mtime", "LastModified", "last_modified", "updated", "modify", "created")


@dataclass(frozen=True)
class InputFile:
    """One file of a dump. Two listings are equal only if nothing was written between them."""

    name: str
    """The path relative to the dump's directory."""
    size: int
    modified: float | None
    """Unix time, if the file system reports it. It may be long before the file arrived."""
    path: str
    fs: fsspec.AbstractFileSystem = field(compare=False, repr=False)

    @property
    def is_local(self) -> bool:
        return isinstance(self.fs, LocalFileSystem)

    @property
    def is_unfinished(self) -> bool:
        return any(map(TEMPORARY_NAME.search, self.name.split("/")))

    @property
    def is_data(self) -> bool:
        return not (self.is_unfinished or any(map(METADATA_NAME.search, self.name.split("/"))))


def list_files(url: str | Path, *, only_data: bool = True) -> list[InputFile]:
    """Return the file, the directory's files or the pattern's matches, sorted by name."""
    fs, path = connect_file_system(str(url))
    with translate_storage_errors("list", str(url)):
        try:
            files = _find_files(fs, path)
        except FileNotFoundError:
            return []
    # A file that the URL names itself is listed whatever its name, as `_SUCCESS` must be.
    return [file for file in files if file.is_data or file.path == path or not only_data]


def connect_file_system(url: str) -> tuple[fsspec.AbstractFileSystem, str]:
    """Return a new file system instance, which has no cached listing, and the path in it."""
    options: dict[str, Any] = {}
    for protocol in re.findall(r"(?:^|::)(sftp|ssh)://", url):
        from microclust.readers.host_keys import AcceptNewPolicy  # Paramiko is slow to import.

        options[protocol] = {"host_key_policy": AcceptNewPolicy()}
    try:
        fs, path = fsspec.url_to_fs(url, skip_instance_cache=True, **options)
    except Exception as error:
        # Each protocol has its own class for a failed login. A network error is worth a retry.
        is_network_error = isinstance(error, OSError) and not isinstance(error, PermissionError)
        error_class = RetryableError if is_network_error else MicroclustError
        raise error_class(_format_storage_error("open", url, error)) from None
    return fs, path


@contextmanager
def translate_storage_errors(action: str, url: str) -> Iterator[None]:
    """Raise the errors of the file system at `url` as `MicroclustError`, without credentials."""
    try:
        yield
    except MicroclustError:
        raise
    except Exception as error:  # Each fsspec implementation raises its own exception types.
        is_permanent = isinstance(error, PermissionError | ValueError)
        error_class = MicroclustError if is_permanent else RetryableError
        raise error_class(_format_storage_error(action, url, error)) from None


def _format_storage_error(action: str, url: str, error: Exception) -> str:
    redacted_url = redact_url(url)
    if redacted_url != url and isinstance(error, ValueError):
        # A URL parser quotes the fragment that it rejects, which may be part of the password.
        return f"Cannot {action} {redacted_url}: it is invalid. Percent-encode its password."
    cause = redact_urls(str(error).replace(url, redacted_url)) or type(error).__name__
    return f"Cannot {action} {redacted_url}: {cause}"


def _find_files(fs: fsspec.AbstractFileSystem, path: str) -> list[InputFile]:
    if fs.isfile(path):
        name = PurePosixPath(redact_url(path).removesuffix(f"?{MASK}")).name
        return [_describe_file(fs, path, name, fs.info(path))]
    root, entries = path, {}
    if fs.isdir(path):
        entries = fs.find(path, detail=True)
    elif has_magic(path):
        root = re.split(r"[*?\[]", path)[0].rpartition("/")[0]
        for match, info in fs.glob(path, detail=True).items():
            is_directory = info["type"] == "directory"
            entries |= fs.find(match, detail=True) if is_directory else {match: info}
    return [
        _describe_file(fs, entry, entry.removeprefix(root).lstrip("/"), info)
        for entry, info in sorted(entries.items())
        if info["type"] != "directory" and not entry.endswith(DIRECTORY_MARKER_SUFFIXES)
    ]


def _describe_file(
    fs: fsspec.AbstractFileSystem, path: str, name: str, info: dict[str, Any]
) -> InputFile:
    if info.get("islink") or info["type"] == "link":
        info = fs.info(path)
    return InputFile(name, info["size"] or 0, get_modification_time(info), path, fs)


def get_modification_time(info: dict[str, Any]) -> float | None:
    """Return the Unix time in the result of fsspec's `info` or `ls`, if it has one."""
    modified = next((info[key] for key in MODIFICATION_TIME_KEYS if key in info), None)
    if isinstance(modified, str):
        # FTP's MLSD gives YYYYMMDDHHMMSS in UTC. Its older LIST has no fixed format.
        with suppress(ValueError):
            return datetime.strptime(modified[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC).timestamp()
        return None
    return modified.timestamp() if isinstance(modified, datetime) else modified
