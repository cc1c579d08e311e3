from datetime import UTC, datetime, timedelta
from itertools import product

import polars as pl

from microclust import cluster
from microclust.roles.originals import assign_copy_roles, find_copiers
from microclust.settings import MatchSettings
from tests.oracles import group_by_label

ADVERT = "招聘居家兼职，每天两小时，工资日结，无需押金，有意者加QQ 123450001"
COMPLAINT = f"{ADVERT} 我交了钱就被拉黑了"
REMARKS = [
    "看到最后那一段我真的哭了，小时候外婆也是这样等我放学的",
    "这首歌陪我熬过了考研最难的那个冬天",
]


def test_advert_and_commentary_are_separate_whichever_is_more_frequent():
    for advert_count, complaint_count in (5, 2), (2, 5):
        labels = cluster([ADVERT] * advert_count + [COMPLAINT] * complaint_count)
        assert group_by_label(labels) == {
            frozenset(range(advert_count)),
            frozenset(range(advert_count, 7)),
        }


def test_chained_grouping_ignores_roles():
    assert set(cluster([ADVERT, ADVERT, COMPLAINT], grouping="chained")) == {0}


def test_texts_of_one_variant_are_separated_by_a_payload_in_markup():
    remark = REMARKS[0]
    labels = cluster([remark, f"{remark} @小王", *[f"#加微信quan7788#{remark}"] * 3])
    assert labels.tolist() == [1, 1, 0, 0, 0]


def test_comment_that_pastes_two_adverts_does_not_join_them():
    first, second = (
        "招聘居家录入员时间自由工资日结想做的看我主页",
        "品牌手表工厂直发支持货到付款款式齐全欢迎咨询",
    )
    labels = cluster(
        [first, first + "哦", second, second + "呀", f"{first}，{second}"], threshold=0.3
    )
    assert group_by_label(labels) == {frozenset({0, 1}), frozenset({2, 3})}


def test_template_with_many_endings_stays_one_cluster():
    people, actions = (
        ["学生", "宝妈", "工人", "老师", "司机", "农民"],
        ["优先", "欢迎", "报名", "咨询", "参加"],
    )
    texts = [f"{ADVERT} {person}{action}" for person, action in product(people, actions)]
    assert set(cluster(texts)) == {0}


def find_copy_roles(postings):
    """`postings` are (author, remark index), in order of time."""
    start = datetime(2026, 3, 1, tzinfo=UTC)
    comments = pl.DataFrame(
        {
            "row": row,
            "family": index,
            "author": author,
            "posted_at": start + timedelta(minutes=row),
            "text": REMARKS[index],
        }
        for row, (author, index) in enumerate(postings)
    )
    copiers = find_copiers([comments.clear(), *comments.partition_by("family")], MatchSettings())
    return dict(assign_copy_roles(comments, copiers, MatchSettings()).iter_rows())


def test_earliest_comment_is_original_only_if_the_later_accounts_copy_other_texts_too():
    first_remark = [("fan", 0), ("bot", 0), ("robot", 0)]
    assert find_copy_roles([*first_remark, ("reader", 1), ("other", 1)]) == {}
    assert find_copy_roles([*first_remark, ("reader", 1), ("bot", 1), ("robot", 1)]) == dict(
        enumerate(["original", "copy", "copy"] * 2)
    )
