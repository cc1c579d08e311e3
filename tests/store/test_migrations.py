import json
import shutil
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from uuid import uuid4

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Engine, LargeBinary, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects.mysql import MEDIUMBLOB
from sqlalchemy.exc import PendingRollbackError
from sqlalchemy.pool import NullPool
from sqlalchemy.schema import CreateView

from microclust.database_drivers import DRIVERS
from microclust.errors import DatabaseError
from microclust.store import schema_version, tables, views
from microclust.store.database import connect_database
from tests.support.released_database import load_released_views

on_sqlite = pytest.mark.parametrize("empty_url", ["sqlite"], indirect=True)
on_postgresql = pytest.mark.parametrize("empty_url", ["postgresql"], indirect=True)
on_mariadb = pytest.mark.parametrize("empty_url", ["mariadb"], indirect=True)
on_servers = pytest.mark.parametrize("empty_url", ["postgresql", "mariadb"], indirect=True)

# Two revisions with each kind of change. The UPDATE is deliberately not idempotent.
EXPAND_REVISION = """
    op.create_table("scratch", sa.Column("amount", sa.Integer))
    op.create_index("ix_scratch", "scratch", ["amount"])
    with alter_table("runs") as batch:
        batch.add_column(sa.Column("draft", sa.Integer, server_default="0"))
        batch.create_check_constraint("amount_range", "flagged >= 0")
    with alter_table("accounts") as batch:
        batch.alter_column("score", type_=sa.BigInteger, existing_nullable=False)
    op.execute("INSERT INTO scratch VALUES (7)")
    op.execute("UPDATE runs SET draft = draft + (SELECT sum(amount) FROM scratch)")
"""
CONTRACT_REVISION = """
    op.drop_table("scratch")
    with alter_table("runs") as batch:
        batch.alter_column("draft", new_column_name="amount", existing_type=sa.Integer)
        batch.drop_constraint("amount_range", type_="check")
    with alter_table("runs") as batch:
        batch.create_check_constraint("amount_range", "amount < 10")
    with alter_table("verdicts") as batch:
        batch.create_check_constraint("note_not_empty", "note <> ''")
    with alter_table("comments") as batch:
        batch.create_check_constraint("record_not_negative", "record >= 0")
"""
REVISION_TEMPLATE = """
import sqlalchemy as sa
from alembic import op
from microclust.store.migrations.operations import alter_table

revision, down_revision = {revision!r}, {down_revision!r}

def upgrade():
    {body}
"""


@pytest.fixture
def add_revision(tmp_path, monkeypatch):
    """Return a function that appends a revision to a copy of the migrations."""
    directory = shutil.copytree(schema_version.MIGRATIONS_DIRECTORY, tmp_path / "migrations")
    monkeypatch.setattr(schema_version, "MIGRATIONS_DIRECTORY", directory)

    def add(revision, body):
        source = REVISION_TEMPLATE.format(
            revision=revision, down_revision=schema_version.HEAD_REVISION, body=body.strip()
        )
        (directory / "versions" / f"{revision}_sample.py").write_text(source)
        monkeypatch.setattr(schema_version, "HEAD_REVISION", revision)

    return add


@pytest.fixture
def sample_revisions(add_revision, monkeypatch):
    """Add the sample revisions, and a new first column in `moderation_queue`."""
    add_revision("9001", EXPAND_REVISION)
    add_revision("9002", CONTRACT_REVISION)

    def prepend_column(view):
        columns = [tables.clusters.c.size.label("added"), *view.selectable.selected_columns]
        return CreateView(view.selectable.with_only_columns(*columns), view.table.name)

    definitions = [
        prepend_column(view) if view.table is views.moderation_queue else view
        for view in views.definitions
    ]
    monkeypatch.setattr(views, "definitions", definitions)


@contextmanager
def connect_without_upgrade(url):
    url = make_url(url)
    engine = create_engine(url.set(drivername=DRIVERS[url.drivername]), poolclass=NullPool)
    with engine.begin() as connection:
        yield connection


