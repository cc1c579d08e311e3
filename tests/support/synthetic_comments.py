"""Made-up comments that no rule flags and that are too different from each other to cluster."""

import random

_HARMLESS_WORDS = """
今天 昨晚 周末 电影 比赛 晚饭 火车 小说 结局 天气 同事 邻居 孩子 花园 音乐
演员 导演 球队 面条 雨伞 书店 操场 真是 有点 特别 好看 难忘 无聊 温暖 安静
热闹 辛苦 想起 看完 路过 听说
"""
_SPAM_WORDS = """
金鲤阁 连赢 爆分 上岸 秒回 翻倍 暴富 翻盘 包赔 好运 坐庄 押中 稳吃 开盘 大奖池
回血 庄家 筹码
"""


def make_harmless_texts(count, seed=0):
    return _make_texts(_HARMLESS_WORDS, count, seed)


def make_spam_texts(count, seed=0):
    return _make_texts(_SPAM_WORDS, count, seed)


def _make_texts(words, count, seed):
    generator = random.Random(seed)
    return ["".join(generator.sample(words.split(), 8)) for _ in range(count)]
