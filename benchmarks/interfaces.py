"""Time every command, page, API route and example query on three databases.

    python -m benchmarks.interfaces DUMP [--cpu] [--postgres]

DUMP is Parquet or CSV, with the columns `text` and `author`. The databases hold a night of 1,000
comments, the whole dump as one night, and 120 small nights with 20,000 verdicts.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path
from string import Template
from unittest.mock import Mock

import polars as pl
from fastapi import FastAPI
from fastapi.testclient import TestClient
from sqlalchemy import Engine

from benchmarks.interface_history import (
    COMMENTS_PER_NIGHT,
    NIGHT_COUNT,
    generate_night,
    store_history,
)
from benchmarks.interface_operations import (
    OPERATIONS,
    PLACEHOLDER_QUERIES,
    SQL_DIRECTORY,
    find_untimed_interfaces,
)
from microclust.delivery.delivery_log import DeliveryLog
from microclust.review.app import create_app
from microclust.review.dag_runs import DagRunLog, DagRunSummary, get_dag_run_monitor
from microclust.review.security import CSRF_HEADER, User
from microclust.review.warm_up import start_warm_up
from microclust.store.database import connect_database
from tests.servers.postgres import start_postgres_server

MICROCLUST = Path(sys.executable).with_name("microclust")
DAY = date(2026, 5, 1)
MODERATOR = "benchmark"
SMALL_NIGHT_ROWS = 1_000
LABEL_WIDTH = 64

type Clock = Callable[[], float]


@dataclass(frozen=True)
class Session:
    """A database and its app, and the dump of the night that `OPERATIONS` add to it."""

    engine: Engine
    client: TestClient
    directory: Path
    constants: dict[str, object]

    def time_operation(self, operation: str, clock: Clock) -> float:
        """Return the seconds that `operation` takes. A read counts the faster of two calls."""
        names = Template(operation).get_identifiers()
        values = {name: self._resolve_placeholder(name) for name in names}

        def substitute(text: str) -> str:
            return Template(text).substitute(values)

        match operation.split(" ", 2):
            case ["GET", url]:
                if url.startswith("/deliveries"):
                    self._log_deliveries()
                calls = [partial(self._send_request, "GET", substitute(url))] * 2
            case ["POST", url, *body]:
                calls = [partial(self._send_request, "POST", *map(substitute, [url, *body]))]
            case ["SQL", file_name]:
                calls = [partial(self._execute_sql, (SQL_DIRECTORY / file_name).read_text())] * 2
            case ["SQL", *words]:
                calls = [partial(self._execute_sql, substitute(" ".join(words)))]
            case _:
                calls = [partial(self._run_command, *map(substitute, operation.split()))]
        return min(_time_call(call, clock) for call in calls)

    def _resolve_placeholder(self, name: str) -> object:
        if name in self.constants:
            return self.constants[name]
        return ", ".join(str(row[0]) for row in self._execute_sql(PLACEHOLDER_QUERIES[name]))

    def _log_deliveries(self) -> None:
        with self.engine.begin() as connection:
            DeliveryLog(connection, "site").advance_cursor()

    def _execute_sql(self, statement: str) -> list[tuple[object, ...]]:
        """Execute `statement` as any SQL client would, without microclust's session settings."""
        with self.engine.begin() as connection:
            if self.engine.dialect.name == "postgresql":
                connection.exec_driver_sql("RESET ALL")
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else []

    def _send_request(self, method: str, url: str, body: str | None = None) -> None:
        response = self.client.request(method, url, content=body)
        if not response.is_success:
            sys.exit(f"{method} {url} returned {response.status_code}: {response.text[:1000]}")

    def _run_command(self, *arguments: str) -> None:
        # Without Airflow's variables, `doctor` cannot reach an installation's machines.
        environment = {name: os.environ[name] for name in os.environ if "AIRFLOW" not in name}
        environment |= {
            "MICROCLUST_DB": self.engine.url.render_as_string(hide_password=False),
            "MICROCLUST_HOME": str(self.directory),
            "AIRFLOW_HOME": str(self.directory),
            "LOGNAME": MODERATOR,
        }
        result = subprocess.run([MICROCLUST, *arguments], env=environment, capture_output=True)
        # `doctor` fails its check of Airflow, which has no metadata database here.
        if result.returncode and arguments != ("doctor",):
            sys.exit(f"microclust {' '.join(arguments)} failed: {result.stderr.decode()}")


