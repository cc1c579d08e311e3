"""Compare 1, 2, 4 and 8 SSH machines, each pinned to a core, on real Airflow.

    python -m benchmarks.machines DUMP

Requires sshd, taskset and the PostgreSQL server.
"""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from itertools import cycle
from pathlib import Path

import polars as pl
from sqlalchemy import Engine
from xxhash import xxh3_64_hexdigest

from microclust.library import warm
from microclust.store.database import connect_database
from tests.servers.airflow import Airflow, Run
from tests.servers.postgres import start_postgres_server
from tests.servers.sshd import Sshd, register_machines

MACHINE_COUNTS = 1, 2, 4, 8
MACHINE_STAGES = ["prepare", "filter", "link"]


@contextmanager
def start_airflow() -> Iterator[Airflow]:
    """Run Airflow on PostgreSQL with the default scheduler interval. Results load into SQLite."""
    warm()
    environment = {"AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "1"}
    with tempfile.TemporaryDirectory() as directory, start_postgres_server() as postgres:
        airflow = Airflow(Path(directory), postgres.create_database(), "simple", environment)
        with airflow.run_components():
            yield airflow


def run_dag(airflow: Airflow, dump: Path) -> Run:
    airflow.set_variable("microclust_dump_folder", str(dump.parent))
    # Polling takes CPU time from the run that is being measured.
    return airflow.trigger_dag(dump=dump.name).wait(timeout_seconds=4 * 3600, poll_seconds=3)


def get_duration_seconds(run: Run) -> float:
    """Return the time from the trigger to the end of `run`."""
    details = run.get_details()
    start, end = (datetime.fromisoformat(details[name]) for name in ("queued_at", "end_date"))
    return (end - start).total_seconds()


def compute_metrics(run: Run, engine: Engine) -> dict[str, float]:
    """Return the timings of `run`, which must be the only run in `engine`."""
    query = "SELECT * FROM timings"
    timings = pl.read_database(query, engine)
    is_on_machine = pl.col("stage").is_in(MACHINE_STAGES)
    machine_timings = timings.filter(is_on_machine).select("machine", "cpu_seconds")
    machine_cpu_seconds = machine_timings.group_by("machine").sum()["cpu_seconds"]
    # The load stage cannot store its own timing.
    [load_cpu_seconds] = re.findall(r"load: .* CPU time ([\d.]+) s", run.read_log("load"))
    worker_cpu_seconds = timings.filter(~is_on_machine)["cpu_seconds"].sum() + float(
        load_cpu_seconds
    )
    logs = {stage: run.read_log(stage) for stage in MACHINE_STAGES}
    transferred_bytes = sum(
        int(count.replace(",", ""))
        for count in re.findall(r"(?:Up|Down)loaded ([\d,]+) bytes", "".join(logs.values()))
    )
    peak_megabytes = {
        f"peak memory of {stage} (MB)": max(map(int, re.findall(r"peak memory (\d+) MB", log)))
        for stage, log in logs.items()
    }
    return {
        "slowest machine's CPU time (s)": machine_cpu_seconds.max(),
        "peak memory of a machine (MB)": max(peak_megabytes.values()),
        **peak_megabytes,
        "transfer per machine (MB)": transferred_bytes / len(machine_cpu_seconds) / 1e6,
        "transfer in all (MB)": transferred_bytes / 1e6,
        "worker's CPU time (s)": worker_cpu_seconds,
        "worker's part of CPU time (%)": 100
        * worker_cpu_seconds
        / (worker_cpu_seconds + machine_cpu_seconds.sum()),
        "whole run (s)": get_duration_seconds(run),
    }


def hash_clusters(engine: Engine) -> str:
    """Return a hash of the current run's clusters and scores that does not depend on their ids."""
    query = "SELECT comment_id, cluster_id, score FROM comments JOIN clusters USING (cluster_id)"
    members = pl.read_database(query, engine)
    labels = members.select(
        "comment_id", "score", label=pl.col("comment_id").min().over("cluster_id")
    )
    return xxh3_64_hexdigest(labels.sort(pl.all()).write_csv().encode())[:8]


def print_comparison(metrics: list[dict[str, float]]) -> None:
    print(f"{'machines':34}{''.join(f'{count:9}' for count in MACHINE_COUNTS)}  first/last")
    for name in metrics[0]:
        values = [run_metrics[name] for run_metrics in metrics]
        cells = "".join(f"{value:9.0f}" for value in values)
        print(f"{name:34}{cells}{values[0] / values[-1]:12.1f}")


def main(dump: Path) -> None:
    with start_airflow() as airflow, ExitStack() as stack:
        machines, cores = [], cycle(sorted(os.sched_getaffinity(0)))
        for index in range(max(MACHINE_COUNTS)):
            name, taskset = f"machine{index}", ["taskset", "--cpu-list", str(next(cores))]
            machines.append(stack.enter_context(Sshd(airflow.directory / name, name, taskset)))

        metrics, cluster_hashes = [], {}
        for machine_count in MACHINE_COUNTS:
            register_machines(airflow, machines[:machine_count])
            run = run_dag(airflow, dump)
            engine = connect_database(f"sqlite:///{airflow.microclust_home / 'microclust.db'}")
            metrics.append(compute_metrics(run, engine))
            cluster_hashes[machine_count] = hash_clusters(engine)
            # Each run gets an empty database, since an earlier run's campaigns add to the load.
            engine.dispose()
            for path in airflow.microclust_home.glob("microclust.db*"):
                path.unlink()

    print_comparison(metrics)
    if len(set(cluster_hashes.values())) > 1:
        sys.exit(f"The clusters differ, by machine count: {cluster_hashes}")
    print("Every run gives the same clusters and scores.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
