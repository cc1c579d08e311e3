"""`microclust report`: what moderation did over a range of days."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

import typer

from microclust.cli.formatting import format_count, print_field, print_table
from microclust.cli.options import DatabaseOption, create_date_option
from microclust.settings import ReaderSettings

if TYPE_CHECKING:
    from microclust.moderation.audit_rates import RateEstimate
    from microclust.store.queries.report import Report

type Rows = Sequence[Mapping[str, object]]

commands = typer.Typer()


@commands.command(name="report")
def show_report(
    first_day: Annotated[
        date | None, create_date_option("The first day. Default: that of the last 30.", "--from")
    ] = None,
    last_day: Annotated[
        date | None, create_date_option("The last day. Default: today.", "--to")
    ] = None,
    database_url: DatabaseOption = None,
) -> None:
    """Show spam, backlog, decisions, reversals and the audit's rates for a range of days."""
    from microclust.moderation.audit_rates import estimate_error_rates
    from microclust.store.database import connect_database, open_transaction
    from microclust.store.queries.report import read_report, resolve_day_range

    today = datetime.now(ZoneInfo(ReaderSettings.load_with_defaults().timezone)).date()
    with open_transaction(connect_database(database_url)) as connection:
        day_range = resolve_day_range(connection, first_day, last_day, today)
        report = read_report(connection, day_range)
    print(f"Report for {day_range.first_day} to {day_range.last_day}")
    if report.days:
        estimates = estimate_error_rates(report.audits)
        _print_totals(report)
        _print_estimate("Miss rate", "unflagged comments are spam", estimates.get("unflagged"))
        _print_estimate("Error rate", "automatic deletions are wrong", estimates.get("automatic"))
    else:
        print("No run is published for these days.")
    for title, rows in (_build_comment_tables(report) | _build_verdict_tables(report)).items():
        if rows:
            print(f"\n{title}")
            print_table(rows)


def _print_totals(report: Report) -> None:
    manual, automatic = report.sum_days("manual_spam"), report.sum_days("automatic_spam")
    cluster_count = sum(backlog.clusters for backlog in report.backlog.values())
    comment_count = sum(backlog.comments for backlog in report.backlog.values())
    print_field("Comments", f"{report.sum_days('comments'):,}")
    print_field("Spam", f"{manual + automatic:,}: {manual:,} manual, {automatic:,} automatic")
    print_field("Restored", f"{report.sum_days('restored'):,}")
    print_field(
        "Backlog",
        f"{format_count(cluster_count, 'cluster')}, {format_count(comment_count, 'comment')}",
    )


def _print_estimate(label: str, claim: str, estimate: RateEstimate | None) -> None:
    if estimate is None:
        print_field(label, "unknown: no sampled comment has been judged")
        return
    print_field(
        label,
        f"{estimate.rate:.1%} of {claim}",
        f"95% interval: {estimate.low:.1%} to {estimate.high:.1%}",
        f"found {estimate.error_count:,} in a sample of {estimate.judged_count:,}, drawn from "
        f"{format_count(estimate.population_size, 'comment')} of "
        f"{format_count(estimate.night_count, 'night')}",
    )


def _build_comment_tables(report: Report) -> dict[str, Rows]:
    return {
        "By day": [
            {
                "Day": totals.day,
                "Comments": totals.comments,
                "Spam": totals.spam,
                "Manual": totals.manual_spam,
                "Automatic": totals.automatic_spam,
                "Restored": totals.restored,
                "Backlog": backlog.clusters if (backlog := report.backlog.get(totals.day)) else 0,
            }
            for totals in report.days
        ],
        "Spam by category": [
            {"Category": category or "(none)", "Spam": sum(counts.values())}
            for category, counts in report.spam_by_category.items()
        ],
        "Top campaigns": [
            {
                "Campaign": campaign.campaign_id,
                "Comments": campaign.comments,
                "Days": campaign.day_count,
                "Text": campaign.sample_text,
            }
            for campaign in report.campaigns
        ],
        "Top contacts": [
            {
                "Kind": contact.kind,
                "Comments": contact.comments,
                "Days": contact.day_count,
                "Contact": contact.value,
            }
            for contact in report.contacts
        ],
    }


def _build_verdict_tables(report: Report) -> dict[str, Rows]:
    return {
        "Decisions by moderator": [
            {
                "Moderator": decisions.moderator,
                "Spam": decisions.spam,
                "OK": decisions.ok,
                "Withdrawals": decisions.withdrawals,
                "Reversed": decisions.reversed,
            }
            for decisions in report.decisions
        ],
        "Latest reversals": [
            {
                "Day": reversal.day,
                "Id": reversal.verdict_id,
                "Verdict": reversal.verdict,
                "Moderator": reversal.moderator,
                "Outcome": reversal.outcome,
                "Reversed by": reversal.reversed_by,
            }
            for reversal in report.reversals
        ],
    }
