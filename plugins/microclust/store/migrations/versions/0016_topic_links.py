"""Link topics to the nightly run's comments, and add their keywords' examples."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, IndexedText, LongText
from microclust.store.migrations.operations import alter_table

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    def create_key(name: str, column_type: Any = IdType) -> sa.Column[Any]:
        return sa.Column(name, column_type, primary_key=True, autoincrement=False)

    with alter_table("topic_comments") as batch:
        batch.alter_column(
            "record",
            new_column_name="dump_row",
            existing_type=sa.BigInteger(),
            existing_nullable=False,
        )
        batch.add_column(sa.Column("text_hash", sa.BigInteger()))
    op.create_table(
        "topic_links",
        create_key("run_id"),
        create_key("record", sa.BigInteger()),
        sa.Column("dump_row", sa.BigInteger(), nullable=False),
        sa.Column("topic_id", IdType, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_topic_links_row", "topic_links", ["run_id", "dump_row"])
    op.create_table(
        "topic_examples",
        create_key("run_id"),
        create_key("number", sa.BigInteger()),
        sa.Column("topic_id", IdType, nullable=False),
        sa.Column("keyword", LongText, nullable=False),
        sa.Column("comments", sa.Integer(), nullable=False),
        sa.Column("comment_id", IndexedText, nullable=False),
        sa.Column("author", IndexedText),
        sa.Column("text", LongText, nullable=False),
    )
    op.create_index("ix_clusters_verdict", "clusters", ["verdict_id"])

    # These topics have no text hashes, so the dump's name and size must vouch for the ids.
    op.execute("""
        INSERT INTO topic_links (run_id, record, dump_row, topic_id)
        SELECT member.run_id, MIN(comments.record), member.dump_row, member.topic_id
        FROM current_topic_runs AS days
        JOIN topic_runs ON topic_runs.run_id = days.run_id
        JOIN current_runs ON current_runs.day = days.day
        JOIN runs ON runs.run_id = current_runs.run_id
        JOIN comments ON comments.run_id = runs.run_id
        JOIN topic_comments AS member
            ON member.run_id = days.run_id AND member.comment_id = comments.comment_id
        WHERE runs.dump = topic_runs.dump
            AND runs.clustered + runs.alone + runs.set_aside = topic_runs.comments
            AND member.dump_row = (
                SELECT MIN(dump_row) FROM topic_comments AS twin
                WHERE twin.run_id = member.run_id AND twin.comment_id = member.comment_id
            )
        GROUP BY member.run_id, member.dump_row, member.topic_id
    """)
