import stat

import pytest

from microclust.errors import DatabaseError
from microclust.store.database import connect_database, open_transaction
from microclust.store.tables import runs


@pytest.mark.parametrize("is_default", [True, False])
def test_new_database_and_its_log_are_private(home, is_default):
    home.mkdir(mode=0o755)
    engine = connect_database(None if is_default else f"sqlite:///{home}/other.db")
    with open_transaction(engine) as connection:
        connection.execute(runs.delete())
        assert [stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()] == [0o600] * 3


def test_existing_database_keeps_its_mode(tmp_path):
    (path := tmp_path / "shared.db").touch()
    path.chmod(0o660)
    connect_database(f"sqlite:///{path}")
    assert stat.S_IMODE(path.stat().st_mode) == 0o660


def test_invalid_option_is_reported(tmp_path):
    with pytest.raises(DatabaseError, match=r"soon.*Check the options"):
        connect_database(f"sqlite:///{tmp_path}/a.db?timeout=soon")
