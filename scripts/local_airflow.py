"""`make run` and `make ui`: an Airflow on SQLite that keeps all its state in `.local/`."""

import json
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

import httpx
from rich.console import Console
from rich.table import Table
from rich.text import Text
from sqlalchemy import text

from microclust.cli.formatting import sanitize_terminal_text
from microclust.readers.file_listing import list_files
from microclust.runs.replacement_guard import format_withheld_warning, is_withheld
from microclust.settings import Settings
from microclust.store.database import connect_database
from microclust.store.queries.rows import RowRange
from microclust.store.queries.runs import find_current_run, list_runs

REPO = Path(__file__).resolve().parents[1]
STATE_DIRECTORY = REPO / ".local"
SAMPLE_DIRECTORY = REPO / "include" / "sample"
AIRFLOW_HOME = STATE_DIRECTORY / "airflow"
AIRFLOW = str(Path(sys.executable).with_name("airflow"))
AIRFLOW_VERSION = version("apache-airflow")
DAG_ID = "microclust_nightly"
QUEUE_QUERY = """\
SELECT score, size, authors, sample_text, reasons
FROM moderation_queue
WHERE day = (SELECT max(day) FROM moderation_queue)
ORDER BY score DESC, size DESC
LIMIT 10"""

console = Console(markup=False, highlight=False, emoji=False)


def run_dag(dump: str) -> None:
    """Run the nightly DAG on `dump`, and print the top of the moderation queue."""
    if not list_files(dump):
        sys.exit(f"No dump found at {dump}")
    dump_directory, dump_name = split_dump_url(dump)
    configure_environment(dump_directory)
    migrate_metadata_database()
    # The dump is already complete, and an interactive run should not wait between retries.
    os.environ["AIRFLOW_VAR_MICROCLUST_QUIET_SECONDS"] = "0"
    os.environ["AIRFLOW__CORE__MAX_TASK_RETRY_DELAY"] = "1"

    console.print(f"Running the DAG {DAG_ID} on Airflow {AIRFLOW_VERSION}, with {dump}")
    conf = {"dump": dump_name, **choose_publish_settings(f"{dump_directory}/{dump_name}")}
    command = [AIRFLOW, "dags", "test", DAG_ID, "--conf", json.dumps(conf)]
    log_path = STATE_DIRECTORY / "run.log"
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as airflow:
        error_message = follow_output(airflow.stdout or (), log_path)
    if airflow.returncode:
        sys.exit(f"{DAG_ID} failed: {error_message}\nAirflow's log is {log_path}")

    database_path = os.path.relpath(STATE_DIRECTORY / "microclust.db")
    console.print(f"{DAG_ID} succeeded. In {database_path}:\n")
    print_query_result(QUEUE_QUERY)
    console.print("`make ui` shows these clusters in Airflow, under Spam.")
    print_trial_warning()


def choose_publish_settings(dump_url: str) -> dict[str, object]:
    """The sample never replaces another dump's run, and any other dump replaces the sample's."""
    with connect_database(None).connect() as connection:
        current_run = find_current_run(connection, Settings.load_with_defaults().get_day())
    if current_run and is_sample(current_run.dump):
        return {"min_comment_ratio": 0}
    return {"publish": False} if current_run and is_sample(dump_url) else {}


def is_sample(dump_url: str) -> bool:
    return Path(dump_url).is_relative_to(SAMPLE_DIRECTORY)


def print_trial_warning() -> None:
    with connect_database(None).connect() as connection:
        [run] = list_runs(connection, RowRange(1))
    if run.status == "trial":
        warning = (
            format_withheld_warning(run)
            if is_withheld(run)
            else f"Run {run.run_id} was stored as a trial."
        )
        console.print(f"{warning} The queue above is unchanged.", style="bold")


def split_dump_url(dump: str) -> tuple[str, str]:
    """Split `dump` into a directory with no glob characters and a name relative to it."""
    if "://" not in dump:
        dump = str(Path(dump).expanduser().resolve())
    literal_prefix = dump if Path(dump).exists() else re.split(r"[*?\[]", dump)[0]
    directory = literal_prefix.rpartition("/")[0]
    return directory or "/", dump[len(directory) + 1 :]


def follow_output(lines: Iterable[str], log_path: Path) -> str:
    """Copy Airflow's output to `log_path`, print each task id, and return the root error if any."""
    task_id, error_message = "", ""
    with log_path.open("w") as log:
        for line in lines:
            log.write(line)
            if task_start := re.search(r"\[DAG TEST\] starting task_id=(\S+)", line):
                task_id = task_start[1]
                console.print(f"  {task_id}")
            exception = re.match(r"[\w.]+(?:Error|Exception|Timeout): (.+)", line)
            # Errors from clean_up, or from Airflow after an import error, only restate the failure.
            if exception and (not error_message or (task_id and not task_id.endswith("clean_up"))):
                error_message = exception[1]
    return error_message


