from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from tests.support.http_client import parse_html
from tests.support.review_data import LOAN, QQ, SIMILAR_LOAN, load_sample_run, read_queue_verdicts
from tests.support.run_builders import ADVERT, SONG, CommentSpec


def test_bulk_verdict_records_the_moderator_and_note(database, client):
    load_sample_run(database)
    client.post_verdict(
        "spam",
        clusters=[database.read_cluster("cluster_id", text) for text in (ADVERT, LOAN)],
        note="广告",
    )
    assert read_queue_verdicts(database) == {ADVERT: "spam", LOAN: "spam"}
    assert database.execute_sql("SELECT moderator, note FROM verdicts") == [("mod", "广告")] * 2


def test_family_verdict_is_one_entry_with_one_undo(database, client):
    load_sample_run(database)
    cluster_id = database.read_cluster("cluster_id", LOAN)
    verdict_ids = client.post_verdict("spam", clusters=[cluster_id], includes_families=True)
    assert read_queue_verdicts(database) == {LOAN: "spam", SIMILAR_LOAN: "spam"}
    results = [client.post("/verdicts/undo", json={"verdict_ids": verdict_ids}) for _ in range(2)]
    assert [result.json() for result in results] == [
        {"undone_ids": verdict_ids, "summary": "4 comments changed"},
        {"undone_ids": [], "summary": "0 comments changed"},
    ]
    assert read_queue_verdicts(database) == {}
    assert client.get_page("/verdicts").get_texts(".verdict-status") == ["Undone by mod"]


def test_history_lists_every_subject_with_its_status(database, client):
    run_id = load_sample_run(database)
    [record] = database.read_column("SELECT record FROM stored_comments WHERE author = 'loner'")
    client.post_verdict("spam", authors=["child"], category="flooding")
    client.post_verdict("ok", authors=["child"])
    client.post_verdict("spam", contacts=[QQ])
    client.post_verdict("ok", records=[(run_id, record)])
    database.insert_verdict("spam", SONG)
    rows = client.get_page("/verdicts").get_table_rows()
    assert [(verdict, subject, status) for verdict, subject, _, _, status, _ in rows] == [
        ("Spam", f"Cluster Campaign {database.get_campaign_id(SONG)} by hand", "Active"),
        ("OK", "Comment write to me", "Active"),
        ("Spam", f"Contact {QQ}", "Active"),
        ("OK", "Account child", "Active"),
        ("Spam · flooding", "Account child", "Superseded"),
    ]


def test_history_links_keep_the_day(database, client):
    load_sample_run(database)
    database.load_clusters([SONG, SONG], day=2)
    client.post_verdict("spam", authors=["child"], contacts=[QQ], day="2026-03-01")
    document = parse_html(client.get("/verdicts?day=2026-03-01").text)
    links = [link.attributes["href"] for link in document.select_all("a")]
    assert any("/account?" in link for link in links) and any("/contact?" in link for link in links)
    assert all(link.endswith("day=2026-03-01") for link in links)


def test_account_verdict_applies_from_the_given_day(database, client):
    for day in (1, 2):
        database.load_clusters([CommentSpec(SONG, "child")] * 2, day=day)
    client.post_verdict("spam", authors=["child"], day="2026-03-02")
    pages = [client.get_page("/account", name="child", day=f"2026-03-0{day}") for day in (1, 2)]
    assert [page.get_texts(".summary-card .badge") for page in pages] == [[], ["Spam"]]
    assert [page.get_texts("td .badge") for page in pages] == [[], ["Spam"] * 2]


def test_shared_name_has_no_account_verdict_buttons(database, client):
    database.load_clusters([CommentSpec(SONG, "匿名用户")] * 2)
    page = client.get_page("/account", name="匿名用户")
    assert not page.select_all(".summary-card button")
    assert page.get_texts("td button") == ["Spam", "OK"] * 2


def test_recent_verdicts_cover_every_kind_of_subject(database, client):
    run_id = load_sample_run(database)
    cluster_id = database.read_cluster("cluster_id", SONG)
    [record] = database.read_column("SELECT record FROM stored_comments WHERE author = 'child'")
    [seen_id] = client.post_verdict("ok", authors=["seller"])
    subjects = Subjects(cluster_ids=[cluster_id], authors=["broker"], contacts=[QQ])
    record_verdicts(database.engine, "spam", subjects, moderator="other")
    client.post_verdict("ok", authors=["lender"])
    params = {"after": seen_id, "run": run_id, "cluster": cluster_id, "record": record}
    rows = client.get("/verdicts/recent", params=params).json()
    assert {row["kind"]: row["subject"] for row in rows} == {
        "cluster": str(cluster_id),
        "record": str(record),
        "author": "broker",
        "contact": QQ,
    }
    assert {row["message"] for row in rows} == {"other has marked this as spam."}


def test_invalid_request_records_nothing_and_reports_the_cause(database, client):
    load_sample_run(database)
    cluster_id = database.read_cluster("cluster_id", ADVERT)
    for body, expected_message in [
        ({"verdict": "spam", "clusters": [cluster_id, 7]}, "cluster 7"),
        ({"verdict": "spam"}, "campaign"),
        ({"verdict": "maybe", "clusters": [cluster_id]}, "verdict: "),
        ({"verdict": "spam", "clusters": [2**63]}, "less than"),
        ({"verdict": "spam", "clusters": [cluster_id], "note": "x" * 2001}, "note: "),
        ({"verdict": "spam", "clusters": [cluster_id], "moderator": "another"}, "moderator: "),
    ]:
        response = client.post("/verdicts", json=body)
        assert response.is_client_error and expected_message in response.json()["detail"]
    assert not database.execute_sql("SELECT * FROM verdicts")
