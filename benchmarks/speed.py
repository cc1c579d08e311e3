"""Time microclust against its peers, on growing dumps, on floods and for each interface.

    python benchmarks/speed.py DUMP [peers|growth|floods|interfaces|airflow|machines|huge]...

DUMP is Parquet or CSV with a `text` column. Each measurement covers a whole process.
Requires GNU time. `airflow` and `machines` also require the servers from .ci/install-servers.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import dumps
import numpy as np
import peers

MICROCLUST = Path(sys.executable).with_name("microclust")
REPO = Path(__file__).parents[1]
FAST_IMPLEMENTATIONS = {"microclust", "rensa", "gaoya"}
LARGE_FLOODS = (
    "5 random characters appended",
    "14 random characters appended",
    "8 slots of 20 values, and a QQ number",
)


class Measurement(NamedTuple):
    seconds: float
    peak_gigabytes: float
    stdout: str

    def __str__(self):
        return f"{self.seconds:7.2f} s {self.peak_gigabytes:5.2f} GB"


def measure_process(*command, repeat_count=1):
    """Return the fastest of `repeat_count` runs of `command`, each with a new MICROCLUST_HOME."""
    return min(_measure_once(command) for _ in range(repeat_count))


def _measure_once(command):
    with tempfile.TemporaryDirectory() as home:
        start_time = time.perf_counter()
        # A direct child would inherit this process's peak RSS, so GNU time measures it instead.
        result = subprocess.run(
            ["time", "--format", "%M", *map(str, command)],
            env=os.environ | {"MICROCLUST_HOME": home},
            capture_output=True,
            text=True,
        )
        seconds = time.perf_counter() - start_time
    if result.returncode:
        sys.exit(result.stderr)
    peak_kibibytes = int(result.stderr.split()[-1])
    return Measurement(seconds, peak_kibibytes * 1024 / 1e9, result.stdout)


def measure_run(dump, *options, repeat_count=1):
    return measure_process(MICROCLUST, "run", dump, *options, repeat_count=repeat_count)


def benchmark_peers(dump, scratch_directory):
    labels_path = scratch_directory / "labels.npy"
    measurements, matching_seconds = {}, {}
    for name in ["microclust", *peers.PEERS]:
        command = [sys.executable, peers.__file__, name, dump, labels_path]
        repeat_count = 3 if name in FAST_IMPLEMENTATIONS else 1
        measurements[name] = measure_process(*command, repeat_count=repeat_count)
        matching_seconds[name] = json.loads(measurements[name].stdout)["matching"]
        clustered_fraction = (np.load(labels_path) >= 0).mean()
        print(
            f"{name:40}{measurements[name]}  matching {matching_seconds[name]:6.2f} s  "
            f"{clustered_fraction:.1%} clustered"
        )

    library, fastest_peer = measurements.pop("microclust"), min(measurements.values())
    matching_speedup = min(map(matching_seconds.get, peers.PEERS)) / matching_seconds["microclust"]
    print(
        f"Against the fastest peer: {fastest_peer.seconds / library.seconds:.1f}x as fast, in "
        f"{library.peak_gigabytes / fastest_peer.peak_gigabytes:.2f} of its memory; "
        f"matching {matching_speedup:.1f}x as fast"
    )
    pipeline = measure_run(dump, repeat_count=3)
    speedup = fastest_peer.seconds / pipeline.seconds
    print(f"{'microclust run, default settings':40}{pipeline}  {speedup:.2f}x as fast")


def benchmark_growth(dump, scratch_directory, sizes_in_millions=(1, 10)):
    baseline = None
    for size in sizes_in_millions:
        large_dump = write_large_dump(dump, size * 10**6, scratch_directory)
        measurement = measure_run(large_dump, repeat_count=3 if size == 1 else 1)
        baseline = baseline or measurement
        label = f"{size} million distinct comments"
        print(f"{label:40}{measurement}  {measurement.seconds / baseline.seconds:.1f}x")


def benchmark_floods(dump, scratch_directory):
    """Time every flood at a fifth of the dump's size, and three at its full size."""
    texts, path = peers.read_texts(dump), scratch_directory / "flood.parquet"
    for row_count, labels in ((len(texts) // 5, None), (len(texts), LARGE_FLOODS)):
        real_texts = texts.sample(row_count, seed=0)
        dumps.write_texts(real_texts, path)
        baseline = measure_run(path)
        print(f"{f'{row_count:,} real comments':40}{baseline}")
        generators = dumps.get_flood_generators(real_texts, row_count)
        for label in labels or generators:
            dumps.write_texts(generators[label](), path)
            with tempfile.TemporaryDirectory() as directory:
                measurement, outcome = judge_largest_cluster(path, Path(directory, "flood.db"))
            print(
                f"{label:40}{measurement} {measurement.seconds / baseline.seconds:5.1f}x  {outcome}"
            )


def judge_largest_cluster(dump, database_path):
    """Return the measurement of a run, and a description of what one verdict then deletes."""
    database_option = "--db", f"sqlite:///{database_path}"
    measurement = measure_run(dump, *database_option)
    with closing(sqlite3.connect(database_path, autocommit=True)) as connection:

        def read_row(query):
            return connection.execute(query).fetchone()

        row_count, flagged_count, set_aside_count = read_row(
            "SELECT records, flagged, set_aside FROM runs"
        )
        outcome = f"{flagged_count:,} flagged clusters, {set_aside_count:,} set aside"
        if largest := read_row("SELECT campaign_id FROM clusters ORDER BY size DESC"):
            verdict = measure_process(MICROCLUST, "verdict", *largest, "spam", *database_option)
            (action_count,) = read_row("SELECT count(*) FROM moderation_actions")
            outcome += (
                f"; a verdict deletes {action_count / row_count:.3%} in {verdict.seconds:.0f} s"
            )
    return measurement, outcome


def benchmark_interfaces(dump, scratch_directory):
    run_benchmark_module("interfaces", Path(dump).resolve())


def benchmark_airflow(dump, scratch_directory):
    run_benchmark_module("airflow_overhead", write_small_dump(dump, scratch_directory))


def benchmark_machines(dump, scratch_directory):
    run_benchmark_module("machines", write_large_dump(dump, 10**7, scratch_directory))


def run_benchmark_module(name, dump):
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", dump], cwd=REPO, check=True)


def write_small_dump(dump, directory):
    path = directory / "small.csv"
    peers.read_texts(dump).head(1000).to_frame().write_csv(path)
    return path


def write_large_dump(dump, row_count, directory):
    path = directory / "large.parquet"
    dumps.write_distinct_comments(peers.read_texts(dump), row_count, path)
    return path


DEFAULT_SECTIONS = {
    "peers": benchmark_peers,
    "growth": benchmark_growth,
    "floods": benchmark_floods,
    "interfaces": benchmark_interfaces,
    "airflow": benchmark_airflow,
    "machines": benchmark_machines,
}
SECTIONS = DEFAULT_SECTIONS | {"huge": partial(benchmark_growth, sizes_in_millions=(1, 30))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump")
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: all except huge")
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for section in arguments.sections or DEFAULT_SECTIONS:
        print(f"\n== {section}")
        with tempfile.TemporaryDirectory() as directory:
            SECTIONS[section](arguments.dump, Path(directory))


if __name__ == "__main__":
    main()
