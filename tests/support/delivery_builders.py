"""Appends to the action feed without verdicts, and delivers it."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import httpx2

from microclust.delivery.sending import deliver_actions
from microclust.delivery.settings import DeliverySettings, parse_destinations
from microclust.delivery.sql import SqlDestination
from microclust.delivery.webhook import WebhookDestination
from microclust.store.tables import actions
from tests.servers import REPO
from tests.servers.webhook import SECRET
from tests.support.run_builders import ADVERT, make_date


class MemoryDestination:
    """Records `(action, comment_id)` pairs. `before_send` may raise to simulate a failure."""

    def __init__(self, before_send=lambda actions: None):
        self.before_send = before_send
        self.received = []

    def send_actions(self, actions):
        self.before_send(actions)
        self.received += [(action.action, action.comment_id) for action in actions]
        return set()

    def check_access(self):
        pass

    def close(self):
        pass


def append_actions(database, action, comment_ids, *, day=1, age_minutes=60):
    values = {
        "action": action,
        "day": make_date(day),
        "author": "someone",
        "text": ADVERT,
        "verdict_id": 1,
        "created_at": datetime.now(UTC) - timedelta(minutes=age_minutes),
    }
    with database.engine.begin() as connection:
        rows = [values | {"comment_id": str(comment_id)} for comment_id in comment_ids]
        connection.execute(actions.insert(), rows)


def build_settings(**overrides):
    """Return settings with no backoff, and with a delete limit that no test reaches."""
    return DeliverySettings(**{"backoff_seconds": 0, "min_delete_limit": 10**9} | overrides)


def run_delivery(database, destination, name="site", **settings):
    with closing(destination):
        return deliver_actions(database.engine, name, destination, build_settings(**settings))


def read_states(database, name="site"):
    query = "SELECT state FROM action_deliveries WHERE destination = :name ORDER BY action_id"
    return database.read_column(query, name=name)


def create_webhook(url, secret=SECRET, timeout_seconds=60, headers=None):
    return WebhookDestination(
        httpx2.URL(url), secret, headers=headers or {}, timeout_seconds=timeout_seconds
    )


def read_included_document(program):
    return (REPO / f"include/destinations/{program}.toml").read_text()


def create_included_destination(program, url):
    settings = parse_destinations(read_included_document(program)).settings[program]
    return SqlDestination(url, delete=settings.delete, restore=settings.restore, timeout_seconds=60)
