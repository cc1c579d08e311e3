import pytest


@pytest.fixture
def store(sqlite_database):
    """microclust's own database, for tests that do not depend on its backend."""
    return sqlite_database
