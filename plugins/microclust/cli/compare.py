"""The `compare` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from microclust.cli.formatting import format_count, print_field, print_table
from microclust.cli.options import DEFAULT_LIMIT, MAX_ID, DatabaseOption, LimitOption

if TYPE_CHECKING:
    from microclust.store.queries.run_comparison import RunComparison

_COUNT_LABELS = {
    "clusters": "Clusters",
    "clustered_comments": "Comments in a cluster",
    "flagged_clusters": "Flagged clusters",
    "flagged_comments": "Flagged comments",
    "flagged_spam": "Flagged and judged spam",
    "flagged_ok": "Flagged and judged ok",
}

RunIdArgument = Annotated[
    int, typer.Argument(min=1, max=MAX_ID, help="An id from `microclust runs`.")
]

commands = typer.Typer()


@commands.command(name="compare")
def compare_stored_runs(
    old_run_id: RunIdArgument,
    new_run_id: RunIdArgument,
    limit: LimitOption = DEFAULT_LIMIT,
    database_url: DatabaseOption = None,
) -> None:
    """Compare what two runs of one day flag, with the verdicts as truth."""
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.queries import run_comparison

    with open_transaction(connect_database(database_url)) as connection:
        old_run, new_run = run_comparison.get_run_pair(connection, old_run_id, new_run_id)
        comparison = run_comparison.compare_runs(connection, old_run, new_run)
        print(f"Run {old_run_id} → run {new_run_id}, for {new_run.day}")
        settings = run_comparison.diff_settings(old_run, new_run)
        print_field(
            "Settings", *(f"{name}: {old} → {new}" for name, (old, new) in settings.items())
        )
        if old_run.records != new_run.records:
            print_field("Rows", f"{old_run.records:,} → {new_run.records:,}")
        _print_counts(comparison)
        for label, change in [("Gained", comparison.gained), ("Lost", comparison.lost)]:
            print(
                f"\n{label}: {format_count(change.comments, 'comment')} that only run "
                f"{change.run.run_id} flags ({change.spam:,} judged spam, {change.ok:,} judged ok)"
            )
            members = change.members.head(limit)
            comments = run_comparison.read_changed_comments(connection, change.run.run_id, members)
            print_table(
                [
                    {"Id": row.comment_id, "Verdict": row.verdict, "Text": row.text}
                    for row in comments
                ]
            )
            if change.comments > limit:
                print(f"{change.comments - limit:,} more. Raise --limit to list them.")


def _print_counts(comparison: RunComparison) -> None:
    sides = comparison.old, comparison.new
    print("Both runs are scored by the rules alone, without verdicts or the classifier.")
    for side in sides:
        if not side.has_rule_scores:
            print(f"Run {side.run_id} is from release 0.1.0, so its scores may include verdicts.")
    print()
    print_table(
        [
            {"": label} | {f"Run {side.run_id}": getattr(side, name) for side in sides}
            for name, label in _COUNT_LABELS.items()
        ]
    )
