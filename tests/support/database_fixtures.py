import os
import shutil

import pytest

from tests.support.run_builders import DatabaseFixture

SERVERS = {"postgresql": "postgres", "mariadb": "mariadb", "mysql": "mysql"}
DATABASES = os.environ.get("TEST_DATABASES", "sqlite,postgresql,mariadb").split(",")

on_sqlite = pytest.mark.parametrize("migrated_database", ["sqlite"], indirect=True)
"""Restricts a test of `database` to one backend."""


@pytest.fixture(params=DATABASES)
def empty_url(request, tmp_path):
    """A database with no tables, of each kind in turn."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/microclust.db"
    return request.getfixturevalue(SERVERS[request.param]).create_database()


@pytest.fixture(scope="session", params=DATABASES)
def migrated_database(request, tmp_path_factory):
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path_factory.mktemp('store')}/microclust.db"
    else:
        url = request.getfixturevalue(SERVERS[request.param]).create_database()
    database = DatabaseFixture(url)
    yield database
    database.engine.dispose()


@pytest.fixture
def database(migrated_database):
    """An emptied database of each kind in turn. That is much quicker than a new one."""
    migrated_database.delete_all_rows()
    return migrated_database


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    """An empty SQLite file at the head revision. A copy is much quicker than a migration."""
    path = tmp_path_factory.mktemp("template") / "microclust.db"
    DatabaseFixture(f"sqlite:///{path}")
    return path


@pytest.fixture
def sqlite_database(sqlite_template, tmp_path_factory):
    """For tests that do not depend on the database backend."""
    path = shutil.copy(sqlite_template, tmp_path_factory.mktemp("sqlite"))
    return DatabaseFixture(f"sqlite:///{path}")


@pytest.fixture
def default_database(sqlite_template, home):
    """The database that a command uses without `--db`."""
    home.mkdir()
    shutil.copy(sqlite_template, home)
    return DatabaseFixture(None)
