"""The circuit breaker. Day 1 has 40 records, so its limit is 4 deletions."""

import pytest

from microclust.delivery.approval import list_held_deletions, record_decision
from microclust.delivery.sending import prepare_delivery
from tests.support.delivery_builders import (
    MemoryDestination,
    append_actions,
    build_settings,
    read_states,
    run_delivery,
)
from tests.support.run_builders import SONG

LIMITS = {"max_delete_fraction": 0.1, "min_delete_limit": 2}


@pytest.fixture
def deliver(database):
    """A function that runs a delivery, and returns the comment ids that it sent."""
    database.load_clusters([SONG] * 39)

    def deliver():
        run_delivery(database, site := MemoryDestination(), **LIMITS)
        return "".join(comment_id for _, comment_id in site.received)

    return deliver


def decide_held_deletions(database, *, is_approved):
    groups = list_held_deletions(database.engine, ["site"])
    record_decision(database.engine, groups, is_approved=is_approved, user="mod")


def test_limit_accumulates_over_runs_and_holds_only_that_days_deletions(database, deliver):
    append_actions(database, "delete", "abcd")
    assert deliver() == "abcd"
    append_actions(database, "delete", "ef")
    assert deliver() == ""

    append_actions(database, "restore", "a")
    append_actions(database, "delete", "x", day=2)
    assert deliver() == "ax"
    [group] = list_held_deletions(database.engine, ["site"])
    assert (group["day"], group["deletion_count"], group["comment_count"]) == ("2026-03-01", 2, 40)

    append_actions(database, "restore", "e")
    assert deliver() == "f"


def test_approval_covers_only_the_deletions_in_the_request(database, deliver):
    append_actions(database, "delete", "abcde")
    deliver()
    groups = list_held_deletions(database.engine, ["site"])
    append_actions(database, "delete", "fghij")
    append_actions(database, "restore", "b")
    deliver()

    record_decision(database.engine, groups, is_approved=True, user="mod")

    assert deliver() == "acde"
    decide_held_deletions(database, is_approved=True)
    append_actions(database, "delete", "k")
    assert deliver() == "fghijk"


def test_rejected_deletions_are_not_sent_and_a_resend_holds_them_again(database, deliver):
    append_actions(database, "delete", "abcdef")
    deliver()
    decide_held_deletions(database, is_approved=False)
    append_actions(database, "restore", "a")
    append_actions(database, "delete", "g")

    assert deliver() == "g"
    assert read_states(database) == ["cancelled", *["rejected"] * 5, "cancelled", "delivered"]
    prepare_delivery(database.engine, "site", build_settings(**LIMITS), resend=True)
    assert read_states(database).count("held") == 5


def test_day_without_a_run_has_the_minimum_limit(store):
    append_actions(store, "delete", "ab", day=1)
    append_actions(store, "delete", "cde", day=2)
    run_delivery(store, MemoryDestination(), **LIMITS)
    assert read_states(store) == ["delivered"] * 2 + ["held"] * 3
