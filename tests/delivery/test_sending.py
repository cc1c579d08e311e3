"""The cursor, the grace period, retries and refusals, with an in-memory destination."""

import random
from contextlib import suppress

import pytest

from microclust.delivery.approval import list_held_deletions, record_decision
from microclust.delivery.destination import ProcessingError, RefusalError, UnavailableError
from microclust.delivery.sending import prepare_delivery
from tests.support.delivery_builders import (
    MemoryDestination,
    append_actions,
    build_settings,
    read_states,
    run_delivery,
)


def raise_outage(actions):
    raise UnavailableError("HTTP 503")


def test_each_destination_receives_each_action_once_from_its_own_cursor(database):
    first, second = MemoryDestination(), MemoryDestination()
    append_actions(database, "delete", "abc")
    assert run_delivery(database, first, "first", batch_size=2) == {"delivered": 3}
    append_actions(database, "restore", "b")
    assert read_states(database, "first") == ["delivered"] * 3 + ["pending"]

    run_delivery(database, first, "first")
    run_delivery(database, second, "second")

    assert run_delivery(database, first, "first") == {}
    assert first.received == [("delete", "a"), ("delete", "b"), ("delete", "c"), ("restore", "b")]
    assert second.received == [("delete", "a"), ("delete", "c")]
    database.execute_sql("DELETE FROM destinations WHERE destination = 'first'")
    assert set(database.read_column("SELECT destination FROM deliveries")) == {"second"}


def test_undo_within_the_grace_period_sends_nothing(store):
    site = MemoryDestination()
    append_actions(store, "delete", "ab", age_minutes=9)
    run_delivery(store, site)
    assert read_states(store) == ["pending", "pending"]

    append_actions(store, "restore", "a", age_minutes=0)
    run_delivery(store, site, grace_minutes=5)

    assert site.received == [("delete", "b")]
    assert read_states(store) == ["cancelled", "delivered", "cancelled"]


def test_undone_restore_is_not_sent(store):
    site = MemoryDestination()
    append_actions(store, "delete", "a")
    run_delivery(store, site)
    append_actions(store, "restore", "a")
    append_actions(store, "delete", "a")
    run_delivery(store, site)
    assert read_states(store) == ["delivered", "cancelled", "cancelled"]


def test_restore_is_sent_after_an_unacknowledged_delete(store):
    append_actions(store, "delete", "a")
    with pytest.raises(UnavailableError):
        run_delivery(store, MemoryDestination(raise_outage))
    append_actions(store, "restore", "a")

    run_delivery(store, site := MemoryDestination())

    assert site.received == [("restore", "a")]


def test_undo_during_a_delivery_cancels_the_later_batches(store):
    def undo_once(actions):
        if not site.received:
            append_actions(store, "restore", "abc", age_minutes=0)

    site = MemoryDestination(undo_once)
    append_actions(store, "delete", "abc")
    run_delivery(store, site, batch_size=1)
    assert site.received == [("delete", "a")]


def test_outage_is_retried_with_exponential_backoff_and_refuses_nothing(store, monkeypatch):
    delays = []
    monkeypatch.setattr("tenacity.nap.time.sleep", delays.append)
    append_actions(store, "delete", "ab")

    with pytest.raises(UnavailableError):
        run_delivery(store, MemoryDestination(raise_outage), batch_size=1, backoff_seconds=10)

    assert delays == [10, 20, 40, 60]
    query = "SELECT state, attempts FROM action_deliveries ORDER BY action_id"
    assert store.execute_sql(query) == [("pending", 5), ("pending", 0)]
    assert store.read_column("SELECT error FROM destinations") == ["HTTP 503"]
    assert run_delivery(store, MemoryDestination()) == {"delivered": 2}
    assert store.read_column("SELECT error FROM destinations") == [None]


def test_refused_action_blocks_nothing_and_is_sent_again_only_on_request(database):
    def refuse_comment(actions):
        if "c" in (action.comment_id for action in actions):
            raise RefusalError("HTTP 422", f"Cannot delete {actions[0].text}")

    append_actions(database, "delete", "abcde")
    run_delivery(database, site := MemoryDestination(refuse_comment))

    assert site.received == [("delete", comment_id) for comment_id in "abde"]
    query = "SELECT comment_id, reason FROM action_deliveries WHERE state = 'refused'"
    assert database.execute_sql(query) == [("c", "HTTP 422")]
    assert run_delivery(database, MemoryDestination()) == {}
    prepare_delivery(database.engine, "site", build_settings(), resend=True)
    assert run_delivery(database, MemoryDestination()) == {"delivered": 1}


def test_dry_run_returns_the_plan_and_stores_nothing(database):
    append_actions(database, "delete", "ab")
    append_actions(database, "delete", "c", age_minutes=0)

    plan = prepare_delivery(database.engine, "site", build_settings(dry_run=True))

    assert plan.filter("is_due")["comment_id"].to_list() == ["a", "b"]
    assert run_delivery(database, MemoryDestination(raise_outage), dry_run=True) == {}
    assert database.execute_sql("SELECT * FROM destinations") == []


@pytest.mark.parametrize("seed", range(3))
def test_site_converges_to_the_feed_after_any_sequence_of_faults(store, seed):
    generator = random.Random(seed)
    spam_ids, hidden_ids, last_action_ids = set(), set(), {}

    def apply_actions(actions):
        for action in actions:
            assert action.action_id >= last_action_ids.get(action.comment_id, 0)
            last_action_ids[action.comment_id] = action.action_id
            (hidden_ids.add if action.action == "delete" else hidden_ids.discard)(action.comment_id)

    def apply_unreliably(actions):
        error_type = generator.choice([None, None, UnavailableError, ProcessingError, RefusalError])
        apply_actions(actions[: generator.randint(0, len(actions))] if error_type else actions)
        if error_type:
            raise error_type("fault")

    for _ in range(15):
        for comment_id in generator.choices("abcdef", k=3):
            append_actions(store, "restore" if comment_id in spam_ids else "delete", comment_id)
            spam_ids ^= {comment_id}
        with suppress(UnavailableError):
            settings = {"batch_size": 2, "max_attempts": 1, "min_delete_limit": 2}
            run_delivery(store, MemoryDestination(apply_unreliably), **settings)
        if generator.random() < 0.5:
            groups = list_held_deletions(store.engine, ["site"])
            record_decision(store.engine, groups, is_approved=generator.random() < 0.5, user="mod")

    prepare_delivery(store.engine, "site", build_settings(), resend=True)
    run_delivery(store, MemoryDestination(apply_actions))
    assert hidden_ids == spam_ids