def execute_sql(url, *statements):
    """Return the rows of the last statement, if it has any."""
    with connect_without_upgrade(url) as connection:
        for statement in statements:
            result = connection.execute(text(statement))
        return result.all() if result.returns_rows else None


def upgrade_database(url):
    connect_database(url).dispose()


def create_role(url):
    """Return the name of a new role without privileges, and `url` for that role."""
    name = f"role_{uuid4().hex[:8]}"
    grantee = f"{name}@'127.0.0.1'" if url.startswith("mysql") else name
    execute_sql(url, f"CREATE USER {grantee}")
    return grantee, make_url(url).set(username=name).render_as_string()


def compare_types(context, stored_column, declared_column, stored_type, declared_type):
    """MySQL stores a long `BLOB(length)` as MEDIUMBLOB. None selects Alembic's own comparison."""
    is_same_blob = isinstance(stored_type, MEDIUMBLOB) and isinstance(declared_type, LargeBinary)
    return False if is_same_blob else None


def assert_declared_schema(url):
    with connect_without_upgrade(url) as connection:
        options = {"version_table": schema_version.VERSION_TABLE, "compare_type": compare_types}
        context = MigrationContext.configure(connection, opts=options)
        differences = {change[1].name for change in compare_metadata(context, tables.metadata)}
        # Alembic ignores `ddl_if`, which declares an index for some databases only.
        postgresql_only = {"ix_clusters_run", "ix_comments_run"}
        omitted = {"sqlite": {"ix_comments_author", *postgresql_only}, "mysql": postgresql_only}
        assert differences == omitted.get(connection.dialect.name, set())
        inspector = inspect(connection)
        for table in tables.metadata.sorted_tables:
            primary_key = inspector.get_pk_constraint(table.name)["constrained_columns"]
            assert primary_key == table.primary_key.columns.keys()
        assert set(inspector.get_view_names()) == set(views.metadata.tables)
    assert len(execute_sql(url, "SELECT * FROM campaign_counter")) == 1


def assert_released_rows(url):
    """Assert that every view has the rows that release 0.1.0 showed, in that release's columns."""
    with connect_without_upgrade(url) as connection:
        released_views = load_released_views(connection.dialect.name)
        assert len(released_views) == 15
        for view, expected in released_views.items():
            rows = connection.execute(text(f"SELECT * FROM {view}")).mappings()
            sources = {"record": "dump_row"} if "dump_row" in rows.keys() else {}  # noqa: SIM118
            actual = [{name: row[sources.get(name, name)] for name in expected[0]} for row in rows]
            assert count_rows(actual) == count_rows(expected), view


def count_rows(rows):
    return Counter(json.dumps(row, default=str, ensure_ascii=False) for row in rows)


def iter_interruptions(url):
    """Open `url` until that succeeds, aborting each attempt after a new write statement.

    Where DDL is transactional, every attempt starts again, so only some statements are interrupted.
    """
    executed, stride = [], 1 if url.startswith("mysql") else 20

    def interrupt(connection, cursor, statement, parameters, context, executemany):
        keyword = statement.split()[0].upper()
        is_write = keyword in {"CREATE", "ALTER", "DROP", "INSERT", "UPDATE", "DELETE", "GRANT"}
        if is_write and statement not in executed:
            executed.append(statement)
            if len(executed) % stride == 0:
                # A killed process leaves no cursor open. On SQLite, one would keep the write lock.
                cursor.close()
                raise KeyboardInterrupt

    while True:
        event.listen(Engine, "after_cursor_execute", interrupt)
        try:
            return upgrade_database(url)
        except KeyboardInterrupt:
            pass
        except PendingRollbackError as error:
            # Alembic tries to drop its temporary table on the interrupted connection.
            assert isinstance(error.__context__, KeyboardInterrupt)
        finally:
            event.remove(Engine, "after_cursor_execute", interrupt)
        yield from executed[-stride:]


