import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest
from sqlalchemy import LargeBinary, make_url, select

from microclust.errors import ConflictError, DatabaseError, MicroclustError
from microclust.moderation.pending_verdicts import apply_pending_verdicts
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.runs.erasure import erase_comments
from microclust.runs.erasure.comment_removal import ErasureSubject
from microclust.runs.history_storage import iter_history
from microclust.runs.retention import prune_runs
from microclust.runs.topic_loading import load_topic_run
from microclust.runs.training_imports import import_examples, select_examples
from microclust.store import database as database_module
from microclust.store import tables
from microclust.store.column_types import LongText
from microclust.store.queries.runs import get_current_run
from microclust.store.queries.search import search_run
from tests.servers import require_executable, run_command
from tests.support.database_fixtures import on_sqlite
from tests.support.run_builders import ADVERT, DRIFT, SONG, CommentSpec, DatabaseFixture, make_date
from tests.support.topic_corpus import build_topic_run

NAME, PHONE, STREET, TAIL = "zhou_xiaolan", "13812349876", "梧桐巷", "zqxvkw"
PRIVATE_TEXT = f"出租{STREET}八号的两居室，需要的请联系{PHONE}"
SHARED_ADVERT = f"{ADVERT}，验证后付款，全国包邮当天发货"
OWN_ADVERT = f"{SHARED_ADVERT} {TAIL}"
MARKERS = [NAME, PHONE, STREET, TAIL]

# The tables whose text and binary columns cannot quote a comment, a name or a contact.
TABLES_WITHOUT_PERSONAL_TEXT = {
    "anonymous_authors",
    "deliveries",
    "destinations",
    "timings",
    "topic_runs",
    "training_imports",
    # These hold ids or hashes, which `test_erasure_removes_ids_and_hashes` checks.
    "audit_comments",
    "classifiers",
    "posting_histories",
    "topic_comments",
}


def build_rows(day):
    rows = [
        *[(NAME, OWN_ADVERT)] * 3,
        *[(NAME, PRIVATE_TEXT)] * 3,
        ("seller", SHARED_ADVERT),
        ("helper", SHARED_ADVERT),
        ("fan1", SONG),
        ("fan2", SONG),
    ]
    return [
        {"id": f"{day}-{index}", "author": author, "text": text}
        for index, (author, text) in enumerate(rows)
    ]


def load_topics(database, samples, comment_ids, keywords, day=1):
    run = build_topic_run(dict(zip(comment_ids, samples, strict=True)), day=day, keyword=keywords)
    examples = run.examples.with_columns(
        keyword=pl.col("text").str.head(2), author=pl.Series([NAME, "bo"])
    )
    load_topic_run(database.engine, replace(run, examples=examples))


def fill_every_table(database):
    """Store the account on a pruned and a current day, judged in every way."""
    database.run_pipeline(build_rows(1))
    database.judge_cluster("spam", OWN_ADVERT)
    database.judge_cluster("spam", PRIVATE_TEXT)
    database.judge("spam", comment_ids=["1-3"])
    subjects = Subjects(authors=[NAME], contacts=[PHONE])
    record_verdicts(database.engine, "spam", subjects, moderator="mod", note=f"lives in {STREET}")
    subjects = Subjects(authors=["fan1"])
    record_verdicts(database.engine, "ok", subjects, moderator="mod", note=f"not {NAME.upper()}!")
    database.run_pipeline(build_rows(2), day=2, publish=False, allow_authors=[NAME])
    database.run_pipeline(build_rows(2), day=2)
    prune_runs(database.engine, make_date(2))
    load_topics(database, [PRIVATE_TEXT, SONG], ["2-3", "2-8"], f"{STREET} 老虎", day=2)
    labelled = pl.DataFrame({"text": [OWN_ADVERT, f"电话{PHONE}", SONG], "is_spam": True})
    import_examples(database.engine, select_examples(labelled), "labels.csv", "spam")
    with database.engine.begin() as connection:
        run_id = connection.scalar(select(tables.current_runs.c.run_id))
        reject = {"place": "line 9", "reason": "too many fields", "excerpt": f"9,{NAME},{STREET},x"}
        connection.execute(tables.rejects.insert().values(run_id=run_id, number=1, **reject))
        restrict = {"verdict_id": 0, "campaign_id": 0, "author": NAME}
        connection.execute(tables.verdict_authors.insert().values(restrict))


def list_tables_with_markers(database, markers=MARKERS):
    def decode_value(value):
        is_parquet = isinstance(value, bytes) and value.startswith(b"PAR1")
        return pl.read_parquet(value).write_json() if is_parquet else str(value)

    with database.engine.connect() as connection:
        contents = {
            name: " ".join(
                decode_value(value) for row in connection.execute(select(table)) for value in row
            )
            for name, table in tables.metadata.tables.items()
        }
    return {name for name, text in contents.items() if any(m in text.lower() for m in markers)}


