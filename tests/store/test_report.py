"""The report's views and queries, on each kind of database."""

from datetime import date

import pytest

from microclust.errors import MicroclustError
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.runs.publishing import publish_run
from microclust.runs.retention import prune_runs
from microclust.store.queries.report import DayRange, read_report, resolve_day_range
from tests.support.review_data import LOAN, QQ, load_reported_days
from tests.support.run_builders import ADVERT, make_date

DAY_1, DAY_2 = make_date(1), make_date(2)


def read_range(database, first_day=date.min, last_day=date.max):
    with database.engine.connect() as connection:
        return read_report(connection, DayRange(first_day, last_day))


def test_report_counts_current_runs_and_keeps_its_totals_after_pruning(database):
    load_reported_days(database)
    report = read_range(database)
    assert report.days == [(DAY_1, 11, 4, 3, 1, 1), (DAY_2, 7, 4, 0, 4, 0)]
    assert report.spam_by_category == {"fraud": {DAY_1: 3, DAY_2: 4}, None: {DAY_1: 1}}
    assert list(report.backlog.values()) == [(DAY_1, 2, 4), (DAY_2, 1, 3)]
    cluster_id = database.read_cluster("cluster_id", ADVERT, day=2)
    assert report.campaigns == [(database.get_campaign_id(ADVERT), cluster_id, 2, DAY_2, 7, ADVERT)]
    assert report.contacts == [("qq", QQ, 2, DAY_2, 6), ("qq", "999990001", 1, DAY_1, 1)]
    assert report.decisions == [("mod", 3, 1, 0, 1)]
    assert [row[2:] for row in report.reversals] == [("spam", "mod", "undone", "lead")]
    assert read_range(database, DAY_2, DAY_2).contacts == [("qq", QQ, 1, DAY_2, 4)]

    prune_runs(database.engine, make_date(3))
    pruned = read_range(database)
    for field in "days", "spam_by_category", "decisions", "reversals":
        assert getattr(pruned, field) == getattr(report, field)
    assert not any([pruned.backlog, pruned.campaigns, pruned.contacts])


def test_totals_follow_the_published_run(database):
    first_id = database.load_clusters([LOAN] * 2)
    database.load_clusters([LOAN] * 5, publish=False)
    spam_ids = database.judge_cluster("spam", LOAN)
    assert read_range(database).days == [(DAY_1, 2, 2, 2, 0, 0)]
    database.load_clusters([LOAN] * 3)
    assert read_range(database).days == [(DAY_1, 3, 3, 2, 1, 0)]
    publish_run(database.engine, first_id)
    # The third comment is carried over, since it stays deleted.
    assert read_range(database).days == [(DAY_1, 2, 3, 2, 1, 0)]
    database.judge_cluster("ok", LOAN)
    assert [row[1:] for row in read_range(database).reversals] == [
        (*spam_ids, "spam", "mod", "ok", "mod")
    ]
    assert read_range(database).sum_days("spam") == 0


def test_appeal_leaves_its_campaign_and_is_listed_as_a_reversal(database):
    def read_reversals():
        return [row[1:] for row in read_range(database).reversals]

    database.load_clusters([LOAN] * 5)
    [spam_id] = database.judge_cluster("spam", LOAN)
    appeal = Subjects(comment_ids=["2"])
    appeal_ids = record_verdicts(database.engine, "ok", appeal, moderator="lead").verdict_ids
    assert [campaign.comments for campaign in read_range(database).campaigns] == [4]
    assert read_reversals() == [(spam_id, "spam", "mod", "appeal", "lead")]

    undo_verdicts(database.engine, appeal_ids, moderator="lead")
    assert [campaign.comments for campaign in read_range(database).campaigns] == [5]
    assert read_reversals() == [(*appeal_ids, "ok", "lead", "undone", "lead")]

    prune_runs(database.engine, DAY_2)
    database.judge("ok", comment_ids=["3"])
    assert read_reversals()[1:] == [(spam_id, "spam", "mod", "appeal", "mod")]


def test_default_range_is_the_last_30_published_days_and_on_to_today(database):
    database.load_clusters([LOAN] * 2, day=31)
    today = date(2026, 6, 1)
    with database.engine.connect() as connection:
        assert resolve_day_range(connection, None, None, today) == (DAY_2, today)
        assert resolve_day_range(connection, DAY_1, None, today) == (DAY_1, today)
        assert resolve_day_range(connection, None, date.min, today) == (date.min, date.min)
        with pytest.raises(MicroclustError, match="must not be after"):
            resolve_day_range(connection, DAY_2, DAY_1, today)
