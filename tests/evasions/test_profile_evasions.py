"""Adverts in nicknames and profile links, and the staff column, through the whole pipeline."""

from datetime import date
from pathlib import Path

import polars as pl
import pytest

from microclust.moderation.verdict_subjects import Subjects
from microclust.moderation.verdicts import record_verdicts
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally

REMARK = "看到最后那一段我真的哭了，小时候外婆也是这样等我放学的"


@pytest.fixture
def database(sqlite_database):
    return sqlite_database


@pytest.fixture
def run_dump(database, tmp_path):
    def run(dump, day=1):
        if isinstance(dump, str):
            path = Path(__file__).with_name(dump)
        else:
            pl.DataFrame(dump).write_parquet(path := tmp_path / f"{day}.parquet")
        run_locally(str(path), database.engine, Settings(day=date(2026, 3, day)))

    return run


def test_advert_in_the_nickname_and_link_is_flagged(database, run_dump):
    run_dump("nickname_advert.csv")
    [(score, reasons)] = database.execute_sql("SELECT score, reasons FROM moderation_queue")
    assert score >= 50
    assert "https://example.com/vpn" in reasons
    assert database.read_column("SELECT DISTINCT value FROM comment_contacts") == ["example.com"]


def test_creator_who_thanks_everyone_is_not_flagged(database, run_dump):
    run_dump("creator_thanks.csv")
    assert database.read_column("SELECT score FROM moderation_queue") == [0]
    assert database.read_column("SELECT author FROM suspect_accounts") == []


def test_contacts_in_staff_comments_are_not_ranked_or_counted_on_later_nights(database, run_dump):
    texts = [f"{text}，加微信 help_8899" for text in ("订单有问题", "想要退换货", "发票还没收到")]
    run_dump({"user_id": [1] * 3, "is_staff": [True] * 3, "text": texts})
    assert database.read_column("SELECT value FROM suspect_contacts") == []
    run_dump({"user_id": [2], "is_staff": [False], "text": texts[:1]}, day=2)
    assert database.execute_sql("SELECT comments, days FROM suspect_contacts") == [(1, 1)]


def test_verdict_on_an_advertising_nickname_spares_the_same_text_by_others(database, run_dump):
    names = ["小雨", "兼职日结加微信job_8899", "阿明"]
    run_dump({"id": [1, 2, 3], "user_id": [11, 12, 13], "nickname": names, "text": [REMARK] * 3})
    [cluster_id] = database.read_column("SELECT cluster_id FROM moderation_queue WHERE score >= 50")
    record_verdicts(database.engine, "spam", Subjects(cluster_ids=[cluster_id]), moderator="mod")
    run_dump({"id": [4, 5], "user_id": [14, 15], "text": [REMARK] * 2}, day=2)
    deleted_ids = database.read_column(
        "SELECT comment_id FROM stored_comments WHERE verdict = 'spam'"
    )
    assert deleted_ids == ["2"]


def test_ordinary_profiles_are_no_evidence(database, run_dump):
    numbers = range(12)
    run_dump(
        {
            "user_id": [*numbers, 12, 13],
            "nickname": [
                *(f"用户1381234{number:04}" for number in numbers),
                "ann@example.net",
                "老王",
            ],
            "profile_url": [
                *(f"https://forum.example.org/u/{number}" for number in numbers),
                "https://weibo.com/u/123",
                "https://laowang-blog.net",
            ],
            "text": ["沙发"] * 14,
        }
    )
    assert database.read_column("SELECT score FROM moderation_queue") == [0]
    assert database.read_column("SELECT value FROM comment_contacts") == ["laowang-blog.net"]
