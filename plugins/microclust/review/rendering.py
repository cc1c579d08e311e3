"""The Jinja environment and its filters."""

import json
from functools import cache, partial
from gettext import NullTranslations

from jinja2 import Environment, PackageLoader, StrictUndefined

from microclust.review import static_files
from microclust.review.formatted_messages import translate_formatted_message
from microclust.review.i18n import Language, load_translations
from microclust.review.text_diff import diff_texts, highlight_matches
from microclust.scoring.reason_messages import describe_evidence
from microclust.store.queries.cluster_statistics import DAY, HOUR, MINUTE
from microclust.store.views import FLAGGED_SCORE

MISSING_VALUE = "–"


@cache
def get_environment(language: Language) -> Environment:
    translations = load_translations(language)
    environment = Environment(
        loader=PackageLoader("microclust.review"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    # Old-style gettext returns plain strings, so a message is escaped together with its values.
    environment.install_gettext_translations(translations)  # type: ignore[attr-defined]
    environment.globals.update(
        FLAGGED_SCORE=FLAGGED_SCORE,
        STATIC_HASH=static_files.CONTENT_HASH,
        diff_texts=diff_texts,
        highlight_matches=highlight_matches,
    )
    environment.filters.update(
        describe_evidence=lambda evidence: describe_evidence(
            evidence or "[]", translations.gettext
        ),
        format_count=format_count,
        format_duration=partial(format_duration, translations=translations),
        format_percent=format_percent,
        format_setting=format_setting,
        parse_json=json.loads,
        translate_message=partial(translate_formatted_message, translations=translations),
        truncate_text=truncate_text,
    )
    return environment


def format_count(count: int | None) -> str:
    return MISSING_VALUE if count is None else f"{count:,}"


def format_duration(seconds: int, translations: NullTranslations) -> str:
    """Format `seconds` in the largest unit that fits, rounding down."""
    if count := seconds // DAY:
        message = translations.ngettext("{count:,} day", "{count:,} days", count)
    elif count := seconds // HOUR:
        message = translations.ngettext("{count:,} hour", "{count:,} hours", count)
    else:
        count = seconds // MINUTE
        message = translations.ngettext("{count:,} minute", "{count:,} minutes", count)
    return message.format(count=count)


def format_percent(fraction: float) -> str:
    return "<0.1%" if 0 < fraction < 0.001 else f"{fraction:.1%}"


def format_setting(value: object) -> str:
    if not value:
        return MISSING_VALUE
    return ", ".join(value) if isinstance(value, list) else str(value)


def truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[:max_length]}…"
