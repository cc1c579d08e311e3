"""Cases of the action feed that the random sequences in `test_verdict_sequences` cannot reach."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from microclust.errors import NotFoundError
from microclust.moderation.pending_verdicts import apply_pending_verdicts
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.runs.publishing import publish_run
from microclust.runs.retention import prune_runs
from microclust.store.queries.actions import list_actions
from tests.support.database_fixtures import on_sqlite
from tests.support.run_builders import (
    ADVERT,
    ADVERT_VARIANT,
    SONG,
    CommentSpec,
    DatabaseFixture,
    make_date,
)


def build_cluster(text, *comment_ids, **fields):
    return [CommentSpec(text, f"by-{name}", id=name, **fields) for name in comment_ids]


def read_actions(database, after_id=0):
    with database.engine.connect() as connection:
        return list_actions(connection, after_id=after_id, limit=1000)


def read_feed(database):
    return [f"{row.action} {row.day.day}/{row.comment_id}" for row in read_actions(database)]


def test_an_action_describes_its_comment_and_verdict(database):
    database.load_clusters(build_cluster(ADVERT, "a", "b"))
    subjects = Subjects(campaign_ids=[database.get_campaign_id(ADVERT)])
    report = record_verdicts(database.engine, "spam", subjects, moderator="mod", category="fraud")
    [spam_id], [ok_id] = report.verdict_ids, database.judge("ok", comment_ids=["a"]).verdict_ids
    undo_verdicts(database.engine, [spam_id], moderator="mod")
    actions = read_actions(database)
    day = make_date(1)
    assert [action[1:-1] for action in actions] == [
        ("delete", day, "a", "by-a", "post", ADVERT, spam_id, "direct", "fraud"),
        ("delete", day, "b", "by-b", "post", ADVERT, spam_id, "direct", "fraud"),
        ("restore", day, "a", "by-a", "post", ADVERT, ok_id, "comment", None),
        ("restore", day, "b", "by-b", "post", ADVERT, spam_id, None, "fraud"),
    ]
    assert read_actions(database, actions[1].action_id) == actions[2:]


@on_sqlite
def test_a_verdict_inserted_by_sql_yields_actions_once_it_is_applied(database):
    database.load_clusters(build_cluster(ADVERT, "a", "b"))
    database.insert_verdict("spam", ADVERT)
    for _ in range(2):
        apply_pending_verdicts(database.engine)
        assert read_feed(database) == ["delete 1/a", "delete 1/b"]


@on_sqlite
def test_only_publishing_a_trial_yields_its_actions(database):
    first_id = database.load_clusters(build_cluster(ADVERT, "a", "b"))
    database.judge_cluster("spam", ADVERT)
    trial_id = database.load_clusters(build_cluster(ADVERT, "b", "c"), publish=False)
    assert read_feed(database) == ["delete 1/a", "delete 1/b"]
    for run_id in trial_id, first_id, trial_id, trial_id:
        publish_run(database.engine, run_id)
        assert read_feed(database) == ["delete 1/a", "delete 1/b", "delete 1/c"]


def test_an_appeal_by_id_restores_a_pruned_comment(database):
    database.load_clusters(build_cluster(ADVERT, "a", "b"), build_cluster(SONG, "c", "d"))
    database.judge_cluster("spam", ADVERT)
    prune_runs(database.engine, make_date(2))
    appeal_ids = database.judge("ok", comment_ids=["a"]).verdict_ids
    # The appeal has a snapshot, so it also holds when the dump is run again.
    database.load_clusters(build_cluster(ADVERT, "a", "b"))
    assert read_feed(database)[2:] == ["restore 1/a"]
    prune_runs(database.engine, make_date(2))
    undo_verdicts(database.engine, appeal_ids, moderator="mod")
    assert read_feed(database)[3:] == ["delete 1/a"]
    with pytest.raises(NotFoundError, match="'c'"):
        database.judge("ok", comment_ids=["c"])


@on_sqlite
def test_a_closer_ok_restores_pruned_comments_that_inherited_spam(database):
    database.load_clusters(build_cluster(ADVERT_VARIANT, "a", "b"))
    database.load_clusters(build_cluster(ADVERT, "c", "d"), day=2)
    database.judge_cluster("spam", ADVERT, day=2)
    prune_runs(database.engine, make_date(2))
    database.load_clusters(build_cluster(ADVERT_VARIANT, "e", "f"), day=3)
    database.judge_cluster("ok", ADVERT_VARIANT, day=3)
    assert read_feed(database)[6:] == ["restore 1/a", "restore 1/b", "restore 3/e", "restore 3/f"]


@on_sqlite
def test_a_contact_verdict_restores_a_pruned_comment(database):
    database.load_clusters(build_cluster(ADVERT, "a", "b", qq="123450001"))
    database.judge("spam", contacts=["123450001"])
    prune_runs(database.engine, make_date(2))
    database.judge("spam", contacts=["123450001"])
    assert read_feed(database) == ["delete 1/a", "delete 1/b"]
    database.judge("none", contacts=["123450001"])
    assert read_feed(database)[2:] == ["restore 1/a", "restore 1/b"]


@on_sqlite
def test_an_edited_comment_stays_deleted_until_a_moderator_clears_it(database):
    database.load_clusters(build_cluster(ADVERT, "a", "b"))
    database.judge_cluster("spam", ADVERT)
    database.load_clusters(build_cluster(SONG, "a", "b"))
    assert read_feed(database)[2:] == []
    report = database.judge("ok", comment_ids=["a"])
    assert read_feed(database)[2:] == ["restore 1/a"]
    assert report.changes == [(make_date(1), "ok", 1)]


@on_sqlite
def test_an_id_on_two_rows_of_a_day_is_deleted_while_either_is_spam(database):
    database.load_clusters(build_cluster(ADVERT, "a", "a"), build_cluster(SONG, "a", "b"))
    advert_ids = database.judge_cluster("spam", ADVERT)
    song_ids = database.judge_cluster("spam", SONG)
    undo_verdicts(database.engine, song_ids, moderator="mod")
    assert read_feed(database) == ["delete 1/a", "delete 1/b", "restore 1/b"]
    undo_verdicts(database.engine, advert_ids, moderator="mod")
    assert read_feed(database)[3:] == ["restore 1/a"]


@on_sqlite
def test_an_id_on_two_days_has_actions_for_each_day(database):
    for day in 1, 2:
        database.load_clusters(build_cluster(ADVERT, "a"), day=day)
    database.judge_cluster("spam", ADVERT)
    database.judge("ok", comment_ids=["a"])
    assert read_feed(database) == ["delete 1/a", "delete 2/a", "restore 2/a"]


@on_sqlite
def test_a_comment_without_a_site_id_yields_no_action(database):
    database.run_pipeline([{"text": ADVERT}] * 2)
    database.run_pipeline([{"id": "7", "text": ADVERT}, {"id": None, "text": ADVERT}], day=2)
    database.judge_cluster("spam", ADVERT)
    assert database.read_column("SELECT verdict FROM stored_comments") == ["spam"] * 4
    assert read_feed(database) == ["delete 2/7"]


def test_concurrent_writers_append_in_commit_order(database):
    names = [f"c{index}" for index in range(6)]
    database.load_clusters(build_cluster(ADVERT, *names))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda name: database.judge("spam", comment_ids=[name]), names))
    verdict_ids = [action.verdict_id for action in read_actions(database)]
    assert len(verdict_ids) == len(names) and verdict_ids == sorted(verdict_ids)


@pytest.mark.parametrize("empty_url", ["sqlite"], indirect=True)
def test_an_upgraded_database_deletes_its_spam_except_possible_row_numbers(released_database_url):
    database = DatabaseFixture(released_database_url)
    database.execute_sql("UPDATE comments SET comment_id = record WHERE record % 2 = 0")
    apply_pending_verdicts(database.engine)
    spam = database.execute_sql(
        "SELECT day, comment_id, record FROM stored_comments WHERE verdict = 'spam'"
    )
    expected = {("delete", day, comment_id) for day, comment_id, record in spam if record % 2}
    assert 0 < len(expected) < len(spam)
    assert sorted(expected) == sorted(
        database.execute_sql("SELECT action, day, comment_id FROM moderation_actions")
    )


@on_sqlite
def test_a_row_number_of_schema_0001_yields_no_action_when_it_is_carried_over(database):
    database.load_clusters(build_cluster(ADVERT, "2", "700"))
    database.execute_sql("UPDATE runs SET version = '0.1.0'")
    trial_id = database.load_clusters(build_cluster(SONG, "a", "b"), publish=False)
    database.judge_cluster("spam", ADVERT)
    publish_run(database.engine, trial_id)
    assert database.read_column("SELECT verdict FROM stored_comments").count("spam") == 2
    assert read_feed(database) == ["delete 1/700"]
