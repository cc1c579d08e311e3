"""Add verdict subjects, roles and per-comment snapshots, and convert the stored verdicts.

Every comment and cluster keeps the verdict that the views showed. Runs are marked stale, so the
next writer resolves them under the new rules.
"""

from itertools import batched
from typing import Any

import polars as pl
import sqlalchemy as sa
from alembic import op
from xxhash import xxh3_64_digest

from microclust.store.column_types import IdType, IndexedText, LongText
from microclust.store.migrations.operations import alter_table
from microclust.text.anonymous_authors import is_identifiable_author

revision = "0002"
down_revision = "0001"

Label = sa.String(16)
_ROWS_PER_STATEMENT = 5_000

# In schema 0001, any later, different verdict on a campaign ended the earlier ones.
_ACTIVE_ON_CAMPAIGNS = """
    SELECT v.verdict_id FROM verdicts v
    WHERE v.campaign_id IS NOT NULL AND v.undone_at IS NULL AND v.verdict {verdict} AND NOT EXISTS (
        SELECT 1 FROM verdicts later
        WHERE later.campaign_id = v.campaign_id AND later.verdict_id > v.verdict_id
          AND later.undone_at IS NULL AND later.verdict <> v.verdict)
"""
_ACTIVE_ON_ACCOUNTS = """
    SELECT v.verdict_id, v.author FROM verdicts v
    WHERE v.author IS NOT NULL AND v.undone_at IS NULL AND v.verdict <> 'none' AND v.sealed
      AND v.author NOT IN (SELECT author FROM anonymous_authors) AND NOT EXISTS (
        SELECT 1 FROM verdicts later
        WHERE later.author = v.author AND later.verdict_id > v.verdict_id
          AND later.undone_at IS NULL AND later.sealed)
"""


def upgrade() -> None:
    _add_columns()
    _create_snapshot_tables()
    _fill_anonymous_authors()
    _convert_snapshots()
    _mark_superseded_targets()
    _attach_pending_verdicts()
    _store_resolved_verdicts()


def _add_columns() -> None:
    columns: dict[str, list[sa.Column[Any]]] = {
        "runs": [
            sa.Column("last_verdict_id", IdType, nullable=False, server_default="0"),
            sa.Column("is_stale", sa.Boolean(), nullable=False, server_default=sa.false()),
        ],
        "clusters": [sa.Column("role", Label), sa.Column("verdict_source", Label)],
        "comments": [
            sa.Column("role", Label),
            sa.Column("id_source", Label),
            sa.Column("text_hash", sa.BigInteger()),
            sa.Column("verdict_source", Label),
            sa.Column("exclusion", Label),
        ],
        "campaigns": [sa.Column("role", Label)],
        "verdicts": [
            sa.Column("family_id", IdType),
            sa.Column("comment_id", IndexedText),
            sa.Column("contact", IndexedText),
            sa.Column("day", sa.Date()),
            sa.Column("category", IndexedText),
            sa.Column("superseded_by", IdType),
            sa.Column("has_snapshot", sa.Boolean(), nullable=False, server_default=sa.false()),
        ],
    }
    for table_name, table_columns in columns.items():
        with alter_table(table_name) as batch:
            for column in table_columns:
                batch.add_column(column)
    op.create_index("ix_verdicts_comment", "verdicts", ["comment_id"])
    op.create_index("ix_verdicts_contact", "verdicts", ["contact"])
    op.create_index("ix_verdicts_snapshot", "verdicts", ["has_snapshot"])


