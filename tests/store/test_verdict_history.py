"""The history and lookup queries, on every database."""

import pytest

from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.store.queries.lookup import (
    LookupKey,
    count_resolutions,
    count_verdict_resolutions,
    iter_comments,
)
from microclust.store.queries.rows import RowRange
from microclust.store.queries.verdicts import list_verdicts
from tests.support.run_builders import ADVERT, DRIFT, SONG, CommentSpec, make_date


@pytest.fixture
def database(database):
    for day in 1, 2:
        database.load_clusters(
            [DRIFT[0]] * 2,
            [DRIFT[2]] * 2,
            [CommentSpec(ADVERT, "seller", qq="12345")] * 3,
            [CommentSpec(SONG, "guest")] * 2,
            families=[0, 0, 1, 2],
            day=day,
        )
    return database


def judge(database, verdict, **subjects):
    report = record_verdicts(database.engine, verdict, Subjects(**subjects), moderator="mod")
    return report.verdict_ids[0]


def read_history(database, **filters):
    with database.engine.connect() as connection:
        return list_verdicts(connection, RowRange(10), **filters)


def read_statuses(database, **filters):
    return [(record.verdict, record.status) for record in read_history(database, **filters)]


@pytest.mark.parametrize(
    ("kind", "column", "value"),
    [
        ("campaign", "campaign_id", None),
        ("account", "author", "seller"),
        ("comment", "comment_id", "5"),
        ("contact", "contact", "12345"),
    ],
)
def test_status_follows_later_verdicts_whether_pending_or_not(database, kind, column, value):
    subject = {column: value or database.get_campaign_id(ADVERT)}
    judge(database, "ok", authors=["unrelated"])
    judge(database, "spam", **{f"{column}s": [subject[column]]})
    statement = f"INSERT INTO verdicts ({column}, verdict) VALUES (:{column}, 'ok')"
    database.execute_sql(statement, **subject)
    expected = [("ok", "active"), ("spam", "superseded")]
    assert read_statuses(database, **subject) == expected
    assert read_statuses(database, **subject, is_active_only=True) == expected[:1]

    judge(database, "ok", authors=["unrelated"])
    assert read_statuses(database, **subject) == expected
    later, earlier = read_history(database, **subject)
    assert (earlier.subject_kind, earlier.superseded_by) == (kind, later.verdict_id)
    undo_verdicts(database.engine, [later.verdict_id], moderator="mod")
    assert read_statuses(database, **subject) == [("ok", "undone"), ("spam", "active")]


def test_campaign_filter_includes_a_family_verdict_that_judged_it(database):
    named, sibling, other = map(database.get_campaign_id, [DRIFT[0], DRIFT[2], ADVERT])
    judge(database, "spam", campaign_ids=[named], includes_families=True)
    [record] = read_history(database, campaign_id=sibling)
    assert (record.subject_kind, record.campaign_id, record.text) == ("family", named, DRIFT[0])
    assert read_history(database, campaign_id=other) == []

    judge(database, "ok", campaign_ids=[sibling])
    [record] = read_history(database, campaign_id=named)
    assert (record.status, record.active_count, record.cluster_count) == ("active", 1, 2)


def test_verdict_on_a_shared_name_or_an_absent_subject_has_no_effect(database):
    database.execute_sql("INSERT INTO verdicts (author, verdict) VALUES ('guest', 'spam')")
    database.execute_sql("INSERT INTO verdicts (comment_id, verdict) VALUES ('404', 'spam')")
    database.execute_sql(
        "INSERT INTO verdicts (campaign_id, day, verdict) VALUES (:campaign, '2026-03-09', 'spam')",
        campaign=database.get_campaign_id(ADVERT),
    )
    judge(database, "ok", authors=["seller"])
    assert read_statuses(database) == [("ok", "active"), *[("spam", "no_effect")] * 3]
    assert read_statuses(database, is_active_only=True) == [("ok", "active")]


@pytest.mark.parametrize("key", [LookupKey("account", "seller"), LookupKey("contact", "12345")])
def test_lookup_counts_and_lists_comments_across_days(database, key):
    first_day, second_day = make_date(1), make_date(2)
    judge(database, "ok", comment_ids=["5"])
    judge(database, "spam", campaign_ids=[database.get_campaign_id(ADVERT)])
    record = read_history(database)[0]
    expected = [
        (second_day, "spam", "direct", None, 2),
        (second_day, "ok", "comment", None, 1),
        (first_day, "spam", "inherited", None, 3),
    ]
    with database.engine.connect() as connection:
        assert count_resolutions(connection, key) == expected
        assert count_resolutions(connection, key, first_day) == expected[2:]
        assert count_verdict_resolutions(connection, record) == expected[:2]
        comments = iter_comments(connection, key, [second_day, first_day], limit=4)
        assert [comment.day for comment in comments] == [*[second_day] * 3, first_day]
