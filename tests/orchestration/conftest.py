import os
import tempfile

import pytest

# Importing Airflow writes to AIRFLOW_HOME, which must not be the developer's own.
_airflow_home = tempfile.TemporaryDirectory()
os.environ["AIRFLOW_HOME"] = _airflow_home.name


@pytest.fixture
def database_url(airflow, postgres_url):
    """An empty database, set as the connection `microclust_db` of the session's Airflow."""
    airflow.use_database(postgres_url)
    return postgres_url
