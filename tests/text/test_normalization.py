from unittest.mock import patch

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from microclust.text import normalization
from microclust.text.normalization import fold_characters, normalize_authored_texts, normalize_texts


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("ＡＢＣ　１２３ Straße", "abc 123 strasse"),
        ("恭喜發財，萬事如意", "恭喜发财万事如意"),
        ("加\u200b微\u3164信\u2062号\ufeff", "加微信号"),
        ("fr\u200dee z\u0336a\u0336l\u0336go\u0336 café", "free zalgo cafe"),
        ('<a href="x">好看</a><br/>真的', "好看真的"),
        ("Tom &amp; Jerry&#39;s &amp;quot;day&amp;quot;&lt;br&gt;", "tom jerrys day"),
        ("a < b and c > d", "ab and cd"),
        ("回复@张三:说得对", "说得对"),
        ("回覆 ＠张三：说得对", "说得对"),
        ("@张三 @li_4 快来看", "快来看"),
        ("write to me@example.com", "write to me example com"),
        ("同意//@张三:别人的话//@李四:更早的话", "同意"),
        ("同意/@张三：别人的\n话", "同意"),
        ("好看[doge][笑cry][tv_点赞][2020]", "好看"),
        ("联系[13800000000]", "联系13800000000"),
        ("#今日话题# 我的看法", "我的看法"),
        ("#今日话题#[爱你]", "今日话题"),
        ("#1 fan of #music", "1 fan of music"),
        ("看 https://example.com/a?b=1 吧", "看httpsexamplecomab1吧"),
        ("Ⓠⓠ❶②🅥𝐱", "qq12vx"),
        ("加❤微·亻言", "加微信"),
        ("工丶资丨日ヽ结", "工资日结"),
        ("美女也好", "美女也好"),
        ("日赚5oo f.r.e.e", "日赚500 free"),
        ("ch*eck m_y cha❤️nn😀el,please", "check my channel please"),
        ("ｶﾞﾝﾊﾞﾚ", "ガンバレ"),
        ("\u1112\u1161\u11ab\u1100\u1173\u11af", "한글"),
        ("ПРИВЕТ, мир", "привет мир"),
        ("全1场1包1邮1啦", "全场包邮啦"),
        ("全3场8包1邮5送7好2礼", "全场包邮送好礼"),
        ("g7i7f7t7s", "gifts"),
        ("a1b2c3d4e5f6g", "a1b2c3d4e5f6g"),
        ("2026年5月3日8点5分", "2026年5月3日8点5分"),
        ("free#gift#cards#today", "free gift cards today"),
        ("#话题#看法#其他#补充", "看法补充"),
        ("厂家直@销价格最低", "厂家直销价格最低"),
        ("一直@销冠88", "一直"),
        ("好看^o^*#话题#", "好看o"),
        ("真好@人民日报", "真好"),
        ("一直@销售小王 你好", "一直你好"),
        ("get \u202etfig eerf\u202c now", "get free gift now"),
        ("\u202etfig \u202dfree\u202c teg\nnow", "get free gift now"),
        ("\u202eשלום עולם", "שלום עולם"),
        ("😀！[哈哈]", ""),
    ],
)
def test_normalization_removes_markup_symbols_and_obfuscation(raw, expected):
    assert normalize_texts(pl.Series([raw])).item() == expected


def test_authored_text_keeps_hashtags_and_mentions_without_quotations():
    texts = pl.Series(["好看#代购# @小店 真的//@张三:别人的话", "[quote]no[/quote] it&#39;s #fine"])
    assert normalize_authored_texts(texts).to_list() == ["好看代购小店真的", "its fine"]


def test_folding_keeps_punctuation_and_can_keep_case():
    texts = pl.Series(["網址：Bit.ly/Ab①"])
    assert fold_characters(texts).item() == "网址:bit.ly/ab1"
    assert fold_characters(texts, keep_case=True).item() == "网址:Bit.ly/Ab1"


@given(st.lists(st.text() | st.text("#@/:[]<>&; a1o亻言\u3164"), min_size=1))
def test_normalization_is_independent_of_other_rows(texts):
    assert normalize_texts(pl.Series(texts)).to_list() == [
        normalize_texts(pl.Series([text])).item() for text in texts
    ]


MARKUP_PARTS = [
    *"@＠#＃[]()<>&!: \n\u202e好a",
    *("回复", "//@甲:", "[哈哈]", "[IMG]", "[/img]", "[Quote]", "[/quote]", "](x)", "&gt; "),
]


@given(st.lists(st.lists(st.sampled_from(MARKUP_PARTS), max_size=8).map("".join), min_size=1))
def test_authorship_prefilter_does_not_change_the_result(texts):
    texts = pl.Series(texts)
    with patch.object(normalization, "AUTHORSHIP_MARKUP", ""):
        expected = normalize_authored_texts(texts)
    assert normalize_authored_texts(texts).equals(expected)
