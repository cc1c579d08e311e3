"""Real Airflow on PostgreSQL, listening on loopback only, with a small REST client."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.servers import REPO, reserve_port, run_command, wait_until

BIN_DIRECTORY = Path(sys.executable).parent
DAG_BUNDLES = [
    {
        "name": name,
        "classpath": "airflow.dag_processing.bundles.local.LocalDagBundle",
        "kwargs": {"path": str(REPO / path)},
    }
    for name, path in {"dags-folder": "dags", "custom": "tests/orchestration/dags"}.items()
]
EXCLUDED_VARIABLE_PREFIXES = ("AIRFLOW", "MICROCLUST_DB")
COMPONENTS = ("api-server", "scheduler", "dag-processor")
USER_ROLES = {"admin": "Admin", "editor": "User", "viewer": "Viewer"}
AUTH_MANAGERS = {
    "simple": "airflow.api_fastapi.auth.managers.simple.simple_auth_manager.SimpleAuthManager",
    "fab": "airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager",
}


class Airflow:
    """An Airflow installation in `directory`. Every user logs in with `password`."""

    def __init__(self, directory, metadata_url, auth_manager, extra_environment):
        self.directory = directory
        self.auth_manager = auth_manager
        self.password = secrets.token_hex(8)
        self.microclust_home = directory / "microclust"
        self.dump_directory = self.microclust_home / "dumps"
        port = reserve_port()
        self.url = f"http://127.0.0.1:{port}"
        inherited_environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(EXCLUDED_VARIABLE_PREFIXES)
        }
        self.environment = inherited_environment | {
            "PATH": os.pathsep.join([str(BIN_DIRECTORY), os.environ["PATH"]]),
            "MICROCLUST_HOME": str(self.microclust_home),
            "AIRFLOW_HOME": str(directory),
            "AIRFLOW__API__HOST": "127.0.0.1",
            "AIRFLOW__API__PORT": str(port),
            "AIRFLOW__API__BASE_URL": self.url,
            "AIRFLOW__CORE__AUTH_MANAGER": AUTH_MANAGERS[auth_manager],
            "AIRFLOW__CORE__PLUGINS_FOLDER": str(REPO / "plugins"),
            "AIRFLOW__CORE__HOSTNAME_CALLABLE": "socket.gethostname",
            "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
            "AIRFLOW__CORE__MAX_TASK_RETRY_DELAY": "1",
            "AIRFLOW__CORE__PARALLELISM": "4",
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": ",".join(map(":".join, USER_ROLES.items())),
            "AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST": json.dumps(DAG_BUNDLES),
            "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "3600",
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": metadata_url,
            "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.3",
            # Unpausing a DAG must not start a scheduled run.
            "AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE": "false",
            # Airflow's default timeouts expire under CPU load.
            "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "300",
            "AIRFLOW__DAG_PROCESSOR__DAG_FILE_PROCESSOR_TIMEOUT": "300",
            "AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT": "60",
            **extra_environment,
        }

    def run_cli(self, *arguments, program="airflow", check=True):
        """Run `program` in this Airflow's environment."""
        return run_command([BIN_DIRECTORY / program, *arguments], env=self.environment, check=check)

    def create_client(self, user=None):
        """Return an httpx client that is logged in as `user`, or anonymous."""
        import httpx

        client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        if user:
            login = client.post("/auth/token", json={"username": user, "password": self.password})
            token = login.raise_for_status().json()["access_token"]
            client.cookies.clear()
            client.headers["Authorization"] = f"Bearer {token}"
        return client

    def call_api(self, method, path, body=None, **params):
        """Call the REST API as `admin`, and return the decoded response."""
        response = self._admin_client.request(method, f"/api/v2/{path}", json=body, params=params)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def set_variable(self, key, value):
        self._admin_client.delete(f"/api/v2/variables/{key}")
        text = value if isinstance(value, str) else json.dumps(value)
        self.call_api("POST", "variables", {"key": key, "value": text})

    def set_connection(self, connection_id, **fields):
        self._admin_client.delete(f"/api/v2/connections/{connection_id}")
        fields["extra"] = json.dumps(fields.get("extra", {}))
        self.call_api("POST", "connections", {"connection_id": connection_id, **fields})

    def use_database(self, url):
        """Point the connection `microclust_db` at the PostgreSQL database `url`."""
        from sqlalchemy import make_url

        url = make_url(url)
        self.set_connection(
            "microclust_db",
            conn_type="postgres",
            host=url.host,
            port=url.port,
            login=url.username,
            password=url.password,
            schema=url.database,
        )

    def reset_configuration(self):
        """Delete every Variable and connection, and disable the sensor's quiet period."""
        for variable in self.call_api("GET", "variables")["variables"]:
            self.call_api("DELETE", f"variables/{variable['key']}")
        for connection in self.call_api("GET", "connections")["connections"]:
            self.call_api("DELETE", f"connections/{connection['connection_id']}")
        self.set_variable("microclust_quiet_seconds", 0)

    def unpause_dag(self, dag_id):
        def is_parsed():
            import_errors = self.call_api("GET", "importErrors")["import_errors"]
            assert not import_errors, import_errors[0]["stack_trace"]
            return self._admin_client.get(f"/api/v2/dags/{dag_id}").is_success

        wait_until(is_parsed, f"the DAG {dag_id} to be parsed", poll_seconds=1)
        self.call_api("PATCH", f"dags/{dag_id}", {"is_paused": False})

    def pause_dag(self, dag_id):
        self.call_api("PATCH", f"dags/{dag_id}", {"is_paused": True})

    def request_reparse(self, dag_id):
        file_token = self.call_api("GET", f"dags/{dag_id}")["file_token"]
        self._admin_client.put(f"/api/v2/parseDagFile/{file_token}")

    def trigger_dag(self, dag_id="microclust_nightly", **conf):
        self.unpause_dag(dag_id)
        run = self.call_api("POST", f"dags/{dag_id}/dagRuns", {"logical_date": None, "conf": conf})
        return Run(self, dag_id, run["dag_run_id"])

    def list_runs(self, dag_id, run_type):
        runs = self.call_api("GET", f"dags/{dag_id}/dagRuns", run_type=run_type)["dag_runs"]
        return [Run(self, dag_id, run["dag_run_id"]) for run in runs]

    def create_scheduled_runs(self):
        """Run one scheduler loop with scheduling enabled, so that it creates the runs now due."""
        run_command(
            [BIN_DIRECTORY / "airflow", "scheduler", "--skip-serve-logs", "--num-runs=1"],
            env=self.environment | {"AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE": "true"},
        )

    @contextmanager
    def run_components(self, components=COMPONENTS):
        """Create the metadata database and the users, and run `components` until exit."""
        self.dump_directory.mkdir(parents=True, exist_ok=True)
        self.run_cli("db", "migrate")
        self._create_initial_users()
        with ExitStack() as self._exit_stack:
            stack = self._exit_stack
            processes = [stack.enter_context(self._run_component(name)) for name in components]
            wait_until(lambda: self._is_ready(processes), f"the API server; see {self.directory}")
            self._admin_client = stack.enter_context(closing(self.create_client("admin")))
            self.reset_configuration()
            yield self

    def stop_components(self):
        """Stop the components before `run_components` exits."""
        self._exit_stack.close()

    def create_fab_user(self, user, role):
        body = {"username": user, "password": self.password, "email": f"{user}@example.com"}
        body |= {"first_name": user, "last_name": role, "roles": [{"name": role}]}
        self._admin_client.post("/auth/fab/v1/users", json=body).raise_for_status()

    def _create_initial_users(self):
        """FAB gets only `admin`, since its command takes seconds for each user."""
        if self.auth_manager == "simple":
            passwords_path = self.directory / "simple_auth_manager_passwords.json.generated"
            passwords_path.write_text(json.dumps(dict.fromkeys(USER_ROLES, self.password)))
        else:
            identity = ("-u", "admin", "-f", "admin", "-l", "Admin", "-e", "admin@example.com")
            self.run_cli("users", "create", *identity, "-r", "Admin", "-p", self.password)

    @contextmanager
    def _run_component(self, name):
        command = [BIN_DIRECTORY / "airflow", name]
        if name == "scheduler":
            command.append("--skip-serve-logs")
        with (self.directory / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=log, start_new_session=True
            )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _is_ready(self, processes):
        import httpx

        for process in processes:
            assert process.poll() is None, (self.directory / f"{process.args[1]}.log").read_text()
        with suppress(httpx.TransportError), self.create_client() as client:
            return client.get("/api/v2/version").is_success
        return False


