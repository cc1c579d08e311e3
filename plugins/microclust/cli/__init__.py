"""The command line. Commands import heavy libraries lazily, so that `--help` is fast."""

import sys

import typer

from microclust.cli import (
    actions,
    compare,
    doctor,
    erase,
    explain,
    export,
    inspect,
    report,
    run,
    run_management,
    show,
    top,
    topics,
    training,
    verdicts,
)
from microclust.errors import MicroclustError
from microclust.runtime.process import configure_process

app = typer.Typer(
    help="Find comment-spam campaigns.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (
    run,
    inspect,
    explain,
    topics,
    top,
    show,
    verdicts,
    export,
    report,
    actions,
    erase,
    training,
    run_management,
    compare,
    doctor,
):
    app.add_typer(module.commands)


def main() -> None:
    configure_process()
    # The terminal's encoding may lack characters that a comment contains.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except MicroclustError as error:
        sys.exit(f"Error: {error}")
