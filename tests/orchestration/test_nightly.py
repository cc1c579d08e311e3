"""The nightly DAG on real Airflow, with the local backend."""

import os
import time
from datetime import date, datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from microclust.stages.workspace import MANIFEST_FILE
from tests.orchestration.notifier import FAILED_RUNS_FILE
from tests.servers import wait_until
from tests.support.dump_builders import (
    TEXTS,
    compute_expected_clusters,
    execute_sql,
    read_stored_clusters,
    write_dump,
)
from tests.support.run_builders import DatabaseFixture

pytestmark = pytest.mark.airflow

DAG_ID = "microclust_nightly"


def parse_local_time(timestamp):
    return datetime.fromisoformat(timestamp).astimezone(ZoneInfo("Asia/Shanghai"))


@pytest.fixture(scope="module")
def manual_run(shared_airflow, postgres, tmp_path_factory):
    """A run on two shards with `threshold=0.3`, triggered before its dump exists."""
    airflow, database_url = shared_airflow, postgres.create_database()
    dump_directory, work_directory = map(tmp_path_factory.mktemp, ("dumps", "work"))
    airflow.reset_configuration()
    airflow.use_database(database_url)
    airflow.set_variable("microclust_dump_folder", str(dump_directory))
    airflow.set_variable("microclust_work_url", str(work_directory))
    airflow.set_variable("microclust_wait_minutes", 2)  # This also shortens the poke interval.
    airflow.set_variable("microclust_machines", [{"kind": "local", "count": 2}])

    run = airflow.trigger_dag(threshold=0.3, split_size=20)
    previous_day = parse_local_time(run.get_details()["run_after"]).date() - timedelta(days=1)
    wait_until(
        lambda: run.get_task("wait_for_dump")["state"] == "up_for_reschedule",
        "the sensor to release its worker slot",
    )
    write_dump(dump_directory / "comments.part")
    (dump_directory / "comments.part").rename(dump_directory / f"comments-{previous_day}.csv")
    return SimpleNamespace(
        run=run.wait(),
        database_url=database_url,
        previous_day=previous_day,
        work_directory=work_directory,
    )


def test_manual_run_waits_for_a_late_dump_and_applies_its_params(manual_run):
    expected = compute_expected_clusters(threshold=0.3)
    assert read_stored_clusters(manual_run.database_url) == expected != compute_expected_clusters()


def test_run_without_a_logical_date_fills_the_queue_of_the_previous_day(manual_run):
    assert manual_run.run.get_details()["logical_date"] is None
    queue = execute_sql(
        manual_run.database_url, "SELECT day, size FROM moderation_queue WHERE size > 1"
    )
    sizes = map(len, compute_expected_clusters(threshold=0.3))
    assert sorted(queue) == sorted((manual_run.previous_day, size) for size in sizes)


@pytest.mark.parametrize("task_name", ["prepare", "filter", "link"])
def test_machine_count_sets_the_number_of_mapped_tasks(manual_run, task_name):
    assert len(manual_run.run.list_tasks(task_name)) == 2


def test_published_run_emits_one_asset_event_with_its_day(manual_run):
    [event] = manual_run.run.list_asset_events()
    assert event["extra"]["day"] == str(manual_run.previous_day)


def test_successful_run_deletes_its_workspace(manual_run):
    assert not list(manual_run.work_directory.iterdir())


def test_default_schedule_is_2_am_local_time(airflow):
    airflow.unpause_dag(DAG_ID)
    dag = airflow.call_api("GET", f"dags/{DAG_ID}")
    assert parse_local_time(dag["next_dagrun_run_after"]).hour == 2


def test_backfill_reads_each_day_and_prunes_only_earlier_loads(airflow, database_url, tmp_path):
    database = DatabaseFixture(database_url)
    expired_id = database.load_clusters(TEXTS[:2])
    database.execute_sql("UPDATE runs SET loaded_at = '2026-03-02'")
    airflow.set_variable("microclust_retention_days", 1)
    airflow.set_variable("microclust_dump_folder", str(tmp_path))
    airflow.set_variable("microclust_dump_pattern", "%Y/%m/%d")
    texts_by_day = {date(2025, 3, 1): TEXTS[:90], date(2025, 3, 2): TEXTS[40:]}
    for day, texts in texts_by_day.items():
        write_dump(tmp_path / f"{day:%Y/%m/%d}" / "part-0.csv", texts)

    airflow.unpause_dag(DAG_ID)
    date_range = {"from_date": "2025-03-01T00:00:00+08:00", "to_date": "2025-03-02T23:59:00+08:00"}
    airflow.call_api("POST", "backfills", {"dag_id": DAG_ID, **date_range})
    runs = [run.wait() for run in airflow.list_runs(DAG_ID, "backfill")]

    assert len(runs) == 2
    for day, texts in texts_by_day.items():
        stored = read_stored_clusters(database_url, f"day = '{day}'")
        assert stored == compute_expected_clusters(texts)
    assert expired_id not in database.read_column("SELECT run_id FROM runs")
    database.engine.dispose()


