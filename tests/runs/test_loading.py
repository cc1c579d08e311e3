import json
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import select

from microclust import MicroclustError
from microclust.runs import loading
from microclust.runs.loading import load_run
from microclust.store import bulk_io, views
from tests.support.run_builders import ADVERT, NOON, SONG, CommentSpec, build_run_result, make_date


def test_a_night_shows_in_every_view(database):
    run_id = database.load_clusters(
        [SONG, SONG, SONG],
        [CommentSpec(ADVERT, "seller", qq="12345", id="007"), CommentSpec(ADVERT, None)],
        alone=[CommentSpec("call me", "loner", qq="12345")],
        flood=["one of very many"],
        scores=[5, 90],
    )
    queue = "SELECT sample_text, score, size, verdict FROM moderation_queue ORDER BY cluster_id"
    assert database.execute_sql(queue) == [(ADVERT, 90, 2, None), (SONG, 5, 3, None)]
    with database.engine.connect() as connection:
        comments = select(views.clustered_comments).filter_by(author="seller")
        comment = connection.execute(comments).one()
    assert (comment.comment_id, comment.day, comment.posted_at) == ("007", make_date(1), NOON)
    assert comment.is_representative is True
    contacts = "SELECT author FROM comment_contacts WHERE value = '12345' ORDER BY author"
    assert database.read_column(contacts) == ["loner", "seller"]
    assert database.read_column("SELECT text FROM set_aside_comments") == ["one of very many"]
    assert database.execute_sql("SELECT place, reason FROM rejected_rows") == [
        ("line 9", "too many fields")
    ]
    assert database.read_column(
        "SELECT comments FROM suspect_accounts WHERE author = 'someone'"
    ) == [3]
    assert database.execute_sql("SELECT stage, machine, note FROM run_timings ORDER BY step") == [
        ("split", "here", None),
        ("link", "there", "stood in"),
    ]
    summary = "run_id, status, records, clustered, alone, set_aside, rejected, clusters, flagged"
    assert database.execute_sql(f"SELECT {summary} FROM run_summary") == [
        (run_id, "current", 8, 5, 1, 1, 1, 2, 1)
    ]
    assert json.loads(*database.read_column("SELECT settings FROM run_summary"))["threshold"] == 0.5


def test_any_text_is_stored_as_written(database):
    texts = ['a "b", c', "\\.", "\n\\.\n", "\\N", "NULL", "%s :x ?", "'; --", "😀𠀀", "\r\n\t ", ""]
    texts.append("长" * 100_000)
    database.load_clusters(
        [CommentSpec(text, author=text[:20], id=text[:20] or "0") for text in texts]
    )
    stored = database.execute_sql("SELECT text, author FROM clustered_comments ORDER BY record")
    assert stored == [(text, text[:20]) for text in texts]


def test_a_nul_becomes_a_replacement_character(database):
    database.load_clusters([CommentSpec("a\0b", "c\0", id="\0")] * 2)
    stored = database.execute_sql(
        "SELECT DISTINCT text, author, comment_id FROM clustered_comments"
    )
    assert stored == [("a\ufffdb", "c\ufffd", "\ufffd")]


def test_accounts_that_look_alike_stay_apart(database):
    long = "".join(map(chr, random.Random(1).choices(range(0x20000, 0x2A000), k=3000)))
    names = ["anna", "Anna", "anna ", "änna", "😀", "😁", long + "a", long + "b"]
    database.load_clusters([CommentSpec(SONG, name, qq=name) for name in names])
    assert database.read_column("SELECT COUNT(DISTINCT author) FROM suspect_accounts") == [
        len(names)
    ]
    assert database.read_column("SELECT COUNT(DISTINCT value) FROM comment_contacts") == [
        len(names)
    ]
    assert database.read_column("SELECT author FROM clustered_comments WHERE author = 'anna'") == [
        "anna"
    ]


def test_rows_survive_the_edges_of_batches(database, monkeypatch):
    monkeypatch.setattr(bulk_io, "BATCH_ROWS", 70)
    database.load_clusters([f"text {number}" for number in range(171)])
    with database.engine.connect() as connection:
        stored = bulk_io.read_frame(connection, select(views.clustered_comments).order_by("record"))
    assert stored["text"].to_list() == [f"text {number}" for number in range(171)]


def test_a_night_without_clusters_replaces_the_day(database):
    database.load_clusters([SONG] * 2)
    database.load_clusters(alone=["hello"])
    assert database.read_verdicts() == {}


def test_a_night_without_comments_replaces_nothing(database):
    database.load_clusters([SONG] * 2)
    with pytest.raises(MicroclustError, match="no comments"):
        database.load_clusters()
    assert database.read_verdicts() == {SONG: None}


def test_a_retried_load_changes_nothing(database):
    first = build_run_result([SONG] * 2)
    run_id = load_run(database.engine, first)
    database.load_clusters([ADVERT] * 2)
    assert load_run(database.engine, first) == run_id
    assert database.read_column("SELECT COUNT(*) FROM run_summary") == [2]
    assert database.read_verdicts() == {ADVERT: None}


def test_a_failed_load_leaves_no_trace(database):
    database.load_clusters([SONG] * 2)
    broken = build_run_result([ADVERT] * 2)
    broken = replace(broken, clusters=broken.clusters.drop("variants"))
    with pytest.raises(MicroclustError, match="variants"):
        load_run(database.engine, broken)
    counts = [
        database.read_column(f"SELECT COUNT(*) FROM {t}") for t in ("runs", "comments", "campaigns")
    ]
    assert counts == [[1], [2], [1]]


def test_readers_see_the_old_run_until_the_new_one_is_whole(database, monkeypatch):
    database.load_clusters([SONG] * 2)
    mark_run_published, seen = loading.mark_run_published, []

    def publish_and_read(*args):
        mark_run_published(*args)
        seen.append(database.read_verdicts())

    monkeypatch.setattr(loading, "mark_run_published", publish_and_read)
    database.load_clusters([ADVERT] * 2)
    assert seen == [{SONG: None}]
    assert database.read_verdicts() == {ADVERT: None}


def test_loads_at_once_never_mix(database):
    nights = [
        build_run_result(
            [CommentSpec(ADVERT, f"run {number}")] * 20,
            [CommentSpec(SONG, f"run {number}")] * 30,
            day=day,
        )
        for number, day in enumerate([1, 1, 2, 2, 3])
    ]
    with ThreadPoolExecutor(6) as pool:
        ids = list(pool.map(lambda night: load_run(database.engine, night), [nights[0], *nights]))
    assert ids[0] == ids[1] and len(set(ids)) == 5
    days = "SELECT COUNT(*), COUNT(DISTINCT author) FROM clustered_comments GROUP BY day"
    assert database.execute_sql(days) == [(50, 1)] * 3
    assert database.read_column("SELECT COUNT(DISTINCT campaign_id) FROM run_clusters") == [2]
