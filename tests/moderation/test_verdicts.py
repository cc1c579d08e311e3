from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy.exc import DBAPIError

from microclust.errors import ConflictError, MicroclustError
from microclust.moderation.verdict_snapshots import snapshot_active_verdicts
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.runs.loading import load_run
from microclust.runs.publishing import publish_run
from microclust.runs.retention import prune_runs
from microclust.store import tables
from tests.support.run_builders import (
    ADVERT,
    ADVERT_VARIANT,
    DRIFT,
    SONG,
    CommentSpec,
    build_run_result,
    make_date,
)

VERDICT_COLUMNS = "verdict, verdict_source"


def test_sql_verdict_shows_at_once_and_stores_moderator_time_and_note(database):
    database.load_clusters([ADVERT, ADVERT_VARIANT], [SONG] * 2)
    database.insert_verdict("spam", ADVERT)
    assert database.read_verdicts() == {ADVERT: "spam", ADVERT_VARIANT: "spam", SONG: None}
    assert database.read_cluster(f"{VERDICT_COLUMNS}, uncovered", ADVERT) == ("spam", "direct", 0)
    with database.engine.connect() as connection:
        recorded = connection.execute(tables.verdicts.select()).one()
    assert (recorded.moderator, recorded.note) == ("mod", "by hand")
    assert abs(recorded.judged_at - datetime.now(UTC)) < timedelta(minutes=10)


def test_lone_copy_inherits_the_verdict_and_the_campaign(database):
    database.load_clusters([ADVERT] * 2, scores=[5])
    database.insert_verdict("spam", ADVERT)
    database.load_clusters([ADVERT_VARIANT], day=2)
    actual = database.read_cluster(f"campaign_id, {VERDICT_COLUMNS}", ADVERT_VARIANT, 2)
    assert actual == (database.get_campaign_id(ADVERT), "spam", "inherited")
    assert database.read_verdicts(2) == {ADVERT_VARIANT: "spam"}


def test_verdict_does_not_drift_with_its_campaign(database):
    database.load_clusters([DRIFT[0]] * 2)
    database.judge_cluster("spam", DRIFT[0])
    database.load_clusters([DRIFT[1], DRIFT[1], DRIFT[2]], day=2)
    database.load_clusters([DRIFT[2]] * 2, day=3)
    assert database.get_campaign_id(DRIFT[2], 3) == database.get_campaign_id(DRIFT[0])
    assert database.read_verdicts(2) == {DRIFT[1]: "spam", DRIFT[2]: None}
    assert database.read_cluster("verdict, uncovered", DRIFT[1], 2) == ("spam", 1)
    assert database.read_cluster("verdict, uncovered", DRIFT[2], 3) == (None, 2)


def test_verdict_reaches_earlier_days_only_as_far_as_its_text(database):
    for day, text in enumerate([*DRIFT, DRIFT[2]], 1):
        database.load_clusters([text] * 2, day=day)
    database.insert_verdict("spam", DRIFT[2], 4)
    query = "SELECT verdict FROM moderation_queue WHERE sample_text <> :song ORDER BY day"
    assert database.read_column(query, song=SONG) == [None, None, None, "spam"]
    database.load_clusters([SONG] * 2, day=5)
    assert database.read_column(query, song=SONG) == [None, "spam", "spam", "spam"]


def test_earlier_days_cluster_is_judged_by_its_own_text(database):
    for day, text in enumerate(DRIFT, 1):
        database.load_clusters([text] * 2, day=day)
    database.judge_cluster("ok", DRIFT[0])
    actual = database.execute_sql(f"SELECT {VERDICT_COLUMNS} FROM moderation_queue ORDER BY day")
    assert actual == [("ok", "direct"), ("ok", "inherited"), (None, None)]


def test_verdict_keeps_its_own_threshold(database):
    database.load_clusters([DRIFT[0]] * 2, threshold=0.9)
    database.judge_cluster("spam", DRIFT[0])
    database.load_clusters([DRIFT[0], DRIFT[1]], day=2, threshold=0.2)
    assert database.read_verdicts(2) == {DRIFT[0]: "spam", DRIFT[1]: None}


