import json
from dataclasses import replace
from pathlib import Path
from string import Formatter

import polars as pl
import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir

import microclust
from microclust.review.i18n import load_translations, read_catalog
from microclust.review.rendering import format_duration
from microclust.runs.loading import load_run
from tests.support.http_client import ReviewClient
from tests.support.review_data import QQ, load_sample_run
from tests.support.run_builders import SONG, build_run_result

EXTRACTION_METHODS = [
    ("review/api/**", "ignore"),
    ("review/**.html", "jinja2"),
    ("review/**.py", "python"),
    ("orchestration/authentication.py", "python"),
    ("orchestration/dag_run_monitor.py", "python"),
    ("scoring/reason_messages.py", "python"),
]
# The error handler translates the messages of these exceptions. Values are argument positions.
EXCEPTION_KEYWORDS = {"HTTPException": (2,), "NotFoundError": (1,)}


def parse_placeholders(message):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(message) if name}


def test_catalog_has_exactly_the_extracted_messages():
    extracted = extract_from_dir(
        Path(microclust.__file__).parent,
        EXTRACTION_METHODS,
        options_map={"**.html": {"silent": "false"}},
        keywords=DEFAULT_KEYWORDS | EXCEPTION_KEYWORDS,
    )
    expected_ids = {message_id for _, _, message_id, _, _ in extracted}
    assert {message.id for message in read_catalog("zh") if message.id} == expected_ids


def test_every_message_has_a_translation_with_the_same_placeholders():
    for message in read_catalog("zh"):
        if message.id:
            forms = (
                [*message.id, *message.string]
                if message.pluralizable
                else [message.id, message.string]
            )
            assert all(forms) and not message.fuzzy, message.id
            for form in forms:
                assert parse_placeholders(form) == parse_placeholders(forms[0]), message.id


@pytest.mark.parametrize(
    ("language", "seconds", "expected"),
    [
        ("en", 60, "1 minute"),
        ("en", 3 * 3600, "3 hours"),
        ("en", 1200 * 86_400, "1,200 days"),
        ("zh", 60, "1 分钟"),
        ("zh", 3 * 3600, "3 小时"),
    ],
)
def test_plural_form_follows_the_language_and_count(language, seconds, expected):
    assert format_duration(seconds, load_translations(language)) == expected


def test_scoring_reasons_are_translated(sqlite_database):
    result = build_run_result([SONG, SONG])
    evidence = json.dumps([{"sign": "one_contact", "kind": "qq", "value": QQ}])
    clusters = result.clusters.with_columns(evidence=pl.lit(evidence))
    load_run(sqlite_database.engine, replace(result, clusters=clusters))
    client = ReviewClient(sqlite_database)
    client.headers["Accept-Language"] = "zh"
    assert client.get_page("/").get_texts(".reasons li") == [f"含QQ 号 {QQ}"]


@pytest.mark.parametrize(
    ("headers", "heading"),
    [
        ({}, "Queue"),
        ({"Accept-Language": "zh-TW,en;q=0.8"}, "审核队列"),
        ({"Accept-Language": "de,en;q=0.8,zh;q=0.5"}, "Queue"),
        ({"Accept-Language": "zh-CN", "Cookie": "microclust_language=en"}, "Queue"),
    ],
)
def test_language_cookie_takes_precedence_over_accept_language(sqlite_database, headers, heading):
    load_sample_run(sqlite_database)
    client = ReviewClient(sqlite_database)
    client.headers.update(headers)
    assert client.get_page("/?day=2026-03-01").get_texts("h1") == [heading]
