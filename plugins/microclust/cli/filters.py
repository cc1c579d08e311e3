"""Options that filter a day's rows."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from microclust.cli.options import create_date_option
from microclust.settings import Verdict

if TYPE_CHECKING:
    from microclust.store.queries.verdicts import VerdictFilter

DayOption = Annotated[date | None, create_date_option("Default: the latest published day.")]
VerdictOption = Annotated[
    Verdict | None,
    typer.Option(help="Only rows with this verdict; none for those that are still to judge."),
]
MinScoreOption = Annotated[
    int | None, typer.Option(min=0, max=100, help="Only rows with at least this score.")
]


def parse_verdict_filter(verdict: Verdict | None) -> VerdictFilter:
    return "open" if verdict == "none" else verdict or "all"
