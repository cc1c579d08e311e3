"""A day that has both audit populations."""

import random

ADVERT = "无抵押小额贷款，当天放款，不看征信，详情加微信 demo_loan88"
ADVERT_COUNT = 10
REMARK_COUNT = 30
_CHARACTERS = "山水风云花鸟鱼虫春夏秋冬江河湖海日月星辰松竹梅兰琴棋书画"


def build_audit_rows():
    """Copies of `ADVERT`, then unrelated remarks that a run has no reason to store."""
    generator = random.Random(0)
    remarks = ["".join(generator.sample(_CHARACTERS, 14)) for _ in range(REMARK_COUNT)]
    return [
        {"id": f"id-{index}", "author": f"author{index}", "text": text}
        for index, text in enumerate([ADVERT] * ADVERT_COUNT + remarks)
    ]


def load_audited_day(database):
    """Load a day 2 on which `ADVERT` is spam automatically. Each of its samples has 4 comments."""
    database.load_clusters([ADVERT] * 2)
    database.judge_cluster("spam", ADVERT)
    database.judge("spam", authors=["author0"])
    return database.run_pipeline(build_audit_rows(), day=2, audit_size=4)
