"""`microclust export`: stored rows, as a file."""

import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from microclust.cli.filters import DayOption, MinScoreOption, VerdictOption, parse_verdict_filter
from microclust.cli.options import MAX_ID, DatabaseOption, create_date_option
from microclust.cli.output import write_output
from microclust.errors import MicroclustError

if TYPE_CHECKING:
    import polars as pl

commands = typer.Typer()

ExportFormat = Literal["csv", "jsonl", "ids"]
ExportTarget = Literal[
    "comments", "clusters", "contacts", "accounts", "suspect-contacts", "set-aside", "rejected"
]


@commands.command(name="export")
def export_rows(
    target: Annotated[ExportTarget, typer.Argument(help="Which rows to write.")] = "comments",
    output_path: Annotated[
        Path | None, typer.Option("--output", "-o", help="Default: standard output.")
    ] = None,
    output_format: Annotated[
        ExportFormat | None,
        typer.Option(
            "--format",
            help="csv for Excel, jsonl for programs, ids for one comment id on each line. "
            "Default: by extension.",
        ),
    ] = None,
    day: DayOption = None,
    first_day: Annotated[
        date | None, create_date_option("The first day of a range.", "--from")
    ] = None,
    last_day: Annotated[date | None, create_date_option("The last day of a range.", "--to")] = None,
    run_id: Annotated[
        int | None,
        typer.Option("--run", min=1, max=MAX_ID, help="Any run, such as a trial."),
    ] = None,
    verdict: VerdictOption = None,
    min_score: MinScoreOption = None,
    campaign_id: Annotated[
        int | None, typer.Option("--campaign", help="Only this campaign.")
    ] = None,
    database_url: DatabaseOption = None,
) -> None:
    """Write the rows of a day, a range of days or a run as CSV, JSON Lines or a list of ids."""
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.export import encode_csv, encode_json_lines
    from microclust.store.queries import exports
    from microclust.store.queries.runs import get_current_run, get_run

    output_format = _choose_format(output_path, output_format)
    if sum(map(bool, [day, first_day or last_day, run_id])) > 1:
        raise MicroclustError("Pass only one of --day, --run, and --from with --to.")
    row_filter = exports.ExportFilter(parse_verdict_filter(verdict), min_score, campaign_id)
    with open_transaction(connect_database(database_url)) as connection:
        if first_day or last_day:
            runs = exports.list_current_runs(
                connection, first_day or date.min, last_day or date.max
            )
        else:
            runs = [get_run(connection, run_id) if run_id else get_current_run(connection, day)]
        if output_format == "ids":
            _write_site_ids(
                exports.read_export_ids(connection, target, runs, row_filter), output_path
            )
        else:
            encode_frames = encode_csv if output_format == "csv" else encode_json_lines
            frames = exports.iter_export_frames(connection, target, runs, row_filter)
            write_output(encode_frames(frames), output_path)


def _choose_format(output_path: Path | None, requested_format: ExportFormat | None) -> ExportFormat:
    extension = output_path.suffix.lower() if output_path else ""
    if extension in (".xlsx", ".xls"):
        raise MicroclustError(f"Cannot write {extension} files. For Excel, use the extension .csv.")
    return requested_format or ("jsonl" if extension in (".jsonl", ".ndjson", ".json") else "csv")


def _write_site_ids(comments: pl.DataFrame, output_path: Path | None) -> None:
    from microclust.store.export import encode_ids

    site_ids = comments.filter(id_source="site")["comment_id"]
    write_output([encode_ids(site_ids.unique(maintain_order=True))], output_path)
    if omitted_count := len(comments) - len(site_ids):
        print(f"Rows omitted, since the dump gave them no id: {omitted_count:,}.", file=sys.stderr)
