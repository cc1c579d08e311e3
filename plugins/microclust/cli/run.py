"""`microclust run`: the nightly pipeline, without Airflow."""

import typer

from microclust.cli.formatting import print_queue_entries, print_run_summary
from microclust.cli.options import (
    DatabaseOption,
    DumpArgument,
    MachineCountOption,
    QueryOption,
    add_settings_options,
)
from microclust.settings import Settings

SUMMARY_ENTRY_COUNT = 10

commands = typer.Typer()


@commands.command(name="run")
@add_settings_options(Settings)
def cluster_dump(
    dump: DumpArgument,
    query: QueryOption = None,
    database_url: DatabaseOption = None,
    machine_count: MachineCountOption = 1,
    *,
    settings: Settings,
) -> None:
    """Cluster a dump, score the clusters and load them into the database."""
    from microclust.cli.pipeline import execute_pipeline
    from microclust.runs.replacement_guard import format_withheld_warning, is_withheld
    from microclust.stages.local_runner import run_locally
    from microclust.store.queries.clusters import QueueFilter, list_queue_entries
    from microclust.store.queries.rows import RowRange
    from microclust.store.queries.runs import get_run

    pipeline = execute_pipeline(run_locally, dump, query, database_url, settings, machine_count)
    with pipeline as (connection, run_id):
        run = get_run(connection, run_id)
        entries = list_queue_entries(connection, QueueFilter(run_id), RowRange(SUMMARY_ENTRY_COUNT))
    print_run_summary(run)
    print_queue_entries(entries.rows)
    if is_withheld(run):
        typer.echo(f"Warning: {format_withheld_warning(run)}", err=True)
