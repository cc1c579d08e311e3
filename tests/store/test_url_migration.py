from sqlalchemy import create_engine, make_url

from microclust.database_drivers import DRIVERS
from tests.support.run_builders import DatabaseFixture

SIGNED_URL = "https://host/dump.csv?X-Amz-Signature=hunter2"


def test_upgrade_masks_the_credentials_that_the_release_stored(released_database_url):
    url = make_url(released_database_url)
    engine = create_engine(url.set(drivername=DRIVERS[url.drivername]))
    with engine.begin() as connection:
        connection.exec_driver_sql(f"UPDATE runs SET dump = '{SIGNED_URL}' WHERE run_id < 4")
        connection.exec_driver_sql("UPDATE topic_runs SET dump = 'ftp://me:***@hunter2@host/a'")
        connection.exec_driver_sql(f"UPDATE timings SET note = 'Cannot open {SIGNED_URL}.'")
    engine.dispose()

    database = DatabaseFixture(released_database_url)
    assert database.read_column(
        "SELECT dump FROM runs WHERE run_id < 4 UNION SELECT dump FROM topic_runs "
        "UNION SELECT note FROM timings ORDER BY 1"
    ) == [
        "Cannot open https://host/dump.csv?***.",
        "ftp://me:***@host/a",
        "https://host/dump.csv?***",
    ]
    database.engine.dispose()
