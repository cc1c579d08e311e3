"""The SQL destination, and the statements in include/destinations."""

import re

import pytest
from sqlalchemy import make_url, text

from microclust.delivery.destination import UnavailableError
from microclust.delivery.sql import SqlDestination
from microclust.errors import MicroclustError
from tests.readers.site_database import create_site_engine
from tests.servers import reserve_port
from tests.support.delivery_builders import (
    append_actions,
    create_included_destination,
    read_included_document,
    read_states,
    run_delivery,
)

DELETE = "UPDATE replies SET is_hidden = 1 WHERE id = :comment_id"
RESTORE = "UPDATE replies SET is_hidden = 0 WHERE id = :comment_id"
LOCKING_TRIGGERS = {
    "sqlite": [
        """CREATE TRIGGER locking BEFORE UPDATE ON replies WHEN OLD.id = 'd'
        BEGIN SELECT RAISE(ABORT, 'locked'); END"""
    ],
    "postgresql": [
        """CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE 'locked'; END $$""",
        """CREATE TRIGGER locking BEFORE UPDATE ON replies FOR EACH ROW WHEN (OLD.id = 'd')
        EXECUTE FUNCTION refuse()""",
    ],
    "mysql": [
        """CREATE TRIGGER locking BEFORE UPDATE ON replies FOR EACH ROW
        IF OLD.id = 'd' THEN SIGNAL SQLSTATE '45000'; END IF"""
    ],
}


def execute_sql(url, *statements):
    """Return the rows of the last statement, if it is a query."""
    with create_site_engine(url).begin() as connection:
        for statement in statements:
            result = connection.execute(text(statement))
        return [tuple(row) for row in result] if result.returns_rows else None


def create_destination(url, delete=DELETE, timeout_seconds=60):
    return SqlDestination(url, delete=delete, restore=RESTORE, timeout_seconds=timeout_seconds)


@pytest.fixture
def site_url(empty_url):
    execute_sql(
        empty_url,
        """CREATE TABLE replies (id varchar(50) PRIMARY KEY, is_hidden int, note varchar(50),
        CHECK (id <> 'b' OR is_hidden = 0))""",
        "INSERT INTO replies (id, is_hidden) VALUES ('a', 0), ('b', 0), ('c', 0), ('d', 0)",
    )
    return empty_url


def test_constraint_and_trigger_refuse_only_their_comments(store, site_url):
    execute_sql(site_url, *LOCKING_TRIGGERS[make_url(site_url).drivername])
    append_actions(store, "delete", ["a", "b", "d", "' OR 1 = 1 -- %s :day"])
    delete = "UPDATE replies SET is_hidden = 1, note = :day WHERE id = :comment_id"
    destination = create_destination(site_url, delete)
    destination.check_access()

    run_delivery(store, destination)

    assert read_states(store) == ["delivered", "refused", "refused", "unchanged"]
    query = "SELECT id, note FROM replies WHERE is_hidden = 1"
    assert execute_sql(site_url, query) == [("a", "2026-03-01")]


def test_configuration_error_or_outage_refuses_nothing(store, site_url):
    url = make_url(site_url)
    bad_urls = [url.set(database=f"{url.database}_missing")]
    if url.host:
        bad_urls += [url.set(username="nobody", password="hunter2"), url.set(port=reserve_port())]
    destinations = [
        create_destination(site_url, DELETE.replace("replies", "missing")),
        create_destination(site_url, DELETE.replace("SET", "SETT")),
        *(create_destination(bad_url.render_as_string(False)) for bad_url in bad_urls),
    ]
    append_actions(store, "delete", "ac")
    for destination in destinations:
        with pytest.raises(UnavailableError):
            destination.check_access()
        with pytest.raises(UnavailableError) as error:
            run_delivery(store, destination, max_attempts=1)
        assert "hunter2" not in str(error.value)
    assert read_states(store) == ["pending"] * 2


