import os
import shutil

import pytest

from tests.cli.commands import load_example_day
from tests.support.run_builders import ADVERT, DRIFT, SONG, DatabaseFixture


@pytest.fixture
def queue_database(default_database):
    """The default database, with three clusters of which two are in one family."""
    default_database.load_clusters(
        [ADVERT] * 2, [DRIFT[0]] * 3, [SONG] * 4, families=[0, 0, 1], scores=[90, 80, 5]
    )
    return default_database


@pytest.fixture(scope="session")
def example_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("example")
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("MICROCLUST_HOME", os.fspath(home))
        monkeypatch.delenv("MICROCLUST_DB", raising=False)
        for day in 1, 2:
            load_example_day(home, day)
    return home


@pytest.fixture
def example_database(example_home, home):
    """The default database, with days 1 and 2 of `load_example_day`. Campaign 1 is the advert."""
    shutil.copytree(example_home, home)
    return DatabaseFixture(None)
