"""What a killed run leaves on the work disk, and what happens when that disk is full."""

import gzip
import resource
import subprocess
import sys
import tempfile
from contextlib import contextmanager

import pytest

from microclust.errors import RetryableError
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store.database import connect_database

DUMP = b"id,text\n" + b"".join(b"%d,comment number %d\n" % (id, id) for id in range(40_000))
# Stops in the middle of the dump, with a decompressed copy and a work file on disk.
STALLED_RUN = """
import sys
from microclust.stages.local_runner import run_locally
from microclust.stages.workspace import Workspace
from microclust.settings import Settings
from microclust.store.database import connect_database

write_frame = Workspace.write_frame
Workspace.write_frame = lambda *arguments: (write_frame(*arguments), input("stalled\\n"))
run_locally(sys.argv[1], connect_database(), Settings(split_size=100))
"""


@pytest.fixture
def temporary_directory(tmp_path, monkeypatch):
    (directory := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(directory))
    monkeypatch.setattr(tempfile, "tempdir", str(directory))
    return directory


@contextmanager
def limit_file_size(max_bytes):
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, hard_limit))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft_limit, hard_limit))


def test_next_run_deletes_the_files_of_a_killed_run_only(tmp_path, home, temporary_directory):
    (dump := tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"text\n" + b"hello\n" * 200))

    def count_directories_after_a_run():
        run_locally(dump, connect_database(), Settings())
        return [len(list(parent.iterdir())) for parent in (home / "work", temporary_directory)]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STALLED_RUN, dump], **pipes) as process:
        assert process.stdout.readline() == b"stalled\n"
        assert count_directories_after_a_run() == [1, 1]
        process.kill()
    assert count_directories_after_a_run() == [0, 0]


@pytest.mark.parametrize(("encode", "directory"), [(bytes, "home/work"), (gzip.compress, "tmp")])
def test_full_disk_is_reported_and_nothing_is_left(
    tmp_path, temporary_directory, encode, directory
):
    (dump := tmp_path / "dump").write_bytes(encode(DUMP))
    engine = connect_database()
    message = f"Cannot write to {tmp_path}/{directory}.*Free some space"
    with pytest.raises(RetryableError, match=message), limit_file_size(len(DUMP) // 2):
        run_locally(dump, engine, Settings())
    assert not list((tmp_path / directory).iterdir())
