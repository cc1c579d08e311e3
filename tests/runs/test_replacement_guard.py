"""A run that is far smaller than its day's current run, or is for a future day."""

from dataclasses import replace
from datetime import date

import pytest

from microclust import MicroclustError
from microclust.runs.loading import load_run
from microclust.runs.publishing import publish_run
from microclust.settings import Settings
from tests.cli.commands import invoke_cli, run_cli
from tests.support.dump_builders import write_dump
from tests.support.http_client import ReviewClient
from tests.support.run_builders import SONG, build_run_result


def list_statuses(database):
    return database.read_column("SELECT status FROM run_summary ORDER BY run_id")


@pytest.mark.parametrize(
    ("current_count", "new_count", "options", "expected_status"),
    [
        (40, 19, {}, "trial"),
        (40, 20, {}, "current"),
        (12, 2, {}, "trial"),
        (11, 2, {}, "current"),
        (40, 2, {"day": 2}, "current"),
        (40, 2, {"min_comment_ratio": 0}, "current"),
        (40, 30, {"min_comment_ratio": 0.9}, "trial"),
    ],
)
def test_far_smaller_run_is_stored_as_a_trial(
    default_database, current_count, new_count, options, expected_status
):
    default_database.load_clusters([SONG] * current_count)
    default_database.load_clusters([SONG] * new_count, **options)
    assert list_statuses(default_database)[1] == expected_status


def test_withheld_run_says_so_and_can_be_published(default_database, tmp_path):
    default_database.load_clusters([SONG] * 40)
    # Blank rows do not count, or a dump whose texts were lost would pass.
    write_dump(dump := tmp_path / "comments.csv", [SONG] * 2 + [" "] * 38)
    result = invoke_cli("run", dump, "--day", "2026-03-01")
    assert "far fewer comments (2)" in result.stderr and "microclust publish 2" in result.stderr
    assert default_database.read_cluster("size", SONG) == 40

    client = ReviewClient(default_database)
    assert "Too few comments" in client.get_page("/runs").select_one("#run-2").text
    assert "far fewer comments" in client.get_page("/runs/2").text

    run_cli("publish", 2)
    assert default_database.read_cluster("size", SONG) == 2
    assert "far fewer comments" not in client.get_page("/runs/2").text


def test_stored_trial_of_a_future_day_cannot_be_published(default_database):
    settings = Settings(day=date(2972, 1, 6), publish=False)
    result = replace(build_run_result([SONG] * 2), settings=settings)
    run_id = load_run(default_database.engine, result)
    with pytest.raises(MicroclustError, match=r"2972-01-06.* to today"):
        publish_run(default_database.engine, run_id)
    assert list_statuses(default_database) == ["trial"]
