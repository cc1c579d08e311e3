"""The SQL in include/sql and in the moderating guide, unchanged, on every database."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from microclust.runs.loading import load_run
from microclust.runs.publishing import publish_run
from microclust.settings import Settings
from tests.cli.commands import run_cli
from tests.support.run_builders import (
    ADVERT,
    DRIFT,
    SONG,
    CommentSpec,
    DatabaseFixture,
    build_run_result,
)

ROOT = Path(__file__).parents[2]


def read_guide_statements(first_words):
    """Return the statements of the guide's SQL block whose first comment starts so."""
    page = (ROOT / "docs/guides/moderating.md").read_text()
    return re.search(rf"```sql\n(-- {first_words}.*?)```", page, re.DOTALL)[1].split(";")[:-1]


def run_example_query(database, name):
    with database.engine.connect() as connection:
        return connection.exec_driver_sql((ROOT / f"include/sql/{name}.sql").read_text()).all()


def test_each_query_gives_its_answer(database):
    advert = CommentSpec(ADVERT, "seller", qq="12345")
    database.load_clusters([advert] * 2, [DRIFT[0]] * 5, day=1)
    database.load_clusters(
        [advert] * 3 + [CommentSpec(ADVERT, "helper")],
        [DRIFT[0]] * 2,
        [SONG] * 9,
        alone=[CommentSpec("beware", "anna", qq="12345"), CommentSpec("mine", "bo", qq="99999")],
        scores=[90, 70, 5],
        day=2,
    )
    database.insert_verdict("spam", ADVERT, 2)
    expected = {
        "queue": ("sample_text", [(DRIFT[0],)]),
        "cluster_comments": ("author", [("seller",)] * 3 + [("helper",)]),
        "ids_to_delete": ("comment_id", [("1",), ("2",), ("3",), ("4",)]),
        "spam_accounts": ("author comments clusters", [("seller", 3, 1), ("helper", 1, 1)]),
        "contact_history": (
            "value comments authors spam",
            [("12345", 2, 1, 0), ("12345", 4, 2, 3)],
        ),
        "contact_queue": ("value comments days", [("12345", 6, 2), ("99999", 1, 1)]),
        "excluded_comments": ("text", []),
        "spam_by_category": ("category verdict_source comments", [(None, "direct", 4)]),
        "growing_campaigns": ("sample_text size_before growth", [(ADVERT, 2, 2)]),
    }
    for path in ROOT.glob("include/sql/*.sql"):
        columns, rows = expected.pop(path.stem)
        with database.engine.connect() as connection:
            answer = connection.exec_driver_sql(path.read_text())
            assert answer.columns(*columns.split()).all() == rows, path.name
    assert not expected


def test_queries_omit_commentary_shared_names_and_missing_ids(database):
    warning = f"骗子！别信：{ADVERT}"
    adverts = [CommentSpec(ADVERT, "seller"), CommentSpec(ADVERT, "guest", id="row-2")]
    database.load_clusters(adverts, alone=[warning])
    database.execute_sql("UPDATE comments SET id_source = 'missing' WHERE comment_id = 'row-2'")
    database.judge_cluster("spam", ADVERT)
    assert run_example_query(database, "ids_to_delete") == [("1",)]
    assert [row.author for row in run_example_query(database, "spam_accounts")] == ["seller"]
    [excluded] = run_example_query(database, "excluded_comments")
    assert (excluded.text, excluded.exclusion) == (warning, "commentary")


def test_guide_inserts_show_at_once_and_reach_the_family_at_the_next_write(empty_url):
    database = DatabaseFixture(empty_url)
    result = build_run_result(
        [ADVERT] * 3,
        [DRIFT[0]] * 2,
        [DRIFT[2]],
        alone=[CommentSpec(SONG, "seller"), CommentSpec("more here", qq="demo_loan88")],
        families=[0, 1, 1],
    )
    run_id = load_run(database.engine, replace(result, settings=Settings(day=date(2026, 12, 1))))
    for statement in read_guide_statements("A campaign"):
        database.execute_sql(statement)

    query = "SELECT verdict, verdict_source FROM stored_comments ORDER BY record"
    direct, outside_clusters = ("spam", "direct"), [("spam", "account"), ("spam", "contact")]
    named = [direct, direct, ("ok", "comment"), direct, direct]
    assert database.execute_sql(query) == [*named, (None, None), *outside_clusters]
    publish_run(database.engine, run_id)
    assert database.execute_sql(query) == [*named, direct, *outside_clusters]
    database.engine.dispose()


@pytest.mark.parametrize(("server", "title"), [("postgres", "PostgreSQL"), ("mariadb", "MySQL")])
def test_the_documented_roles_can_do_their_work_and_no_more(request, server, title):
    owner = DatabaseFixture(request.getfixturevalue(server).create_database())
    owner.load_clusters([CommentSpec(ADVERT, "seller", qq="demo_loan88")] * 2)
    url = make_url(owner.url)
    for statement in read_guide_statements(title):
        owner.execute_sql(statement.replace("microclust.", f"{url.database}."))
    reader, moderator = (
        DatabaseFixture(
            url.set(username=name, password="change me").render_as_string(hide_password=False)
        )
        for name in ("reader", "moderator")
    )
    for statement in read_guide_statements("A campaign"):
        moderator.execute_sql(statement)
    for command in (
        "top",
        "history",
        "export",
        "show 1",
        "show --account seller",
        "show --contact demo_loan88",
    ):
        assert "spam" in run_cli(*command.split(), "--db", reader.url)
    assert reader.read_verdicts() == {ADVERT: "spam"}
    with pytest.raises(DBAPIError, match="denied"):
        reader.insert_verdict("ok", ADVERT)
    with pytest.raises(DBAPIError, match="denied"):
        moderator.execute_sql("DELETE FROM verdicts")
    for database in (owner, reader, moderator):
        database.engine.dispose()