def dump_database(url):
    """Return the bytes of a SQLite database's files, or of a server's dump."""
    parsed = make_url(url)
    if parsed.drivername == "sqlite":
        path = Path(parsed.database)
        return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    if parsed.drivername == "postgresql":
        return run_command([require_executable("pg_dump"), url]).stdout.encode()
    options = [f"--host={parsed.host}", f"--port={parsed.port}", f"--user={parsed.username}"]
    command = [require_executable("mariadb-dump"), "--no-defaults", *options, "--hex-blob"]
    return run_command([*command, parsed.database]).stdout.encode()


def list_dumped_markers(url):
    content = dump_database(url).lower()
    return [marker for marker in MARKERS if marker.encode() in content]


def erase(database, **subject):
    return erase_comments(database.engine, ErasureSubject(**subject))


def read_verdicts(database):
    return dict(database.execute_sql("SELECT comment_id, verdict FROM stored_comments"))


def test_erasing_an_account_leaves_no_trace_and_keeps_other_verdicts(database):
    fill_every_table(database)
    text_tables = {
        name
        for name, table in tables.metadata.tables.items()
        if any(isinstance(column.type, LongText | LargeBinary) for column in table.c)
    }
    # A new table fails here, until it is filled above or declared to have no personal text.
    assert list_tables_with_markers(database) == text_tables - TABLES_WITHOUT_PERSONAL_TEXT
    assert list_dumped_markers(database.url) == MARKERS
    feed = database.execute_sql("SELECT action_id, action, comment_id FROM actions ORDER BY 1")

    # An open connection keeps SQLite from deleting its write-ahead log.
    with database.engine.connect() as connection:
        connection.execute(select(tables.runs)).all()
        connection.commit()
        report = erase(database, author=NAME)
        assert list_dumped_markers(database.url) == []
    assert list_tables_with_markers(database) == set()
    assert (report.comment_count, len(report.ended_verdict_ids)) == (12, 2)

    assert read_verdicts(database) == {"2-6": "spam", "2-7": "spam", "2-8": "ok", "2-9": None}
    assert feed == database.execute_sql(
        "SELECT action_id, action, comment_id FROM actions ORDER BY 1"
    )
    assert database.read_cluster("size, uncovered, verdict", SHARED_ADVERT, 2) == (2, 0, "spam")
    assert database.execute_sql("SELECT keywords, sample_text FROM topics") == [("老虎", SONG)]
    assert database.read_column("SELECT text FROM imported_examples") == [SONG]
    assert set(database.read_column("SELECT note FROM verdicts")) == {None, "[erased]"}
    database.load_clusters([CommentSpec(SHARED_ADVERT, "newcomer")] * 2, day=3)
    assert database.read_verdicts(3) == {SHARED_ADVERT: "spam"}
    assert erase(database, author=NAME).comment_count == 0


@on_sqlite
def test_erasure_removes_ids_and_hashes(database):
    # The lone remark is in the posting history only.
    remark = f"昨天傍晚在{STREET}散步的时候看到了一只很胖的橘猫"
    rows = [{"id": "a", "author": NAME, "text": remark}, {"id": "b", "author": "bo", "text": SONG}]
    database.run_pipeline(rows, audit_size=0)
    database.run_pipeline([{"id": "c", "author": NAME, "text": "好听"}], day=2)
    load_topics(database, [remark, SONG], ["a", "b"], "橘猫 老虎")
    load_topics(database, ["好听", SONG], ["c", "d"], "老虎", day=2)
    assert database.read_column("SELECT comment_id FROM comments") == ["c"]
    assert database.read_column("SELECT comment_id FROM audit_comments") == ["c"]
    assert len(pl.concat(iter_history(database.engine, make_date(3)))) == 2

    erase(database, author=NAME)
    assert list_tables_with_markers(database) == set()
    assert len(pl.concat(iter_history(database.engine, make_date(3)))) == 1
    assert database.read_column("SELECT comment_id FROM audit_comments") == []
    assert "c" not in database.read_column("SELECT comment_id FROM topic_comments")
    assert database.read_column("SELECT content FROM classifiers") == [b"", b""]