def test_failed_load_beside_a_concurrent_run_resumes_when_cleared(airflow, database_url):
    texts_by_dump = {"a.csv": TEXTS[:90], "b.csv": TEXTS[40:]}
    for name, texts in texts_by_dump.items():
        write_dump(airflow.dump_directory / name, texts)
    execute_sql(
        database_url, "ALTER TABLE runs ADD CONSTRAINT fault CHECK (dump NOT LIKE '%b.csv')"
    )

    run_a, run_b = (airflow.trigger_dag(dump=name, day="2025-04-01") for name in texts_by_dump)
    run_a.wait()
    run_b.wait("failed")
    assert read_stored_clusters(database_url) == compute_expected_clusters(texts_by_dump["a.csv"])

    execute_sql(database_url, "ALTER TABLE runs DROP CONSTRAINT fault")
    run_b.clear_task("microclust.load")
    run_b.wait()
    assert read_stored_clusters(database_url) == compute_expected_clusters(texts_by_dump["b.csv"])
    assert run_b.list_try_numbers("split") == [1]


INVALID_RUN_CONFS = {
    "unknown_param": {"treshold": 0.3},
    "path_traversal": {"dump": "../secret.csv"},
    "missing_dump": {},
    "invalid_machine": {"dump": "comments.csv"},
}


@pytest.fixture(scope="module")
def expired_workspace(shared_airflow):
    manifest_path = shared_airflow.microclust_home / "work" / ("0" * 32) / MANIFEST_FILE
    manifest_path.parent.mkdir(parents=True)
    manifest_path.touch()
    os.utime(manifest_path, (0, time.time() - timedelta(days=8).total_seconds()))
    return manifest_path.parent


@pytest.fixture(scope="module")
def failed_runs(shared_airflow, expired_workspace):
    """A failed run for each key of `INVALID_RUN_CONFS`."""
    airflow = shared_airflow
    airflow.reset_configuration()
    airflow.set_variable("microclust_machines", [{"kind": "local"}, {"kind": "local", "cont": 2}])
    airflow.set_variable("microclust_wait_minutes", 0)
    write_dump(airflow.dump_directory / "comments.csv")
    runs = {case: airflow.trigger_dag(**conf) for case, conf in INVALID_RUN_CONFS.items()}
    return {case: run.wait("failed") for case, run in runs.items()}


@pytest.mark.parametrize(
    ("case", "task_name", "expected_message"),
    [
        ("unknown_param", "wait_for_dump", "Did you mean 'threshold'?"),
        ("path_traversal", "wait_for_dump", "not inside the dump directory"),
        ("missing_dump", "wait_for_dump", "there is no complete dump at"),
        ("invalid_machine", "check", "Entry 2 of microclust_machines"),
    ],
)
def test_invalid_input_fails_without_a_retry(failed_runs, case, task_name, expected_message):
    run = failed_runs[case]
    assert expected_message in run.read_log(task_name)
    assert run.list_try_numbers(task_name) == [1]
    assert run.get_task("split")["state"] == "upstream_failed"


def test_failed_runs_call_the_notifier(shared_airflow, failed_runs):
    path = shared_airflow.microclust_home / FAILED_RUNS_FILE
    path.touch()
    expected_run_ids = {run.run_id for run in failed_runs.values()}

    def are_all_notified():
        if expected_run_ids <= set(path.read_text().split()):
            return True
        # Airflow defers a callback that arrives during a parse of its file to the next parse.
        shared_airflow.request_reparse(DAG_ID)
        return False

    wait_until(are_all_notified, "a notification of each failed run", poll_seconds=2)


def test_failed_run_still_deletes_expired_workspaces(failed_runs, expired_workspace):
    assert not expired_workspace.exists()


@pytest.fixture(scope="module")
def custom_run(shared_airflow, postgres):
    """A run of a user's DAG, with `merge="representatives"` and `publish=False`."""
    airflow, database_url = shared_airflow, postgres.create_database()
    airflow.reset_configuration()
    airflow.use_database(database_url)
    write_dump(airflow.dump_directory / "exported.csv")
    run = airflow.trigger_dag("export_cluster_alert").wait()
    return SimpleNamespace(run=run, database_url=database_url)


def test_task_group_passes_the_run_id_to_a_downstream_task(custom_run):
    [(run_id,)] = execute_sql(custom_run.database_url, "SELECT run_id FROM runs")
    assert f"Run {run_id} is ready" in custom_run.run.read_log("send_alert")


def test_night_of_one_split_is_clustered_without_a_fan_out(custom_run):
    query = "SELECT count(*) FROM run_clusters WHERE size > 1"
    [(cluster_count,)] = execute_sql(custom_run.database_url, query)
    assert cluster_count == len(compute_expected_clusters(merge="representatives"))
    for task_name in "prepare", "filter", "exchange", "link":
        assert custom_run.run.get_task(task_name)["state"] == "skipped"


def test_trial_run_is_absent_from_the_views_and_emits_no_asset_event(custom_run):
    assert not read_stored_clusters(custom_run.database_url)
    assert not custom_run.run.list_asset_events()
