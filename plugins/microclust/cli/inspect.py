"""`microclust inspect`: how a dump will be read."""

from typing import TYPE_CHECKING, Annotated

import typer

from microclust.cli.formatting import sanitize_terminal_text
from microclust.cli.options import DumpArgument, QueryOption, add_settings_options
from microclust.settings import DailyRunSettings

if TYPE_CHECKING:
    import polars as pl
    from rich.table import Table

    from microclust.readers.dump import Dump

PREVIEW_RECORD_COUNT = 100_000
MAX_CELL_LENGTH = 80
MAX_SUMMARY_LENGTH = 1_000

commands = typer.Typer()


@commands.command(name="inspect")
@add_settings_options(DailyRunSettings)
def inspect_dump(
    dump_location: DumpArgument,
    query: QueryOption = None,
    row_count: Annotated[
        int, typer.Option("--rows", min=1, help="Show this many comments and rejects.")
    ] = 5,
    read_all: Annotated[bool, typer.Option("--all", help="Read a large dump to its end.")] = False,
    *,
    settings: DailyRunSettings,
) -> None:
    """Show how a dump will be read: its format, encoding, columns and first rows."""
    import polars as pl
    from rich.console import Console

    from microclust.readers.dump import Dump, open_source

    dump = Dump(open_source(dump_location, query), settings)
    preview, is_partial = pl.DataFrame(), False
    for batch in dump.iter_batches():
        preview = pl.concat([preview, batch.head(row_count - len(preview))])
        if is_partial := not read_all and dump.row_count >= PREVIEW_RECORD_COUNT:
            break

    console = Console(markup=False, emoji=False, highlight=False)
    console.print(_build_summary(dump, is_partial))
    local_time = pl.col("posted_at").dt.convert_time_zone(settings.timezone).dt.strftime("%F %T")
    console.print(_build_table(preview.with_columns(local_time).drop("row", "has_site_id")))
    if len(dump.rejects):
        console.print(_build_table(dump.rejects.head(row_count)))


def _build_summary(dump: Dump, is_partial: bool) -> Table:
    from rich.filesize import decimal
    from rich.table import Table

    from microclust.readers.column_aliases import COLUMN_ROLES, PROFILE_ALIASES
    from microclust.readers.file_source import FileSource

    summary = Table.grid(padding=(0, 2))
    summary.add_column(style="bold", no_wrap=True)
    summary.add_column(overflow="fold")

    def add_row(label: str, *values: str | None) -> None:
        """Show each distinct value once, and no row if there is none."""
        distinct_values = filter(None, dict.fromkeys(values))
        if lines := [sanitize_terminal_text(text, MAX_SUMMARY_LENGTH) for text in distinct_values]:
            summary.add_row(label, "\n".join(lines))

    size = ""
    if isinstance(dump.source, FileSource):
        files = dump.source.files
        part_count = f" in {len(files):,} parts" if len(files) > 1 else ""
        size = f" ({decimal(sum(file.size for file in files))}{part_count})"
    add_row("Dump", dump.name + size)
    add_row("Format", *(stream.format for stream in dump.streams))
    add_row("Compression", *(stream.compression for stream in dump.streams))
    add_row("Encoding", *(stream.encoding for stream in dump.streams))
    for role in COLUMN_ROLES:
        if role not in PROFILE_ALIASES or any(role in stream.columns for stream in dump.streams):
            add_row(role.title(), *(stream.columns.get(role, "(none)") for stream in dump.streams))
    unused_names = (
        ", ".join(name for name in stream.column_names if name not in stream.columns.values())
        for stream in dump.streams
    )
    add_row("Not used", *unused_names)
    add_row("Time zone", dump.settings.timezone)

    scope = " so far (--all reads the rest)" if is_partial else ""
    add_row(
        "Records",
        f"{dump.row_count:,}{scope}: {dump.comment_count:,} comments, {dump.blank_count:,} blank, "
        f"{dump.repeated_count:,} repeated, {len(dump.rejects):,} rejected",
    )
    if dump.bad_byte_count:
        add_row("Bad bytes", f"{dump.bad_byte_count:,}, each replaced by U+FFFD")
    if dump.bad_time_count:
        add_row("Bad times", f"{dump.bad_time_count:,} unparsable, relative or ambiguous")
    return summary


def _build_table(frame: pl.DataFrame) -> Table:
    from rich import box
    from rich.table import Column, Table

    frame = frame.select(column.name for column in frame if column.count())
    table = Table(*(Column(name, overflow="fold") for name in frame.columns), box=box.SIMPLE_HEAD)
    for row in frame.fill_null("").iter_rows():
        table.add_row(*(sanitize_terminal_text(cell, MAX_CELL_LENGTH) for cell in row))
    return table
