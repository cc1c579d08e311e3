"""`microclust actions`: the action feed, for a site's own script."""

from typing import Annotated, Literal

import typer

from microclust.cli.options import MAX_ID, DatabaseOption
from microclust.cli.output import write_output

commands = typer.Typer()


@commands.command(name="actions")
def write_actions(
    after_id: Annotated[
        int,
        typer.Option(
            "--after",
            metavar="ACTION_ID",
            min=0,
            max=MAX_ID,
            help="The last action that you have applied.",
        ),
    ] = 0,
    output_format: Annotated[
        Literal["csv", "jsonl"], typer.Option("--format", help="Both keep every id unchanged.")
    ] = "csv",
    database_url: DatabaseOption = None,
) -> None:
    """Write the comments to delete and to restore, in order."""
    from microclust.moderation.pending_verdicts import apply_pending_verdicts
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.export import encode_json_lines, encode_script_csv
    from microclust.store.queries.actions import iter_action_frames

    engine = connect_database(database_url)
    apply_pending_verdicts(engine)
    encode_frames = encode_script_csv if output_format == "csv" else encode_json_lines
    with open_transaction(engine) as connection:
        write_output(encode_frames(iter_action_frames(connection, after_id)))
