"""Commands that record and list verdicts: `verdict`, `undo` and `history`."""

import getpass
import sys
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from microclust.cli.formatting import MAX_FIELD_LENGTH, print_field, sanitize_terminal_text
from microclust.cli.options import DEFAULT_LIMIT, DatabaseOption, LimitOption, create_date_option
from microclust.cli.verdict_formatting import (
    describe_status,
    print_changes,
    print_history,
    summarize_verdict,
)
from microclust.errors import MicroclustError
from microclust.settings import Verdict

if TYPE_CHECKING:
    from microclust.moderation.verdict_subjects import Subjects
    from microclust.moderation.verdicts import VerdictReport

commands = typer.Typer()

ModeratorOption = Annotated[
    str | None, typer.Option(help="The name to record. Default: your login name.")
]


@commands.command(name="verdict")
def record_verdict(
    subject: Annotated[
        str,
        typer.Argument(
            metavar="SUBJECT",
            help="A campaign id from `top`, unless --comment, --account or --contact is passed.",
        ),
    ],
    verdict: Annotated[Verdict, typer.Argument(help="none withdraws the earlier verdicts.")],
    is_family: Annotated[
        bool, typer.Option("--family", help="Also judge its family's clusters in the same role.")
    ] = False,
    is_comment: Annotated[
        bool, typer.Option("--comment", help="SUBJECT is the id of one comment.")
    ] = False,
    is_account: Annotated[
        bool, typer.Option("--account", help="SUBJECT is an account's name.")
    ] = False,
    is_contact: Annotated[
        bool,
        typer.Option("--contact", help="SUBJECT is a domain, link, address, number or chat id."),
    ] = False,
    day: Annotated[
        date | None,
        create_date_option(
            "The day of the campaign or comment, by default its latest. "
            "For an account, the first day to cover."
        ),
    ] = None,
    category: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="gambling, loans, jobs, porn, fraud, flooding, or your own."
        ),
    ] = None,
    note: Annotated[str | None, typer.Option(help="A note for the history.")] = None,
    moderator: ModeratorOption = None,
    is_confirmed: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask if another moderator's verdict differs.")
    ] = False,
    database_url: DatabaseOption = None,
) -> None:
    """Judge a campaign, its family, one comment, an account or a contact."""
    from microclust.cli.verdict_report import print_verdict_report
    from microclust.moderation.verdicts import record_verdicts
    from microclust.store.database import connect_database, open_transaction

    flags = {
        "--family": is_family,
        "--comment": is_comment,
        "--account": is_account,
        "--contact": is_contact,
    }
    subjects = _parse_subjects(subject, [flag for flag, is_set in flags.items() if is_set], day)
    engine = connect_database(database_url)
    record = partial(
        record_verdicts,
        engine,
        verdict,
        subjects,
        moderator=moderator or getpass.getuser(),
        note=note,
        category=category,
    )
    report = _force_record_verdicts(record, is_confirmed)
    with open_transaction(engine) as connection:
        print_verdict_report(connection, report)


def _parse_subjects(subject: str, flags: list[str], day: date | None) -> Subjects:
    from microclust.moderation.verdict_subjects import Subjects

    match flags:
        case [first, second, *_]:
            raise MicroclustError(f"Pass {first} or {second}, not both.")
        case ["--comment"]:
            return Subjects(comment_ids=[subject], day=day)
        case ["--account"]:
            return Subjects(authors=[subject], day=day)
        case ["--contact"] if day:
            raise MicroclustError("A verdict on a contact applies to every day. Omit --day.")
        case ["--contact"]:
            return Subjects(contacts=[subject])
        case _ if subject.isdecimal():
            return Subjects(campaign_ids=[int(subject)], includes_families=bool(flags), day=day)
        case _:
            raise MicroclustError(
                f"{subject!r} is not a campaign id. For another subject, "
                "add --account, --comment or --contact."
            )


def _force_record_verdicts(
    record: Callable[..., VerdictReport], is_confirmed: bool
) -> VerdictReport:
    """Call `record`. Report each conflict and, on a terminal, ask for confirmation."""
    from microclust.moderation.verdict_conflicts import VerdictConflictError

    last_seen_verdict_id = 0
    while True:
        try:
            return record(last_seen_verdict_id=last_seen_verdict_id)
        except VerdictConflictError as conflict:
            print(
                sanitize_terminal_text(f"Conflict: {conflict}", MAX_FIELD_LENGTH), file=sys.stderr
            )
            if not is_confirmed:
                _confirm_verdict()
            last_seen_verdict_id = conflict.verdict_id


def _confirm_verdict() -> None:
    if sys.stdin and sys.stdin.isatty():
        typer.confirm("Record your verdict anyway?", abort=True, err=True)
    else:
        print(
            "Warning: recording your verdict without confirmation, because standard input is not "
            "a terminal.",
            file=sys.stderr,
        )


@commands.command(name="undo")
def undo_recorded_verdicts(
    verdict_ids: Annotated[list[int], typer.Argument(help="Ids from `verdict` or `history`.")],
    moderator: ModeratorOption = None,
    database_url: DatabaseOption = None,
) -> None:
    """Undo verdicts, which reactivates the verdicts that they superseded."""
    from microclust.moderation.verdicts import undo_verdicts
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.queries.verdicts import read_active_counts, read_verdicts

    engine = connect_database(database_url)
    with open_transaction(engine) as connection:
        counts_before = read_active_counts(connection)
    report = undo_verdicts(engine, verdict_ids, moderator=moderator or getpass.getuser())
    with open_transaction(engine) as connection:
        records = read_verdicts(connection, verdict_ids)
        reactivated = read_verdicts(connection, read_active_counts(connection) - counts_before)

    print_field("Undone", *(summarize_verdict(records[key]) for key in report.undone_ids))
    for record in (records[key] for key in report.already_undone_ids):
        print_field("Skipped", f"verdict {record.verdict_id} was already {describe_status(record)}")
    print_field("Reactivated", *map(summarize_verdict, reactivated.values()))
    print_changes(report.changes)


@commands.command(name="history")
def show_history(
    campaign_id: Annotated[
        int | None, typer.Argument(help="Only the verdicts on this campaign, or on its family.")
    ] = None,
    comment_id: Annotated[
        str | None, typer.Option("--comment", help="Only the verdicts on this comment id.")
    ] = None,
    account: Annotated[str | None, typer.Option(help="Only the verdicts on this account.")] = None,
    contact: Annotated[str | None, typer.Option(help="Only the verdicts on this contact.")] = None,
    is_active_only: Annotated[
        bool, typer.Option("--active", help="Only the verdicts that are still active.")
    ] = False,
    limit: LimitOption = DEFAULT_LIMIT,
    database_url: DatabaseOption = None,
) -> None:
    """List verdicts and whether they are still active, newest first."""
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.queries.rows import RowRange
    from microclust.store.queries.verdicts import list_verdicts

    if sum(value is not None for value in (campaign_id, comment_id, account, contact)) > 1:
        raise MicroclustError("Pass only one of CAMPAIGN_ID, --comment, --account and --contact.")
    with open_transaction(connect_database(database_url)) as connection:
        if contact is not None:
            from microclust.moderation.verdict_subjects import normalize_contact

            contact = normalize_contact(connection, contact)
        history = list_verdicts(
            connection,
            RowRange(limit),
            campaign_id=campaign_id,
            author=account,
            comment_id=comment_id,
            contact=contact,
            is_active_only=is_active_only,
        )
    if not history:
        print("No verdicts.")
    print_history(history)
