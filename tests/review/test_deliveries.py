from microclust.delivery.destination import RefusalError
from tests.support.delivery_builders import MemoryDestination, append_actions, run_delivery
from tests.support.http_client import ReviewClient
from tests.support.run_builders import CommentSpec, make_date

SPAM = "<b>专业代开各类正规发票点数优惠欢迎咨询</b>"


def refuse_comment_b(actions):
    if "b" in (action.comment_id for action in actions):
        raise RefusalError("HTTP 422")


def test_comments_show_their_delivery_state_and_refused_ones_are_listed(database, client):
    database.load_clusters([CommentSpec(SPAM, id=comment_id) for comment_id in "abcd"])
    path = f"/clusters/{database.read_cluster('cluster_id', SPAM)}/comments"
    database.judge_cluster("spam", SPAM)
    assert client.get_page(path).get_texts(".delivery") == []

    database.judge("ok", comment_ids=["d"], day=make_date(1))
    run_delivery(database, MemoryDestination(refuse_comment_b), grace_minutes=0)
    database.judge("ok", comment_ids=["c"], day=make_date(1))

    assert client.get_page(path).get_texts(".delivery") == [
        "Deleted on the site",
        "Site refused to delete",
        "Restoration pending",
    ]
    destinations, refusals = client.get_page("/deliveries").select_all(".card")
    [destination_row] = destinations.get_table_rows()
    assert destination_row[2:] == ("1", "0", "0", "1", "0", "1")
    [row] = refusals.get_table_rows()
    assert row[:6] == (SPAM, "b", "2026-03-01", "site", "Site refused to delete", "HTTP 422")


def test_refusal_is_not_listed_once_a_later_action_reverses_it(sqlite_database):
    client = ReviewClient(sqlite_database)
    assert client.get_page("/deliveries").get_texts("h2") == ["No delivery has been planned yet"]
    append_actions(sqlite_database, "delete", "b")
    run_delivery(sqlite_database, MemoryDestination(refuse_comment_b))
    append_actions(sqlite_database, "restore", "b")
    assert client.get_page("/deliveries").get_texts("h2") == ["No comments to show"]