def test_verdict_survives_reruns_trials_and_pruning(database):
    database.load_clusters([ADVERT] * 2)
    campaign_id = database.get_campaign_id(ADVERT)
    database.insert_verdict("spam", ADVERT)
    database.load_clusters([ADVERT] * 2, publish=False)
    database.load_clusters([ADVERT] * 2, threshold=0.8)
    assert database.read_cluster(VERDICT_COLUMNS, ADVERT) == ("spam", "direct")
    database.load_clusters([ADVERT, ADVERT, ADVERT_VARIANT], threshold=0.3)
    assert database.read_cluster(VERDICT_COLUMNS, ADVERT) == ("spam", "direct")
    assert database.read_verdicts() == {ADVERT: "spam", ADVERT_VARIANT: "spam"}
    prune_runs(database.engine, make_date(9))
    database.load_clusters([ADVERT_VARIANT], day=9)
    assert database.read_cluster("campaign_id, verdict", ADVERT_VARIANT, 9) == (campaign_id, "spam")


def test_verdict_inserted_during_a_run_reaches_its_comments_and_clusters(database):
    database.load_clusters([ADVERT] * 2)
    snapshot = snapshot_active_verdicts(database.engine, make_date(2))
    result = build_run_result([ADVERT_VARIANT] * 2, day=2, verdicts=snapshot)
    trial_id = database.load_clusters([ADVERT_VARIANT] * 3, day=3, publish=False)
    database.insert_verdict("spam", ADVERT)
    load_run(database.engine, result)
    publish_run(database.engine, trial_id)
    assert database.read_verdicts(2) == database.read_verdicts(3) == {ADVERT_VARIANT: "spam"}
    assert database.read_column("SELECT verdict FROM moderation_queue") == ["spam"] * 3


def test_ok_does_not_cover_a_new_contact(database):
    known, new = CommentSpec(SONG, "fan", qq="11111"), CommentSpec(SONG, "seller", qq="22222")
    database.load_clusters([SONG, known])
    database.insert_verdict("ok", SONG)
    database.load_clusters([SONG, known], day=2)
    database.load_clusters([SONG, SONG, known, new], day=3)
    assert [database.read_cluster("uncovered", SONG, day) for day in (2, 3)] == [0, 1]
    assert database.read_verdicts(3, by="author") == {"someone": "ok", "fan": "ok", "seller": None}
    database.insert_verdict("ok", SONG, 3)
    database.load_clusters([SONG, new], day=4)
    assert database.read_cluster("verdict", SONG, 4) == "ok"


@pytest.mark.parametrize(
    ("verdict", "text", "added"), [("ok", SONG, "看我主页"), ("spam", ADVERT, "是骗子")]
)
def test_verdict_skips_a_copy_that_adds_a_payload_or_warning(database, verdict, text, added):
    database.load_clusters([text] * 2)
    database.judge_cluster(verdict, text)
    database.load_clusters([text + "啊啊啊", text + added], day=2)
    assert database.read_verdicts(2) == {text + "啊啊啊": verdict, text + added: None}


def test_ok_skips_new_contacts_and_unjudged_earlier_days(database):
    for day in 1, 2, 3:
        database.load_clusters([SONG] * 2, day=day)
    database.load_clusters([SONG, CommentSpec(SONG, qq="22222")], day=4)
    database.judge_cluster("ok", SONG, 2)
    query = "SELECT verdict FROM moderation_queue ORDER BY day"
    assert database.read_column(query) == [None, "ok", "ok", None]


def test_spam_on_a_short_text_covers_only_the_judged_accounts(database):
    crowd = [CommentSpec("好评", author) for author in ("bot", "anna", "bo", None)]
    database.load_clusters(crowd, day=1)
    database.load_clusters([CommentSpec("好评", "bot")] * 3, day=2)
    database.insert_verdict("spam", "好评", 2)
    database.load_clusters(crowd, day=3)
    for day in (1, 3):
        assert database.read_verdicts(day, by="author") == {
            "bot": "spam",
            "anna": None,
            "bo": None,
            None: None,
        }
        assert database.read_cluster("verdict", "好评", day) is None


