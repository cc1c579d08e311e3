"""A flood goes through the whole pipeline, and is judged in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.flood_builders import FLOOD_SIZE, GENERATORS, generate_flood
from tests.support.review_browser import get_current_row, press_keys

pytestmark = pytest.mark.browser


@pytest.fixture
def database(sqlite_database):
    return sqlite_database


def test_flood_is_one_queue_entry_and_one_key_deletes_every_member(database, page, base_url):
    flood = generate_flood(GENERATORS["template"])
    texts = [*flood, f"{flood[0]}，我交了钱就被拉黑了"]
    database.run_pipeline(
        [
            {"id": index, "author": f"u{index // 2}", "text": text}
            for index, text in enumerate(texts)
        ]
    )
    page.goto(base_url)
    expect(get_current_row(page)).to_contain_text(f"{FLOOD_SIZE:,}")
    expect(page.locator("[data-row]")).to_have_count(1)

    press_keys(page, "s")

    expect(page.locator("[data-row]")).to_have_count(0)
    deleted = database.read_column("SELECT text FROM moderation_actions WHERE action = 'delete'")
    assert sorted(deleted) == sorted(flood)
