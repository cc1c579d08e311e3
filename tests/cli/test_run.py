import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

SAMPLE_DUMP = Path(__file__).parents[2] / "include/sample/comments.csv"


def run_cli(*arguments, **environment):
    command = [Path(sys.executable).with_name("microclust"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def query_database(home, sql):
    with closing(sqlite3.connect(home / "microclust.db")) as database:
        return database.execute(sql).fetchall()


def test_run_prints_progress_row_counts_and_clusters(home):
    result = run_cli("run", SAMPLE_DUMP, "--day", "2026-12-03", "--machines", 3, "--split-size", 50)
    assert result.returncode == 0, result.stderr
    assert "prepare" in result.stderr
    counts_line = next(line for line in result.stdout.splitlines() if " rows: " in line)
    row_count, clustered_count, *other_counts = map(int, re.findall(r"\d+", counts_line))
    assert (
        row_count
        == clustered_count + sum(other_counts)
        == len(SAMPLE_DUMP.read_text().splitlines()) - 1
    )
    assert "招聘居家兼职" in result.stdout
    assert query_database(home, "SELECT day, count(*) FROM clustered_comments") == [
        ("2026-12-03", clustered_count)
    ]
    assert not any((home / "work").iterdir())


def test_flags_override_the_settings_file(home):
    home.mkdir()
    (home / "settings.toml").write_text("min_size = 25\npublish = false\n")
    assert "(trial)" in run_cli("run", SAMPLE_DUMP).stdout
    assert "(current)" in run_cli("run", SAMPLE_DUMP, "--publish", "--min-size", 30).stdout
    assert query_database(home, "SELECT min(size) FROM run_clusters GROUP BY run_id") == [
        (29,),
        (34,),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv"),
        ([SAMPLE_DUMP, "--threshold", "0"], "threshold"),
        ([SAMPLE_DUMP, "--day", "tomorrow"], "day"),
        ([SAMPLE_DUMP, "--encoding", "klingon"], "encoding"),
    ],
)
def test_invalid_argument_prints_a_message_without_a_traceback(arguments, message):
    result = run_cli("run", *arguments)
    assert result.returncode != 0
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_help_loads_no_heavy_library():
    result = run_cli("run", "--help", PYTHONPROFILEIMPORTTIME="1")
    assert "--threshold" in re.sub(r"\x1b\[[0-9;]*m", "", result.stdout)
    assert not re.search(r"\| +(numba|numpy|polars|sqlalchemy|airflow)$", result.stderr, re.M)
