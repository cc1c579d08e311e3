"""The topics DAG and its k-means loop on real Airflow, with the SSH backend."""

import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.servers import run_command
from tests.servers.sshd import list_remaining_files, register_machines, start_machines
from tests.support.dump_builders import build_partition, execute_sql, write_dump

pytestmark = [pytest.mark.airflow, pytest.mark.ssh]

DAG_ID = "microclust_topics"
SETTINGS = "split_size = 20"


def read_stored_topics(database_url):
    rows = execute_sql(database_url, "SELECT comment_id, topic_id FROM comment_topics")
    return build_partition(rows)


@pytest.fixture(scope="module")
def topic_run(shared_airflow, postgres, tmp_path_factory):
    """A run on two machines, triggered by the asset event of a nightly run."""
    airflow, database_url = shared_airflow, postgres.create_database()
    airflow.reset_configuration()
    airflow.use_database(database_url)
    dump, settings_path = (
        airflow.dump_directory / "comments.csv",
        airflow.microclust_home / "settings.toml",
    )
    write_dump(dump)
    with start_machines(tmp_path_factory.mktemp("ssh"), "a", "b") as machines, ExitStack() as stack:
        register_machines(airflow, machines)
        settings_path.write_text(SETTINGS)
        stack.callback(settings_path.unlink)
        airflow.unpause_dag(DAG_ID)
        stack.callback(airflow.pause_dag, DAG_ID)

        airflow.trigger_dag(dump=dump.name, day="2025-06-01", merge="representatives").wait()
        airflow.pause_dag("microclust_nightly")
        airflow.create_scheduled_runs()
        [run] = airflow.list_runs(DAG_ID, "asset_triggered")
        run.wait()
    return SimpleNamespace(run=run, database_url=database_url, dump=dump, machines=machines)


def test_topics_equal_those_of_the_command_line(topic_run, home, tmp_path):
    home.mkdir()
    (home / "settings.toml").write_text(SETTINGS)
    expected_url = f"sqlite:///{tmp_path}/expected.db"
    run_command(
        [sys.executable, "-m", "microclust", "topics", topic_run.dump, "--db", expected_url]
    )

    expected = read_stored_topics(expected_url)
    assert len(expected) > 1
    assert read_stored_topics(topic_run.database_url) == expected


def test_topic_run_takes_the_day_of_the_triggering_run(topic_run):
    [(day,)] = execute_sql(topic_run.database_url, "SELECT day FROM topic_runs")
    assert str(day) == "2025-06-01"


def test_vectors_are_uploaded_once_and_not_in_each_round(topic_run):
    [(round_count,)] = execute_sql(topic_run.database_url, "SELECT rounds FROM topic_runs")
    machine_count = len(topic_run.machines)
    assign_log = topic_run.run.read_log("assign")
    assert round_count > 1
    assert topic_run.run.read_log("canopies").count("vectors-") == machine_count
    assert assign_log.count("Uploaded ") == round_count * machine_count
    assert "vectors-" not in assign_log


def test_topic_run_leaves_no_files_on_the_machines(topic_run):
    assert not list_remaining_files(topic_run.machines)