def _time_call(call: Callable[[], object], clock: Clock) -> float:
    start_time = clock()
    call()
    return clock() - start_time


def get_cpu_time() -> float:
    """Return the CPU seconds of this process and of its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def build_app(engine: Engine) -> FastAPI:
    """Create the review app without Airflow: no login, and one failed DAG run."""
    app = create_app(lambda: engine, lambda: User(MODERATOR, may_judge=True))
    dag_run = DagRunSummary(
        "microclust_nightly", "manual", str(DAY), "failed", datetime.now(UTC), "split"
    )
    monitor = Mock()
    monitor.list_incomplete_runs.return_value = [dag_run]
    monitor.find_log.return_value = DagRunLog(dag_run, "No dump.", ["A log line."] * 50)
    app.dependency_overrides[get_dag_run_monitor] = lambda: monitor
    return app


@contextmanager
def open_session(engine: Engine, night: pl.DataFrame) -> Iterator[Session]:
    headers = {CSRF_HEADER: "1", "Content-Type": "application/json"}
    with engine.connect() as connection:
        first_day = connection.exec_driver_sql("SELECT min(day) FROM runs").scalar() or DAY
    with (
        tempfile.TemporaryDirectory() as directory,
        TestClient(build_app(engine), headers=headers) as client,
    ):
        dumps = {name: Path(directory, f"{name}.parquet") for name in ("dump", "labelled_dump")}
        night.write_parquet(dumps["dump"])
        labelled = night.select("text", is_spam=pl.col("text").str.contains("http|QQ"))
        labelled.write_parquet(dumps["labelled_dump"])
        yield Session(engine, client, Path(directory), dumps | {"day": DAY, "first_day": first_day})


def format_row(label: str, seconds: list[float]) -> str:
    """Format the time on each database, and each later time's ratio to the first."""
    if len(label) > LABEL_WIDTH:
        label = f"{label[: LABEL_WIDTH - 1]}…"
    baseline, *others = seconds
    cells = (f"{value:9.3f}{value / baseline:7.1f}x" for value in others)
    return f"{label:{LABEL_WIDTH}}{baseline:9.3f}{''.join(cells)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--cpu", action="store_true", help="CPU time instead of wall time")
    parser.add_argument("--postgres", action="store_true", help="a private server, not SQLite")
    arguments = parser.parse_args()
    clock = get_cpu_time if arguments.cpu else time.perf_counter
    if untimed := find_untimed_interfaces(build_app(Mock()), OPERATIONS):
        sys.exit(f"Add these to OPERATIONS: {', '.join(untimed)}")

    read_dump = pl.read_parquet if arguments.dump.suffix == ".parquet" else pl.read_csv
    comments = read_dump(arguments.dump)
    nights = {
        f"{SMALL_NIGHT_ROWS:,}": generate_night(comments, SMALL_NIGHT_ROWS, seed=0),
        f"{len(comments):,}": comments,
        f"{NIGHT_COUNT} nights": generate_night(comments, COMMENTS_PER_NIGHT, seed=1),
    }
    with ExitStack() as stack:
        if arguments.postgres:
            server = stack.enter_context(start_postgres_server())
            urls = [server.create_database() for _ in nights]
        else:
            directory = stack.enter_context(tempfile.TemporaryDirectory())
            urls = [f"sqlite:///{directory}/{index}.db" for index in range(len(nights))]
        engines = [connect_database(url) for url in urls]
        build_seconds = _time_call(partial(store_history, engines[-1], comments, DAY), clock)
        print(f"Storing {NIGHT_COUNT} nights and their verdicts took {build_seconds:.0f} s.")
        start_warm_up().join()
        sessions = [
            stack.enter_context(open_session(engine, night))
            for engine, night in zip(engines, nights.values(), strict=True)
        ]
        print("{:{width}}{:>9}{:>17}{:>17}".format("seconds", *nights, width=LABEL_WIDTH))
        for operation in OPERATIONS:
            seconds = [session.time_operation(operation, clock) for session in sessions]
            print(format_row(operation, seconds), flush=True)


if __name__ == "__main__":
    main()
