from datetime import date

import polars as pl

from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from microclust.runs.retention import prune_runs
from microclust.store.queries.contacts import list_suspect_contacts
from microclust.store.queries.exports import ExportFilter, iter_export_frames
from microclust.store.queries.rows import RowRange
from microclust.store.queries.runs import get_run
from tests.support.run_builders import CommentSpec, make_date

QQ = "52886731"


def load_night(database, day, count=1, qq=QQ, **settings):
    comments = [
        CommentSpec(f"text {day}.{index}", f"user {day}.{index}", qq=qq) for index in range(count)
    ]
    return database.load_clusters(["a cluster"] * 2, alone=comments, day=day, **settings)


def read_counts(database, day):
    query = "SELECT value, comments, authors, days FROM suspect_contacts WHERE day = :day"
    return database.execute_sql(query, day=str(make_date(day)))


def test_window_is_four_weeks_of_current_runs(database):
    load_night(database, 1, count=7)
    load_night(database, 2, count=5)
    load_night(database, 2, count=2)
    load_night(database, 3, count=9, publish=False)
    load_night(database, 4, qq="11112222")
    load_night(database, 30)
    load_night(database, 29, count=4)
    load_night(database, 29)
    assert read_counts(database, 29) == [(QQ, 3, 3, 2)]


def test_comments_judged_ok_since_their_run_are_not_counted(database):
    load_night(database, 1, count=3)
    record_verdicts(database.engine, "ok", Subjects(authors=["user 1.0"]), moderator="mod")
    load_night(database, 2)
    assert read_counts(database, 2) == [(QQ, 3, 3, 2)]


def test_sql_verdict_shows_at_once_and_none_withdraws_it(database):
    run_id = load_night(database, 1)

    def list_verdicts(verdict_filter):
        with database.engine.connect() as connection:
            result = list_suspect_contacts(connection, run_id, RowRange(9), verdict=verdict_filter)
        return [row.verdict for row in result.rows]

    insert = "INSERT INTO verdicts (contact, verdict) VALUES (:value, :verdict)"
    database.execute_sql(insert, value=QQ, verdict="spam")
    assert (list_verdicts("all"), list_verdicts("open")) == (["spam"], [])
    database.execute_sql(insert, value=QQ, verdict="none")
    assert list_verdicts("open") == [None]


def test_export_filters_by_score(database):
    load_night(database, 1, count=4)
    comments = [CommentSpec("one", qq=QQ), CommentSpec("two", qq="11112222")]
    run_id = database.load_clusters(comments, day=2)
    with database.engine.connect() as connection:
        runs, row_filter = [get_run(connection, run_id)], ExportFilter(min_score=50)
        frame = pl.concat(iter_export_frames(connection, "suspect-contacts", runs, row_filter))
    assert frame.select("day", "value", "comments").rows() == [(date(2026, 3, 2), QQ, 5)]


def test_pruning_deletes_only_the_scores_of_pruned_runs(database):
    load_night(database, 1)
    run_id = load_night(database, 2)
    prune_runs(database.engine, make_date(2))
    assert database.execute_sql("SELECT run_id, days FROM contact_scores") == [(run_id, 2)]
