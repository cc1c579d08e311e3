"""Commands for stored runs: `runs`, `publish` and `prune`."""

import json
from datetime import date
from typing import Annotated

import typer

from microclust.cli.formatting import print_table
from microclust.cli.options import DEFAULT_LIMIT, DatabaseOption, LimitOption, create_date_option
from microclust.errors import MicroclustError
from microclust.settings import ClusteringSettings

commands = typer.Typer()


@commands.command(name="runs")
def show_runs(
    day: Annotated[date | None, create_date_option("Only this day.")] = None,
    limit: LimitOption = DEFAULT_LIMIT,
    database_url: DatabaseOption = None,
) -> None:
    """List the stored runs, newest first: current, replaced and trials."""
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.queries.rows import RowRange
    from microclust.store.queries.runs import list_runs

    with open_transaction(connect_database(database_url)) as connection:
        runs = list_runs(connection, RowRange(limit), day=day)
    if not runs:
        print("No runs. Start with `microclust run DUMP`.")
    rows = [
        {
            "Run": run.run_id,
            "Day": run.day,
            "Status": run.status,
            "Records": run.records,
            "Clusters": run.clusters,
            "Flagged": run.flagged,
            "Settings": _format_overrides(run.settings),
        }
        for run in runs
    ]
    print_table(rows)


def _format_overrides(settings_json: str) -> str:
    """Format the clustering settings that differ from their defaults."""
    settings, defaults = json.loads(settings_json), ClusteringSettings().model_dump(mode="json")
    overrides = (
        f"{name}={settings[name]}" for name in defaults if settings[name] != defaults[name]
    )
    return " ".join(overrides) or "defaults"


@commands.command(name="publish")
def publish_stored_run(
    run_id: Annotated[int, typer.Argument(help="An id from `microclust runs`.")],
    database_url: DatabaseOption = None,
) -> None:
    """Make a trial, or a replaced run, its day's current run."""
    from microclust.runs.publishing import publish_run
    from microclust.store.database import connect_database

    day = publish_run(connect_database(database_url), run_id)
    print(f"Run {run_id} is now the current run of {day}.")


@commands.command(name="prune")
def prune_stored_runs(
    keep_days: Annotated[
        int | None, typer.Option(min=1, max=36500, help="Keep this many days, ending yesterday.")
    ] = None,
    before: Annotated[date | None, create_date_option("Delete the days before this one.")] = None,
    day: Annotated[date | None, create_date_option("Delete every run of this day.")] = None,
    unpublished: Annotated[
        bool, typer.Option("--unpublished", help="Delete trials and replaced runs, of any day.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count the runs without deleting them.")
    ] = False,
    database_url: DatabaseOption = None,
) -> None:
    """Delete old runs and their topics. Verdicts and the action feed are kept."""
    from microclust.runs.retention import compute_first_kept_day, prune_runs
    from microclust.store.database import connect_database

    if keep_days and before:
        raise MicroclustError("Pass --keep-days or --before, not both.")
    if day and (keep_days or before or unpublished):
        raise MicroclustError("--day deletes one whole day. Pass no other selection with it.")
    if not (keep_days or before or day or unpublished):
        raise MicroclustError(
            "Specify what to delete: --keep-days, --before, --day or --unpublished."
        )
    if keep_days:
        before = compute_first_kept_day(keep_days)
    engine = connect_database(database_url)
    pruned = prune_runs(
        engine, before or date.min, day=day, unpublished=unpublished, dry_run=dry_run
    )
    verb = "Would delete" if dry_run else "Deleted"
    print(f"{verb} nightly runs: {len(pruned.runs)}, topic runs: {len(pruned.topic_runs)}.")
