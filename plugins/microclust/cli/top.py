"""`microclust top`: the moderation queue."""

from typing import Annotated, Literal

import typer

from microclust.cli.filters import DayOption, MinScoreOption, VerdictOption, parse_verdict_filter
from microclust.cli.formatting import print_queue_entries
from microclust.cli.options import DEFAULT_LIMIT, DatabaseOption, LimitOption

commands = typer.Typer()


@commands.command(name="top")
def show_queue(
    day: DayOption = None,
    limit: LimitOption = DEFAULT_LIMIT,
    verdict: VerdictOption = None,
    min_score: MinScoreOption = None,
    kind: Annotated[
        Literal["advert", "flood", "all"], typer.Option(help="Only clusters of this kind.")
    ] = "all",
    group_id: Annotated[
        int | None, typer.Option("--group", help="List each cluster of this group.")
    ] = None,
    database_url: DatabaseOption = None,
) -> None:
    """Show the top of a day's queue, one cluster for each family or group."""
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.queries.clusters import QueueFilter, list_queue_entries
    from microclust.store.queries.rows import RowRange
    from microclust.store.queries.runs import get_current_run

    with open_transaction(connect_database(database_url)) as connection:
        run = get_current_run(connection, day)
        queue_filter = QueueFilter(
            run.run_id,
            parse_verdict_filter(verdict),
            min_score,
            kind=kind,
            group_id=group_id,
            folds_groups=True,
        )
        entries = list_queue_entries(connection, queue_filter, RowRange(limit)).rows
    print(f"The queue of {run.day}" if entries else f"No cluster matches on {run.day}.")
    print_queue_entries(entries, folds_groups=True)