class Run:
    """A DAG run. Its methods select tasks by a suffix of the task id, such as `prepare`."""

    def __init__(self, airflow, dag_id, run_id):
        self.airflow = airflow
        self.dag_id = dag_id
        self.run_id = run_id
        self._api_path = f"dags/{dag_id}/dagRuns/{quote(run_id)}"

    def get_details(self):
        return self.airflow.call_api("GET", self._api_path)

    def wait(self, expected_state="success", *, timeout_seconds=900, poll_seconds=1):
        """Wait for the run to finish in `expected_state`, or fail with the failed tasks' logs."""
        wait_until(
            lambda: self.get_details()["state"] in ("success", "failed"),
            f"{self.dag_id} to finish",
            timeout_seconds=timeout_seconds,
            poll_seconds=poll_seconds,
        )
        failed_ids = {task["task_id"] for task in self.list_tasks() if task["state"] == "failed"}
        state = self.get_details()["state"]
        assert state == expected_state, "\n".join(map(self.read_log, failed_ids))
        return self

    def list_tasks(self, suffix=""):
        """Return the matching task instances, ordered by map index."""
        response = self.airflow.call_api(
            "GET", f"{self._api_path}/taskInstances", limit=100, order_by="map_index"
        )
        return [task for task in response["task_instances"] if task["task_id"].endswith(suffix)]

    def get_task(self, suffix):
        """Return the matching task instance with the lowest map index."""
        return self.list_tasks(suffix)[0]

    def list_try_numbers(self, suffix):
        return [task["try_number"] for task in self.list_tasks(suffix)]

    def list_asset_events(self):
        source = {"source_dag_id": self.dag_id, "source_run_id": self.run_id}
        return self.airflow.call_api("GET", "assets/events", **source)["asset_events"]

    def read_log(self, suffix):
        """Return the messages and exceptions that the matching tasks logged, over all tries."""
        directory = self.airflow.directory / f"logs/dag_id={self.dag_id}/run_id={self.run_id}"
        lines = []
        for path in sorted(directory.glob(f"task_id=*{suffix}/**/*.log")):
            for record in map(json.loads, path.read_text().splitlines()):
                lines.append(record["event"])
                lines += [error["exc_value"] for error in record.get("error_detail", [])]
        return "\n".join(lines)

    def clear_task(self, task_id):
        """Clear a task and its downstream tasks, as the UI does by default."""
        body = {"dag_run_id": self.run_id, "task_ids": [task_id], "include_downstream": True}
        body |= {"dry_run": False, "only_failed": False}
        self.airflow.call_api("POST", f"dags/{self.dag_id}/clearTaskInstances", body)

    def cancel(self):
        self.airflow.call_api("PATCH", self._api_path, {"state": "failed"})

    def expire_timeout(self, suffix):
        """Make a running task's `execution_timeout` expire now, by sending its timer's signal."""
        os.kill(self.get_task(suffix)["pid"], signal.SIGALRM)