def test_locked_row_times_out_as_an_outage(store, site_url):
    append_actions(store, "delete", "a")
    with create_site_engine(site_url).begin() as connection:
        connection.execute(text("UPDATE replies SET note = 'locked'"))
        with pytest.raises(UnavailableError):
            run_delivery(store, create_destination(site_url, timeout_seconds=1), max_attempts=1)
    assert run_delivery(store, create_destination(site_url)) == {"delivered": 1}


@pytest.mark.parametrize(
    ("url", "delete", "message"),
    [
        ("sqlite://", "DELETE FROM replies", "must use the parameter :comment_id"),
        ("sqlite://", "DELETE FROM replies WHERE id = :id", "unknown parameter :id"),
        ("http://:hunter2@127.0.0.1", DELETE, "must be one of sqlite"),
    ],
)
def test_invalid_statement_or_database_type_is_rejected(url, delete, message):
    with pytest.raises(MicroclustError, match=message):
        create_destination(url, delete)


def assert_statements_are_reversible(store, program, url, query, expected_hidden_rows):
    """Comments 1 to 3 are approved, pending and hidden by the site. Comment 4 is not judged."""
    initial_rows = execute_sql(url, query)
    create_included_destination(program, url).check_access()
    for action, expected_rows in [("delete", expected_hidden_rows), ("restore", initial_rows)]:
        append_actions(store, action, [1, 2, 3])
        run_delivery(store, create_included_destination(program, url))
        assert read_states(store)[-3:] == ["delivered", "delivered", "unchanged"]
        assert execute_sql(url, query) == expected_rows

        # As after a lost acknowledgement.
        store.execute_sql("UPDATE deliveries SET state = 'pending'")
        assert run_delivery(store, create_included_destination(program, url)) == {"unchanged": 3}
        assert execute_sql(url, query) == expected_rows


def test_wordpress_statements_are_reversible_and_keep_the_comment_count(store, wordpress):
    ids = wordpress.add_comments({"approved": status} for status in ["1", "0", "spam", "1"])
    url = wordpress.database_url
    execute_sql(url, f"UPDATE wp_comments SET comment_ID = comment_ID - {ids[0] - 1}")
    query = """SELECT comment_approved, comment_count FROM wp_comments
        JOIN wp_posts ON ID = comment_post_ID ORDER BY comment_ID"""
    expected_rows = [(status, 1) for status in ["microclust-1", "microclust-0", "spam", "1"]]
    assert_statements_are_reversible(store, "wordpress", url, query, expected_rows)


def test_waline_statements_are_reversible(store, empty_url):
    execute_sql(
        empty_url,
        "CREATE TABLE wl_Comment (id int PRIMARY KEY, status varchar(50) NOT NULL DEFAULT '')",
        "INSERT INTO wl_Comment VALUES (1, 'approved'), (2, 'waiting'), (3, 'spam'), (4, '')",
        re.search("ALTER TABLE .*", read_included_document("waline"))[0],
    )
    query = "SELECT status FROM wl_Comment ORDER BY id"
    assert_statements_are_reversible(store, "waline", empty_url, query, [("spam",)] * 3 + [("",)])


def test_artalk_statements_are_reversible(store, empty_url):
    time_types = {"sqlite": "datetime", "postgresql": "timestamptz", "mysql": "datetime(3)"}
    time_type = time_types[make_url(empty_url).drivername]
    execute_sql(
        empty_url,
        f"CREATE TABLE comments (id bigint, deleted_at {time_type}, is_pending boolean)",
        """INSERT INTO comments VALUES
        (1, NULL, false), (2, NULL, true), (3, '2026-03-01 08:00:00', false), (4, NULL, false)""",
    )
    query = "SELECT deleted_at IS NULL, is_pending FROM comments ORDER BY id"
    expected_rows = [(False, False), (False, True), (False, False), (True, False)]
    assert_statements_are_reversible(store, "artalk", empty_url, query, expected_rows)