def test_none_withdraws_a_campaigns_verdicts_on_every_day(database):
    database.load_clusters([ADVERT] * 2)
    database.insert_verdict("spam", ADVERT)
    database.load_clusters([ADVERT_VARIANT] * 2, day=2)
    database.insert_verdict("none", ADVERT_VARIANT, 2)
    assert set(database.read_column("SELECT verdict FROM stored_comments")) == {None}
    database.load_clusters([ADVERT], day=3)
    assert set(database.read_column("SELECT verdict FROM stored_comments")) == {None}
    assert database.read_column("SELECT verdict FROM verdicts ORDER BY 1") == ["none", "spam"]


def test_newer_verdict_replaces_an_older_one_only_where_it_is_closer(database):
    database.load_clusters([DRIFT[0]] * 2)
    database.judge_cluster("spam", DRIFT[0])
    database.load_clusters([DRIFT[1]] * 2, day=2)
    database.judge_cluster("ok", DRIFT[1], 2)
    database.load_clusters([DRIFT[0]], [DRIFT[1]], day=3)
    assert database.read_verdicts(1) == {DRIFT[0]: "spam"}
    assert database.read_verdicts(3) == {DRIFT[0]: "spam", DRIFT[1]: "ok"}


def test_spam_and_ok_on_one_text_without_a_payload_leave_other_accounts_unjudged(database):
    for day, verdict in enumerate(["ok", "spam"], 1):
        database.load_clusters([CommentSpec(SONG, f"{verdict}{n}") for n in (1, 2)], day=day)
        database.judge_cluster(verdict, SONG, day)
    database.load_clusters([CommentSpec(SONG, "spam1"), CommentSpec(SONG, "fan")], day=3)
    query = "SELECT author, verdict, exclusion FROM stored_comments WHERE day = :day ORDER BY 1"
    assert database.execute_sql(query, day=str(make_date(3))) == [
        ("fan", None, "conflict"),
        ("spam1", "spam", None),
    ]


def test_pruned_campaign_can_be_judged_again(database):
    database.load_clusters([ADVERT] * 2)
    campaign_id = database.get_campaign_id(ADVERT)
    database.insert_verdict("ok", ADVERT)
    prune_runs(database.engine, make_date(2))
    database.judge("spam", campaign_ids=[campaign_id])
    database.load_clusters([ADVERT], day=2)
    assert database.read_verdicts(2) == {ADVERT: "spam"}


def test_cluster_of_a_replaced_run_can_be_judged(database):
    database.load_clusters([ADVERT] * 2)
    cluster_id = database.read_cluster("cluster_id", ADVERT)
    database.load_clusters([ADVERT, ADVERT, SONG], threshold=0.1)
    database.judge("spam", cluster_ids=[cluster_id])
    assert database.read_verdicts() == {ADVERT: "spam", SONG: None}


def test_undo_reactivates_the_superseded_verdict(database):
    database.load_clusters([ADVERT] * 2)
    first = database.judge_cluster("spam", ADVERT)
    mistake = database.judge_cluster("ok", ADVERT)
    database.load_clusters([ADVERT_VARIANT], day=2)
    undo_verdicts(database.engine, mistake, moderator="chief")
    assert database.read_verdicts(1) | database.read_verdicts(2) == {
        ADVERT: "spam",
        ADVERT_VARIANT: "spam",
    }
    undo_verdicts(database.engine, first + mistake, moderator="mod")
    assert database.read_verdicts(1) | database.read_verdicts(2) == {
        ADVERT: None,
        ADVERT_VARIANT: None,
    }
    assert database.read_column("SELECT undone_by FROM verdicts ORDER BY verdict_id") == [
        "mod",
        "chief",
    ]


def test_family_verdict_is_one_entry_with_one_undo(database):
    database.load_clusters([DRIFT[0]] * 2, [SONG] * 2, [DRIFT[2]] * 2, families=[7, 3, 7])
    cluster_id = database.read_cluster("cluster_id", DRIFT[2])
    report = database.judge("spam", cluster_ids=[cluster_id], includes_families=True)
    assert (len(report.verdict_ids), report.changes) == (1, [(make_date(1), "spam", 4)])
    assert database.read_verdicts() == {DRIFT[0]: "spam", DRIFT[2]: "spam", SONG: None}
    undo_verdicts(database.engine, report.verdict_ids, moderator="mod")
    assert set(database.read_verdicts().values()) == {None}


