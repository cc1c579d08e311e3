"""Generates floods that are just large enough to be detected."""

import random
import string
from itertools import batched

from microclust.clustering.floods.detection import MIN_TEXT_COUNT

FLOOD_SIZE = MIN_TEXT_COUNT + 200
ADVERT = "品牌男装尾货清仓全部一折起支持七天无理由退换"
ENGLISH_ADVERT = "Earn five hundred dollars a day from home and message me for the details"
_WORD_TEXT = """
    周末 孩子 公园 天气 电影 朋友 工作 学校 老师 音乐 比赛 球队 城市 晚饭 旅行 照片 故事 结局
    演员 导演 价格 质量 包装 客服 快递 房间 早餐 位置 环境 味道 颜色 尺寸 屏幕 电池 系统 游戏
"""
WORDS = _WORD_TEXT.split()
SLOTS = list(batched(WORDS, 6, strict=True))


def generate_noise(rng, length):
    return "".join(chr(rng.randrange(0x8000, 0x8800)) for _ in range(length))


def generate_template_without_contact(rng):
    """No run of five tokens is constant."""
    fixed_parts = map("".join, batched(ADVERT, 2, strict=True))
    return "".join(part + rng.choice(slot) for part, slot in zip(fixed_parts, SLOTS, strict=False))


GENERATORS = {
    "short_suffix": lambda rng: ADVERT + generate_noise(rng, 5),
    "long_suffix": lambda rng: ADVERT + generate_noise(rng, 14),
    "varying_prefix": lambda rng: generate_noise(rng, rng.randint(3, 30)) + ADVERT,
    "infix": lambda rng: ADVERT[:10] + generate_noise(rng, 6) + ADVERT[10:],
    "short_advert": lambda rng: "看我主页有福利" + generate_noise(rng, 6),
    "english": lambda rng: f"{ENGLISH_ADVERT} {''.join(rng.choices(string.hexdigits, k=9))}7",
    "template": lambda rng: "，".join(map(rng.choice, SLOTS)) + " QQ83920174",
    "template_without_contact": generate_template_without_contact,
}


def generate_flood(generate_text, size=FLOOD_SIZE, seed=0):
    rng = random.Random(seed)
    return [generate_text(rng) for _ in range(size)]