def print_query_result(query: str) -> None:
    with connect_database(None).connect() as connection:
        rows = connection.execute(text(query))
        table = Table(*rows.keys())
        for row in rows:
            table.add_row(*map(format_cell, row))
    console.print(f"{query};\n", style="bold")
    console.print(table)


def format_cell(value: object) -> Text:
    return Text("" if value is None else sanitize_terminal_text(str(value)), overflow="fold")


def serve_ui(port: str) -> None:
    """Serve Airflow on loopback until interrupted."""
    with socket.socket() as client:
        if client.connect_ex(("127.0.0.1", int(port))) == 0:
            sys.exit(f"Port {port} is in use. Choose another: make ui PORT={int(port) + 1}")
    url = f"http://127.0.0.1:{port}"
    configure_environment(str(SAMPLE_DIRECTORY))
    migrate_metadata_database()
    os.environ |= {
        "AIRFLOW__API__HOST": "127.0.0.1",
        "AIRFLOW__API__PORT": port,
        "AIRFLOW__API__BASE_URL": url,
    }
    # No daily dump arrives here, so a run that names no dump fails at once.
    os.environ.setdefault("AIRFLOW_VAR_MICROCLUST_WAIT_MINUTES", "0")
    password = get_or_create_admin_password()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        # `airflow standalone` would also serve task logs, on every network interface.
        processes = [
            stack.enter_context(run_component("api-server")),
            stack.enter_context(run_component("scheduler", "--skip-serve-logs")),
            stack.enter_context(run_component("dag-processor")),
        ]
        is_ready = False
        while all(process.poll() is None for process in processes):
            if not is_ready and (is_ready := is_api_ready(url)):
                console.print(f"Airflow is at {url}. Log in as admin with the password {password}")
                console.print(f"Spam: {url}/plugin/microclust\nCtrl-C stops it.")
            time.sleep(0.5)
        sys.exit(f"An Airflow component has exited. See the logs in {STATE_DIRECTORY}")


@contextmanager
def run_component(name: str, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    with (
        (STATE_DIRECTORY / f"{name}.log").open("w") as log,
        subprocess.Popen([AIRFLOW, name, *options], stdout=log, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def is_api_ready(url: str) -> bool:
    try:
        return httpx.get(f"{url}/api/v2/version", trust_env=False).is_success
    except httpx.TransportError:
        return False


def get_or_create_admin_password() -> str:
    path = AIRFLOW_HOME / "simple_auth_manager_passwords.json.generated"
    if not path.exists():
        path.write_text(json.dumps({"admin": secrets.token_urlsafe(12)}))
    return str(json.loads(path.read_text())["admin"])


def configure_environment(dump_directory: str) -> None:
    """Point child processes at `STATE_DIRECTORY`, and drop any other Airflow's configuration."""
    os.umask(0o077)
    os.environ.pop("AIRFLOW_CONN_MICROCLUST_DB", None)
    for name in list(os.environ):
        if name.startswith("AIRFLOW_") and not name.startswith(("AIRFLOW_VAR_", "AIRFLOW_CONN_")):
            del os.environ[name]
    os.environ |= {
        "MICROCLUST_HOME": str(STATE_DIRECTORY),
        "AIRFLOW_HOME": str(AIRFLOW_HOME),
        "AIRFLOW__CORE__DAGS_FOLDER": str(REPO / "dags"),
        "AIRFLOW__CORE__HOSTNAME_CALLABLE": "socket.gethostname",
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
        "AIRFLOW__CORE__PARALLELISM": "4",
        # Under CPU load, the first parse and the first task exceed Airflow's default timeouts.
        "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "120",
        "AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT": "60",
        "AIRFLOW__LOGGING__COLORED_CONSOLE_LOG": "false",
        # No daily dump arrives here, so a scheduled run would only time out.
        "AIRFLOW__MICROCLUST__SCHEDULE": "",
        "AIRFLOW_VAR_MICROCLUST_DUMP_FOLDER": dump_directory,
    }


def migrate_metadata_database() -> None:
    """Run `airflow db migrate`, once for each Airflow version."""
    marker_path = AIRFLOW_HOME / f"migrated-{AIRFLOW_VERSION}"
    if marker_path.exists():
        return
    console.print(f"Setting up Airflow in {os.path.relpath(AIRFLOW_HOME)}")
    result = subprocess.run([AIRFLOW, "db", "migrate"], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stdout + result.stderr)
    marker_path.touch()


if __name__ == "__main__":
    subcommand, argument = sys.argv[1:]
    {"run": run_dag, "ui": serve_ui}[subcommand](argument)
