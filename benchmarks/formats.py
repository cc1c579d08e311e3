"""Save a Parquet dump in other formats and in databases, and time reading and running each.

    python benchmarks/formats.py comments.parquet [--job] [--copies 10] [--database URL]...

Each figure is the minimum of `--tries` fresh processes. The reading time excludes the import of
Polars, which every format needs. The dump needs the columns id, author, post, time and text.
`--database` creates and then drops the table benchmark_comments in that database.
"""

import argparse
import gzip
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import polars as pl
import sqlalchemy as sa
from xxhash import xxh3_64_hexdigest

from microclust.database_drivers import DRIVERS

READ_SCRIPT = """
import sys, time
from microclust.readers.dump import Dump, open_source
from microclust.settings import DailyRunSettings
wall, cpu = time.perf_counter(), time.process_time()
dump = Dump(open_source(sys.argv[1], *sys.argv[3:]), DailyRunSettings())
comment_count = sum(map(len, dump.iter_batches()))
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(wall, cpu, int(peak.split()[1]) / 1024, comment_count)
"""
CLUSTER_QUERY = "SELECT group_concat(comment_id) FROM clustered_comments GROUP BY cluster_id"
TABLE = sa.Table(
    "benchmark_comments",
    sa.MetaData(),
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("author", sa.Text),
    sa.Column("post", sa.Text),
    sa.Column("time", sa.DateTime),
    sa.Column("text", sa.Text),
    mysql_charset="utf8mb4",
)

type Arguments = list[str | Path]
"""The arguments of `microclust run` that select a source."""


class JobResult(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    cluster_hash: str


def write_files(comments: pl.LazyFrame, directory: Path) -> Iterator[tuple[str, Arguments]]:
    comments.sink_parquet(path := directory / "comments")
    yield "Parquet", [path]
    path.unlink()

    iter_batches = comments.with_columns(pl.col("time").dt.strftime("%F %T")).collect_batches
    for name, encoding in (("CSV", "utf-8"), ("GBK CSV", "gb18030")):
        with (path := directory / "comments.csv").open("w", encoding=encoding, newline="") as file:
            for index, batch in enumerate(iter_batches()):
                file.write(batch.write_csv(include_header=index == 0))
        yield name, [path]
    path.unlink()

    with gzip.open(path := directory / "comments.jsonl.gz", "wb", compresslevel=3) as compressed:
        for batch in iter_batches():
            compressed.write(batch.write_ndjson().encode())
    yield "gzipped JSON Lines", [path]


def write_tables(comments: pl.LazyFrame, urls: list[str]) -> Iterator[tuple[str, Arguments]]:
    query = f"SELECT * FROM {TABLE.name} ORDER BY id"
    for url in urls:
        engine = sa.create_engine(sa.make_url(url).set(drivername=DRIVERS[url.split(":")[0]]))
        TABLE.create(engine)
        try:
            with engine.begin() as connection:
                for batch in comments.collect_batches():
                    connection.execute(TABLE.insert(), batch.to_dicts())
            yield engine.name, [url, "--query", query]
        finally:
            TABLE.drop(engine)


def time_reading(arguments: Arguments) -> list[float]:
    output = subprocess.check_output([sys.executable, "-c", READ_SCRIPT, *arguments])
    return list(map(float, output.split()))


def time_job(arguments: Arguments) -> JobResult:
    executable = Path(sys.executable).with_name("microclust")
    with tempfile.TemporaryDirectory() as directory:
        database = f"{directory}/microclust.db"
        command = [executable, "run", *arguments, "--db", f"sqlite:///{database}"]
        start_time, start_usage = time.perf_counter(), os.times()
        subprocess.run(command, check=True, capture_output=True)
        wall_seconds, usage = time.perf_counter() - start_time, os.times()
        with closing(sqlite3.connect(database)) as connection:
            clusters = sorted(
                sorted(ids.split(",")) for (ids,) in connection.execute(CLUSTER_QUERY)
            )
    user_seconds = usage.children_user - start_usage.children_user
    system_seconds = usage.children_system - start_usage.children_system
    cluster_hash = xxh3_64_hexdigest(repr(clusters).encode())
    return JobResult(wall_seconds, user_seconds + system_seconds, cluster_hash)


def format_job(job: JobResult, baseline: JobResult) -> str:
    clusters = "same" if job.cluster_hash == baseline.cluster_hash else "DIFFERENT"
    return (
        f"   job {job.wall_seconds:5.1f} s ({job.wall_seconds / baseline.wall_seconds:.2f}×)"
        f" {job.cpu_seconds:5.1f} s CPU ({job.cpu_seconds / baseline.cpu_seconds:.2f}×),"
        f" {clusters} clusters"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dump", type=Path)
    parser.add_argument("--job", action="store_true", help="time `microclust run` too")
    parser.add_argument("--copies", type=int, default=1, help="repeat the dump under new ids")
    parser.add_argument("--database", action="append", default=[], metavar="URL")
    parser.add_argument("--tries", type=int, default=3)
    options = parser.parse_args()

    original = pl.scan_parquet(options.dump).select(TABLE.columns.keys())
    row_count = original.select(pl.len()).collect().item()
    comments = pl.concat(
        original.with_columns(pl.col("id") + index * row_count) for index in range(options.copies)
    )
    baseline = None
    with tempfile.TemporaryDirectory() as directory:
        sources = write_files(comments, Path(directory)), write_tables(comments, options.database)
        for name, arguments in (source for group in sources for source in group):
            readings = [time_reading(arguments) for _ in range(options.tries)]
            wall, cpu, peak, comment_count = map(min, zip(*readings, strict=True))
            line = f"{name:<20}{comment_count:>12,.0f} comments {wall:6.2f} s {cpu:6.2f} s CPU"
            line += f" {peak:5.0f} MB"
            if options.job:
                job = min(time_job(arguments) for _ in range(options.tries))
                baseline = baseline or job
                line += format_job(job, baseline)
            print(line, flush=True)


if __name__ == "__main__":
    main()
