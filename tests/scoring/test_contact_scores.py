from datetime import date
from random import Random

import polars as pl
import pytest

from microclust.scoring.contact_scores import CONTACT_USE_SCHEMA, score_contacts
from microclust.settings import Settings

APPEAL = "寻人：老人昨天走失，请好心人拨打免费咨询热线"
ADVERT = "全场特价包邮，欢迎选购"


def build_uses(count, kind="wechat", value="abc_8899", day=28, **columns):
    """Return `count` uses, each by its own author and in its own words. Day 28 is the run's."""
    return [
        {
            "kind": kind,
            "value": value,
            "day": date(2026, 3, day),
            "author": f"user {day}.{index}",
            "text": "今天天气不错",
            "variant": 1000 * day + index,
            "family": None,
            "role": "payload",
            "exclusion": None,
            "verdict": None,
        }
        | columns
        for index in range(count)
    ]


def score_uses(uses, **settings):
    return score_contacts(
        [pl.DataFrame(batch, CONTACT_USE_SCHEMA) for batch in (uses[::2], uses[1::2])],
        Settings(day=date(2026, 3, 28), **settings),
    )


def test_chat_id_reaches_50_in_three_wordings():
    assert score_uses(build_uses(1))["score"].item() < 50
    assert score_uses(build_uses(3))["score"].item() >= 50


def test_counts_and_reasons_cover_earlier_nights():
    [row] = score_uses(build_uses(2) + build_uses(3, day=20, author="seller")).to_dicts()
    assert (row["comments"], row["authors"], row["days"]) == (5, 3, 2)
    assert row["reasons"] == "in 5 comments by 3 accounts; in 5 different wordings; on 2 days"


def test_near_copies_are_one_wording():
    near_copies = score_uses(build_uses(8, family=1))
    assert "wordings" not in near_copies["reasons"].item()
    assert near_copies["score"].item() < score_uses(build_uses(8))["score"].item()


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("domain", "news.example", "这篇报道值得一读"),
        ("url", "bit.ly/abc", "这篇报道值得一读"),
        ("phone", "13900001111", APPEAL),
        ("qq", "12345678", APPEAL),
    ],
)
def test_news_link_or_appeal_stays_under_50_at_any_scale(kind, value, text):
    uses = [use for day in range(1, 29) for use in build_uses(200, kind, value, day, text=text)]
    assert score_uses(uses)["score"].item() < 50


@pytest.mark.parametrize("evidence", [{"text": ADVERT}, {"verdict": "spam"}])
def test_link_reaches_50_with_sales_phrases_or_spam_verdicts(evidence):
    uses = build_uses(1, "domain", "shop.example")
    uses += build_uses(2, "domain", "shop.example", day=27, **evidence)
    assert score_uses(uses)["score"].item() >= 50


@pytest.mark.parametrize(
    "columns",
    [{"role": "commentary"}, {"exclusion": "commentary"}, {"verdict": "ok"}, {"author": "support"}],
)
def test_commentary_ok_comments_and_allowed_authors_are_not_counted(columns):
    ignored, settings = build_uses(9, **columns), {"allow_authors": ["support"]}
    assert score_uses(ignored + build_uses(1), **settings)["comments"].to_list() == [1]
    assert score_uses(ignored + build_uses(1, day=27), **settings).is_empty()


@pytest.mark.parametrize("domain", ["mine.example", "city.gov.cn", "youtube.com"])
def test_allowed_official_and_platform_hosts_are_not_listed(domain):
    assert score_uses(build_uses(9, "domain", domain), allow_domains=["mine.example"]).is_empty()


def test_shared_names_are_not_authors():
    assert score_uses(build_uses(4, author="匿名用户"))["authors"].item() == 0


def test_scores_are_independent_of_row_order():
    uses = build_uses(5, family=1) + build_uses(4, day=3, text=ADVERT)
    uses += build_uses(6, "phone", "13900001111", text=APPEAL)
    assert score_uses(uses).equals(score_uses(Random(0).sample(uses, len(uses))))
