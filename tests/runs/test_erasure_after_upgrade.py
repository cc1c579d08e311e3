from pathlib import Path

import pytest

from microclust.moderation.pending_verdicts import apply_pending_verdicts
from microclust.runs.erasure import erase_comments
from microclust.runs.erasure.comment_removal import ErasureSubject
from tests.support.run_builders import DatabaseFixture


@pytest.mark.parametrize("empty_url", ["sqlite"], indirect=True)
def test_an_account_is_erased_from_a_database_of_schema_0001(released_database_url):
    database = DatabaseFixture(released_database_url)
    apply_pending_verdicts(database.engine)
    author = "drifter0b"
    query = "SELECT run_id, record, verdict FROM stored_comments WHERE author IS NOT :author"
    expected = set(database.execute_sql(query, author=author))
    path = Path(database.engine.url.database)
    assert author.encode() in path.read_bytes()
    erase_comments(database.engine, ErasureSubject(author=author))
    assert author.encode() not in path.read_bytes()
    assert set(database.execute_sql(query, author=author)) == expected
