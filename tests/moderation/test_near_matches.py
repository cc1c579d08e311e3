"""An advert that a spam verdict does not cover, but that resembles its text, is queued."""

from tests.moderation.test_scenarios import (
    REMARK,
    build_rows,
    on_sqlite,
    read_deleted_ids,
    read_queued_ids,
)

ADVERTS = [
    "新店开业全场商品一律五折，进店就送精美礼品，数量有限先到先得，欢迎选购",
    "Earn money from home with our simple program and get paid every single week, sign up now",
    "注册即送八十八元彩金，捕鱼牛牛斗地主应有尽有，提现秒到账",
    f"{REMARK} 加微信 abc_8899",
]
REWORDINGS = [
    "新铺开张全场商品一律半价，进店就送漂亮礼物，数量有限先到先得，恭候惠顾",
    "新店开业全场商品一律五折，进店就送精美礼品，数量有限先到先得，期待惠顾",
    "Gain income at home with our easy program and get paid every single week, enroll today",
    "柱卌即送八十八元采今，埔鲸妞妞斗地主应有尽有，堤现妙倒帐",
]


@on_sqlite
def test_spun_and_heavily_disguised_adverts_are_queued(database):
    database.run_pipeline(
        [row for index, text in enumerate(ADVERTS) for row in build_rows(text, 3, f"bot{index}-")]
    )
    database.judge("spam", cluster_ids=database.read_column("SELECT cluster_id FROM clusters"))
    rewordings = [build_rows(text, 1, f"spun{index}-")[0] for index, text in enumerate(REWORDINGS)]
    remarks = build_rows(REMARK, 1, "fan") + build_rows(REMARK[:14], 1, "listener")
    database.run_pipeline(rewordings + remarks, day=2)
    handled_ids = read_queued_ids(database, 2) | read_deleted_ids(database, 2)
    assert handled_ids == {row["id"] for row in rewordings}
