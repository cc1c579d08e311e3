"""`make run`, and the plugin loaded from Airflow's plugins directory instead of a package."""

import json
import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.servers import REPO, run_command
from tests.support.dump_builders import (
    INJECTION_TEXT,
    compute_expected_clusters,
    read_stored_clusters,
    write_dump,
)

pytestmark = [pytest.mark.airflow, pytest.mark.slow]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A minimal checkout whose `.venv` is this interpreter's environment."""
    directory = tmp_path_factory.mktemp("checkout")
    for name in ("dags", "scripts"):
        shutil.copytree(REPO / name, directory / name)
    for name in ("Makefile", ".python-version"):
        shutil.copy(REPO / name, directory)
    (directory / ".venv").symlink_to(sys.prefix)
    return directory


def invoke_make_run(checkout, dump, *, check=True):
    command = ["make", "--assume-old=.venv/.installed", "run", f"DUMP={dump}"]
    return run_command(command, cwd=checkout, check=check)


@pytest.fixture(scope="module")
def make_run_output(checkout):
    """The output of `make run` on a path that contains make and shell metacharacters."""
    dump = checkout / "dumps" / f"$(shell touch injected) {INJECTION_TEXT}.csv"
    write_dump(dump)
    return invoke_make_run(checkout, dump).stdout


def test_make_run_stores_the_clusters_and_prints_the_queue(checkout, make_run_output):
    assert "microclust_nightly succeeded" in make_run_output
    assert "FROM moderation_queue" in make_run_output
    database_url = f"sqlite:///{checkout}/.local/microclust.db"
    assert read_stored_clusters(database_url) == compute_expected_clusters()


def test_make_run_does_not_evaluate_the_dump_path(checkout, make_run_output):
    assert not list(checkout.rglob("injected"))


def test_make_run_reports_a_missing_dump(checkout):
    result = invoke_make_run(checkout, "missing.csv", check=False)
    assert result.returncode != 0
    assert "No dump found at missing.csv" in result.stderr


def create_venv_without_microclust(directory):
    """Create a venv with every installed package except microclust, and return its Python."""
    venv.create(directory, symlinks=True)
    [site_packages] = directory.glob("lib/*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if "microclust" not in path.name:
            (site_packages / path.name).symlink_to(path)
    return directory / "bin" / "python"


@pytest.fixture
def run_airflow_without_package(checkout, make_run_output, home, tmp_path):
    """Run an `airflow` command that can import microclust only from the plugins directory."""
    python = create_venv_without_microclust(tmp_path / "venv")
    airflow_home = tmp_path / "airflow"
    shutil.copytree(REPO / "dags", airflow_home / "dags")
    for path in checkout.glob(".local/airflow/airflow.db*"):  # Reuse the migrated database.
        shutil.copy(path, airflow_home)
    environment = os.environ | {
        "AIRFLOW_HOME": str(airflow_home),
        # numba keys its cache on the source path, so a copy would recompile every kernel.
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(REPO / "plugins"),
        "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "300",
        "AIRFLOW__CORE__HOSTNAME_CALLABLE": "socket.gethostname",
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__LOGGING__LOGGING_LEVEL": "CRITICAL",
        "AIRFLOW_VAR_MICROCLUST_QUIET_SECONDS": "0",
    }

    def run_airflow(*arguments):
        command = [python, "-m", "airflow", *arguments]
        return run_command(command, env=environment, cwd=tmp_path).stdout

    return run_airflow


def test_plugins_directory_registers_the_plugin(run_airflow_without_package):
    plugins = json.loads(run_airflow_without_package("plugins", "--output=json"))
    [source] = (plugin["source"] for plugin in plugins if plugin["name"] == "microclust")
    assert "microclust_plugin.py" in source


def test_dag_runs_from_the_plugins_directory(run_airflow_without_package, home):
    conf = json.dumps({"dump": write_dump(home / "dumps" / "comments.csv")})
    run_airflow_without_package("dags", "test", "microclust_nightly", "--conf", conf)
    assert read_stored_clusters(f"sqlite:///{home}/microclust.db") == compute_expected_clusters()
