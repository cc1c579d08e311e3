import pytest

from tests.support.run_builders import ADVERT


@pytest.mark.parametrize("migrated_database", ["sqlite"], indirect=True)
def test_sqlite_finds_the_pending_verdicts_of_a_comment_by_subject(database):
    database.load_clusters([ADVERT] * 2)
    plan = database.execute_sql("EXPLAIN QUERY PLAN SELECT verdict FROM stored_comments")
    searches = [step for *_, step in plan if step.split()[1].startswith("pending_")]
    assert len(searches) == 4
    assert all("(has_snapshot=? AND " in step for step in searches), searches
