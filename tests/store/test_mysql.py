"""The store on MySQL itself. `TEST_DATABASES=mysql` runs all the database tests on it."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from microclust.store import tables, views
from tests.support import run_builders
from tests.support.released_database import load_released_views, restore_released_database
from tests.support.run_builders import ADVERT, ADVERT_VARIANT, SONG, CommentSpec, DatabaseFixture


@pytest.fixture(scope="module")
def upgraded_database(mysql):
    restore_released_database(url := mysql.create_database())
    database = DatabaseFixture(url)
    yield database
    database.engine.dispose()


def test_released_database_upgrades_and_every_view_is_readable(upgraded_database):
    with upgraded_database.engine.connect() as connection:
        rows = {
            name: connection.execute(select(view)).all()
            for name, view in views.metadata.tables.items()
        }
    released_rows = load_released_views("mysql")
    for name in ("run_summary", "clustered_comments"):
        assert len(rows[name]) >= len(released_rows[name]) > 0


def test_verdict_is_inherited_and_texts_are_stored_exactly(upgraded_database):
    database, authors = upgraded_database, ["Ann", "ann", "ann ", "😀"]
    database.load_clusters([CommentSpec(ADVERT, author) for author in authors], [SONG] * 2, day=20)
    database.judge_cluster("spam", ADVERT, day=20)
    database.insert_verdict("ok", SONG, day=20)
    database.load_clusters([ADVERT_VARIANT] * 2, [SONG] * 2, day=21)

    assert database.read_verdicts(day=21) == {ADVERT_VARIANT: "spam", SONG: "ok"}
    query = "SELECT DISTINCT author FROM clustered_comments WHERE day = '2026-03-20' AND text = :t"
    assert sorted(database.read_column(query, t=ADVERT)) == authors


def test_last_second_of_a_day_is_not_rounded_into_the_next(upgraded_database, monkeypatch):
    time = datetime(2026, 3, 22, 23, 59, 59, 700_000, UTC)
    monkeypatch.setattr(run_builders, "NOON", time)
    run_id = upgraded_database.load_clusters([SONG] * 2, day=22)
    comments, runs = tables.comments.c, tables.runs.c
    with upgraded_database.engine.begin() as connection:
        connection.execute(tables.runs.update().filter_by(run_id=run_id).values(loaded_at=time))
        stored_times = {
            *connection.scalars(select(comments.posted_at).filter_by(run_id=run_id)),
            *connection.scalars(select(runs.loaded_at).filter_by(run_id=run_id)),
        }
    assert stored_times == {time.replace(microsecond=0)}
