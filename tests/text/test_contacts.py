import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust.text.contacts import CONTACT_SCHEMA, extract_contacts

EXPECTED_CONTACTS = {
    # QQ
    "加QQ：123456789": "qq 123456789",
    "扣扣①②③④⑤⑥⑦⑧": "qq 12345678",
    "抠抠 壹贰叁肆伍陆柒捌玖": "qq 123456789",
    "企鹅號五二八八六七三一九": "qq 528867319",
    "🆀🆀 ❺❷❽❽❻❼❸": "qq 5288673",
    "Ⓠ Ⓠ 5 2 8 8 6 7 3 1": "qq 52886731",
    "ＱＱ５２８８６７３１": "qq 52886731",
    "客服Q-Q【5288--673190】": "qq 5288673190",
    "+q52886731一起玩": "qq 52886731",
    "QQ群号是 528867 100元包教": "qq 528867",
    "扣\u200b扣52\u316488\u206267\u200d31": "qq 52886731",
    "52886731（QQ）": "qq 52886731",
    "加裙 528❤867❤319": "qq 528867319",
    "qq5288673ok": "qq 5288673",
    "加我：52886731": "qq 52886731",
    "my qq is 52886731": "qq 52886731",
    # WeChat and Telegram
    "薇❤ abc_123": "wechat abc_123",
    "加微信：Sunny-Shop88详聊": "wechat sunny-shop88",
    "伽 徽 信 lucky777": "wechat lucky777",
    "加🅥 lucky777": "wechat lucky777",
    "請迦嶶、信了解：lucky777": "wechat lucky777",
    "微信 l u c k y 7 7": "wechat lucky77",
    "V信lucky777": "wechat lucky777",
    "vx:luckystar": "wechat luckystar",
    "V：lucky777": "wechat lucky777",
    "加微亻言 lucky777": "wechat lucky777",
    "咖\\/信；a3824999": "wechat a3824999",
    "wei xin lucky777": "wechat lucky777",
    "WeChat ID: lucky777": "wechat lucky777",
    "微信号 528867319": "wechat 528867319",
    "lucky777 是我的微信": "wechat lucky777",
    "Message me on Telegram @coin_mentor": "telegram coin_mentor",
    # Phones
    "13812345678": "phone 13812345678",
    "找王经理138-1234-5678": "phone 13812345678",
    "+86 138 1234 5678": "phone 13812345678",
    "幺三八一二三四五六七八": "phone 13812345678",
    "1.3.8.1.2.3.4.5.6.7.8": "phone 13812345678",
    "电话138OO138ooo": "phone 13800138000",
    "加微信13812345678abc": "phone 13812345678",
    "13812345678、13912345678": "phone 13812345678, phone 13912345678",
    "17,13812345678ok": "phone 13812345678",
    "2024 13812345678 88元": "phone 13812345678",
    "前台010-65551234": "phone 01065551234",
    "400-820-1234": "phone 4008201234",
    "联系电话2235551": "phone 2235551",
    "ring (202) 555-0143 today": "phone 2025550143",
    "WhatsApp +44 7700 900123": "phone 447700900123",
    "+44 7700900123": "phone 447700900123",
    "+1 (202) 555-0143": "phone 12025550143",
    # Domains
    "example点com": "domain example.com",
    "上 ｅｘａｍｐｌｅ。ｃｏｍ 看看": "domain example.com",
    "戳www點example點c0m領取": "domain example.com",
    "go to example dot com now": "domain example.com",
    "example(dot)net": "domain example.net",
    "example[.]org": "domain example.org",
    "w w w . example . com": "domain example.com",
    "e x a m p l e . c o m": "domain example.com",
    "exampledotcom": "domain example.com",
    "Visit Example. com!": "domain example.com",
    "https://a1.shop.Example.com.cn:8080/x?id=13812345678": "domain example.com.cn",
    "http://pills.invalid/buy": "domain pills.invalid",
    "http://trusted.example@evil.example/": "domain evil.example",
    "点：566999.cc": "domain 566999.cc",
    "ехаmрlе.соm": "domain example.com",
    "pills.co.cc": "domain pills.co.cc",
    "win88.me": "domain win88.me",
    "上 lucky.me 领取": "domain lucky.me",
    "see 192.0.2.7/app": "domain 192.0.2.7",
    "my-pills.blogspot.com": "domain my-pills.blogspot.com",
    # Shorteners and shared hosts
    "看http://t.cn/AbC123，快": "url t.cn/AbC123",
    "bit.ly\\AbC123?=random": "url bit.ly/AbC123",
    "bit. ly/ AbC123.": "url bit.ly/AbC123",
    "t点cn/AbC123": "url t.cn/AbC123",
    '<a href="http://m.youtube.com/watch?v=AbC&amp;si=x">': "url youtube.com/watch?v=AbC",
    "look /watch?v=XAbC123": "url youtube.com/watch?v=XAbC123",
    "shop123.taobao.com": "url shop123.taobao.com",
    # E-mail
    "Mail Jo.Doe@Example.com.": "email jo.doe@example.com",
    "发到52886731@qq.com": "email 52886731@qq.com",
    "jo (at) example (dot) com": "email jo@example.com",
    "jo at gmail dot com": "email jo@gmail.com",
    "look at example dot com": "domain example.com",
    "jo艾特example点com": "email jo@example.com",
    # Indirect keywords, hashtags and mentions
    "绿泡泡 lucky777": "wechat lucky777",
    "🛰️：lucky777": "wechat lucky777",
    "想了解的搜 lucky777": "wechat lucky777",
    "招聘部@QQ52886731": "qq 52886731",
    "好看 @代购QQ52886731 真的": "qq 52886731",
    "好看 #加微信lucky777# 真的": "wechat lucky777",
    "\u202e13768825QQ\u202c": "qq 52886731",
    # Bare hosts under any public suffix
    "win88.casino pays": "domain win88.casino",
    "try pills.co.za": "domain pills.co.za",
    "visit luckyspin.poker today": "domain luckyspin.poker",
    "visit luckyspin.bet today": "domain luckyspin.bet",
    "上 luckyspin.games 领取": "domain luckyspin.games",
    # A quotation that is the whole comment
    "[quote]QQ52886731[/quote]": "qq 52886731",
    # What follows a contact is not part of it
    "加QQ12345678一件代发": "qq 12345678",
    "QQ12345678三天见效": "qq 12345678",
    "加微信abc12345一手货源": "wechat abc12345",
    "电话13812345678一天三百": "phone 13812345678",
    "电话138123456七八详聊": "phone 13812345678",
    "加Q1234567，24小时在线": "qq 1234567",
    "加Q1234567，30天见效": "qq 1234567",
    "电话13812345678，200元起": "phone 13812345678",
    "仅需¥99,13812345678": "phone 13812345678",
    "加QQ:12345678,100%真实": "qq 12345678",
    # Several, and only the author's
    "QQ52886731 微信lucky777 example.com": "domain example.com, qq 52886731, wechat lucky777",
    "QQ52886731，QQ 5288 6731": "qq 52886731",
    "我的QQ52886731 //@小明:电话13812345678": "qq 52886731",
}

