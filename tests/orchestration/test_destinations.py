from contextlib import closing

import pytest

from microclust.delivery.settings import DestinationSettings
from microclust.delivery.webhook import WebhookDestination
from microclust.errors import MicroclustError
from microclust.orchestration import destinations, enforcement
from microclust.store.queries.deliveries import list_destinations
from tests.servers.webhook import SECRET
from tests.support.database_fixtures import on_sqlite
from tests.support.delivery_builders import MemoryDestination, append_actions, run_delivery


def read_errors(database):
    with database.engine.connect() as connection:
        return [row.error for row in list_destinations(connection)]


def test_generic_connection_with_an_http_host_is_a_webhook(monkeypatch):
    connection = destinations.Connection(
        conn_id="hook",
        conn_type="generic",
        host="http://127.0.0.1:1/hooks",
        password="whsec_" + "A" * 44,
    )
    monkeypatch.setattr(destinations, "find_connection", lambda _: connection)

    with closing(destinations.create_destination(DestinationSettings(connection="hook"))) as result:
        assert isinstance(result, WebhookDestination)


@on_sqlite
def test_configuration_errors_are_recorded_for_the_deliveries_page(database, monkeypatch):
    for name in ("app", "forum"):
        run_delivery(database, MemoryDestination(), name)
    monkeypatch.setattr("microclust.orchestration.database.get_engine", lambda: database.engine)
    monkeypatch.setattr(destinations, "find_connection", lambda _: None)

    monkeypatch.setattr(destinations, "find_variable", lambda _: '[app]\nconnection = "missing"')
    with pytest.raises(MicroclustError, match="no Airflow connection"):
        enforcement.deliver_to_destination.function("app")
    assert read_errors(database) == ["invalid connection or statement", None]

    monkeypatch.setattr(destinations, "find_variable", lambda _: "[app")
    with pytest.raises(MicroclustError, match="Invalid TOML"):
        enforcement.plan_destinations.function()
    assert read_errors(database) == ["invalid microclust_destinations"] * 2


@on_sqlite
def test_invalid_setting_fails_only_its_own_delivery(database, webhook_server, monkeypatch):
    connection = destinations.Connection(
        conn_id="hook", conn_type="http", host=webhook_server.url, password=SECRET
    )
    document = '[app]\nconnection = "hook"\nbatch_size = 0\n[forum]\nconnection = "hook"'
    context = {"params": {"dry_run": False, "resend": False}}
    monkeypatch.setattr("microclust.orchestration.database.get_engine", lambda: database.engine)
    monkeypatch.setattr(destinations, "find_connection", lambda _: connection)
    monkeypatch.setattr(destinations, "find_variable", lambda _: document)
    monkeypatch.setattr(enforcement, "get_current_context", lambda: context)
    append_actions(database, "delete", "ab")

    assert enforcement.plan_destinations.function() == ["forum", "app"]
    with pytest.raises(MicroclustError, match=r"microclust_destinations\. \[app\] .*batch_size"):
        enforcement.deliver_to_destination.function("app")
    assert enforcement.deliver_to_destination.function("forum") == {"delivered": 2}
    assert read_errors(database) == ["invalid microclust_destinations", None]
