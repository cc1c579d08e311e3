"""The extras of an Airflow connection, for the store and for a query on the site's database."""

import json

import polars as pl
import pytest
from airflow.sdk import Connection
from sqlalchemy import make_url, text

from microclust.errors import DatabaseError
from microclust.orchestration.database import build_connection_url
from microclust.readers.dump import Dump, open_source
from microclust.settings import DailyRunSettings
from microclust.store.database import connect_database

PASSWORD = "p@ss/w0rd"


def query_as_store(url, query):
    engine = connect_database(url)
    with engine.connect() as connection:
        row = connection.execute(text(query)).one()
    engine.dispose()
    return row.text


def query_as_source(url, query):
    return pl.concat(Dump(open_source(url, query), DailyRunSettings()).iter_batches())["text"][0]


@pytest.fixture(scope="module")
def build_mysql_url(mysql):
    """Return the URL for some extras, as a user with MySQL's default authentication plugin."""
    database = make_url(mysql.create_database()).database
    mysql.execute(f"CREATE USER moderator IDENTIFIED BY '{PASSWORD}'")
    mysql.execute("GRANT ALL ON *.* TO moderator")

    def build_mysql_url(extra):
        mysql.execute("FLUSH PRIVILEGES")  # A cached password needs neither TLS nor RSA.
        fields = {"host": "127.0.0.1", "port": mysql.port, "schema": database}
        fields["extra"] = json.dumps(extra).replace("DATA", str(mysql.data_directory))
        return build_connection_url(
            Connection(
                conn_id="db", conn_type="mysql", login="moderator", password=PASSWORD, **fields
            )
        )

    return build_mysql_url


CERTIFICATES = {"ca": "DATA/ca.pem", "cert": "DATA/client-cert.pem", "key": "DATA/client-key.pem"}
CIPHER_QUERY = """SELECT CONCAT('cipher=', variable_value) AS text
    FROM performance_schema.session_status WHERE variable_name = 'Ssl_cipher'"""
both_drivers = pytest.mark.parametrize("run_query", [query_as_store, query_as_source])


@both_drivers
@pytest.mark.parametrize(
    ("extra", "uses_tls"),
    [
        ({}, True),
        ({"ssl_disabled": False}, True),
        ({"ssl_disabled": True, "allow_public_key_retrieval": True}, False),
        ({"ssl_mode": "DISABLED", "allow_public_key_retrieval": True}, False),
        ({"ssl_mode": "required", "client": "mysqlclient", "local_infile": False}, True),
        ({"cursor": "sscursor", "ssl": CERTIFICATES}, True),
        ({"ssl": json.dumps(CERTIFICATES)}, True),
        ({"ssl_ca": "DATA/ca.pem", "ssl_mode": "VERIFY_CA"}, True),
    ],
)
def test_mysql_extras_select_tls(build_mysql_url, run_query, extra, uses_tls):
    assert (run_query(build_mysql_url(extra), CIPHER_QUERY) != "cipher=") == uses_tls


@both_drivers
def test_three_byte_charset_does_not_lose_emoji(build_mysql_url, run_query):
    query = "SELECT CONVERT(x'F09F9880' USING utf8mb4) AS text"
    assert run_query(build_mysql_url({"charset": "utf8"}), query) == "😀"


@both_drivers
@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"ssl_mode": "VERIFY_CA"}, "certificate verify failed"),
        ({"ssl_ca": "DATA/ca.pem"}, "IP address mismatch"),
        ({"ssl": {"ca": "DATA/absent.pem"}}, "No such file"),
        ({"ssl_mode": "sometimes"}, "ssl_mode: .*VERIFY_IDENTITY"),
        ({"ssl_disabled": "perhaps"}, "ssl_disabled"),
        ({"colour": "red"}, "colour"),
        ({"connect_timeout": "soon"}, "soon"),
    ],
)
def test_invalid_mysql_extra_is_reported(build_mysql_url, run_query, extra, message):
    with pytest.raises(DatabaseError, match=message) as raised:
        run_query(build_mysql_url(extra), "SELECT 'a' AS text")
    assert "w0rd" not in str(raised.value)


@both_drivers
def test_required_tls_never_falls_back_to_plaintext(mariadb, run_query):
    with pytest.raises(DatabaseError):
        run_query(f"{mariadb.create_database()}?ssl_mode=REQUIRED", "SELECT 'a' AS text")


@both_drivers
def test_postgresql_ignores_hook_extras_and_reports_unknown_ones(postgres_url, run_query):
    assert run_query(f"{postgres_url}?cursor=dictcursor", "SELECT 'a' AS text") == "a"
    with pytest.raises(DatabaseError, match="colour"):
        run_query(f"{postgres_url}?colour=red", "SELECT 'a' AS text")


@both_drivers
@pytest.mark.parametrize("password", ["first@second", "first@second/third", "first@second?third"])
def test_unescaped_password_is_not_printed(run_query, password):
    with pytest.raises(DatabaseError, match="%40") as raised:
        run_query(f"postgresql://me:{password}@127.0.0.1/site", "SELECT 1")
    assert "second" not in str(raised.value)
