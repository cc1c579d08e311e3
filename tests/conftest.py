import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Idle BLAS threads spin, in every process that the tests start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# At the default threshold, garbage collection takes 4% of the tests' CPU time.
gc.set_threshold(50_000)

pytest_plugins = ["tests.support.database_fixtures", "tests.support.released_database"] + [
    f"tests.servers.{path.stem}" for path in sorted(Path(__file__).parent.glob("servers/[a-z]*.py"))
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the user's own database and settings."""
    monkeypatch.setenv("MICROCLUST_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("MICROCLUST_DB", raising=False)
    return tmp_path / "home"


SERVER_FIXTURES = {"postgres", "mariadb", "mysql", "ftp_server", "s3_server", "sshd", "cluster"}
DATABASE_SERVERS = {"postgresql", "mariadb", "mysql"}


def needs_server(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else []
    return not SERVER_FIXTURES.isdisjoint(item.fixturenames) or any(
        isinstance(parameter, str) and parameter in DATABASE_SERVERS for parameter in parameters
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that need a server, and keep those that share one on one xdist worker."""
    for item in items:
        if needs_server(item):
            item.add_marker(pytest.mark.server)
        if "shared_airflow" in item.fixturenames:
            group = "airflow"
        elif "migrated_database" in item.fixturenames and needs_server(item):
            group = "databases"
        else:
            group = item.module.__name__
        item.add_marker(pytest.mark.xdist_group(group))
