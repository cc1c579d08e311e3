from contextlib import closing, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from sqlalchemy import make_url, text

from microclust import MicroclustError
from microclust.errors import DatabaseError
from microclust.readers import sql_source
from microclust.readers.dump import Dump, open_source
from microclust.settings import DailyRunSettings
from tests.readers.site_database import create_site_engine

QUERY_DIRECTORY = Path(__file__).parents[2] / "include/sources"
DAY_QUERY = "SELECT * FROM comments WHERE created_at >= :start AND created_at < :end ORDER BY id"
SHANGHAI = ZoneInfo("Asia/Shanghai")
# The second before 3 December, its first and last seconds, and the second after it.
BOUNDARY_TIMES = [
    datetime.fromisoformat(f"2026-12-{time}").replace(tzinfo=SHANGHAI)
    for time in ("02 23:59:59", "03 00:00:00", "03 23:59:59", "04 00:00:00")
]
COMMENT = '加微信 😀 "a"\n100% C:\\new :start'


@pytest.fixture(params=["sqlite", "postgresql", "mariadb"])
def site_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/site #1.db"
    server = request.getfixturevalue({"postgresql": "postgres"}.get(request.param, request.param))
    return server.create_database()


def create_table(url, definition, rows):
    """`definition` is `name (columns)`. Each row has a value for every column."""
    with create_site_engine(url).begin() as connection:
        options = "CHARACTER SET utf8mb4" if url.startswith("mysql") else ""
        connection.execute(text(f"CREATE TABLE {definition} {options}"))
        for row in rows:
            values = {f"value{index}": value for index, value in enumerate(row)}
            insert = f"INSERT INTO {definition.split()[0]} VALUES (:{', :'.join(values)})"
            connection.execute(text(insert), values)


def create_comments_table(url):
    rows = [(index, COMMENT, f"{time:%F %T}") for index, time in enumerate(BOUNDARY_TIMES)]
    create_table(url, "comments (id bigint, content text, created_at timestamp)", rows)


def read_query(url, query, day="2026-12-03", **settings):
    return pl.concat(
        Dump(open_source(url, query), DailyRunSettings(day=day, **settings)).iter_batches()
    )


def test_start_and_end_bound_the_day_in_the_sites_zone(site_url):
    create_comments_table(site_url)
    comments = read_query(site_url, f"{DAY_QUERY};")
    assert comments.select("comment_id", "posted_at", "text").rows() == [
        ("1", BOUNDARY_TIMES[1], COMMENT),
        ("2", BOUNDARY_TIMES[2], COMMENT),
    ]
    assert read_query(site_url, DAY_QUERY, day="2026-12-02")["comment_id"].to_list() == ["0"]


def test_day_parameters_follow_daylight_saving_time():
    parameters = sql_source.compute_day_parameters(date(2026, 3, 8), ZoneInfo("America/New_York"))
    assert parameters["end_unix"] - parameters["start_unix"] == 23 * 3600
    assert (parameters["end"], parameters["end_utc"]) == (
        datetime(2026, 3, 9),
        datetime(2026, 3, 9, 4),
    )


def test_rows_arrive_in_batches(site_url, monkeypatch):
    monkeypatch.setattr(sql_source, "BATCH_ROWS", 3)
    create_comments_table(site_url)
    source = open_source(site_url, "SELECT * FROM comments WHERE content LIKE '%100%'")
    assert list(map(len, Dump(source, DailyRunSettings()).iter_batches())) == [3, 1]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM comments RETURNING id, content",
        "DROP TABLE comments",
        "SELECT 'a' AS text; COMMIT; DELETE FROM comments; COMMIT",
    ],
)
def test_query_cannot_write(site_url, statement):
    create_comments_table(site_url)
    with suppress(DatabaseError):
        read_query(site_url, statement)
    assert len(read_query(site_url, "SELECT * FROM comments")) == 4


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * FROM absent", "Cannot query .*absent"),
        ("SELECT * FROM comments WHERE id = :day", "unknown parameter :day"),
        ("SELECT * FROM comments WHERE id < 0", "holds no comments"),
        ("SELECT id, content AS said FROM comments", "--text-column"),
    ],
)
def test_query_error_names_the_cause(site_url, query, message):
    create_comments_table(site_url)
    with pytest.raises(MicroclustError, match=message):
        read_query(site_url, query)


@pytest.mark.server
@pytest.mark.parametrize("server_name", ["mariadb", "postgres"])
def test_connection_lost_between_batches_fails(request, server_name):
    url = request.getfixturevalue(server_name).create_database()
    rows, terminate = {
        "mariadb": ("CONNECTION_ID() AS post FROM seq_1_to_100000000", "KILL {}"),
        "postgres": (
            "pg_backend_pid() AS post FROM generate_series(1, 200000)",
            "SELECT pg_terminate_backend({}, 10000)",
        ),
    }[server_name]
    source = open_source(url, f"SELECT 'a' AS text, {rows}")
    batches = Dump(source, DailyRunSettings()).iter_batches()
    session_id = next(batches)["post"][0]
    with create_site_engine(url).begin() as connection:
        connection.execute(text(terminate.format(session_id)))
    with pytest.raises(DatabaseError, match="Cannot query"):
        sum(map(len, batches))


def test_abandoned_query_is_not_read_to_its_end(mariadb):
    source = open_source(mariadb.create_database(), "SELECT 'a' AS text FROM seq_1_to_99999999999")
    with closing(Dump(source, DailyRunSettings()).iter_batches()) as batches:
        assert len(next(batches)) == sql_source.BATCH_ROWS