@on_sqlite
def test_erasing_a_comment_keeps_what_other_comments_share(database):
    database.load_clusters(
        [CommentSpec(PRIVATE_TEXT, NAME, PHONE, "a"), CommentSpec(PRIVATE_TEXT, "bo", PHONE, "b")],
        [CommentSpec(SONG, NAME, id="c"), CommentSpec(SONG, "chen", id="d")],
    )
    database.judge("spam", contacts=[PHONE])
    database.judge("ok", authors=[NAME])
    report = erase(database, comment_id="a")
    assert (report.comment_count, report.shared_text_count, report.ended_verdict_ids) == (1, 1, [])
    assert read_verdicts(database) == {"b": "spam", "c": "ok", "d": None}
    with database.engine.connect() as connection:
        # Only the normalized text, which `a` shared with `b`, lacks the comma.
        found = search_run(connection, get_current_run(connection), "两居室需要").records.to_list()
    assert found == database.read_column("SELECT record FROM comments WHERE comment_id = 'b'")

    assert len(erase(database, comment_id="b").ended_verdict_ids) == 1
    assert list_tables_with_markers(database, [PHONE, STREET]) == set()
    assert read_verdicts(database) == {"c": "ok", "d": None}


@on_sqlite
def test_comments_that_only_the_erased_text_matched_keep_their_verdict(database):
    first, middle, last = (
        CommentSpec(text, name, id=name) for text, name in zip(DRIFT, "abc", strict=True)
    )
    database.load_clusters([middle], [first], [last])
    verdict_ids = database.judge_cluster("spam", middle.text)
    assert read_verdicts(database) == dict.fromkeys("abc", "spam")
    erase(database, author="b")
    database.execute_sql("UPDATE runs SET is_stale = TRUE")
    apply_pending_verdicts(database.engine)
    assert read_verdicts(database) == dict.fromkeys("ac", "spam")

    # The erased comment is not restored.
    undo_verdicts(database.engine, verdict_ids, moderator="mod")
    restored = database.read_column("SELECT comment_id FROM actions WHERE action = 'restore'")
    assert restored == ["a", "c"]


@on_sqlite
def test_erasing_a_representative_does_not_reactivate_a_superseded_verdict(database):
    database.load_clusters(
        [CommentSpec(OWN_ADVERT, NAME, id="a"), CommentSpec(SHARED_ADVERT, id="b")]
    )
    [spam_id], [ok_id] = (database.judge_cluster(value, OWN_ADVERT) for value in ("spam", "ok"))
    erase(database, author=NAME)
    assert database.read_column("SELECT verdict_id FROM campaign_verdicts") == [ok_id]
    undo_verdicts(database.engine, [ok_id], moderator="mod")
    assert database.read_cluster("verdict_id", SHARED_ADVERT) == spam_id
    [last_id] = database.judge_cluster("none", SHARED_ADVERT)
    assert database.read_column("SELECT verdict_id FROM campaign_verdicts") == [last_id]


@on_sqlite
def test_an_ambiguous_subject_is_refused(database):
    database.load_clusters([ADVERT] * 2)
    database.load_clusters([SONG] * 2, day=2)
    with pytest.raises(ConflictError, match="2026-03-01, 2026-03-02"):
        erase(database, comment_id="1")
    with pytest.raises(MicroclustError, match="many people share"):
        erase(database, author="匿名用户")
    erase(database, comment_id="1", day=make_date(2))
    assert database.read_column("SELECT size FROM moderation_queue ORDER BY day") == [2, 1]


@on_sqlite
def test_an_open_read_transaction_fails_the_purge_until_it_ends(database, tmp_path, monkeypatch):
    database.load_clusters([CommentSpec(PRIVATE_TEXT, NAME)] * 2)
    path = shutil.copy(database.engine.url.database, tmp_path)
    monkeypatch.setattr(database_module, "LOCK_TIMEOUT_SECONDS", 0)
    copy = DatabaseFixture(f"sqlite:///{path}")
    with closing(sqlite3.connect(path)) as reader:
        reader.executescript("BEGIN; SELECT * FROM runs")
        with pytest.raises(DatabaseError, match="open transaction"):
            erase(copy, author=NAME)
        reader.rollback()
        erase(copy, author=NAME)
        assert list_dumped_markers(copy.url) == []


def test_erasure_replaces_each_note_on_or_about_the_account(database):
    database.run_pipeline(build_rows(1))
    private_id, song_id = (database.get_campaign_id(text) for text in (PRIVATE_TEXT, SONG))
    for subjects, note in [
        (Subjects(campaign_ids=[private_id]), f"the landlord in {STREET}"),
        (Subjects(authors=[NAME]), "a landlord"),
        (Subjects(contacts=[PHONE]), "a landlord's number"),
        (Subjects(authors=["fan1"]), "called 138 1234 9876"),
        (Subjects(authors=["fan1"]), "电话 一三八一二三四九八七六"),
        (Subjects(authors=["fan2"]), "knows Zhou Xiaolan"),
        (Subjects(campaign_ids=[song_id]), "lyrics"),
    ]:
        record_verdicts(database.engine, "spam", subjects, moderator="mod", note=note)
    erase(database, author=NAME)
    notes = database.read_column("SELECT note FROM verdicts ORDER BY verdict_id")
    assert notes == [*["[erased]"] * 6, "lyrics"]
