import polars as pl
import pytest

from microclust.moderation.verdict_matching import build_role_exclusion
from microclust.roles.comparison import compare_roles
from microclust.roles.profiles import classify_texts
from microclust.settings import PhraseSettings

ADVERT = "招聘居家兼职，每天两小时，工资日结，无需押金，有意者加QQ 123450001"
ENGLISH_ADVERT = "I made 4,800 dollars last week from my sofa, and you can start at sofacash.com"
REMARK = "看到最后那一段我真的哭了，小时候外婆也是这样等我放学的"
APPEAL = "寻人启事，八岁男孩昨天下午在公园门口走失，见到的好心人请打电话13812345678"


def find_exclusions(texts, reference, verdict="spam", **settings):
    """Return, by text, why `verdict` on `reference` does not reach it."""
    references = pl.Series([reference] * len(texts))
    comparisons = compare_roles(pl.Series(texts), references, PhraseSettings(**settings))
    exclusions = comparisons.with_columns(verdict=pl.lit(verdict)).select(build_role_exclusion())
    return dict(zip(texts, exclusions.to_series(), strict=True))


@pytest.mark.parametrize("advert", [ADVERT, ENGLISH_ADVERT], ids=["chinese", "english"])
def test_words_added_to_an_advert_are_commentary(advert):
    frames = [
        "骗子！别信：{}",
        "管理员删一下：“{}”",
        "{} 我交了钱就被拉黑了",
        "{} 真烦",
        "{}，这也有人信？",
        "又是这个 {}",
        "> {}\n写得还挺押韵",
        "[quote=someone]{}[/quote]请问能管管吗",
        "<blockquote>{}</blockquote> nobody cares",
        "{} yeah right",
        "sure buddy: {}",
        "{} ini penipuan",
        "{} это мошенники",
        "#骗子# {}",
        "#举报#{}",
        "{} #谨防诈骗#",
        "{} @上海网警",
        "@管理员 {}",
        "@moderator {}",
        "{} @mods",
        "@site_admin {}",
    ]
    texts = [frame.format(advert) for frame in frames]
    assert find_exclusions(texts, advert) == dict.fromkeys(texts, "commentary")


@pytest.mark.parametrize(
    ("advert", "old", "new"),
    [
        (ADVERT, "无需", "需要"),
        (ADVERT, "工资日结", "工资不日结"),
        (ADVERT, "招聘", "不招聘"),
        (ENGLISH_ADVERT, "I made", "I never made"),
        (ENGLISH_ADVERT, "can start", "can't start"),
    ],
    ids=str,
)
def test_negated_advert_is_commentary(advert, old, new):
    text = advert.replace(old, new)
    assert find_exclusions([text], advert) == {text: "commentary"}


def test_commentary_is_recognized_against_a_copy_with_a_random_tail():
    texts = [f"{ADVERT} 笑死", f"{ADVERT} seriously?"]
    assert find_exclusions(texts, f"{ADVERT} xK3") == dict.fromkeys(texts, "commentary")


def test_noise_does_not_change_the_role():
    texts = [
        *(ADVERT + tail for tail in ["哦", "啊啊", "谢谢", " xk3j9", "犇鼐桀", "[微笑]", " @小王"]),
        "招❤聘居家jian zhi，每夭两小时，工姿日结，无需押金，有意者加扣扣①②③④⑤⓪⓪⓪①",
        ADVERT.replace("QQ 123450001", "微信 abc_8899"),
        *(
            frame.format(ADVERT)
            for frame in [
                "#暑假#{}",
                "回复@管理员:{}",
                "/@a:{}",
                "//@a:{}//@b:哈",
                "“{}”",
                "[quote]{}[/quote]",
            ]
        ),
    ]
    assert find_exclusions(texts, ADVERT) == dict.fromkeys(texts)


@pytest.mark.parametrize(
    "frame",
    [
        "{} 加微信 abc_8899",
        "#优惠券加微信quan7788#{}",
        "#内部优惠#{}",
        "{} @看我主页",
        '<a href="http://quan7788.com">{}</a>',
    ],
    ids=ascii,
)
def test_payload_separates_a_remark_in_both_directions(frame):
    copy = frame.format(REMARK)
    assert find_exclusions([REMARK], copy) == {REMARK: "payload_removed"}
    assert find_exclusions([copy], REMARK, "ok") == {copy: "payload_added"}


def test_spam_on_an_unrecognized_addition_does_not_reach_the_bare_remark():
    assert find_exclusions([REMARK], f"{REMARK} 快来我直播间看看") == {REMARK: "reworded"}
    assert find_exclusions([REMARK], f"#深夜电台#{REMARK}") == {REMARK: "payload_removed"}


def test_shortened_advert_inherits_spam_but_not_ok():
    shortened = ADVERT.replace("无需押金，", "")
    assert find_exclusions([shortened], ADVERT) == {shortened: None}
    assert find_exclusions([ADVERT], f"{ADVERT} 我交了钱就被拉黑了", "ok") == {ADVERT: "reworded"}


def test_appeal_with_another_phone_number_is_not_the_same_appeal():
    scam = APPEAL.replace("13812345678", "15900770066")
    assert find_exclusions([APPEAL], scam) == {APPEAL: "payload_added"}


def test_site_phrases_are_payload():
    text = f"{REMARK} @内部渠道"
    assert find_exclusions([text], REMARK, "ok") == {text: None}
    assert find_exclusions([text], REMARK, "ok", phrases=["内部渠道"]) == {text: "payload_added"}


def test_single_text_is_classified_by_payload_warning_and_quotation():
    roles = {
        REMARK: "plain",
        ADVERT: "payload",
        f"“{ADVERT}”": "payload",
        f"“{REMARK}” 加微信 abc_8899": "payload",
        f"“{ADVERT}”天天都是这一句": "commentary",
        "大家小心，QQ 123450001 是骗子": "commentary",
        f"{ADVERT} 这也太离谱了": "commentary",
        f"lol, {ENGLISH_ADVERT}": "commentary",
        f"{ADVERT}，假一赔十": "payload",
        "": "plain",
    }
    assert classify_texts(pl.Series(list(roles)), PhraseSettings()).to_list() == [*roles.values()]


def test_rotating_to_a_contact_that_the_extractor_misses_keeps_the_role():
    advert = "本店长期供应各类时令水果，整箱起送，{}"
    texts = [advert.format(contact) for contact in ["位❤mtgn123", "电hua15840070974", "хnсh肆贰零"]]
    assert find_exclusions(texts, advert.format("加微信 abc_8899")) == dict.fromkeys(texts)
