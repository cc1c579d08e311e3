"""Runs commands in this process, and loads dumps through the real pipeline."""

import re

import polars as pl
from typer.testing import CliRunner

from microclust.cli import app

ADVERT = "无抵押小额贷款，当天放款，不看征信，详情加微信 demo_loan88"
WARNING = f"骗子！别信：{ADVERT}"
CONTACT = "demo_loan88"
REMARK = "这一集的配乐太好听了，片尾曲我循环了一整天"
LONE_REMARK = "今天的晚饭是番茄炒蛋，味道还不错"


def invoke_cli(*arguments, **options):
    arguments = list(map(str, arguments))
    return CliRunner().invoke(
        app, arguments, env={"COLUMNS": "200"}, catch_exceptions=False, **options
    )


def run_cli(*arguments):
    """Return the standard output of a command that must succeed."""
    result = invoke_cli(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout_bytes.decode()


def collapse_spaces(output):
    return re.sub(" +", " ", output)


def load_example_day(directory, day):
    """Load 6 adverts (ids `day`01 to `day`06), a warning, the seller's lone remark and 2 fans."""
    rows = [
        *[("seller", ADVERT)] * 4,
        *[("helper", ADVERT)] * 2,
        ("victim", WARNING),
        ("seller", LONE_REMARK),
        ("fan1", REMARK),
        ("fan2", REMARK),
    ]
    dump = pl.DataFrame(rows, ["author", "text"], orient="row").with_row_index("id", 100 * day + 1)
    dump.write_csv(path := directory / f"day-{day}.csv")
    run_cli("run", path, "--day", f"2026-03-{day:02}")
