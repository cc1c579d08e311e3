"""The nightly DAG on real Airflow, with the SSH backend and injected faults."""

import os
import shlex
import signal
import stat
from types import SimpleNamespace

import psutil
import pytest

from tests.servers import wait_until
from tests.servers.sshd import list_remaining_files, register_machines, start_machines
from tests.support.dump_builders import (
    INJECTION_COMMENT,
    INJECTION_TEXT,
    compute_expected_clusters,
    execute_sql,
    read_stored_clusters,
    write_dump,
)

pytestmark = [pytest.mark.airflow, pytest.mark.ssh]


def trigger_run(airflow, dag_id="microclust_nightly"):
    dump = write_dump(airflow.dump_directory / "comments.csv")
    return airflow.trigger_dag(dag_id, dump=dump, split_size=20)


def read_assignments(database_url, stage):
    """Return the machine that ran each shard of `stage`, with the note stored for it."""
    query = f"SELECT machine, note FROM timings WHERE stage = '{stage}' ORDER BY step"
    return [tuple(row) for row in execute_sql(database_url, query)]


def inject_hang(machine):
    """Make the next prepare job of `machine` write its pid to a file and then block."""
    pid_path = shlex.quote(str(machine.directory / "job.pid"))
    machine.inject_fault("prepare", f"echo $$ > {pid_path}; exec sleep 900")


def wait_for_hung_job(machine):
    path = machine.directory / "job.pid"
    pid = wait_until(lambda: path.exists() and path.read_text(), f"a job on {machine.name}")
    return psutil.Process(int(pid))


def wait_for_exit(process):
    wait_until(lambda: not process.is_running(), f"the remote process {process.pid} to exit")


@pytest.fixture(scope="module")
def healthy_run(shared_airflow, postgres, tmp_path_factory):
    """A run on three machines, with `INJECTION_TEXT` in every path and in a Param."""
    airflow, database_url = shared_airflow, postgres.create_database()
    directory = tmp_path_factory.mktemp("ssh")
    airflow.reset_configuration()
    airflow.use_database(database_url)
    airflow.set_variable("microclust_work_url", str(directory / "work" / INJECTION_TEXT))
    dump = write_dump(airflow.dump_directory / f"{INJECTION_TEXT}.csv")
    workspace_copy = directory / "workspace-copy"

    with start_machines(directory, "a", "b", "c") as machines:
        for machine in machines:
            machine.work_directory = machine.directory / INJECTION_TEXT
        register_machines(airflow, machines)
        expired_workspace = machines[0].work_directory / "old.microclust-run"
        expired_workspace.mkdir(parents=True)
        os.utime(expired_workspace, (0, 0))
        copy_command = f'cp -pR "$WORKSPACE" {shlex.quote(str(workspace_copy))}'
        machines[1].inject_fault("link", f"run_job; {copy_command}")
        run = airflow.trigger_dag(dump=dump, split_size=20, phrases=[INJECTION_TEXT]).wait()

    return SimpleNamespace(
        run=run,
        database_url=database_url,
        directory=directory,
        dump=dump,
        machines=machines,
        workspace_copy=workspace_copy,
    )


def test_three_machines_give_the_single_process_clusters(healthy_run):
    assert read_stored_clusters(healthy_run.database_url) == compute_expected_clusters()


@pytest.mark.parametrize("stage", ["prepare", "filter", "link"])
def test_each_shard_runs_once_on_its_assigned_machine(healthy_run, stage):
    assignments = read_assignments(healthy_run.database_url, stage)
    assert assignments == [("a", None), ("b", None), ("c", None)]
    assert healthy_run.run.list_try_numbers(stage) == [1, 1, 1]


def test_remote_workspace_is_accessible_only_to_its_owner(healthy_run):
    assert stat.S_IMODE(healthy_run.workspace_copy.stat().st_mode) == 0o700


def test_clean_up_deletes_current_and_expired_remote_workspaces(healthy_run):
    assert not list_remaining_files(healthy_run.machines)


def test_paths_and_params_are_not_evaluated_by_a_shell(healthy_run):
    assert not list(healthy_run.directory.rglob("injected"))


def test_paths_params_and_comments_are_not_rendered_as_templates(healthy_run):
    database_url = healthy_run.database_url
    [(dump_url, settings)] = execute_sql(database_url, "SELECT dump, settings FROM runs")
    assert dump_url.endswith(healthy_run.dump)
    assert "{{ 7 * 7 }}" in settings
    assert (INJECTION_COMMENT,) in execute_sql(database_url, "SELECT text FROM clustered_comments")