def _create_snapshot_tables() -> None:
    def create_key(name: str, column_type: Any = IdType) -> sa.Column[Any]:
        return sa.Column(name, column_type, primary_key=True, autoincrement=False)

    op.create_table(
        "text_indexes",
        create_key("run_id"),
        create_key("index_key", Label),
        create_key("part", sa.Integer()),
        sa.Column("content", sa.LargeBinary(4_000_000), nullable=False),
    )
    op.create_table("anonymous_authors", create_key("author", IndexedText))
    op.create_table(
        "verdict_targets",
        create_key("verdict_id"),
        create_key("campaign_id"),
        sa.Column("cluster_id", IdType),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("role", Label),
        sa.Column("has_payload", sa.Boolean(), nullable=False),
        sa.Column("is_restricted", sa.Boolean(), nullable=False),
        sa.Column("superseded_by", IdType),
        sa.Column("is_withdrawn", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("text_hash", sa.BigInteger(), nullable=False),
        sa.Column("text", LongText, nullable=False),
        sa.Column("settings", LongText, nullable=False),
    )
    op.create_index("ix_verdict_targets_campaign", "verdict_targets", ["campaign_id"])
    op.create_table(
        "verdict_comments",
        create_key("verdict_id"),
        create_key("number", sa.BigInteger()),
        sa.Column("campaign_id", IdType),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("text_hash", sa.BigInteger(), nullable=False),
        sa.Column("comment_id", IndexedText, nullable=False),
        sa.Column("author", IndexedText),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_verdict_comments_text", "verdict_comments", ["text_hash", "day"])
    op.create_table(
        "verdict_contacts",
        create_key("verdict_id"),
        create_key("campaign_id"),
        create_key("kind", Label),
        create_key("value", IndexedText),
    )
    op.create_table(
        "verdict_authors",
        create_key("verdict_id"),
        create_key("campaign_id"),
        create_key("author", IndexedText),
        sqlite_with_rowid=False,
    )


def _fill_anonymous_authors() -> None:
    query = "SELECT author FROM comments WHERE author IS NOT NULL UNION SELECT author FROM verdicts"
    authors = pl.DataFrame(
        {"author": op.get_bind().scalars(sa.text(query)).all()}, {"author": pl.String}
    )
    _insert_rows(
        "anonymous_authors", authors.filter(~is_identifiable_author(pl.col("author"))).to_dicts()
    )


def _convert_snapshots() -> None:
    connection = op.get_bind()
    op.execute("UPDATE verdicts SET has_snapshot = sealed")
    # An account verdict applied to every stored day. NULL means that only once it has a snapshot.
    op.execute(
        "UPDATE verdicts SET day = (SELECT MIN(day) FROM runs) "
        "WHERE author IS NOT NULL AND NOT sealed"
    )
    for table_name, columns in ("contacts", "kind, value"), ("authors", "author"):
        qualified_columns = ", ".join(f"j.{name}" for name in columns.split(", "))
        op.execute(
            f"INSERT INTO verdict_{table_name} (verdict_id, campaign_id, {columns}) "
            f"SELECT v.verdict_id, v.campaign_id, {qualified_columns} "
            f"FROM judged_{table_name} j JOIN verdicts v ON v.verdict_id = j.verdict_id"
        )
    targets = connection.execute(
        sa.text("""
            SELECT v.verdict_id, v.campaign_id, v.cluster_id, t.day, t.text, t.settings,
                   t.is_short AS is_restricted,
                   EXISTS (SELECT 1 FROM judged_contacts c WHERE c.verdict_id = v.verdict_id)
                       AS has_payload
            FROM judged_texts t JOIN verdicts v ON v.verdict_id = t.verdict_id
        """)
    ).all()
    _insert_rows(
        "verdict_targets", [row._asdict() | {"text_hash": _hash_text(row.text)} for row in targets]
    )

    judged_comments = sa.text("""
        SELECT DISTINCT r.day, m.comment_id, m.author, m.text
        FROM clusters c JOIN runs r ON r.run_id = c.run_id
        JOIN comments m ON m.cluster_id = c.cluster_id
        WHERE c.cluster_id = :cluster_id AND m.run_id = c.run_id
    """)
    cluster_ids: dict[int, list[int]] = {}
    for verdict_id, cluster_id in connection.execute(
        sa.text(
            "SELECT j.verdict_id, c.cluster_id FROM clusters c "
            "JOIN judged_clusters j ON j.digest = c.digest"
        )
    ).all():
        cluster_ids.setdefault(verdict_id, []).append(cluster_id)
    for target in targets:
        comments = dict.fromkeys(
            comment
            for cluster_id in cluster_ids.get(target.verdict_id, [])
            for comment in connection.execute(judged_comments, {"cluster_id": cluster_id}).all()
        )
        rows = [
            {
                "verdict_id": target.verdict_id,
                "number": number,
                "campaign_id": target.campaign_id,
                "day": comment.day,
                "text_hash": _hash_text(comment.text),
                "comment_id": comment.comment_id,
                "author": comment.author,
            }
            for number, comment in enumerate(comments)
        ]
        _insert_rows("verdict_comments", rows)


def _mark_superseded_targets() -> None:
    op.execute("""
        UPDATE verdict_targets SET superseded_by = (
            SELECT MIN(later.verdict_id) FROM verdicts v
            JOIN verdicts later ON later.campaign_id = v.campaign_id
            WHERE v.verdict_id = verdict_targets.verdict_id AND later.verdict_id > v.verdict_id
              AND later.undone_at IS NULL AND later.verdict <> v.verdict)
    """)


def _attach_pending_verdicts() -> None:
    """In schema 0001, a pending verdict also showed on its cluster's repeats on other days."""
    connection = op.get_bind()
    pending = connection.execute(
        sa.text("""
            SELECT verdict_id, campaign_id, cluster_id, verdict FROM verdicts
            WHERE campaign_id IS NOT NULL AND undone_at IS NULL AND NOT sealed ORDER BY verdict_id
        """)
    ).all()
    select_target = sa.text("""
        SELECT c.digest, c.wording, c.contacts, c.is_short
        FROM clusters c LEFT JOIN current_runs d ON d.run_id = c.run_id
        WHERE c.campaign_id = :campaign_id
        ORDER BY COALESCE(c.cluster_id = :cluster_id, FALSE) DESC,
                 d.day IS NULL, d.day DESC, c.run_id DESC
    """)
    columns = "campaign_id", "digest", "wording", "contacts", "direct_verdict_id"
    clusters = sa.table("clusters", *map(sa.column, columns))
    for verdict in pending:
        if (target := connection.execute(select_target, verdict._asdict()).first()) is None:
            continue
        is_repeat = clusters.c.wording == target.wording
        if verdict.verdict == "ok":
            is_repeat &= clusters.c.contacts.is_(None) | (clusters.c.contacts == target.contacts)
        elif verdict.verdict == "spam" and target.is_short:
            is_repeat = sa.false()
        connection.execute(
            clusters.update()
            .where(clusters.c.campaign_id == verdict.campaign_id)
            .where((clusters.c.digest == target.digest) | is_repeat)
            .values(direct_verdict_id=verdict.verdict_id)
        )


def _store_resolved_verdicts() -> None:
    """Store what the views of schema 0001 computed: account, then direct, then inherited."""
    decisive_ids = _ACTIVE_ON_CAMPAIGNS.format(verdict="<> 'none'")
    withdrawal_ids = _ACTIVE_ON_CAMPAIGNS.format(verdict="= 'none'")
    for table_name in "comments", "clusters":
        op.execute(
            f"UPDATE {table_name} SET verdict_id = NULL "
            f"WHERE verdict_id IS NOT NULL AND verdict_id NOT IN ({decisive_ids})"
        )
        op.execute(
            f"UPDATE {table_name} SET verdict_source = 'inherited' WHERE verdict_id IS NOT NULL"
        )
    op.execute(
        "UPDATE comments SET verdict_id = NULL, verdict_source = NULL WHERE cluster_id IN "
        f"(SELECT cluster_id FROM clusters WHERE direct_verdict_id IN ({withdrawal_ids}))"
    )
    op.execute(
        "UPDATE comments SET verdict_source = 'direct', verdict_id = "
        "(SELECT direct_verdict_id FROM clusters WHERE clusters.cluster_id = comments.cluster_id) "
        "WHERE cluster_id IN "
        f"(SELECT cluster_id FROM clusters WHERE direct_verdict_id IN ({decisive_ids}))"
    )
    op.execute(
        "UPDATE comments SET verdict_source = 'account', verdict_id = "
        f"(SELECT verdict_id FROM ({_ACTIVE_ON_ACCOUNTS}) a WHERE a.author = comments.author) "
        f"WHERE author IN (SELECT author FROM ({_ACTIVE_ON_ACCOUNTS}) a)"
    )
    op.execute(
        "UPDATE clusters SET verdict_id = NULL, verdict_source = NULL "
        f"WHERE direct_verdict_id IN ({withdrawal_ids})"
    )
    op.execute(
        "UPDATE clusters SET verdict_id = direct_verdict_id, verdict_source = 'direct', "
        "uncovered = 0 "
        f"WHERE direct_verdict_id IN ({decisive_ids})"
    )
    op.execute(
        "UPDATE clusters SET uncovered = NULL WHERE verdict_id IS NULL AND uncovered IS NOT NULL"
    )
    op.execute("UPDATE runs SET is_stale = EXISTS (SELECT 1 FROM verdicts)")


def _insert_rows(table_name: str, rows: list[dict[str, Any]]) -> None:
    for batch in batched(rows, _ROWS_PER_STATEMENT, strict=False):
        table = sa.table(table_name, *map(sa.column, batch[0]))
        op.get_bind().execute(table.insert(), batch)


def _hash_text(text: str) -> int:
    return int.from_bytes(xxh3_64_digest(text.encode()), signed=True)
