"""Moderation scenarios, from dump to delete list, through the whole pipeline."""

from datetime import datetime, timedelta
from pathlib import Path

import pytest

from microclust.errors import ConflictError, MicroclustError
from microclust.moderation.verdict_conflicts import VerdictConflictError
from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts, undo_verdicts
from microclust.runs.publishing import publish_run
from microclust.store.views import FLAGGED_SCORE
from tests.support.database_fixtures import on_sqlite
from tests.support.run_builders import DRIFT, CommentSpec, make_date

ADVERT = "本公司长期代开各类正规发票点数优惠验证后付款欢迎咨询 QQ 123450001"
REMARK = "这首歌陪我走过了高三那年最难熬的每一个夜晚真怀念啊"
SHORT_ADVERT = "看我主页有福利"
UNRELATED = "今天下午的比赛实在是太精彩了没想到最后一分钟还能绝杀"
IDS_TO_DELETE = (Path(__file__).parents[2] / "include/sql/ids_to_delete.sql").read_text()


def build_rows(text, count=1, prefix="user", **columns):
    """Return `count` comments by different accounts, each of which is named like its comment."""
    names = [f"{prefix}{index}" for index in range(count)]
    return [{"id": name, "author": name, "text": text} | columns for name in names]


def collect_ids(rows):
    return {row["id"] for row in rows}


def read_deleted_ids(database, day=1):
    query = "SELECT comment_id FROM stored_comments WHERE day = :day AND verdict = 'spam'"
    return set(database.read_column(query, day=str(make_date(day))))


def read_queued_ids(database, day):
    query = (
        "SELECT comment_id FROM clustered_comments "
        "WHERE day = :day AND verdict IS NULL AND score >= :score"
    )
    return set(database.read_column(query, day=str(make_date(day)), score=FLAGGED_SCORE))


def judge_cluster_of(database, verdict, comment_id, day=1):
    query = "SELECT cluster_id FROM clustered_comments WHERE day = :day AND comment_id = :id"
    cluster_ids = database.read_column(query, day=str(make_date(day)), id=comment_id)
    return database.judge(verdict, cluster_ids=cluster_ids).verdict_ids


def test_ok_on_a_warning_leaves_the_quoted_advert_deleted(database):
    adverts = build_rows(ADVERT, 3)
    database.run_pipeline(adverts)
    database.judge_cluster("spam", ADVERT)
    database.run_pipeline(build_rows(f"骗子！别信：{ADVERT}", 3, "reader"), day=2)
    judge_cluster_of(database, "ok", "reader0", day=2)
    database.run_pipeline(adverts, day=3)
    deleted = [read_deleted_ids(database, day) for day in (1, 2, 3)]
    assert deleted == [collect_ids(adverts), set(), collect_ids(adverts)]


def test_spam_on_a_remark_with_a_contact_spares_the_remark(database):
    database.run_pipeline(build_rows(REMARK, 30, "fan"))
    database.judge_cluster("ok", REMARK)
    bots = build_rows(f"{REMARK} 加微信 abc_8899", 5, "bot")
    database.run_pipeline(bots, day=2)
    judge_cluster_of(database, "spam", "bot0", day=2)
    database.run_pipeline(build_rows(REMARK, 10, "newcomer"), day=3)
    deleted = [read_deleted_ids(database, day) for day in (1, 2, 3)]
    assert deleted == [set(), collect_ids(bots), set()]
    assert database.read_verdicts(3) == {REMARK: "ok"}


@on_sqlite
def test_payload_in_a_hashtag_separates_copies_from_the_remark(database):
    bots = build_rows(f"#优惠券加微信quan7788#{REMARK}", 3, "bot")
    database.run_pipeline(build_rows(REMARK) + bots)
    judge_cluster_of(database, "spam", "bot0")
    database.run_pipeline(build_rows(REMARK, prefix="fan"), day=2)
    assert [read_deleted_ids(database, day) for day in (1, 2)] == [collect_ids(bots), set()]


