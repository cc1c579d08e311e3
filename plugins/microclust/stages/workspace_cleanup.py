"""Deletes the workspaces of failed runs after the retention period."""

import re
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from microclust.readers.file_listing import connect_file_system, get_modification_time

WORKSPACE_NAME_PATTERN = re.compile(r"[0-9a-f]{32}")
WORK_FILE_PATTERN = re.compile(r".*\.(arrow|json|partial)")


def delete_expired_workspaces(work_url: str, max_age: timedelta) -> None:
    """Delete each workspace under `work_url` that holds only work files older than `max_age`."""
    filesystem, root = connect_file_system(work_url.rstrip("/"))
    if not filesystem.exists(root):
        return
    cutoff_time = time.time() - max_age.total_seconds()
    for path in filesystem.ls(root, detail=False):
        if WORKSPACE_NAME_PATTERN.fullmatch(PurePosixPath(path).name):
            # A concurrent run may be deleting the same directory, or another user may own it.
            with suppress(OSError):
                entries = filesystem.ls(path, detail=True)
                if entries and all(_is_expired_work_file(entry, cutoff_time) for entry in entries):
                    filesystem.rm(path, recursive=True)


def _is_expired_work_file(info: dict[str, Any], cutoff_time: float) -> bool:
    modified = get_modification_time(info)
    is_work_file = info["type"] == "file" and WORK_FILE_PATTERN.fullmatch(info["name"]) is not None
    return is_work_file and modified is not None and modified < cutoff_time