TEXTS_WITHOUT_CONTACTS = [
    "",
    "2013-05-28 13:00:12",
    "入住时间20080503-20080508",
    "QQ 2013-05-28 更新了",
    "电话 28.05.2013",
    "QQ2011很好用",
    "这辆QQ 35000元",
    "价格13812345678元",
    "售价13812345678，保持联系55555555，咨询 20240105",
    "￥13812345678",
    "15000000000",
    "1,381,234,567 views",
    "订单号：13812345678",
    "快递单号是13812345678",
    "order #13812345678",
    "JD13812345678",
    "身份证110101199003071234",
    "6222 1381 2345 6789 012",
    "23333333333 55555555555",
    "一二三四五六七八",
    "一群 100000 人",
    "av13812345",
    "微信iphone5版闪退",
    "微信 android 版",
    "wechat users love it",
    "Batman v Superman2016",
    "Zac + Vanessa, GTA V: Aliens, version2016",
    "[打call][2020][2020]",
    "赵薇 forever",
    "@qq52886731 你看",
    "回复@小薇:lucky777",
    "别打//@小明:加QQ52886731 example.com",
    "[quote=jo]see example.com[/quote] no thanks",
    "<blockquote>see example.com</blockquote> [quote]QQ52886731[/quote] no thanks",
    "[quote\n> see example.com\n[quote\n> QQ52886731\n",
    "> call 202-555-0143\nnever",
    "great song.me too",
    "version 3.14.15, 1.5ml, ASP.NET, setup.exe",
    "the dot com bubble",
    "linda música. com certeza",
    "有点累，三点半见",
    "http:",
    "un arc-en-ciel.je pense",
    "nice video.you rock, so good.love it",
    "打开 readme.md 和 backup2024.zip，运行 install.sh",
    "visit luckyspin.notasuffix",
    "搜 rtx4090，搜av170001，热搜 lucky777",
    "nice ![smile](https://example.com/a.png) [img]https://example.com/a.png[/img]",
    "[@jo](https://example.com/jo) hello",
    "Это сом. Сор, мусор 2013",
]