@on_sqlite
@pytest.mark.parametrize("includes_families", [False, True])
def test_commentary_on_an_advert_is_not_deleted(database, includes_families):
    adverts = build_rows(ADVERT, 20, "bot")
    commentary = [
        f"管理员删一下：“{ADVERT}”",
        f"{ADVERT} 我交了钱就被拉黑了",
        f"<blockquote>{ADVERT}</blockquote> nobody cares",
        ADVERT.replace("长期", "从不"),
    ]
    rows = adverts + [
        row for index, text in enumerate(commentary) for row in build_rows(text, 1, f"r{index}-")
    ]
    database.run_pipeline(rows)
    campaign_id = database.get_campaign_id(ADVERT)
    database.judge("spam", campaign_ids=[campaign_id], includes_families=includes_families)
    database.run_pipeline(rows, day=2)
    assert [read_deleted_ids(database, day) for day in (1, 2)] == [collect_ids(adverts)] * 2


@on_sqlite
def test_advert_disguised_as_commentary_is_deleted_or_queued(database):
    database.run_pipeline(build_rows(ADVERT, 3))
    database.judge_cluster("spam", ADVERT)
    rows = build_rows(f"{ADVERT}，当心错过", 200, "a") + build_rows(f"/@a:{ADVERT}", 200, "b")
    database.run_pipeline(rows, day=2)
    assert read_deleted_ids(database, 2) | read_queued_ids(database, 2) == collect_ids(rows)


@on_sqlite
def test_lone_payload_added_to_an_ok_remark_is_queued(database):
    database.run_pipeline(build_rows(REMARK, 3))
    database.judge_cluster("ok", REMARK)
    database.run_pipeline(build_rows(f"{REMARK} 捐款加微信 fund66"), day=2)
    assert read_queued_ids(database, 2) == {"user0"}


def test_direct_verdict_without_authors_survives_a_rerun(database):
    rows = [{"id": str(index), "text": SHORT_ADVERT} for index in range(41)]
    database.run_pipeline(rows[:40])
    database.judge_cluster("spam", SHORT_ADVERT)
    database.run_pipeline(rows)
    assert read_deleted_ids(database) >= collect_ids(rows[:40])


def test_direct_verdict_without_ids_survives_shifted_row_numbers(database):
    rows = [{"author": f"user{index}", "text": SHORT_ADVERT} for index in range(3)]
    database.run_pipeline(rows)
    database.judge_cluster("spam", SHORT_ADVERT)
    database.run_pipeline([{"author": "reader", "text": UNRELATED}, *rows])
    assert read_deleted_ids(database) == {"2", "3", "4"}


def test_publishing_a_trial_keeps_comments_that_were_judged_since(database):
    rows = build_rows(DRIFT[0], 3) + build_rows(DRIFT[1], 1, "variant")
    database.run_pipeline(rows)
    trial_id = database.run_pipeline(rows, threshold=0.95, publish=False)
    judge_cluster_of(database, "spam", "user0")
    assert read_deleted_ids(database) == collect_ids(rows)
    publish_run(database.engine, trial_id)
    assert read_deleted_ids(database) == collect_ids(rows)


def test_publishing_a_trial_keeps_comments_whose_verdict_was_reactivated_since(database):
    rows = build_rows(UNRELATED, prefix="bot") + build_rows(REMARK, 2)
    database.judge("spam", authors=["bot0"])
    database.run_pipeline(rows)
    withdrawal = database.judge("none", authors=["bot0"])
    trial_id = database.run_pipeline(rows, publish=False)
    undo_verdicts(database.engine, withdrawal.verdict_ids, moderator="mod")
    publish_run(database.engine, trial_id)
    assert read_deleted_ids(database) == {"bot0"}


def test_verdict_covers_a_match_in_another_cluster_at_once(database):
    database.run_pipeline(build_rows(DRIFT[0], 2, "a"))
    database.run_pipeline(build_rows(DRIFT[1], 1, "middle") + build_rows(DRIFT[2], 9, "b"), day=2)
    database.judge_cluster("spam", DRIFT[0])
    assert read_deleted_ids(database, 2) == {"middle0"}


