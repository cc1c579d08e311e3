"""The audit page and the report page."""

import pytest

from microclust.review.bar_charts import build_bar_chart
from tests.support.audit_data import ADVERT, load_audited_day
from tests.support.http_client import ReviewClient
from tests.support.review_browser import navigate_with_key, press_keys
from tests.support.review_data import load_reported_days
from tests.support.run_builders import make_date


@pytest.fixture
def database(sqlite_database):
    return sqlite_database


@pytest.mark.browser
def test_keyboard_audit_reaches_the_report(database, base_url, page):
    load_audited_day(database)
    messages = []
    page.on("console", lambda message: messages.append(message.text))
    page.goto(base_url)
    navigate_with_key(page, "8")
    texts = page.locator("[data-label]").all_inner_texts()
    assert len(texts) == 8 and not page.locator(".metadata .badge, .metadata .role").count()
    # The first pair has one comment of each population, and gets the verdicts that are errors.
    press_keys(page, *("o" if text == ADVERT else "s" for text in texts[:2]))
    press_keys(page, *("s" if text == ADVERT else "o" for text in texts[2:]))
    assert page.locator(".empty-state").is_visible()
    press_keys(page, "u")
    assert page.locator("[data-label]").all_inner_texts() == texts[-1:]
    press_keys(page, "s" if texts[-1] == ADVERT else "o")

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{base_url}/audit?verdict=all")
    assert set(page.locator(".warning").all_inner_texts()) == {"Missed spam", "Wrong deletion"}
    navigate_with_key(page, "9")
    assert page.locator(".estimate strong").all_inner_texts() == ["25.0%", "25.0%"]
    overflow = "cards => cards.filter(card => card.scrollWidth > card.clientWidth).length"
    assert page.locator(".card").evaluate_all(overflow) == 0
    assert not [message for message in messages if "Security Policy" in message]


def test_report_shows_the_requested_days(database):
    client = ReviewClient(database)
    assert "No run is published" in client.get_page("/report").text
    load_reported_days(database)
    assert client.get_page("/report?from=&to=").get_texts("#days td")[:3] == [
        "2026-03-02",
        "7",
        "4",
    ]
    assert client.get_page("/report?to=2026-03-01").get_texts(".bar-chart title") == [
        "2026-03-01 · Manual · 3",
        "2026-03-01 · Automatic · 1",
        "2026-03-01 · Clusters to judge · 2",
        "2026-03-01 · fraud · 3",
        "2026-03-01 · No category · 1",
    ]
    assert "must not be after" in client.get_page("/report?from=2026-03-02&to=2026-03-01", 422).text


def test_bars_stack_from_the_axis_and_a_missing_day_leaves_a_gap():
    first_day, last_day = make_date(1), make_date(10)
    series = [{first_day: 90, last_day: 20}, {first_day: 40}, {first_day: 20}]
    chart = build_bar_chart([first_day, last_day], *series, max_series=1)
    assert chart.axis_maximum == 200
    geometry = [value for segment in chart.segments for value in segment[3:]]
    assert geometry == pytest.approx([0, 0.55, 0.45, 0, 0.25, 0.3, 0.9, 0.9, 0.1])
