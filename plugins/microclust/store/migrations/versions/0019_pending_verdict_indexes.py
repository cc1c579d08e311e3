"""Index the pending verdicts by subject."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    for name in "campaign_id", "author", "comment_id", "contact":
        op.create_index(f"ix_verdicts_pending_{name}", "verdicts", ["has_snapshot", name])
    op.drop_index("ix_verdicts_snapshot", "verdicts")
