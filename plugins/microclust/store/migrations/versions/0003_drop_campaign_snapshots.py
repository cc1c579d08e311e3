"""Drop what revision 0002 converted, and allow the new verdict subjects."""

from alembic import op

from microclust.store.migrations.operations import alter_table

revision = "0003"
down_revision = "0002"

_DROPPED_COLUMNS = {
    "runs": ["verdicts_seen"],
    "clusters": ["digest", "wording", "contacts", "is_short", "direct_verdict_id"],
    "campaigns": ["first_day"],
}
_SUBJECT_COLUMNS = ("campaign_id", "author", "comment_id", "contact")


def upgrade() -> None:
    for table_name in "judged_texts", "judged_clusters", "judged_contacts", "judged_authors":
        op.drop_table(table_name)
    for table_name, column_names in _DROPPED_COLUMNS.items():
        with alter_table(table_name) as batch:
            for column_name in column_names:
                batch.drop_column(column_name)

    op.drop_index("ix_verdicts_sealed", "verdicts")
    subject_count = " + ".join(
        f"CASE WHEN {name} IS NULL THEN 0 ELSE 1 END" for name in _SUBJECT_COLUMNS
    )
    with alter_table("verdicts") as batch:
        batch.drop_column("sealed")
        batch.drop_constraint("campaign_or_author", type_="check")
        batch.create_check_constraint("exactly_one_subject", f"{subject_count} = 1")