def format_contacts(texts):
    contacts = [[] for _ in texts]
    for index, kind, value in extract_contacts(pl.Series(texts, dtype=pl.String)).iter_rows():
        contacts[index].append(f"{kind} {value}")
    return [", ".join(row) for row in contacts]


def test_obfuscated_contacts_are_extracted_in_canonical_form():
    assert (
        dict(zip(EXPECTED_CONTACTS, format_contacts(list(EXPECTED_CONTACTS)), strict=True))
        == EXPECTED_CONTACTS
    )


def test_dates_prices_orders_and_quotations_are_not_contacts():
    contacts = zip(TEXTS_WITHOUT_CONTACTS, format_contacts(TEXTS_WITHOUT_CONTACTS), strict=True)
    assert {text: contact for text, contact in contacts if contact} == {}


@pytest.mark.parametrize("texts", [[], [None], ["你好"], ["12345"]])
def test_texts_without_contacts_give_an_empty_frame(texts):
    assert extract_contacts(pl.Series(texts)).equals(CONTACT_SCHEMA.to_frame())


def test_long_comment_yields_every_contact_with_truncated_values():
    numbers = [str(13812340000 + n) for n in range(5000)]
    contacts = extract_contacts(pl.Series(["，".join(numbers) + " t.cn/" + "a" * 40_000]))
    assert contacts.filter(kind="phone")["value"].to_list() == numbers
    assert contacts["value"].str.len_chars().max() == 255


@given(
    st.lists(st.sampled_from(range(10)), min_size=7, max_size=9),
    st.lists(st.sampled_from(["0123456789", "⓪①②③④⑤⑥⑦⑧⑨", "零壹贰叁肆伍陆柒捌玖"]), min_size=9),
    st.sampled_from(["", " ", "*", "~", "\u200b", "❤"]),
)
@settings(max_examples=25)
def test_mixed_digit_styles_normalize_to_one_number(digits, styles, separator):
    number = separator.join(
        ["5", *(style[digit] for digit, style in zip(digits, styles, strict=False))]
    )
    assert format_contacts([f"加扣扣{number}详聊"]) == [f"qq 5{''.join(map(str, digits))}"]


@pytest.mark.parametrize("filler", ["群@我 ", "❤", "call me on @us "])
def test_contacts_on_both_sides_of_a_long_gap_are_extracted(filler):
    text = f"微信lucky777_ {filler * 500}扣扣：52886731"
    assert format_contacts([text]) == ["qq 52886731, wechat lucky777_"]
