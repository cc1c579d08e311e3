"""`microclust run` on a database and on standard input."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import polars as pl

from tests.cli.test_run import SAMPLE_DUMP, query_database, run_cli

ADVERTISEMENT = "招聘居家打字员，时间自由，工资日结，有意者请看我的主页"


def test_run_queries_the_day_and_reports_its_columns(home, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "site.db")) as site, site:
        site.execute("CREATE TABLE c (cid, body, created_at)")
        rows = [(10 + day, ADVERTISEMENT, f"2026-12-0{2 + day // 3} 09:00:00") for day in range(7)]
        site.executemany("INSERT INTO c VALUES (?, ?, ?)", rows)
    query = "SELECT * FROM c WHERE created_at >= :start AND created_at < :end"
    result = run_cli("run", f"sqlite:///{path}", "--query", query, "--day", "2026-12-03")

    assert result.returncode == 0, result.stderr
    assert "text = 'body', id = 'cid', author = none" in result.stderr
    assert "no id" not in result.stderr
    stored_ids = query_database(home, "SELECT comment_id FROM clustered_comments ORDER BY 1")
    assert stored_ids == [("13",), ("14",), ("15",)]


def test_run_reads_standard_input_and_warns_of_missing_ids():
    content = pl.read_csv(SAMPLE_DUMP).select("text").write_ndjson()
    command = [Path(sys.executable).with_name("microclust"), "run", "-"]
    result = subprocess.run(command, input=content, capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    assert "not the site's ids" in " ".join(result.stderr.split())
    assert "招聘居家兼职" in result.stdout