def test_head_revision_matches_alembic():
    scripts = ScriptDirectory(schema_version.MIGRATIONS_DIRECTORY)
    assert scripts.get_current_head() == schema_version.HEAD_REVISION


def test_concurrent_first_opens_create_the_declared_schema(empty_url):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(upgrade_database, [empty_url] * 4))
    assert_declared_schema(empty_url)


def test_released_database_upgrades_with_every_view_row(released_database_url):
    upgrade_database(released_database_url)
    assert_declared_schema(released_database_url)
    assert_released_rows(released_database_url)


def test_newer_revision_is_rejected_and_unchanged(released_database_url):
    execute_sql(released_database_url, "UPDATE microclust_version SET version_num = '9999'")
    with pytest.raises(DatabaseError, match="revision 9999, from a newer microclust"):
        upgrade_database(released_database_url)
    assert_released_rows(released_database_url)


def test_airflow_version_table_is_unchanged(empty_url):
    execute_sql(empty_url, "CREATE TABLE alembic_version AS SELECT 'airflow' AS version_num")
    upgrade_database(empty_url)
    assert execute_sql(empty_url, "SELECT * FROM alembic_version") == [("airflow",)]


def test_unrelated_table_with_the_same_name_is_not_adopted(empty_url):
    execute_sql(empty_url, "CREATE TABLE comments AS SELECT 'hello' AS body")
    for _ in range(2):
        with pytest.raises(DatabaseError, match="comments"):
            upgrade_database(empty_url)
    assert execute_sql(empty_url, "SELECT * FROM comments") == [("hello",)]


@pytest.mark.slow
def test_first_open_resumes_after_interruptions(empty_url):
    statements = list(iter_interruptions(empty_url))
    assert len(statements) > len(tables.metadata.tables)
    assert_declared_schema(empty_url)


@pytest.mark.slow
def test_upgrade_resumes_after_interruptions(released_database_url, sample_revisions):
    url = released_database_url
    statements = []
    for statement in iter_interruptions(url):
        statements.append(statement)
        if not url.startswith("mysql"):
            assert execute_sql(url, "SELECT * FROM microclust_version") == [("0001",)]
            assert execute_sql(url, "SELECT day FROM moderation_queue")
    assert any("ALTER TABLE" in statement for statement in statements)
    assert_released_rows(url)
    assert execute_sql(url, "SELECT DISTINCT amount FROM runs") == [(7,)]
    assert execute_sql(url, "SELECT DISTINCT added - size FROM moderation_queue") == [(0,)]


@on_mariadb
@pytest.mark.parametrize("missing_privilege", ["CREATE VIEW", "INDEX"])
def test_first_open_resumes_after_a_missing_privilege_is_granted(empty_url, missing_privilege):
    role, role_url = create_role(empty_url)
    execute_sql(empty_url, f"GRANT ALL ON * TO {role}")
    execute_sql(empty_url, f"REVOKE {missing_privilege} ON * FROM {role}")
    with pytest.raises(DatabaseError, match=f"{missing_privilege} command denied"):
        upgrade_database(role_url)
    execute_sql(empty_url, f"GRANT {missing_privilege} ON * TO {role}")
    upgrade_database(role_url)
    assert_declared_schema(empty_url)


@on_mariadb
def test_released_database_without_its_views_is_completed(released_database_url):
    execute_sql(released_database_url, f"DROP VIEW {', '.join(load_released_views('mysql'))}")
    upgrade_database(released_database_url)
    assert_released_rows(released_database_url)


@on_mariadb
def test_released_database_interrupted_at_its_first_foreign_key_is_completed(released_database_url):
    """Release 0.1.0 leaves this state on MySQL when it lacks the REFERENCES privilege."""
    url = released_database_url
    execute_sql(
        url,
        f"DROP VIEW {', '.join(load_released_views('mysql'))}",
        "DROP TABLE judged_texts, verdicts, current_topic_runs, current_runs",
    )
    execute_sql(url, *(f"DELETE FROM {table}" for (table,) in execute_sql(url, "SHOW TABLES")))
    upgrade_database(url)
    assert_declared_schema(url)


