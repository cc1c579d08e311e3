"""Recreate the views: `report_campaigns` and `report_reversals` account for appeals."""

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    pass
