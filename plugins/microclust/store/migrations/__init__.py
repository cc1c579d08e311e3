"""Schema upgrades: lock, take the views off the tables, run Alembic, and create the views.

On SQLite and PostgreSQL the whole upgrade is one transaction. MySQL and MariaDB commit before and
after each DDL statement, so there an interrupted revision runs again from its start, skipping the
DDL that was already applied.

To write a migration:

1. Add `versions/NNNN_name.py` with `revision = "NNNN"`. The greatest prefix is the head revision.
2. Within a revision, put all DDL before any INSERT, UPDATE or DELETE. The data changes then commit
   together with the revision number, so they apply exactly once and need not be idempotent.
3. DDL that must follow a data change goes in the next revision. Moving data therefore takes two:
   one adds tables and columns and fills them, and one drops the old ones and adds constraints.
4. Use `op.create_table`, `op.drop_table`, `op.create_index` and `op.drop_index`, and for any other
   change `with operations.alter_table(name) as batch`. DDL passed to `op.execute` is not skipped.
   Name each constraint that you add to an existing table, and declare foreign keys only in
   `op.create_table`. Do not alter a table in the revision that drops it.
5. Spell out tables and columns: import neither `store.tables` nor `store.views`, which describe
   the head revision. A revision cannot read the views, and must not commit.
6. Edit `store.views` freely, but with a new revision, even an empty one. Adding a column is always
   safe. See `postgresql.py` before removing one or changing its type.

`tests/store/test_migrations.py` interrupts an upgrade on MariaDB after each statement.
"""

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from microclust.errors import DatabaseError
from microclust.store import schema_version, views
from microclust.store.migrations import mysql, postgresql, sqlite

_BACKENDS = {"sqlite": sqlite, "postgresql": postgresql, "mysql": mysql}


def migrate(engine: Engine) -> None:
    """Upgrade the tables and views to the head revision. Safe to call from several processes."""
    with engine.connect() as connection:
        try:
            _upgrade_schema(connection)
        finally:
            # The lock and the session settings must end here, not return to the pool.
            connection.rollback()
            connection.invalidate()


def _upgrade_schema(connection: Connection) -> None:
    backend = _BACKENDS[connection.dialect.name]
    backend.acquire_migration_lock(connection)
    if schema_version.is_schema_current(connection):
        return
    config = _build_config(connection)
    _require_known_revision(config, schema_version.get_revision(connection))
    with backend.wrap_upgrade(connection, views.definitions):
        command.upgrade(config, "head")
    connection.commit()


def _build_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    directory = str(schema_version.MIGRATIONS_DIRECTORY)
    config.set_main_option("script_location", directory.replace("%", "%%"))
    return config


def _require_known_revision(config: Config, revision: str | None) -> None:
    scripts = ScriptDirectory.from_config(config).walk_revisions()
    if revision and revision not in {script.revision for script in scripts}:
        raise DatabaseError(
            f"The database is at revision {revision}, from a newer microclust; this installation "
            f"supports revisions up to {schema_version.HEAD_REVISION}. Upgrade microclust."
        )
