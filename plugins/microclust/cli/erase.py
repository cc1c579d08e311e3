"""`microclust erase`: removes a person's data."""

from datetime import date
from typing import Annotated

import typer

from microclust.cli.options import DatabaseOption, create_date_option

commands = typer.Typer()


@commands.command(name="erase")
def erase_personal_data(
    author: Annotated[
        str | None, typer.Option("--account", metavar="NAME", help="Erase all of its comments.")
    ] = None,
    comment_id: Annotated[
        str | None, typer.Option("--comment", metavar="COMMENT_ID", help="Erase one comment.")
    ] = None,
    day: Annotated[
        date | None, create_date_option("The comment's day, if its id is not unique.")
    ] = None,
    database_url: DatabaseOption = None,
) -> None:
    """Permanently remove an account's or a comment's text, name and contacts from the database."""
    from microclust.runs.erasure import erase_comments
    from microclust.runs.erasure.comment_removal import ErasureSubject
    from microclust.store.database import connect_database

    subject = ErasureSubject(author=author or None, comment_id=comment_id or None, day=day)
    report = erase_comments(connect_database(database_url), subject)
    if report.comment_count:
        print(f"Erased comments: {report.comment_count:,}.")
    else:
        kind = "author" if author else "id"
        print(
            f"No stored comment has the {kind} {author or comment_id!r}. Other traces are erased."
        )
    if report.shared_text_count:
        print(f"Texts that remain in other comments: {report.shared_text_count:,}.")
    if report.ended_verdict_ids:
        verdict_ids = ", ".join(map(str, report.ended_verdict_ids))
        print(f"Verdicts on an erased name or contact, which no longer apply: {verdict_ids}.")
    print("Dumps and backups are unchanged. Running such a dump again stores its comments again.")
