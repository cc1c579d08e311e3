"""Two moderators at once, each in a Chromium context, on PostgreSQL."""

import pytest
from playwright.sync_api import expect

from tests.support.review_browser import get_current_row, press_keys, set_user, wait_until_idle
from tests.support.review_data import (
    LOAN,
    QQ,
    SIMILAR_LOAN,
    load_grouped_run,
    load_sample_run,
    read_queue_verdicts,
)
from tests.support.run_builders import ADVERT

pytestmark = [
    pytest.mark.browser,
    pytest.mark.parametrize("migrated_database", ["postgresql"], indirect=True),
]


@pytest.fixture
def pages(database, base_url, create_page):
    """The queue, as the users `first` and `second` have opened it."""
    load_sample_run(database)
    pages = create_page(), create_page()
    for page, name in zip(pages, ["first", "second"], strict=True):
        set_user(page, name)
        page.clock.install()
        page.goto(base_url)
    return pages


@pytest.mark.parametrize(
    ("button", "expected_verdict"), [("Keep their verdict", "ok"), ("Replace it with mine", "spam")]
)
def test_different_verdict_requires_confirmation(database, pages, button, expected_verdict):
    first, second = pages
    press_keys(first, "o")
    second.clock.fast_forward(8000)
    expect(get_current_row(second)).to_contain_text("first has marked this as OK.")
    second.keyboard.press("s")
    dialog = second.get_by_role("dialog", name="first has marked this as OK.")
    expect(dialog).to_contain_text(ADVERT)
    assert read_queue_verdicts(database) == {ADVERT: "ok"}
    dialog.get_by_role("button", name=button).click()
    wait_until_idle(second)
    assert read_queue_verdicts(database) == {ADVERT: expected_verdict}
    expect(get_current_row(second)).to_contain_text(LOAN)


def test_queue_shows_other_verdicts_and_their_undo_without_moving_rows(database, pages):
    first, second = pages
    press_keys(first, "j", "s")
    # This verdict's refresh would remove the row that the cursor has just moved to.
    press_keys(second, "s")
    expect(get_current_row(second)).to_contain_text(LOAN)
    expect(second.locator(".recent-verdict")).to_have_text(["first has marked this as spam."])
    press_keys(first, "u")
    second.clock.fast_forward(3000)
    expect(second.locator(".recent-verdict")).to_have_count(0)
    assert read_queue_verdicts(database) == {ADVERT: "spam"}


def test_group_verdict_does_not_silently_replace_a_verdict_on_a_member(database, pages):
    load_grouped_run(database)
    first, second = pages
    for page in pages:
        page.reload()
    first.get_by_role("listitem").filter(has_text=ADVERT).get_by_role("button", name="OK").click()
    wait_until_idle(first)
    second.clock.fast_forward(8000)
    member = second.get_by_role("listitem").filter(has_text=ADVERT)
    expect(member).to_contain_text("first has marked this as OK.")
    second.keyboard.press("s")
    second.get_by_role("button", name="Keep their verdict").click()
    wait_until_idle(second)
    assert read_queue_verdicts(database) == {ADVERT: "ok"}
    press_keys(second, "k", "s")
    assert read_queue_verdicts(database) == {ADVERT: "ok", LOAN: "spam", SIMILAR_LOAN: "spam"}


def test_contact_queue_shows_other_verdicts_and_detects_conflicts(database, pages, base_url):
    first, second = pages
    for page in pages:
        page.goto(f"{base_url}/contacts")
    press_keys(first, "o")
    second.clock.fast_forward(8000)
    expect(get_current_row(second)).to_contain_text("first has marked this as OK.")
    second.keyboard.press("s")
    second.get_by_role("button", name="Replace it with mine").click()
    wait_until_idle(second)
    assert database.execute_sql("SELECT contact, verdict FROM contact_verdicts") == [(QQ, "spam")]


def test_undo_is_per_user_and_reports_an_earlier_undo(database, pages, base_url):
    first, second = pages
    press_keys(first, "s", "s")

    set_user(first, "third")
    press_keys(first, "u")
    expect(first.get_by_role("alert")).to_contain_text("Another user gave this verdict")
    first.reload()
    press_keys(first, "u")
    expect(first.locator("#status")).to_have_text("Nothing to undo.")
    assert read_queue_verdicts(database) == {ADVERT: "spam", LOAN: "spam"}

    second.goto(f"{base_url}/verdicts")
    second.get_by_role("row").filter(has_text=ADVERT).get_by_role("button").click()
    expect(second.locator(".verdict-status")).to_have_text(["Active", "Undone by second"])
    set_user(first, "first")
    first.reload()
    press_keys(first, "u")
    expect(first.locator("#status")).to_have_text(f"Already undone: {ADVERT}")
    assert read_queue_verdicts(database) == {LOAN: "spam"}
