import json

import polars as pl
import pytest

from microclust.runs.publishing import publish_run
from microclust.runs.topic_loading import load_topic_run
from microclust.stages.local_runner import run_topics_locally
from microclust.topics.settings import TopicSettings
from tests.support.run_builders import ADVERT, SONG, CommentSpec, DatabaseFixture, make_date
from tests.support.topic_corpus import build_topic_run, generate_topic_comments, load_topics

JOINED_IDS = """SELECT topic.comment_id, stored.comment_id
    FROM comment_topics AS topic JOIN stored_comments AS stored USING (day, record)"""


def read_spam_shares(database):
    return database.read_column("SELECT spam_share FROM topic_summary ORDER BY topic_id")


def test_spam_share_follows_scores_and_verdicts(database):
    quote = 'a "quote"\0😀'
    load_topics(database, {"1": ADVERT, "2": ADVERT, "5": quote}, {"3": SONG, "4": SONG})
    assert read_spam_shares(database) == [None, None]
    [samples] = database.read_column("SELECT samples FROM topic_summary WHERE size = 3")
    assert json.loads(samples) == [ADVERT, quote]
    database.load_clusters([ADVERT] * 2, [SONG] * 2, alone=["unrelated"], scores=[50, 49])
    assert read_spam_shares(database) == [pytest.approx(2 / 3), 0]
    database.insert_verdict("ok", ADVERT)
    database.insert_verdict("spam", SONG)
    assert read_spam_shares(database) == [0, 1]


def test_record_identifies_the_same_comment_as_in_the_other_views(database):
    repeated = [CommentSpec(text, id="same") for text in (SONG, ADVERT)]
    database.load_clusters([SONG, repeated[0]], [ADVERT, repeated[1]], scores=[10, 90])
    load_topics(database, {"1": SONG, "same": SONG}, {"3": ADVERT, "same": ADVERT})
    assert sorted(database.execute_sql(JOINED_IDS)) == [
        (id, id) for id in ("1", "3", "same", "same")
    ]
    query = "SELECT dump_row, record FROM comment_topics ORDER BY dump_row"
    assert database.execute_sql(query) == [(1, 3), (2, 4), (3, 1), (4, 2)]
    assert read_spam_shares(database) == [0, 1]


def test_share_is_unknown_while_another_dump_is_published(database):
    run_id = database.load_clusters([ADVERT] * 2, [SONG] * 2, scores=[90, 10])
    load_topics(database, {"1": ADVERT, "2": ADVERT}, {"3": SONG, "4": SONG})
    for other_dump in ([SONG] * 2, [ADVERT] * 2), ([ADVERT] * 2,):
        database.load_clusters(*other_dump)
        assert read_spam_shares(database) == [None, None]
        assert not database.execute_sql(JOINED_IDS)
    publish_run(database.engine, run_id)
    assert read_spam_shares(database) == [1, 0]


@pytest.mark.parametrize("id_count", [0, 30])
def test_row_numbers_link_only_while_no_row_has_moved(id_count, tmp_path):
    database = DatabaseFixture(None)
    texts = [*generate_topic_comments(12).values(), *[f"{ADVERT}加微信 demo_loan88"] * 4]
    rows = [{"text": text} for text in texts]
    if id_count:
        rows = [row | {"id": 100 + n if n < id_count else None} for n, row in enumerate(rows)]
    pl.DataFrame(rows).write_csv(dump := tmp_path / "comments.csv")
    run_topics_locally(str(dump), database.engine, TopicSettings(day=make_date(1), k=3))
    database.run_pipeline(rows, audit_size=40)
    assert sum(database.read_column("SELECT flagged FROM topic_summary")) >= 4
    rows[34], rows[35] = rows[35], rows[34]
    database.run_pipeline(rows, audit_size=40)
    assert set(read_spam_shares(database)) == {None}


def test_new_run_replaces_its_days_topics_but_a_retry_or_an_empty_run_does_not(database):
    first_run = build_topic_run({"1": SONG})
    first_id = load_topic_run(database.engine, first_run)
    other_day_id = load_topics(database, {"1": SONG}, day=2)
    second_id = load_topics(database, {"1": SONG, "2": SONG})
    assert load_topic_run(database.engine, first_run) == first_id
    load_topics(database)
    assert set(database.read_column("SELECT run_id FROM topic_summary")) == {
        second_id,
        other_day_id,
    }
    assert database.read_column("SELECT count(*) FROM comment_topics") == [3]