def test_password_is_in_neither_the_name_nor_the_error(mariadb):
    url = make_url(mariadb.create_database()).set(password="s3c/r@t", query={"password": "s3c"})
    source = open_source(url.render_as_string(hide_password=False), "SELECT 1")
    with pytest.raises(MicroclustError, match="Access denied") as error:
        next(Dump(source, DailyRunSettings()).iter_batches())
    assert "s3c" not in f"{source.name} {error.value}"


def test_invalid_location_is_reported(tmp_path):
    with pytest.raises(MicroclustError, match="--query"):
        open_source("postgresql://me:secret@127.0.0.1/site")
    with pytest.raises(MicroclustError, match="needs a database URL"):
        open_source("comments.csv", "SELECT 1")
    with pytest.raises(MicroclustError, match="unable to open"):
        read_query(f"sqlite:///{tmp_path}/absent.db", "SELECT 1")
    assert not (tmp_path / "absent.db").exists()


def test_postgresql_types_are_converted(postgres):
    uuid = "0b9c1d2e-3f40-4a5b-8c6d-7e8f90a1b2c3"
    query = f"""SELECT '{uuid}'::uuid AS id, 12345678901234567890123 AS post, inet '::1' AS author,
        timestamptz '2026-12-03 01:00:00+00' AS time, 'a'::bytea AS text"""
    comments = read_query(postgres.create_database(), query, timezone="Europe/Paris")
    assert comments.select("comment_id", "author", "post", "posted_at", "text").rows() == [
        (uuid, "::1", "12345678901234567890123", datetime(2026, 12, 3, 1, tzinfo=UTC), "a")
    ]


def test_sqlite_column_of_mixed_types_becomes_text(tmp_path):
    create_table(url := f"sqlite:///{tmp_path}/a.db", "c (id, text)", [(1, "a"), ("k", 666)])
    assert read_query(url, "SELECT * FROM c").select("comment_id", "text").rows() == [
        ("1", "a"),
        ("k", "666"),
    ]


def assert_included_query_reads_the_day(url, name, author, post):
    comments = read_query(url, (QUERY_DIRECTORY / f"{name}.sql").read_text())
    assert comments.select("comment_id", "author", "post", "posted_at", "text").rows() == [
        (str(index), author, post, BOUNDARY_TIMES[index], COMMENT) for index in (1, 2)
    ]


def test_wordpress_query(mariadb):
    definition = """wp_comments (comment_ID bigint unsigned, comment_post_ID bigint unsigned,
        comment_author tinytext, comment_date_gmt datetime, comment_content text,
        comment_approved varchar(20), comment_type varchar(20), user_id bigint unsigned,
        comment_author_url varchar(200))"""
    records = [(time, "1", "comment") for time in BOUNDARY_TIMES]
    records += [(BOUNDARY_TIMES[1], "spam", "comment"), (BOUNDARY_TIMES[1], "1", "pingback")]
    rows = [
        (index, 7, "Li", f"{time.astimezone(UTC):%F %T}", COMMENT, approved, comment_type, 0, "")
        for index, (time, approved, comment_type) in enumerate(records)
    ]
    create_table(url := mariadb.create_database(), definition, rows)
    assert_included_query_reads_the_day(url, "wordpress", "Li", "7")


def test_discuz_query(mariadb):
    definition = """pre_forum_post (pid int unsigned, tid int unsigned, authorid int unsigned,
        subject varchar(255), dateline int unsigned, message mediumtext, invisible tinyint)"""
    records = [*((time, 0) for time in BOUNDARY_TIMES), (BOUNDARY_TIMES[1], -5)]
    rows = [
        (index, 7, 42, "", int(time.timestamp()), COMMENT, invisible)
        for index, (time, invisible) in enumerate(records)
    ]
    create_table(url := mariadb.create_database(), definition, rows)
    assert_included_query_reads_the_day(url, "discuz", "42", "7")


def test_waline_query(site_url):
    time_type = {"sqlite": "text", "postgresql": "timestamptz", "mysql": "timestamp"}
    definition = f"""wl_Comment (id int, comment text, nick varchar(255), status varchar(50),
        insertedAt {time_type[make_url(site_url).drivername]}, url varchar(255),
        link varchar(255))"""
    time_format = "%F %T%:z" if site_url.startswith("postgresql") else "%F %T"
    records = [*((time, "approved") for time in BOUNDARY_TIMES), (BOUNDARY_TIMES[1], "spam")]
    rows = [
        (index, COMMENT, "Li", status, time.strftime(time_format), "/a/", "")
        for index, (time, status) in enumerate(records)
    ]
    create_table(site_url, definition, rows)
    assert_included_query_reads_the_day(site_url, "waline", "Li", "/a/")


def test_artalk_query(site_url):
    time_types = {"sqlite": "datetime", "postgresql": "timestamptz", "mysql": "datetime(3)"}
    time_type = time_types[make_url(site_url).drivername]
    definition = f"""comments (id bigint, created_at {time_type}, deleted_at {time_type},
        content text, page_key varchar(255), user_id bigint)"""
    time_format = "%F %T" if site_url.startswith("mysql") else "%F %T%:z"
    times = [time.strftime(time_format) for time in BOUNDARY_TIMES]
    records = [*((time, None) for time in times), (times[1], times[2])]
    rows = [(index, *record, COMMENT, "/a/", 42) for index, record in enumerate(records)]
    create_table(site_url, definition, rows)
    assert_included_query_reads_the_day(site_url, "artalk", "42", "/a/")
