from itertools import product

import polars as pl
import pytest

from microclust.roles.contact_offers import mark_offered_contacts
from microclust.text.contacts import extract_contacts

MENTIONS = [
    "加了微信 abc_8899 交了三百块钱就再也没回过我",
    "有人加过微信 abc_8899 吗",
    "微信abc_8899是干什么的",
    "加微信 abc_8899，转完账人就消失了",
    "交了三百块，人就消失了，微信 abc_8899",
    "他让我加微信 abc_8899",
    "我妈给 13900002222 汇了两万",
    "13900002222 半夜三点还在给我打电话",
    "139-0000-2222 打过去是空号",
    "QQ 123450001 收钱不办事",
    "QQ 123450001 黑心商家",
    "黑心商家，大家擦亮眼睛，QQ 123450001",
    "还我血汗钱 QQ 123450001",
    "做兼职交了押金，现在联系不上，联系电话 13900002222",
    "在 shop-demo.com 买的鞋穿两天就开胶",
    "shop-demo.com 的客服永远不在线",
    "https://shop-demo.com/item?id=3 这个能买吗",
    "请问 QQ 123450001 是官方客服不",
    "怎么到处都是加微信 abc_8899",
    "加微信 abc_8899？想得美",
    "傻子才加微信 abc_8899",
    "不建议加微信 abc_8899",
    "我同学就是加微信 abc_8899 以后开始借网贷的",
    "微信 abc_8899 的东西质量很差",
    "离微信 abc_8899 远一点",
    "打 13900002222 三天无人接听",
    "订单一直不发，我的手机号是13900002222",
    "送外卖的态度极差，电话 13900002222",
    "求大神查一下 13900002222",
    "一三九零零零零二二二二收了钱就关机",
    "I sent 300 dollars to wechat abc_8899 and heard nothing back",
    "Has anyone tried shop-demo.com",
    "is shop-demo.com any good",
    "shop-demo.com charged my card twice",
    "Ordered in May, still waiting. shop-demo.com",
    "Worst shop ever: shop-demo.com",
    "My order from shop-demo.com came broken",
    "wechat abc_8899 owes me money",
    "Why would you add wechat abc_8899",
    "They told me to add wechat abc_8899",
    "Think twice before you visit shop-demo.com",
    "No refund and no reply from help@shop-demo.com",
    "shop-demo.com = thieves",
    "Thoughts on shop-demo.com?",
]

MENTIONS_IN_MARKUP = [
    "我被坑了五千块 #微信shua_7788#",
    "还我血汗钱 #微信shua_7788#",
    "有人认识吗 #微信shua_7788#",
    "#微信shua_7788# 这人是干嘛的？",
    "#抵制微信shua_7788#",
    "#微信shua_7788# 丧尽天良",
    "#别加微信shua_7788#",
    "#傻子才加微信shua_7788#",
    "#拒绝加微信shua_7788# 兼职要擦亮眼",
    "兼职害人 #拒绝加微信shua_7788#",
    "还我血汗钱 #优惠券加微信shua_7788#",
    "#优惠券加微信shua_7788# 这人是干嘛的？",
    'Give my money back <a href="http://luxwatch-demo.com">thieves</a>',
    '<a href="http://luxwatch-demo.com">Crooks</a>',
    "[url=http://luxwatch-demo.com]Terrible service[/url]",
]

MENTIONS_WITH_SALES_WORDS = [
    "兼职刷单全是陷阱，比如微信 shua_7788",
    "微信 shua_7788 专坑想做兼职的学生",
    "兼职刷单害人不浅，微信 shua_7788",
    "贷款利息高得吓人，QQ 123450001",
    "投资理财血本无归 QQ 123450001",
    "日结是幌子，押金才是目的，微信 shua_7788",
    "微信 shua_7788 批发劣质减肥药",
    "加微信 shua_7788，押金佣金全打水漂",
    "Everyone please report telegram @coin_king77 for crypto theft",
    "Crypto thief alert, zero profit, telegram @coin_king77",
    "Cheap junk, no free shipping, zero stars for luxwatch-demo.com",
    "Cheap plastic, no discount, useless coupon, luxwatch-demo.com",
    "My free shipping cost me 80 dollars at luxwatch-demo.com",
    "My designer watch cost me 80 dollars and broke, luxwatch-demo.com",
    "Cheap designer knockoffs, one star for luxwatch-demo.com",
    "Cheap designer junk at luxwatch-demo.com",
    "Work from home nightmare, telegram @coin_king77",
    "Bitcoin investment gone, telegram @coin_king77",
]

