"""The pages that list accounts, contacts, set-aside comments and topics."""

from tests.support.http_client import parse_html
from tests.support.review_data import FLOOD, LOAN, QQ, SIMILAR_LOAN, load_sample_run
from tests.support.run_builders import ADVERT, SONG
from tests.support.topic_corpus import load_topics


def get_spam_cells(page):
    """Return each topic's first keyword and its "flagged count · percentage" cell."""
    keywords = [element.get_texts("bdi")[0] for element in page.select_all(".keywords")]
    return list(zip(keywords, (spam for *_, spam in page.get_table_rows()), strict=True))


def test_accounts_are_listed_with_their_repeated_texts(database, client):
    load_sample_run(database)
    page = client.get_page("/accounts")
    assert page.get_attribute_values("data-author")[:2] == ["lender", "seller"]
    entry = page.select_one("#account-lender")
    assert entry.get_texts(".score") == ["70"]
    assert entry.get_texts(".sample") == [f"2× {LOAN}", f"1× {SIMILAR_LOAN}"]
    comment_count, cluster_count = map(int, entry.get_texts(".number"))
    assert (comment_count, cluster_count) == (3, 2)


def test_account_search_matches_a_substring_in_any_case_and_width(database, client):
    load_sample_run(database)
    assert client.get_page("/accounts", q="ＳELL").get_attribute_values("data-author") == ["seller"]


def test_account_verdict_applies_to_the_filter_and_its_comments(database, client):
    load_sample_run(database)
    client.post_verdict("spam", authors=["lender"])
    assert "lender" not in client.get_page("/accounts").get_attribute_values("data-author")
    spam_page = client.get_page("/accounts", verdict="spam")
    assert spam_page.get_attribute_values("data-author") == ["lender"]
    account_page = client.get_page("/account", name="lender")
    assert "3 stored comments" in account_page.text
    assert account_page.get_texts("table .badge") == ["Spam"] * 3


def test_contacts_are_listed_with_their_texts_and_link_to_their_comments(database, client):
    load_sample_run(database)
    page = client.get_page("/contacts")
    assert page.get_attribute_values("data-contact") == [QQ, "999990001"]
    entry = page.select_one(f"#contact-qq-{QQ}")
    assert entry.get_texts(".sample") == [f"2× {ADVERT}", f"1× {LOAN}"]
    comment_count, account_count, day_count = map(int, entry.get_texts(".number"))
    assert (comment_count, account_count, day_count) == (3, 2, 1)
    [link] = entry.get_attribute_values("href")
    assert "3 comments with this contact" in client.get_page(link).text


def test_contacts_filter_by_verdict_and_normalized_search_term(database, client):
    load_sample_run(database)
    client.post_verdict("spam", contacts=[QQ])
    for params, expected_values in [
        ({}, ["999990001"]),
        ({"verdict": "spam"}, [QQ]),
        ({"verdict": "all", "q": "１２３-４５０-００１"}, [QQ]),
        ({"verdict": "all", "q": "%"}, []),
    ]:
        page = client.get_page("/contacts", **params)
        assert page.get_attribute_values("data-contact") == expected_values


def test_set_aside_comments_are_announced_and_listed(database, client):
    run_id = load_sample_run(database)
    assert "1 comment of a flood could not be clustered" in client.get_page("/").text
    page = client.get_page("/set-aside")
    assert [(text, author) for _, text, author, *_ in page.get_table_rows()] == [(FLOOD, "flooder")]
    assert f"/runs/{run_id}#rejected" in page.get_attribute_values("href")
    database.load_clusters([SONG, SONG])
    assert "Nothing was set aside" in client.get_page("/set-aside").text


def test_topics_show_their_fraction_of_flagged_comments_and_link_to_them(database, client):
    load_sample_run(database)
    song_topic = {"1": ADVERT, "8": SONG, "9": SONG, "unstored": "哈哈"}
    load_topics(database, song_topic, {"4": LOAN, "5": LOAN, "6": SIMILAR_LOAN}, keyword="word")
    page = client.get_page("/topics")
    assert page.get_texts(".sample") == [ADVERT, SONG, "哈哈", LOAN, SIMILAR_LOAN]
    assert [size for _, size, _ in page.get_table_rows()] == ["4", "3"]
    songs, loans = ("word", "1 · 25.0%"), ("word", "3 · 100.0%")
    assert get_spam_cells(page) == [songs, loans]
    assert get_spam_cells(client.get_page("/topics", order="spam")) == [loans, songs]

    links = [link for link in page.get_attribute_values("href") if link.startswith("/topics/")]
    documents = [parse_html(client.get(link).text).select_one("main") for link in links]
    linked_texts = [
        [cell.get_texts("bdi")[0] for cell in main.select_all(".text")] for main in documents
    ]
    assert linked_texts == [[*song_topic.values()], [ADVERT], *[[LOAN, LOAN, SIMILAR_LOAN]] * 2]
    database.judge_cluster("ok", ADVERT)
    assert get_spam_cells(client.get_page("/topics")) == [("word", "0 · 0.0%"), loans]
    database.load_clusters([FLOOD] * 11)
    assert "from another dump" in client.get_page("/topics").text
    assert "no such topic" in client.get_page("/topics/5/flagged", 404).text


def test_spam_fraction_is_unknown_without_a_nightly_run(database, client):
    load_topics(database, {"1": SONG}, keyword="老虎")
    assert get_spam_cells(client.get_page("/topics", order="spam")) == [("老虎", "–")]
    assert "No topics for this day" in client.get_page("/topics", day="2026-03-02").text
