"""`make run` and `make ui` keep the sample from replacing a user's comments."""

import os
from dataclasses import replace
from unittest.mock import Mock

import pytest

from microclust.orchestration.variables import AirflowVariables
from microclust.runs.loading import load_run
from microclust.settings import Settings
from scripts import local_airflow
from tests.servers import reserve_port
from tests.support.run_builders import SONG, DatabaseFixture, build_run_result

SAMPLE = str(local_airflow.SAMPLE_DIRECTORY / "comments.csv")


@pytest.mark.parametrize(
    ("current_dump", "new_dump", "expected"),
    [
        (None, SAMPLE, {}),
        ("/exports/a.csv", SAMPLE, {"publish": False}),
        ("/exports/a.csv", "/exports/b.csv", {}),
        (SAMPLE, "/exports/a.csv", {"min_comment_ratio": 0}),
    ],
)
def test_sample_yields_to_any_other_dump(current_dump, new_dump, expected):
    if current_dump:
        result = replace(build_run_result([SONG] * 2), dump=current_dump, settings=Settings())
        load_run(DatabaseFixture(None).engine, result)
    assert local_airflow.choose_publish_settings(new_dump) == expected


def test_ui_has_no_default_dump_and_does_not_wait_for_one(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr(os, "umask", Mock())
    monkeypatch.setattr(local_airflow, "migrate_metadata_database", Mock())
    monkeypatch.setattr(local_airflow, "get_or_create_admin_password", Mock(side_effect=EOFError))
    with pytest.raises(EOFError):  # Stops once the environment is set, before any server starts.
        local_airflow.serve_ui(str(reserve_port()))

    variables = AirflowVariables.load_values("dump_folder", "dump_pattern", "wait_minutes")
    assert variables.dump_folder == str(local_airflow.SAMPLE_DIRECTORY)
    assert (variables.dump_pattern, variables.wait_minutes) == (AirflowVariables().dump_pattern, 0)
