"""The layout at the width of a phone, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.delivery_builders import MemoryDestination, run_delivery
from tests.support.review_browser import wait_until_idle
from tests.support.review_data import load_grouped_run, load_markup_runs, read_queue_verdicts

pytestmark = pytest.mark.browser

WIDTH, HEIGHT = 390, 780
MIN_TEXT_WIDTH = 180

# Text that `text-overflow` truncates is cut on purpose.
LIST_OFF_SCREEN_ELEMENTS = """() =>
  [...document.querySelectorAll("a, button, input, select, td, dd, .badge")]
  .filter((element) => element.checkVisibility() && !element.closest(".truncated, .grow"))
  .filter((element) => {
    const { left, right } = element.getBoundingClientRect();
    return left < 0 || right > document.documentElement.clientWidth;
  })
  .map((element) => element.outerHTML.slice(0, 120))"""


@pytest.fixture
def database(sqlite_database):
    return sqlite_database


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    return page


def assert_readable(locator):
    box = locator.bounding_box()
    assert box["width"] >= MIN_TEXT_WIDTH
    assert locator.evaluate("element => element.scrollWidth <= element.clientWidth")
    assert_visible_on_top(locator)


def assert_visible_on_top(locator):
    expect(locator).to_be_in_viewport(ratio=0.99)
    # This fails if another element covers it.
    locator.hover()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_fits_the_width(database, base_url, phone, language):
    phone.context.add_cookies([{"name": "microclust_language", "value": language, "url": base_url}])
    page_urls = load_markup_runs(database) | {"/deliveries": "/deliveries?state=delivered"}
    run_delivery(database, MemoryDestination(), grace_minutes=0)
    for route, url in page_urls.items():
        phone.goto(base_url + url)
        assert phone.evaluate("document.documentElement.scrollWidth") <= WIDTH, route
        assert phone.evaluate(LIST_OFF_SCREEN_ELEMENTS) == [], route
        widths = phone.locator(".body, td.text, .members .metadata").evaluate_all(
            "elements => elements.filter((e) => e.checkVisibility()).map((e) => e.offsetWidth)"
        )
        assert min(widths, default=WIDTH) >= MIN_TEXT_WIDTH, route


def test_status_undo_and_failures_are_on_screen(database, base_url, phone):
    load_grouped_run(database)
    phone.goto(base_url)
    assert_readable(phone.locator(".members .metadata").first)

    phone.locator(".group > .verdict-buttons [data-verdict=spam]").click()
    expect(phone.locator("#status")).to_contain_text("4 comments changed")
    wait_until_idle(phone)
    assert_readable(phone.locator("#status"))

    phone.locator("#category").fill("x" * 513)
    phone.locator(".entry [data-verdict=ok]").click()
    expect(phone.locator(".failure-message")).to_contain_text("A category must have")
    wait_until_idle(phone)
    assert_readable(phone.locator(".failure-message"))

    phone.locator(".entry input[type=checkbox]").check()
    for selector in ("#note", "#category", "#selection [data-verdict=ok]", "#undo"):
        assert_visible_on_top(phone.locator(selector))
    phone.locator("#undo").click()
    expect(phone.locator("#status")).to_contain_text("Undone")
    assert read_queue_verdicts(database) == {}
