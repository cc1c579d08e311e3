"""The verdicts of the database that release 0.1.0 wrote, under the current rules."""

import pytest

from microclust.moderation.verdict_snapshots import snapshot_active_verdicts
from microclust.moderation.verdicts import undo_verdicts
from tests.store.test_migrations import execute_sql
from tests.support.run_builders import DatabaseFixture, make_date

SELECT_HISTORY = (
    "SELECT verdict_id, campaign_id, author, verdict, moderator, note, judged_at, undone_at, "
    "undone_by FROM verdicts ORDER BY verdict_id"
)


@pytest.fixture
def migrated(released_database_url):
    database = DatabaseFixture(released_database_url)
    yield database
    database.engine.dispose()


def read_resolutions(database):
    query = "SELECT run_id, record, verdict_id, verdict_source FROM stored_comments"
    return {row[:2]: row[2:] for row in database.execute_sql(query)}


def count_comments(database, verdict_id):
    return [value for value, _ in read_resolutions(database).values()].count(verdict_id)


def test_history_survives_the_migration_and_the_first_writer(released_database_url):
    expected = execute_sql(released_database_url, SELECT_HISTORY)
    database = DatabaseFixture(released_database_url)
    snapshot_active_verdicts(database.engine, make_date(6))
    assert database.execute_sql(SELECT_HISTORY) == expected
    assert len(expected) == 13
    superseded = "SELECT verdict_id, superseded_by FROM verdicts WHERE superseded_by > 0 ORDER BY 1"
    assert database.execute_sql(superseded) == [(5, 6), (8, 9)]
    database.engine.dispose()


def test_first_writer_changes_only_what_the_new_rules_resolve_differently(migrated):
    before = read_resolutions(migrated)
    snapshot_active_verdicts(migrated.engine, make_date(6))
    after = read_resolutions(migrated)
    changes = {(before[key], after[key]) for key in before if before[key] != after[key]}
    assert changes == {
        # A verdict inserted by SQL is direct on its own cluster only.
        ((13, "direct"), (13, "inherited")),
        # These two comments have real words that the judged text lacks.
        ((10, "inherited"), (None, None)),
        ((11, "inherited"), (None, None)),
    }
    excluded = (
        "SELECT comment_id FROM stored_comments WHERE exclusion IN ('commentary', 'reworded')"
    )
    assert {"c318", "c319"} <= set(migrated.read_column(excluded))


def test_migrated_verdicts_can_be_undone(migrated):
    for verdict_id, reactivated_id in [(2, None), (6, 5), (9, 8), (12, None), (13, None)]:
        report = undo_verdicts(migrated.engine, [verdict_id], moderator="mod")
        assert report.changes, verdict_id
        assert count_comments(migrated, verdict_id) == 0
        assert count_comments(migrated, reactivated_id) >= 2


def test_verdict_on_a_pruned_day_reaches_a_new_run(migrated):
    [text] = migrated.read_column("SELECT text FROM verdict_targets WHERE verdict_id = 1")
    migrated.run_pipeline([{"text": text}], day=6)
    assert migrated.read_verdicts(6) == {text: "spam"}