@on_servers
def test_grants_on_views_are_kept(released_database_url, sample_revisions):
    url = released_database_url
    role, role_url = create_role(url)
    execute_sql(
        url,
        f"GRANT SELECT ON microclust_version TO {role}",
        f"GRANT SELECT ON moderation_queue TO {role}",
        f"GRANT SELECT (author) ON suspect_accounts TO {role}",
    )
    upgrade_database(url)
    connect_database(role_url).dispose()
    assert execute_sql(role_url, "SELECT added FROM moderation_queue")
    assert execute_sql(role_url, "SELECT author FROM suspect_accounts")
    with pytest.raises(Exception, match="denied"):
        execute_sql(role_url, "SELECT score FROM suspect_accounts")


def test_dependent_user_views_are_kept(released_database_url, sample_revisions):
    url = released_database_url
    execute_sql(
        url,
        "CREATE VIEW user_queue AS SELECT cluster_id, verdict FROM moderation_queue",
        "CREATE VIEW user_spam AS SELECT * FROM user_queue WHERE verdict = 'spam'",
    )
    expected = execute_sql(url, "SELECT * FROM user_spam ORDER BY cluster_id")
    upgrade_database(url)
    assert execute_sql(url, "SELECT * FROM user_spam ORDER BY cluster_id") == expected != []


@on_postgresql
def test_user_view_on_a_retyped_view_blocks_the_upgrade(released_database_url, sample_revisions):
    url = released_database_url
    execute_sql(url, "CREATE VIEW user_accounts AS SELECT score FROM suspect_accounts")
    with pytest.raises(DatabaseError, match="view user_accounts depends on view suspect_accounts"):
        upgrade_database(url)
    assert execute_sql(url, "SELECT * FROM user_accounts")
    assert_released_rows(url)


@on_sqlite
def test_table_rebuild_keeps_sequences_keys_and_triggers(released_database_url, sample_revisions):
    url = released_database_url
    execute_sql(
        url,
        "CREATE TABLE audit (note)",
        "CREATE TRIGGER audit_verdict AFTER INSERT ON verdicts "
        "BEGIN INSERT INTO audit VALUES (NEW.note); END",
    )
    select_sequences = "SELECT * FROM sqlite_sequence WHERE name IN ('runs', 'verdicts') ORDER BY 1"
    sequences = execute_sql(url, select_sequences)
    assert sequences[0].seq > execute_sql(url, "SELECT max(run_id) FROM runs")[0][0]

    engine = connect_database(url)

    assert execute_sql(url, select_sequences) == sequences
    definitions = dict(execute_sql(url, "SELECT name, sql FROM sqlite_master"))
    assert "AUTOINCREMENT" in definitions["runs"]
    assert "WITHOUT ROWID" in definitions["comments"]
    execute_sql(url, "INSERT INTO verdicts (author, verdict, note) VALUES ('a', 'ok', 'audited')")
    assert execute_sql(url, "SELECT * FROM audit") == [("audited",)]
    with engine.connect() as connection, pytest.raises(Exception, match="FOREIGN KEY"):
        connection.execute(tables.runs.delete())


@on_sqlite
def test_only_new_foreign_key_violations_fail_the_upgrade(released_database_url, add_revision):
    url = released_database_url
    with closing(sqlite3.connect(make_url(url).database, autocommit=True)) as connection:
        connection.execute("INSERT INTO verdicts (campaign_id, verdict) VALUES (999, 'spam')")
    add_revision("9001", "pass")
    upgrade_database(url)
    add_revision("9002", "op.execute('DELETE FROM runs')")
    with pytest.raises(DatabaseError, match="foreign key of current_runs"):
        upgrade_database(url)
    assert execute_sql(url, "SELECT * FROM microclust_version") == [("9001",)]