def test_family_verdict_reports_the_clusters_that_it_excludes(database):
    payload = CommentSpec(f"{DRIFT[0]} QQ 123450001", qq="123450001")
    database.load_clusters([DRIFT[0]] * 2, [DRIFT[2]] * 2, [payload] * 2, families=[7] * 3)
    database.judge_cluster("ok", DRIFT[2])
    campaign_id = database.get_campaign_id(DRIFT[0])
    report = database.judge("spam", campaign_ids=[campaign_id], includes_families=True)
    exclusions = {cluster.text: cluster.exclusion for cluster in report.excluded_clusters}
    assert exclusions == {DRIFT[2]: "judged", payload.text: "other_role"}


def test_account_verdict_starts_on_the_first_day_that_lists_the_account(database):
    database.load_clusters(alone=[CommentSpec(SONG, "bot")])
    for day in 2, 3:
        database.load_clusters([CommentSpec(ADVERT, "bot")] * 2, day=day)
    report = database.judge("spam", authors=["bot"])
    assert report.changes == [(make_date(2), "spam", 2), (make_date(3), "spam", 2)]


def test_sql_verdicts_applied_together_each_default_to_the_day_of_their_subject(database):
    database.load_clusters(
        alone=[CommentSpec(SONG, "ann", id="a"), CommentSpec(SONG, "bo", id="b")]
    )
    database.load_clusters(alone=[CommentSpec(ADVERT, "bo", id="b")], day=2)
    database.execute_sql(
        "INSERT INTO verdicts (comment_id, author, day, verdict) VALUES "
        "('a', NULL, NULL, 'spam'), ('b', NULL, NULL, 'spam'), ('b', NULL, :day, 'ok'), "
        "('absent', NULL, NULL, 'spam'), (NULL, 'ann', NULL, 'ok'), (NULL, 'bo', NULL, 'ok')",
        day=str(make_date(1)),
    )
    snapshot_active_verdicts(database.engine, make_date(2))
    with database.engine.connect() as connection:
        rows = connection.execute(tables.verdicts.select().order_by("verdict_id")).all()
    assert [row.day for row in rows] == [day and make_date(day) for day in (1, 2, 1, None, 1, 2)]
    query = "SELECT comment_id, verdict FROM stored_comments ORDER BY day, comment_id"
    assert database.execute_sql(query) == [("a", "spam"), ("b", "ok"), ("b", "spam")]


def test_contact_verdict_reaches_lone_and_set_aside_comments_but_no_warning(database):
    advert, warning = "代开发票 QQ 123450001", "QQ 123450001 是骗子，大家别信"
    database.load_clusters(
        alone=[CommentSpec(text, text, qq="123450001") for text in (advert, warning)],
        flood=[CommentSpec(advert, "flood", qq="123450001")],
    )
    database.judge("spam", contacts=["ＱＱ：123450001"])
    deleted = database.read_column("SELECT author FROM stored_comments WHERE verdict = 'spam'")
    assert set(deleted) == {advert, "flood"}


@pytest.mark.parametrize("has_stored_offers", [True, False])
def test_contact_verdict_skips_complaints_and_questions(database, has_stored_offers):
    advert = "回收购物卡 QQ 123450001"
    exclusions = {
        advert: None,
        "QQ 123450001 收了我的卡到现在没给钱": "commentary",
        "加了 QQ 123450001 交了三百块钱就再也没回过我": "mention",
        "有人加过 QQ 123450001 吗": "mention",
        "QQ 123450001 got my gift card and vanished": "mention",
    }
    comments = [CommentSpec(text, qq="123450001") for text in exclusions]
    database.load_clusters(alone=comments)
    if not has_stored_offers:
        database.execute_sql("UPDATE contacts SET is_offered = NULL")
    database.execute_sql("INSERT INTO verdicts (contact, verdict) VALUES ('123450001', 'spam')")
    deleted_query = "SELECT text FROM stored_comments WHERE verdict = 'spam'"
    assert database.read_column(deleted_query) == [advert] * has_stored_offers
    database.load_clusters(alone=comments, day=2)
    assert database.read_column(deleted_query) == [advert] * 2
    rows = database.execute_sql("SELECT DISTINCT text, exclusion FROM stored_comments")
    assert set(rows) == set(exclusions.items())


