"""`microclust show`: the verdict of a comment, an account or a contact, and why it has it."""

from datetime import date
from typing import Annotated

import typer

from microclust.cli.options import DEFAULT_LIMIT, DatabaseOption, LimitOption, create_date_option
from microclust.errors import MicroclustError

commands = typer.Typer()


@commands.command(name="show")
def show_subject(
    comment_id: Annotated[str | None, typer.Argument(help="A comment's id in the dump.")] = None,
    account: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show this account's comments.")
    ] = None,
    contact: Annotated[
        str | None, typer.Option(metavar="VALUE", help="Show the comments that have this contact.")
    ] = None,
    day: Annotated[
        date | None,
        create_date_option("Only this day. Default: a comment's latest day, and otherwise all."),
    ] = None,
    limit: LimitOption = DEFAULT_LIMIT,
    database_url: DatabaseOption = None,
) -> None:
    """Show a comment, an account or a contact: text, cluster, score, verdict and why."""
    from microclust.cli.lookup_report import print_account, print_comment, print_contact
    from microclust.store.database import connect_database, open_transaction

    if sum(value is not None for value in (comment_id, account, contact)) != 1:
        raise MicroclustError("Pass exactly one of COMMENT_ID, --account and --contact.")
    with open_transaction(connect_database(database_url)) as connection:
        if comment_id is not None:
            print_comment(connection, comment_id, day, limit)
        elif account is not None:
            print_account(connection, account, day, limit)
        elif contact is not None:
            from microclust.moderation.verdict_subjects import normalize_contact

            print_contact(connection, normalize_contact(connection, contact), day, limit)