def test_undo_reveals_the_next_closest_verdict(database):
    database.run_pipeline(build_rows(DRIFT[0], 2, "a") + build_rows(DRIFT[2], 2, "b"))
    database.judge_cluster("spam", DRIFT[0])
    ok_ids = database.judge_cluster("ok", DRIFT[2])
    database.run_pipeline(build_rows(DRIFT[1], 2), day=2)
    assert database.read_verdicts(2) == {DRIFT[1]: "ok"}
    undo_verdicts(database.engine, ok_ids, moderator="mod")
    assert database.read_verdicts(2) == {DRIFT[1]: "spam"}


def test_account_verdict_reaches_lone_comments_on_both_nights(database):
    flood = build_rows(ADVERT, 8, author="seller")
    lone = build_rows(UNRELATED, prefix="lone", author="seller")
    database.run_pipeline(flood + lone + build_rows(REMARK, 2, "fan"))
    database.judge("spam", authors=["seller"])
    database.run_pipeline(lone + build_rows(REMARK, 2, "fan"), day=2)
    assert [read_deleted_ids(database, day) for day in (1, 2)] == [
        collect_ids(flood + lone),
        {"lone0"},
    ]


def test_shared_name_is_not_an_account(database):
    rows = build_rows(REMARK, 3, author="匿名用户")
    database.run_pipeline(rows)
    with pytest.raises(MicroclustError, match="many people share"):
        database.judge("spam", authors=["匿名用户"])
    database.execute_sql("INSERT INTO verdicts (author, verdict) VALUES ('匿名用户', 'spam')")
    assert read_deleted_ids(database) == set()
    database.run_pipeline(rows, day=2)
    assert read_deleted_ids(database, 1) == read_deleted_ids(database, 2) == set()


def test_row_number_of_a_comment_without_an_id_is_not_listed_for_deletion(database):
    rows = build_rows(ADVERT, 2) + build_rows(ADVERT, 1, "bot", id=None)
    database.run_pipeline(rows + build_rows(REMARK, 1, "fan", id="3") + build_rows(REMARK, 1, "x"))
    database.judge_cluster("spam", ADVERT)
    assert database.read_column(IDS_TO_DELETE) == ["user0", "user1"]
    assert database.read_verdicts(by="author")["fan0"] is None


def test_ok_on_one_comment_restores_only_that_comment(database):
    rows = build_rows(ADVERT, 3)
    database.run_pipeline(rows)
    database.judge_cluster("spam", ADVERT)
    report = database.judge("ok", comment_ids=["user1"])
    assert report.changes == [(make_date(1), "ok", 1)]
    assert read_deleted_ids(database) == {"user0", "user2"}
    database.run_pipeline(rows)
    assert read_deleted_ids(database) == {"user0", "user2"}


@on_sqlite
def test_campaign_id_from_an_earlier_queue_does_not_reach_the_plain_remark(database):
    bots = build_rows(f"{REMARK} 加微信 abc_8899", 5, "bot")
    database.run_pipeline(bots)
    campaign_id = database.get_campaign_id(bots[0]["text"])
    database.run_pipeline(build_rows(REMARK, 30, "fan"), day=2)
    database.judge("spam", campaign_ids=[campaign_id])
    assert [read_deleted_ids(database, day) for day in (1, 2)] == [collect_ids(bots), set()]


@on_sqlite
def test_campaign_whose_text_changed_since_the_last_queue_needs_a_day(database):
    database.run_pipeline(build_rows(DRIFT[0], 3) + build_rows(DRIFT[1], 1, "middle"))
    database.run_pipeline(build_rows(DRIFT[1], 1, "middle") + build_rows(DRIFT[2], 9), day=2)
    [campaign_id] = database.read_column("SELECT DISTINCT campaign_id FROM moderation_queue")
    sample_texts = database.read_column("SELECT sample_text FROM moderation_queue ORDER BY day")
    assert sample_texts == [DRIFT[0], DRIFT[2]]
    with pytest.raises(ConflictError, match="--day"):
        database.judge("spam", campaign_ids=[campaign_id])
    database.judge("spam", campaign_ids=[campaign_id], day=make_date(1))
    assert read_deleted_ids(database, 2) == {"middle0"}


