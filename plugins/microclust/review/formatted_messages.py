"""Translates text that was formatted in English: lower layers' errors, and stored reject reasons.

Such a text is matched against the templates here, and its values go into the translated template.
"""

import re
from functools import cache
from gettext import NullTranslations
from string import Formatter

from microclust.scoring.reason_messages import N_

_ERRORS = (
    N_("Not Found"),
    N_("Method Not Allowed"),
    N_("A comparison needs another run of the same day."),
    N_("There is no run {run_id}. `microclust runs` lists them."),
    N_("There is no verdict {verdict_id}."),
    N_("There is no campaign {campaign_id}."),
    N_("There is no cluster {cluster_id}."),
    N_("Run {run_id} has no stored comment with the record number {record}."),
    N_("Cluster {cluster_id} is in a trial, which has no campaigns. Publish its run first."),
    N_("Name a campaign, cluster, account, contact or comment to judge."),
    N_(
        "{name} is a name that many people share, not an account. "
        "Judge its comments or their clusters."
    ),
    N_("{contact} is not a contact. Give a domain, link, e-mail address, phone number or chat id."),
    N_("{contact} has {count} contacts. Name one at a time."),
    N_("A category must have 1 to {limit} characters, not {length}."),
    N_("A contact must have 1 to {limit} characters, not {length}."),
    N_("An account's name must have 1 to {limit} characters, not {length}."),
    N_("A moderator's name must have 1 to {limit} characters, not {length}."),
    N_("Cannot use the database {url}: {cause}"),
)
_REJECT_REASONS = (
    N_("The row should have {expected} cells and has {actual}"),
    N_("The comment is longer than the limit of {limit} characters"),
    N_("The line is not JSON: {cause} at column {column}"),
    N_("The line is not a JSON object"),
    N_("The record is not a JSON object"),
    N_("The text is a JSON list or object"),
    N_("The JSON is nested deeper than the limit of {limit} levels"),
)
_REJECT_LOCATIONS = (
    N_("{file}, line {number}"),
    N_("{file}, sheet {sheet}, row {number}"),
    N_("{file}, record {number}"),
    N_("line {number}"),
    N_("sheet {sheet}, row {number}"),
    N_("record {number}"),
)


def translate_formatted_message(message: str, translations: NullTranslations) -> str:
    """Return `message` unchanged if it is not in the catalog and matches no template."""
    for template in (*_ERRORS, *_REJECT_REASONS, *_REJECT_LOCATIONS):
        if match := _compile_template(template).fullmatch(message):
            return translations.gettext(template).format_map(match.groupdict())
    return translations.gettext(message)


@cache
def _compile_template(template: str) -> re.Pattern[str]:
    parts = (
        re.escape(literal) + (f"(?P<{name}>.+?)" if name else "")
        for literal, name, _, _ in Formatter().parse(template)
    )
    return re.compile("".join(parts), re.DOTALL)
