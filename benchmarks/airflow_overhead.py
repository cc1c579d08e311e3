"""Measure how much longer a dump takes as a DAG run than on the command line.

python -m benchmarks.airflow_overhead DUMP
"""

import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.machines import get_duration_seconds, run_dag, start_airflow

REPEAT_COUNT = 3


def main(dump: Path) -> None:
    cli_seconds, dag_seconds = [], []
    with start_airflow() as airflow:
        for _ in range(REPEAT_COUNT):
            start_time = time.perf_counter()
            airflow.run_cli("run", dump, program="microclust")
            cli_seconds.append(time.perf_counter() - start_time)
            dag_seconds.append(get_duration_seconds(run_dag(airflow, dump)))
    for name, seconds in {"microclust run": cli_seconds, "microclust_nightly": dag_seconds}.items():
        print(f"{name:20}{median(seconds):6.1f} s  ({min(seconds):.1f} to {max(seconds):.1f})")
    print(f"{'Airflow overhead':20}{median(dag_seconds) - median(cli_seconds):6.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
