"""Upgrades on PostgreSQL, where a view blocks changes to the columns that it reads.

Dropping a view would discard its grants and require dropping the users' views that depend on it,
which other roles may own. So each view is replaced in place, first by a placeholder that reads no
table and then by its new definition, with new columns last.

Only a view that loses a column, or in which one changes type, is dropped and created again, with
its grants copied. If a user's object depends on that view, or on a dropped table or column,
PostgreSQL names the object and the upgrade rolls back.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, select, text
from sqlalchemy.exc import ProgrammingError
from sqlalchemy.schema import CreateView, DropView

_INVALID_TABLE_DEFINITION = "42P16"

_SELECT_COLUMNS = text("""
    SELECT attname AS name, format_type(atttypid, atttypmod) AS type
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relname = :view AND relnamespace = to_regnamespace(quote_ident(current_schema()))
    ORDER BY attnum
""")

# The owner and the privileges on the view and on those of its columns that remain.
_SELECT_GRANT_STATEMENTS = text("""
    SELECT format('ALTER VIEW %I OWNER TO %s', relname, relowner::regrole)
    FROM pg_class WHERE oid = to_regclass(:view)
    UNION ALL
    SELECT format(
        'GRANT %s %s ON %s TO %s %s', privilege_type, column_list, to_regclass(:view),
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
        CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END
    )
    FROM (
        SELECT relacl AS acl, '' AS column_list FROM pg_class WHERE oid = to_regclass(:view)
        UNION ALL
        SELECT attacl, format('(%I)', attname) FROM pg_attribute
        WHERE attrelid = to_regclass(:view) AND attname = ANY(:columns)
    ) AS acls, aclexplode(acl)
""")


def acquire_migration_lock(connection: Connection) -> None:
    """Block until no other upgrade is running. The lock ends with the transaction."""
    connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('microclust'))")


@contextmanager
def wrap_upgrade(connection: Connection, views: Sequence[CreateView]) -> Iterator[None]:
    """Replace `views`, keeping their grants and the objects that depend on them."""
    old_columns = [_replace_with_placeholder(connection, view.table.name) for view in views]
    yield
    for view, column_names in zip(views, old_columns, strict=True):
        if not column_names:
            connection.execute(view)
        elif not _replace_view(connection, view, column_names):
            _recreate_view_with_grants(connection, view)


def _replace_with_placeholder(connection: Connection, view_name: str) -> list[str]:
    """Make a view select only NULLs. Return its column names, or [] if it does not exist."""
    columns = connection.execute(_SELECT_COLUMNS, {"view": view_name}).all()
    if columns:
        quote = connection.dialect.identifier_preparer.quote
        nulls = ", ".join(f"NULL::{column.type} AS {quote(column.name)}" for column in columns)
        connection.exec_driver_sql(f"CREATE OR REPLACE VIEW {quote(view_name)} AS SELECT {nulls}")
    return [column.name for column in columns]


def _replace_view(connection: Connection, view: CreateView, old_columns: list[str]) -> bool:
    """Run CREATE OR REPLACE VIEW. Return False if one of `old_columns` is removed or retyped."""
    definition = view.selectable.subquery("definition")
    positions = {name: position for position, name in enumerate(old_columns)}
    columns = sorted(definition.c, key=lambda column: positions.get(column.name, len(positions)))
    try:
        with connection.begin_nested():
            connection.execute(CreateView(select(*columns), view.table.name, or_replace=True))
    except ProgrammingError as error:
        if getattr(error.orig, "sqlstate", None) != _INVALID_TABLE_DEFINITION:
            raise
        return False
    return True


def _recreate_view_with_grants(connection: Connection, view: CreateView) -> None:
    parameters = {"view": view.table.name, "columns": view.table.c.keys()}
    statements = connection.scalars(_SELECT_GRANT_STATEMENTS, parameters).all()
    connection.execute(DropView(view.table))
    connection.execute(view)
    for statement in statements:
        # A role's name may contain a percent sign.
        connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