CITATIONS = [
    "Ordered a watch, received a brick. See luxwatch-demo.com",
    "Awful quality. Check luxwatch-demo.com",
    "Total ripoff, just search luxwatch-demo.com",
    "For a lesson in bad service, try luxwatch-demo.com",
    "质量差到家，详见 luxwatch-demo.com",
    "黑心商家，就在 luxwatch-demo.com",
]

OFFERS = [
    "加微信 abc_8899",
    "QQ 123450001",
    "代开发票 QQ 123450001",
    "QQ123450001 专业办理各类证件",
    "加微信abc_8899领取红包",
    "想赚零花钱的加我微信 abc_8899，不收任何费用",
    "还在为没钱发愁吗？加微信 abc_8899",
    "我上个月瘦了二十斤，想了解的加v：abc_8899",
    "这首歌陪我走过了高三那年 加微信 abc_8899",
    "#领券加微信abc_8899#他唱得我都哭了",
    "#优惠券加微信quan7788#这首歌陪我走过了高三那年",
    "好听 #加微信abc_8899#",
    '<a href="http://shop-demo.com">Click here</a>',
    "Designer bags for sale, see shop-demo.com",
    "招打字员，日结，薇信：abc_8899",
    "黑户可贷，不看征信，电话 139 0000 2222",
    "自家果园的橙子十斤包邮 13900002222",
    "有需要的联系13900002222，非诚勿扰",
    "高清全集都在 https://shop-demo.com/watch?id=3",
    "驾照消分，全国可办，扣扣123450001",
    "考研资料全套，加Q 123450001 备注考研",
    "低价出会员，电话一三九零零零零二二二二",
    "新店开业，详询 13900002222",
    "➕微信 abc_8899 看更多",
    "Add wechat abc_8899",
    "Need cash today? Add me on wechat abc_8899",
    "I made 9000 in two weeks. Visit shop-demo.com",
    "Cheap designer bags, today only at shop-demo.com",
    "shop-demo.com free skins, today only",
    "Essays written overnight, email us at help@shop-demo.com",
    "Call +1 415 555 0134 for a free quote",
    "Loans with no credit check, wechat abc_8899",
]


def list_offers(texts):
    comments = pl.DataFrame({"text": texts}).with_row_index("row")
    contacts = extract_contacts(comments["text"]).rename({"index": "row"})
    assert set(comments["text"][contacts["row"]]) == set(texts)
    rows = mark_offered_contacts(contacts, comments).filter("is_offered")["row"]
    return comments["text"][rows.unique().sort()].to_list()


@pytest.mark.parametrize("other_texts", [[], OFFERS])
def test_complaints_and_questions_do_not_offer_their_contact(other_texts):
    assert list_offers(MENTIONS + other_texts) == other_texts


@pytest.mark.parametrize("texts", [MENTIONS_IN_MARKUP, MENTIONS_WITH_SALES_WORDS, CITATIONS])
def test_markup_sales_words_and_citations_are_insufficient_for_an_offer(texts):
    assert list_offers(texts) == []


def test_testimonials_offer_their_contact_only_if_they_share_a_template():
    slots = ["辞职以后", "带娃的空当"], ["试了一周", "跟着做了几天"], ["房租够了", "账户红了"]
    testimonials = ["，".join([*clauses, "微信 abc_8899"]) for clauses in product(*slots)]
    complaint = "试了一周，本金全搭进去了，人也找不到，微信 abc_8899"
    assert list_offers([*testimonials, complaint, complaint]) == testimonials
    assert list_offers(testimonials[:2]) == []


def test_contact_outside_the_text_is_offered_by_the_profile():
    comments = pl.DataFrame({"row": [1], "text": ["他怎么还没更新？"]})
    contacts = pl.DataFrame({"row": [1], "value": ["abc_8899"]})
    assert mark_offered_contacts(contacts, comments)["is_offered"].to_list() == [True]
