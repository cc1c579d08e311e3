"""The database that release 0.1.0 wrote, as described in tests/store/released/README.md."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pymysql
import pytest
from pymysql.constants import CLIENT
from sqlalchemy import make_url

RELEASED_DIRECTORY = Path(__file__).parents[1] / "store" / "released"
FILE_STEMS = {"sqlite": "sqlite", "postgresql": "postgresql", "mysql": "mariadb"}


@pytest.fixture
def released_database_url(empty_url):
    """The URL of a new database at revision 0001, of each kind. Opening it upgrades it."""
    restore_released_database(empty_url)
    return empty_url


def restore_released_database(empty_url):
    url = make_url(empty_url)
    script = (RELEASED_DIRECTORY / f"{FILE_STEMS[url.drivername]}.sql").read_text("utf-8")
    match url.drivername:
        case "sqlite":
            with closing(sqlite3.connect(url.database)) as connection:
                connection.executescript(script)
        case "postgresql":
            with psycopg.connect(empty_url) as connection:
                connection.execute(script)
        case "mysql":
            options = url.translate_connect_args(username="user")
            with (
                pymysql.connect(**options, client_flag=CLIENT.MULTI_STATEMENTS) as connection,
                connection.cursor() as cursor,
            ):
                if "MariaDB" not in connection.get_server_info():
                    script = script.replace("utf8mb4_nopad_bin", "utf8mb4_0900_bin")
                    script = script.replace("DEFAULT utc_timestamp()", "DEFAULT (utc_timestamp())")
                cursor.execute(script)


def load_released_views(dialect_name):
    """Return the rows that release 0.1.0 showed in each view, as {view: [{column: value}]}."""
    path = RELEASED_DIRECTORY / f"{FILE_STEMS[dialect_name]}_views.json"
    return {
        view: [dict(zip(columns, row, strict=True)) for row in rows]
        for view, (columns, *rows) in json.loads(path.read_text("utf-8")).items()
    }
