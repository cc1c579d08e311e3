"""A remote dump's errors name their cause, and neither they nor the store hold its credentials."""

import traceback

import pytest

from microclust.errors import MicroclustError, RetryableError
from microclust.readers.dump import Dump
from microclust.settings import DailyRunSettings, Settings
from microclust.stages.local_runner import run_locally
from microclust.store.database import connect_database
from tests.servers import reserve_port

SECRET = "hunter2"


@pytest.mark.parametrize(
    ("template", "error_class", "message"),
    [
        ("http://127.0.0.1:{port}/dump.csv?auth={0}", RetryableError, "Cannot connect"),
        ("{server}/503.csv?auth={0}%2F", RetryableError, "503"),
        ("{server}/403.csv?auth={0}", MicroclustError, "403"),
        ("{server}/404.csv?auth={0}", MicroclustError, "There is no dump"),
        ("{server}/truncated.csv?auth={0}", RetryableError, "Cannot download"),
        ("zip://*::{server}/404.csv?auth={0}", MicroclustError, "Cannot open"),
        ("sftp://me:{0}@{0}@127.0.0.1:{port}/dump.csv", RetryableError, "Unable to connect"),
        ("ftp://me:{0}/{0}@127.0.0.1:{port}/dump.csv", MicroclustError, "Percent-encode"),
    ],
)
def test_error_names_the_cause_without_credentials(dump_server_url, template, error_class, message):
    url = template.format(SECRET, server=dump_server_url, port=reserve_port())
    with pytest.raises(error_class, match=message) as raised:
        list(Dump(url, DailyRunSettings()).iter_batches())
    assert SECRET not in "".join(traceback.format_exception(raised.value))


def test_signed_url_is_neither_stored_nor_logged(dump_server_url, home, caplog):
    caplog.set_level("DEBUG", "microclust")
    run_locally(f"{dump_server_url}/dump.csv?auth={SECRET}", connect_database(), Settings())
    stored_bytes = (home / "microclust.db").read_bytes()
    assert b"/dump.csv?***" in stored_bytes
    assert SECRET.encode() not in stored_bytes + caplog.text.encode()
