"""Locating a dump, and detecting whether it is still being written."""

import os
import time
from types import SimpleNamespace

import pytest
from airflow.sdk.exceptions import AirflowFailException

from microclust import MicroclustError
from microclust.errors import DatabaseError
from microclust.orchestration.events import CLUSTERS
from microclust.orchestration.sensor import DumpSensor, resolve_dump_url
from microclust.orchestration.sources import open_dump_source
from microclust.orchestration.variables import AirflowVariables
from microclust.settings import Settings


class TaskStateStore(dict):
    """An in-memory version of the state that Airflow keeps between a sensor's pokes."""

    set = dict.__setitem__


@pytest.fixture
def is_ready(monkeypatch):
    """Poke a new sensor, as reschedule mode does. The quiet period is the default, 60 s."""
    context = {"task_state_store": TaskStateStore(), "triggering_asset_events": {}}

    def is_ready(dump, marker=None, *, after_seconds=61):
        now = time.time() + after_seconds
        monkeypatch.setattr(time, "time", lambda: now)
        sensor = DumpSensor(task_id="wait", model=Settings)
        sensor.variables = AirflowVariables()
        sensor.dump_url, sensor.marker_url = str(dump), marker
        return sensor.poke(context)

    return is_ready


def append_comment(path, age_seconds=0):
    """Append a line to `path`, and set its modification time to `age_seconds` ago."""
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.write("a comment\n")
    os.utime(path, (0, time.time() - age_seconds))
    return path


@pytest.mark.parametrize("age_seconds", [86_400, 0, -8 * 3600])
def test_listing_must_stay_unchanged_whatever_the_mtime(is_ready, tmp_path, age_seconds):
    dump = tmp_path / "day"
    assert not is_ready(dump)
    append_comment(dump / "1.txt", age_seconds)
    assert not is_ready(dump)
    append_comment(dump / "2.txt", age_seconds)
    assert not is_ready(dump)
    assert not is_ready(dump, after_seconds=30)
    assert is_ready(dump, after_seconds=31)


@pytest.mark.parametrize("name", ["2.txt.part", "_temporary/2.txt"])
def test_dump_is_not_ready_until_temporary_files_are_renamed(is_ready, tmp_path, name):
    dump = append_comment(tmp_path / "day" / "1.txt").parent
    temporary_file = append_comment(dump / name)
    assert [is_ready(dump), is_ready(dump)] == [False, False]
    temporary_file.rename(dump / "2.txt")
    assert [is_ready(dump), is_ready(dump)] == [False, True]


def test_dump_is_not_ready_while_a_hidden_file_is_being_written(is_ready, tmp_path):
    dump = append_comment(tmp_path / "day" / "1.txt").parent
    for _ in range(2):
        append_comment(dump / ".2.txt.Xk3a9Q")  # rsync's temporary file name.
        assert not is_ready(dump)


def test_dump_is_not_ready_until_its_marker_exists(is_ready, tmp_path):
    dump = append_comment(tmp_path / "day" / "1.txt").parent
    marker = dump / "_SUCCESS"
    assert [is_ready(dump, marker), is_ready(dump, marker)] == [False, False]
    marker.touch()
    assert [is_ready(dump, marker), is_ready(dump, marker)] == [False, True]


def test_ftp_directory_becomes_ready(is_ready, ftp_server):
    append_comment(ftp_server.root_directory / "day" / "1.txt")
    dump = f"{ftp_server.url}/day"
    assert [is_ready(dump), is_ready(dump)] == [False, True]


def resolve_triggered_dump(triggering_dump, **variables):
    event = SimpleNamespace(timestamp=0, extra={"dump": triggering_dump})
    context = {
        "params": {},
        "dag_run": SimpleNamespace(conf={}),
        "triggering_asset_events": {CLUSTERS: [event]},
    }
    sensor = DumpSensor(task_id="wait", model=Settings)
    sensor.variables = AirflowVariables(**variables)
    return sensor._resolve_urls(context)[0]


def test_asset_event_can_name_only_the_configured_connection():
    url = "connection://site_db"
    assert resolve_triggered_dump(url, source_connection="site_db") == url
    with pytest.raises(MicroclustError, match="microclust_source_connection"):
        resolve_triggered_dump("connection://other", source_connection="site_db")


def test_read_error_in_an_unchanged_dump_is_not_retried(tmp_path):
    dump = append_comment(tmp_path / "dump.txt")
    with pytest.raises(AirflowFailException, match="truncated"), open_dump_source(str(dump)):
        raise MicroclustError("truncated")


def test_database_error_is_retryable(tmp_path):
    with pytest.raises(DatabaseError), open_dump_source(str(append_comment(tmp_path / "a.txt"))):
        raise DatabaseError("connection reset")


def test_dump_that_changes_during_the_read_raises_a_retryable_error(tmp_path):
    dump = append_comment(tmp_path / "dump.txt")
    with pytest.raises(MicroclustError, match="changed while"), open_dump_source(str(dump)):
        append_comment(dump)


@pytest.mark.parametrize(
    "name",
    [
        *("../secret.txt", "a/../../secret.txt", "%2e%2e/secret.txt"),
        *("{root}/secret.txt", "{root}/dumps/../secret.txt", "{root}/dumps-old/a.txt"),
        *("file://{root}/secret.txt", "a::{root}/secret.txt", "symlink.txt", "*.txt", "a\0"),
    ],
)
def test_dump_param_cannot_escape_the_dump_directory(tmp_path, name):
    append_comment(tmp_path / "dumps" / "a.txt")
    outside_file = append_comment(tmp_path / "secret.txt")
    (tmp_path / "dumps" / "symlink.txt").symlink_to(outside_file)
    with pytest.raises(MicroclustError, match="not inside the dump directory"):
        resolve_dump_url(f"{tmp_path}/dumps", name.format(root=tmp_path))


@pytest.mark.parametrize("name", ["{root}/day/a..b.txt", "day/a..b.txt"])
def test_dump_param_can_be_absolute_or_relative(tmp_path, name):
    dump = append_comment(tmp_path / "day" / "a..b.txt")
    assert resolve_dump_url(str(tmp_path), name.format(root=tmp_path)) == str(dump)
