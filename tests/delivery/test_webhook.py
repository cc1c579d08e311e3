import logging
import subprocess
import sys

import pytest

from microclust.delivery.destination import UnavailableError
from microclust.errors import MicroclustError
from tests.servers import REPO, reserve_port, wait_until
from tests.support.delivery_builders import (
    append_actions,
    create_webhook,
    read_states,
    run_delivery,
)

DELIVERY_SCRIPT = """
import sys
from tests.support.delivery_builders import create_webhook, run_delivery
from tests.support.run_builders import DatabaseFixture
run_delivery(DatabaseFixture(sys.argv[1]), create_webhook(sys.argv[2]), batch_size=10)
"""


def test_payload_has_the_documented_fields_and_no_text(store, webhook_server):
    append_actions(store, "delete", ["评论'1"])

    run_delivery(store, create_webhook(webhook_server.url, headers={"x-site": "blog"}))

    [(headers, payload)] = webhook_server.requests
    assert (headers["x-site"], headers["content-type"]) == ("blog", "application/json")
    assert payload["timestamp"].endswith("Z")
    assert payload["type"] == "moderation.actions"
    assert payload["data"]["actions"] == [
        {
            "action_id": 1,
            "action": "delete",
            "day": "2026-03-01",
            "comment_id": "评论'1",
            "author": "someone",
            "post": None,
            "verdict_id": 1,
            "verdict_source": None,
            "category": None,
            "created_at": payload["timestamp"],
        }
    ]


def test_every_action_arrives_in_order_despite_faults_and_a_killed_sender(store, webhook_server):
    append_actions(store, "delete", range(60))
    webhook_server.faults += [None, 500, "lose reply", None, "apply and hang"]
    command = [sys.executable, "-c", DELIVERY_SCRIPT, store.url, webhook_server.url]
    with subprocess.Popen(command, cwd=REPO) as sender:
        wait_until(
            lambda: webhook_server.is_hanging.is_set() or sender.poll() is not None, "batch 3"
        )
        sender.kill()
    assert read_states(store) == ["delivered"] * 20 + ["pending"] * 40

    append_actions(store, "restore", range(5))
    webhook_server.faults += [429, "hang", None, "apply and hang", 503, "lose reply"]
    webhook = create_webhook(webhook_server.url, timeout_seconds=1)
    run_delivery(store, webhook, batch_size=10, max_attempts=100)

    applied_ids = webhook_server.list_applied_ids()
    assert list(dict.fromkeys(applied_ids)) == list(range(1, 66))
    assert applied_ids.count(21) >= 2
    assert read_states(store) == ["delivered"] * 65
    # A retry has the `webhook-id` of its first attempt, and each of the 7 batches has its own.
    assert len({headers["webhook-id"] for headers, _ in webhook_server.requests}) == 7


def test_refused_comments_are_isolated_and_the_response_body_is_only_logged(
    store, webhook_server, caplog
):
    append_actions(store, "delete", range(1, 9))
    webhook_server.refused_comment_ids = {"3", "8"}

    counts = run_delivery(store, create_webhook(webhook_server.url))

    assert counts == {"delivered": 6, "refused": 2}
    assert webhook_server.list_applied_ids() == [1, 2, 4, 5, 6, 7]
    assert set(store.read_column("SELECT reason FROM deliveries")) == {None, "HTTP 422"}
    assert "The comment is locked" in caplog.text


def test_comment_that_always_gets_500_stays_pending_and_blocks_no_other(store, webhook_server):
    append_actions(store, "delete", "abcd")
    append_actions(store, "delete", "be", day=2)
    webhook_server.refused_comment_ids, webhook_server.refusal_status = {"b"}, 500

    with pytest.raises(UnavailableError, match="HTTP 500: site failed on 1 of the comments"):
        run_delivery(store, create_webhook(webhook_server.url), batch_size=4)

    assert webhook_server.list_applied_ids() == [1, 3, 4, 6]
    query = "SELECT action_id, attempts > 0 FROM deliveries WHERE state = 'pending' ORDER BY 1"
    assert store.execute_sql(query) == [(2, True), (5, False)]
    assert store.read_column("SELECT error FROM destinations") == ["HTTP 500"]

    webhook_server.refused_comment_ids.clear()
    assert run_delivery(store, create_webhook(webhook_server.url)) == {"delivered": 2}
    assert webhook_server.list_applied_ids()[-2:] == [2, 5]


def test_500_for_every_comment_refuses_nothing_and_stops_at_the_limit(
    store, webhook_server, monkeypatch
):
    monkeypatch.setattr("microclust.delivery.sending.MAX_DEFERRED_COMMENTS", 3)
    append_actions(store, "delete", "abcdefgh")
    webhook_server.refused_comment_ids, webhook_server.refusal_status = set("abcdefgh"), 500

    with pytest.raises(UnavailableError, match="failed on 3 of the comments"):
        run_delivery(store, create_webhook(webhook_server.url))

    assert read_states(store) == ["pending"] * 8


@pytest.mark.parametrize("status", [301, 400, 401, 403, 404, 408, 422, 429, 500, 503])
def test_status_that_every_request_gets_is_an_outage(store, webhook_server, status):
    append_actions(store, "delete", "abcd")
    webhook_server.faults += [status] * 100
    with pytest.raises(UnavailableError, match=f"HTTP {status}"):
        run_delivery(store, create_webhook(webhook_server.url), max_attempts=2)
    assert read_states(store) == ["pending"] * 4


def test_transient_404_is_not_a_refusal(store, webhook_server):
    append_actions(store, "delete", "a")
    webhook_server.faults.append(404)
    assert run_delivery(store, create_webhook(webhook_server.url)) == {"delivered": 1}


def test_wrong_credentials_refuse_nothing_and_are_not_logged(store, webhook_server, caplog):
    caplog.set_level(logging.INFO)
    append_actions(store, "delete", "ab")
    webhooks = {
        "HTTP 400": create_webhook(f"{webhook_server.url}?key=hunter2", "whsec_hunter2A"),
        "ConnectError": create_webhook(f"http://127.0.0.1:{reserve_port()}/hunter2"),
        "LocalProtocolError": create_webhook(webhook_server.url, headers={"token": "hunter2\n"}),
    }
    for code, webhook in webhooks.items():
        with pytest.raises(UnavailableError, match=code) as error:
            run_delivery(store, webhook, max_attempts=2)
        assert code in caplog.text
        assert "hunter2" not in caplog.text + str(error.value)
    assert read_states(store) == ["pending"] * 2


@pytest.mark.parametrize("secret", ["", "whsec_", "密码", "a"])
def test_invalid_secret_is_rejected(webhook_server, secret):
    with pytest.raises(MicroclustError, match="whsec_ followed by"):
        create_webhook(webhook_server.url, secret)
