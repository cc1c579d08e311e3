"""Tests of review.js, in Chromium against the app without Airflow."""

import pytest
from playwright.sync_api import expect

from tests.support.review_browser import (
    get_current_row,
    navigate_with_key,
    press_keys,
    wait_until_idle,
)
from tests.support.review_data import (
    LOAN,
    MARKUP,
    QQ,
    SIMILAR_LOAN,
    load_grouped_run,
    load_markup_runs,
    load_partly_covered_run,
    load_sample_run,
    read_queue_verdicts,
)
from tests.support.run_builders import ADVERT, SONG, CommentSpec

pytestmark = pytest.mark.browser


@pytest.fixture
def database(sqlite_database):
    return sqlite_database


@pytest.fixture
def open_path(base_url, page):
    """A function that opens a path. Any script error or CSP violation fails the test."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
    yield lambda path: page.goto(base_url + path)
    assert errors == []


def test_rapid_keys_judge_successive_entries_and_undo_reverses_them(database, page, open_path):
    texts = [f"text {number}" for number in range(5)]
    database.load_clusters(*([text] * 2 for text in texts))
    open_path("/")
    press_keys(page, "s", "o", "j", "s")
    assert read_queue_verdicts(database) == {texts[0]: "spam", texts[1]: "ok", texts[3]: "spam"}
    expect(page.locator("[data-row] .excerpt")).to_have_text([texts[2], texts[4]])
    press_keys(page, "u", "u")
    assert read_queue_verdicts(database) == {texts[0]: "spam"}
    expect(get_current_row(page)).to_contain_text(texts[1])


@pytest.mark.parametrize("key", ["2", "b", "Enter"])
def test_navigation_waits_for_queued_verdicts(database, page, open_path, key):
    database.load_clusters(*([f"text {number}"] * 2 for number in range(5)))
    open_path("/runs")
    open_path("/")

    def press_keys_during_request(route):
        for next_key in ("s", "s", key):
            page.keyboard.press(next_key)
        route.continue_()

    page.route("**/verdicts", press_keys_during_request, times=1)
    with page.expect_event("load"):
        page.keyboard.press("s")
    assert len(read_queue_verdicts(database)) == 3


def test_key_auto_repeat_records_one_verdict(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    for _ in range(3):
        page.keyboard.down("s")
    wait_until_idle(page)
    assert read_queue_verdicts(database) == {ADVERT: "spam"}


def test_family_verdict_requires_shift_and_ignores_letter_case(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    press_keys(page, "j", "S")
    assert read_queue_verdicts(database) == {LOAN: "spam"}
    press_keys(page, "u")
    press_keys(page, "Shift+S")
    assert read_queue_verdicts(database) == {LOAN: "spam", SIMILAR_LOAN: "spam"}
    expect(get_current_row(page)).to_contain_text(SONG)


def test_selection_includes_expanded_family_rows_and_uses_the_note(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    press_keys(page, "x", "j", "e", "j", "x", "n")
    page.keyboard.type("so sad")
    press_keys(page, "Enter", "o")
    assert read_queue_verdicts(database) == {ADVERT: "ok", SIMILAR_LOAN: "ok"}
    assert database.read_column("SELECT note FROM verdicts") == ["so sad"] * 2
    expect(page.locator("#note")).to_have_value("")


def test_undo_stack_persists_across_navigation(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    press_keys(page, "j", "j")
    navigate_with_key(page, "Enter")
    press_keys(page, "o")
    expect(page.locator(".summary-card .badge")).to_have_text("OK")
    assert read_queue_verdicts(database) == {SONG: "ok"}
    navigate_with_key(page, "b")
    expect(page.locator("main")).not_to_contain_text(SONG)
    press_keys(page, "u")
    expect(get_current_row(page)).to_contain_text(SONG)
    assert read_queue_verdicts(database) == {}


def test_group_takes_one_verdict_key_and_one_undo(database, page, open_path):
    load_grouped_run(database)
    open_path("/")
    press_keys(page, "Shift+S")
    assert read_queue_verdicts(database) == dict.fromkeys([ADVERT, LOAN, SIMILAR_LOAN], "spam")
    assert database.read_column("SELECT family_id FROM verdicts") == [None] * 3
    expect(get_current_row(page)).to_contain_text(SONG)
    press_keys(page, "u")
    assert read_queue_verdicts(database) == {}
    expect(get_current_row(page)).to_contain_text("3 texts that share")


def test_group_verdict_omits_a_member_whose_own_verdict_is_pending(database, page, open_path):
    load_grouped_run(database)
    open_path("/")
    held_routes = []
    page.route("**/verdicts", lambda route: held_routes.append(route), times=1)
    with page.expect_request("**/verdicts"):
        page.get_by_role("listitem").filter(has_text=ADVERT).get_by_text("OK").click()
    page.keyboard.press("s")
    held_routes[0].continue_()
    wait_until_idle(page)
    assert read_queue_verdicts(database) == {ADVERT: "ok", LOAN: "spam", SIMILAR_LOAN: "spam"}


def test_buttons_judge_families_and_accounts(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    page.get_by_role("button", name="All OK").click()
    wait_until_idle(page)
    assert read_queue_verdicts(database) == {LOAN: "ok", SIMILAR_LOAN: "ok"}
    navigate_with_key(page, "2")
    page.locator("#account-seller").get_by_role("button", name="Spam").click()
    wait_until_idle(page)
    assert database.execute_sql("SELECT author, verdict FROM account_verdicts") == [
        ("seller", "spam")
    ]


def test_failure_outlasts_keys_and_navigation_until_it_is_retried(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    page.route("**/verdicts", lambda route: route.abort(), times=1)
    page.locator("#note").fill("keep me")
    press_keys(page, "Escape", "s")
    press_keys(page, "o")
    assert read_queue_verdicts(database) == {LOAN: "ok"}
    navigate_with_key(page, "2")
    for text in (ADVERT, "keep me", "did not respond"):
        expect(page.get_by_role("alert")).to_contain_text(text)
    page.get_by_role("button", name="Retry").click()
    wait_until_idle(page)
    expect(page.get_by_role("alert")).to_be_empty()
    assert database.read_column("SELECT note FROM verdicts WHERE verdict = 'spam'") == ["keep me"]


def test_new_verdict_on_the_same_entry_clears_its_failure(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    page.route("**/verdicts", lambda route: route.abort(), times=1)
    press_keys(page, "s")
    expect(page.locator(".failure")).to_have_count(1)
    press_keys(page, "k", "o")
    expect(page.locator(".failure")).to_have_count(0)


def test_double_click_records_one_verdict(database, page, open_path):
    database.load_clusters(*([f"text {number}"] * 2 for number in range(3)))
    open_path("/")

    def click_first_button(timestamp_ms):
        # The events carry their own timestamps, so the test does not depend on the machine's speed.
        page.get_by_role("button", name="Spam").first.evaluate(
            """(button, value) => {
              const event = new MouseEvent("click", { bubbles: true, detail: 1 });
              button.dispatchEvent(Object.defineProperty(event, "timeStamp", { value }));
            }""",
            timestamp_ms,
        )
        wait_until_idle(page)

    click_first_button(0)
    click_first_button(400)
    assert read_queue_verdicts(database) == {"text 0": "spam"}
    click_first_button(1000)
    assert read_queue_verdicts(database) == {"text 0": "spam", "text 1": "spam"}


def test_note_and_category_persist_when_a_cluster_is_opened(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    page.keyboard.type("ninvoices\ngfraud\n")
    navigate_with_key(page, "Enter")
    press_keys(page, "s")
    assert database.execute_sql("SELECT note, category FROM verdicts") == [("invoices", "fraud")]
    expect(page.locator(".summary-card .badge")).to_have_text("Spam · fraud")
    page.reload()
    expect(page.locator("#note")).to_have_value("")


def test_judging_the_last_entry_moves_the_cursor_to_the_previous(database, page, open_path):
    database.load_clusters(*([f"text {number}"] * 2 for number in range(4)))
    open_path("/")
    press_keys(page, "j", "j", "j", "s")
    expect(get_current_row(page)).to_contain_text("text 2")


def test_keys_work_after_a_click_on_the_parent_frames_link(database, page, open_path):
    load_sample_run(database)
    html = """<a href="/plugin" onclick="return false">Spam</a><iframe src="/"></iframe>"""
    page.route("**/plugin", lambda route: route.fulfill(body=html, content_type="text/html"))
    open_path("/plugin")
    page.get_by_role("link", name="Spam").click()
    page.keyboard.press("j")
    expect(get_current_row(page.frame_locator("iframe"))).to_contain_text(LOAN)


def test_uncovered_comment_is_judged_alone(database, page, open_path):
    load_partly_covered_run(database)
    open_path("/")
    with page.expect_navigation():
        page.get_by_role("link", name="1 comment not covered").click()
    expect(page.locator("[data-row]")).to_contain_text(["Not covered"])
    press_keys(page, "o")
    query = "SELECT author, verdict FROM stored_comments WHERE day = '2026-03-02'"
    assert set(database.execute_sql(query)) == {("bot", "spam"), ("reader", "ok")}


def test_contact_is_judged_on_its_page(database, page, open_path):
    load_sample_run(database)
    open_path(f"/contact?value={QQ}")
    press_keys(page, "s")
    assert database.execute_sql("SELECT contact, verdict FROM contact_verdicts") == [(QQ, "spam")]
    expect(page.locator("#status")).to_contain_text("3 comments changed")
    expect(page.locator("td .metadata")).to_contain_text(["by its contact"] * 3)


def test_family_verdict_lists_the_clusters_that_it_left_out(database, page, open_path):
    database.load_clusters([CommentSpec(ADVERT, qq=QQ)] * 2, [SONG] * 2, families=[0, 0])
    open_path("/")
    press_keys(page, "Shift+S")
    assert read_queue_verdicts(database) == {ADVERT: "spam"}
    expect(page.locator("#exclusions .line")).to_contain_text([SONG])
    expect(page.locator("#exclusions .line")).to_contain_text(["has another role"])


def test_publishing_requires_confirmation(database, page, open_path):
    load_sample_run(database)
    open_path(f"/runs/{database.load_clusters([SONG, SONG], publish=False)}/comparison")
    page.get_by_role("button", name="Publish this run").click()
    assert database.read_column("SELECT count(*) FROM moderation_queue") == [4]
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(page.locator(".heading .badge")).to_have_text("Published")
    assert database.read_column("SELECT sample_text FROM moderation_queue") == [SONG]


def test_language_and_theme_persist(database, page, open_path):
    load_sample_run(database)
    open_path("/")
    page.get_by_role("button", name="Toggle theme").click()
    with page.expect_navigation():
        page.get_by_role("button", name="中文").click()
    open_path("/runs")
    expect(page.locator("h1")).to_have_text("运行记录")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_markup_is_escaped_after_a_client_side_refresh(database, page, open_path):
    page_urls = load_markup_runs(database)
    open_path(page_urls["/account"])
    page.locator("#note").fill(MARKUP)
    press_keys(page, "Enter", "o")
    assert database.execute_sql("SELECT author, note FROM account_verdicts") == [(MARKUP, MARKUP)]
    expect(page.locator("#status")).to_contain_text(MARKUP[:30])
    expect(page.locator(".note-text")).to_have_text([MARKUP] * 2)
    expect(page.locator("img, a[href^='//']")).to_have_count(0)