def test_pending_contact_verdict_shows_at_once(database):
    comments = [CommentSpec(f"QQ {qq}", qq=qq) for qq in ("123450001", "123450002", "123450003")]
    database.load_clusters(alone=comments)
    database.execute_sql(
        "INSERT INTO verdicts (contact, verdict) "
        "VALUES ('123450001', 'ok'), ('123450001', 'spam'), ('123450002', 'ok')"
    )
    query = "SELECT verdict FROM stored_comments ORDER BY text"
    assert database.read_column(query) == ["spam", "ok", None]


def test_undo_reports_verdicts_that_are_already_undone_or_not_the_moderators_own(database):
    verdict_ids = database.judge("spam", authors=["bot"]).verdict_ids
    with pytest.raises(ConflictError, match="Only the moderator"):
        undo_verdicts(database.engine, verdict_ids, moderator="other", is_own_only=True)
    reports = [undo_verdicts(database.engine, verdict_ids, moderator="mod") for _ in range(2)]
    assert [report.undone_ids for report in reports] == [verdict_ids, []]
    assert [report.already_undone_ids for report in reports] == [[], verdict_ids]


def test_account_verdict_overrides_its_clusters_verdict(database):
    database.load_clusters(
        [CommentSpec("哈哈", "anna"), CommentSpec("哈哈", "bot"), CommentSpec("哈哈", "Bot")]
    )
    database.execute_sql("INSERT INTO verdicts (author, verdict) VALUES ('bot', 'spam')")
    database.judge_cluster("ok", "哈哈")
    assert database.read_verdicts(by="author") == {"anna": "ok", "bot": "spam", "Bot": "ok"}
    assert database.read_column("SELECT author FROM suspect_accounts WHERE verdict = 'spam'") == [
        "bot"
    ]
    assert database.execute_sql("SELECT author, verdict FROM account_verdicts") == [("bot", "spam")]
    database.judge("none", authors=["bot"])
    assert database.read_verdicts(by="author")["bot"] == "ok"
    assert snapshot_active_verdicts(database.engine, make_date(1)).accounts.is_empty()


def test_note_is_kept_as_text(database):
    note = "'); DROP TABLE verdicts; -- %s 😀"
    record_verdicts(
        database.engine,
        "spam",
        Subjects(authors=["bot"]),
        moderator="审核员",
        note=note + "\0\ud83d",
    )
    assert database.execute_sql("SELECT moderator, note FROM verdicts") == [
        ("审核员", note + "\ufffd?")
    ]


def test_one_invalid_subject_records_nothing(database):
    database.load_clusters([ADVERT] * 2)
    trial = database.load_clusters([ADVERT] * 2, publish=False)
    [trial_cluster_id] = database.read_column(
        "SELECT cluster_id FROM run_clusters WHERE run_id = :r", r=trial
    )
    campaign_id = database.get_campaign_id(ADVERT)
    for subjects, message in [
        ({"campaign_ids": [campaign_id, 10**30]}, "no campaign 1000"),
        ({"campaign_ids": [campaign_id], "cluster_ids": [5]}, "no cluster 5"),
        ({"campaign_ids": [campaign_id], "cluster_ids": [trial_cluster_id]}, "in a trial"),
        ({"authors": [""]}, "1 to 512 characters"),
        ({}, "Name a campaign"),
    ]:
        with pytest.raises(MicroclustError, match=message):
            database.judge("spam", **subjects)
    assert database.execute_sql("SELECT * FROM verdicts") == []


def test_constraints_reject_an_invalid_insert(database):
    database.load_clusters([ADVERT] * 2)
    campaign_id = database.get_campaign_id(ADVERT)
    for values in [f"{campaign_id}, 'Spam'", f"{campaign_id + 1}, 'spam'", "NULL, 'spam'"]:
        with pytest.raises(DBAPIError):
            database.execute_sql(f"INSERT INTO verdicts (campaign_id, verdict) VALUES ({values})")