@pytest.fixture(scope="module")
def degraded_run(shared_airflow, postgres, tmp_path_factory):
    """A run in which machine b is unreachable, and a and c each return one corrupt file."""
    airflow, database_url = shared_airflow, postgres.create_database()
    airflow.reset_configuration()
    airflow.use_database(database_url)
    newest_output = '"$WORKSPACE/$(ls -t "$WORKSPACE" | grep -v json | head -n 1)"'

    with start_machines(tmp_path_factory.mktemp("ssh"), "a", "b", "c") as machines:
        register_machines(airflow, machines)
        a, b, c = machines
        a.inject_fault("prepare", f"run_job; truncate -s -1 {newest_output}")
        b.kill()
        overwrite_bytes = f"printf corrupt | dd of={newest_output} bs=1 seek=100 conv=notrunc"
        c.inject_fault("link", f"run_job; {overwrite_bytes}")
        run = trigger_run(airflow).wait()

    return SimpleNamespace(run=run, database_url=database_url, machines=machines)


def test_unreachable_machine_and_corrupt_files_do_not_change_the_clusters(degraded_run):
    assert read_stored_clusters(degraded_run.database_url) == compute_expected_clusters()


def test_unreachable_machine_is_assigned_no_shard(degraded_run):
    [(_, note)] = read_assignments(degraded_run.database_url, "split")
    assert "Excluded b" in note
    assert len(degraded_run.run.list_tasks("prepare")) == 2


def test_shard_with_a_corrupt_output_is_retried_on_the_next_machine(degraded_run):
    run, database_url = degraded_run.run, degraded_run.database_url
    assert run.list_try_numbers("prepare") == [2, 1]
    assert run.list_try_numbers("link") == [1, 2]
    assert read_assignments(database_url, "prepare") == [("c", "Failed over from a."), ("c", None)]
    assert read_assignments(database_url, "link") == [("a", None), ("a", "Failed over from c.")]
    assert "The output of c is missing, corrupt or from another run" in run.read_log("link")


def test_retries_leave_no_files_on_the_machines(degraded_run):
    assert not list_remaining_files(degraded_run.machines)


def test_run_with_no_reachable_machine_fails_and_keeps_the_stored_clusters(
    airflow, degraded_run, sshd
):
    airflow.use_database(degraded_run.database_url)
    register_machines(airflow, [sshd])
    sshd.kill()

    log = trigger_run(airflow, "no_retries").wait("failed").read_log("check")

    assert "No machine is available" in log
    assert f"Check that sshd is running at 127.0.0.1:{sshd.port}" in log
    assert read_stored_clusters(degraded_run.database_url) == compute_expected_clusters()


def test_shards_fail_over_when_a_machine_or_a_task_process_is_killed(
    airflow, database_url, tmp_path
):
    with start_machines(tmp_path, "a", "b", "c") as machines:
        register_machines(airflow, machines)
        a, b, _ = machines
        inject_hang(a)
        inject_hang(b)

        run = trigger_run(airflow)
        wait_for_hung_job(b)
        b.kill()
        job_on_a = wait_for_hung_job(a)
        os.kill(run.get_task("prepare")["pid"], signal.SIGKILL)
        wait_for_exit(job_on_a)
        run.wait()

    assert read_stored_clusters(database_url) == compute_expected_clusters()
    assert run.list_try_numbers("prepare") == [2, 2, 1]
    failovers = [("c", "Failed over from a."), ("c", "Failed over from b."), ("c", None)]
    assert read_assignments(database_url, "prepare") == failovers
    assert read_assignments(database_url, "link") == [("a", None), *failovers[1:]]


def test_cancelled_run_ends_the_remote_job_and_deletes_its_files(airflow, database_url, sshd):
    register_machines(airflow, [sshd])
    inject_hang(sshd)
    run = trigger_run(airflow, "no_retries")
    job = wait_for_hung_job(sshd)

    run.cancel()

    wait_for_exit(job)
    run.wait("failed")
    assert not list_remaining_files([sshd])
    assert not execute_sql(database_url, "SELECT * FROM runs")


def test_task_timeout_ends_the_remote_job_and_deletes_its_files(airflow, database_url, sshd):
    register_machines(airflow, [sshd])
    inject_hang(sshd)
    run = trigger_run(airflow, "no_retries")
    job = wait_for_hung_job(sshd)

    run.expire_timeout("prepare")

    wait_for_exit(job)
    assert "Timeout" in run.wait("failed").read_log("prepare")
    assert not list_remaining_files([sshd])
    assert not execute_sql(database_url, "SELECT * FROM runs")