@pytest.fixture(scope="session")
def start_airflow(postgres, tmp_path_factory):
    """`with start_airflow(...) as airflow` runs an Airflow that no other test shares."""

    def start_airflow(auth_manager="simple", environment=None, components=COMPONENTS):
        directory = tmp_path_factory.mktemp("airflow")
        airflow = Airflow(directory, postgres.create_database(), auth_manager, environment or {})
        return airflow.run_components(components)

    return start_airflow


@pytest.fixture(scope="session")
def shared_airflow(start_airflow):
    notifier_environment = {
        "PYTHONPATH": str(REPO),
        "AIRFLOW__MICROCLUST__ON_FAILURE": "tests.orchestration.notifier.notifier",
    }
    with start_airflow(environment=notifier_environment) as airflow:
        yield airflow


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Stop the session's Airflow after its last test. Idle, it uses an eighth of a core."""
    airflow = item.funcargs.get("shared_airflow")
    result = yield
    # Until the module ends, the teardown of its fixtures may need Airflow.
    if airflow and nextitem and nextitem.module is not item.module:
        later_items = item.session.items[item.session.items.index(item) + 1 :]
        if not any("shared_airflow" in later.fixturenames for later in later_items):
            airflow.stop_components()
    return result


@pytest.fixture
def airflow(shared_airflow):
    """The session's Airflow, with its Variables and connections reset."""
    shared_airflow.reset_configuration()
    return shared_airflow