@pytest.mark.parametrize("subject", ["cluster_ids", "authors", "contacts", "comment_ids"])
def test_second_moderator_must_confirm_a_different_verdict(database, subject):
    rows = build_rows(ADVERT, 3, qq="123450001")
    database.load_clusters([CommentSpec(**row) for row in rows])
    names = {"cluster_ids": database.read_cluster("cluster_id", ADVERT), "contacts": "123450001"}
    subjects = Subjects(**{subject: [names.get(subject, "user0")]})

    def judge(verdict, moderator, last_seen_id):
        return record_verdicts(
            database.engine,
            verdict,
            subjects,
            moderator=moderator,
            last_seen_verdict_id=last_seen_id,
        )

    [first_id] = judge("ok", "first", 0).verdict_ids
    with pytest.raises(VerdictConflictError, match="first has judged this ok") as error:
        judge("spam", "second", 0)
    assert error.value.verdict_id == first_id
    assert read_deleted_ids(database) == set()
    assert judge("spam", "second", first_id).superseded_ids == [first_id]
    assert "user0" in read_deleted_ids(database)


@on_sqlite
def test_comment_that_pastes_two_adverts_does_not_merge_their_clusters(database):
    jobs = "招聘居家录入员时间自由工资日结想做的看我主页"
    watches = "品牌手表工厂直发支持货到付款款式齐全欢迎咨询"
    texts = [jobs, f"{jobs}哦", watches, f"{watches}呀", f"{jobs}，{watches}"]
    rows = [row for index, text in enumerate(texts) for row in build_rows(text, 1, f"{index}-")]
    database.run_pipeline(rows, threshold=0.3)
    cluster_ids = dict(database.execute_sql("SELECT text, cluster_id FROM clustered_comments"))
    assert cluster_ids[jobs] == cluster_ids[f"{jobs}哦"] != cluster_ids[watches]
    assert cluster_ids[watches] == cluster_ids[f"{watches}呀"]


@on_sqlite
def test_spam_on_copies_spares_the_original_and_later_authors(database):
    start = datetime.fromisoformat("2026-03-01T08:00:00Z")
    rows = []
    for name, text in ("song", REMARK), ("match", UNRELATED):
        rows += build_rows(text, 1, f"{name}-author", time=start)
        copies = build_rows(text, 3, "bot", time=start + timedelta(hours=1))
        rows += [row | {"id": f"{name}-{row['id']}"} for row in copies]
    database.run_pipeline(rows)
    judge_cluster_of(database, "spam", "song-bot0")
    database.run_pipeline(build_rows(REMARK, 2, "fan") + build_rows(REMARK, 1, "bot"), day=2)
    assert read_deleted_ids(database, 1) == {"song-bot0", "song-bot1", "song-bot2"}
    assert read_deleted_ids(database, 2) == {"bot0"}


@on_sqlite
def test_spam_on_repeats_of_one_remark_spares_the_original_and_later_authors(database):
    start = datetime.fromisoformat("2026-03-01T08:00:00Z")
    repeats = build_rows(REMARK, 8, "repeat", time=start + timedelta(hours=1))
    repeats = [row | {"author": f"bot{index % 2}"} for index, row in enumerate(repeats)]
    database.run_pipeline(build_rows(REMARK, 1, "author", time=start) + repeats)
    judge_cluster_of(database, "spam", "repeat0")
    database.run_pipeline(build_rows(REMARK, 1, "fan"), day=2)
    assert [read_deleted_ids(database, day) for day in (1, 2)] == [collect_ids(repeats), set()]


@on_sqlite
def test_report_in_a_hashtag_neither_inherits_spam_nor_whitelists_the_advert(database):
    adverts = build_rows(ADVERT, 5, "bot")
    database.run_pipeline(adverts)
    judge_cluster_of(database, "spam", "bot0")
    reports = build_rows(f"#举报#{ADVERT}", 2, "tag") + build_rows(f"@管理员 {ADVERT}", 1, "call")
    database.run_pipeline(reports, day=2)
    assert read_deleted_ids(database, 2) == set()
    judge_cluster_of(database, "ok", "tag0", day=2)
    database.run_pipeline(adverts, day=3)
    assert [read_deleted_ids(database, day) for day in (1, 3)] == [collect_ids(adverts)] * 2
