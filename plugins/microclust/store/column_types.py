"""Column types that behave alike on SQLite, PostgreSQL, MySQL and MariaDB."""

from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Date,
    DateTime,
    Dialect,
    Integer,
    Select,
    String,
    Text,
    TypeDecorator,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement
from sqlalchemy.types import TypeEngine

type Query = Select[*tuple[Any, ...]]

MAX_INDEXED_LENGTH = 512
"""Characters that fit in an index key on every database, at four bytes each."""

# In SQLite, only a key declared INTEGER aliases the rowid. It still has 64 bits.
IdType = BigInteger().with_variant(Integer(), "sqlite")


def sanitize_text(text: str) -> str:
    """Replace NUL, which PostgreSQL rejects, and lone surrogates, which no driver can encode."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def _get_binary_collation(dialect: Any) -> str:
    """Return a collation that, unlike MySQL's default, distinguishes `Ann`, `ann` and `ann `."""
    return "utf8mb4_nopad_bin" if dialect.is_mariadb else "utf8mb4_0900_bin"


class LongText(TypeDecorator[str]):
    """Text of unlimited length, compared exactly."""

    impl = Text
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[str]:
        if dialect.name != "mysql":
            return Text()
        from sqlalchemy.dialects.mysql import LONGTEXT

        return LONGTEXT(collation=_get_binary_collation(dialect))

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and sanitize_text(value)


class IndexedText(LongText):
    """Text that is short enough to index, such as an account or a contact."""

    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[str]:
        if dialect.name != "mysql":
            return Text()
        return String(MAX_INDEXED_LENGTH, collation=_get_binary_collation(dialect))


class UtcDateTime(TypeDecorator[datetime]):
    """A timezone-aware datetime, stored as UTC on databases without time zones."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value and dialect.name == "mysql":
            value = value.replace(microsecond=0)  # MySQL would round, perhaps into the next day.
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


class UtcNow(FunctionElement[datetime]):
    """The database server's current time in UTC, regardless of the session's time zone."""

    type = UtcDateTime()
    inherit_cache = True


@compiles(UtcNow)
def _compile_utc_now(element: UtcNow, compiler: SQLCompiler, **options: Any) -> str:
    return "(UTC_TIMESTAMP())" if compiler.dialect.name == "mysql" else "CURRENT_TIMESTAMP"


class UtcDate(FunctionElement[date]):
    """The date in UTC of a timestamp, regardless of the session's time zone."""

    type = Date()
    inherit_cache = True


@compiles(UtcDate)
def _compile_utc_date(element: UtcDate, compiler: SQLCompiler, **options: Any) -> str:
    time_zone = " AT TIME ZONE 'UTC'" if compiler.dialect.name == "postgresql" else ""
    return f"DATE({compiler.process(element.clauses, **options)}{time_zone})"
