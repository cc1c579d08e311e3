"""Synthetic comments on three themes. A comment's id starts with its theme."""

import random
from uuid import uuid4

import polars as pl

from microclust.moderation.comment_identity import hash_texts
from microclust.runs.topic_loading import TopicRun, load_topic_run
from microclust.topics.settings import TopicSettings
from tests.support.run_builders import make_date

THEMES = {
    "loans": "贷款 利息 抵押 放款 额度 信用 担保 资金 银行 还款 审批 周转 借钱 分期",
    "football": "足球 比赛 进球 教练 球员 冠军 联赛 裁判 球迷 主场 前锋 防守 点球 球队",
    "food": "火锅 好吃 味道 餐厅 牛肉 辣椒 米饭 厨师 新鲜 面条 饺子 早餐 甜品 烧烤",
}


def generate_topic_comments(count_per_theme=60):
    rng = random.Random(0)
    return {
        f"{theme}-{index}": "，".join(rng.sample(words.split(), 6))
        for theme, words in THEMES.items()
        for index in range(count_per_theme)
    }


def write_topic_dump(directory, texts):
    path = directory / "comments.csv"
    pl.DataFrame({"id": list(texts), "text": list(texts.values())}).write_csv(path)
    return str(path)


def build_topic_run(*topics, day=1, keyword="keyword"):
    """Each of `topics` maps its comments' ids to their texts."""
    rows = [(index, *comment) for index, topic in enumerate(topics) for comment in topic.items()]
    schema = {"topic": pl.Int64, "comment_id": pl.String, "text": pl.String}
    comments = pl.DataFrame(rows, schema, orient="row").with_row_index("row", 1)
    return TopicRun(
        key=uuid4().hex,
        dump="comments.csv",
        settings=TopicSettings(day=make_date(day)),
        comments_read=len(comments),
        rounds=2,
        converged=True,
        topics=comments.group_by("topic", maintain_order=True).agg(
            size=pl.len(),
            variants=pl.col("text").n_unique(),
            keywords=pl.lit(keyword),
            samples=pl.col("text").unique(maintain_order=True),
        ),
        comments=comments.with_columns(hash_texts(comments["text"])),
        examples=comments.with_columns(keyword=pl.lit(keyword), size=1, author=pl.lit("someone")),
    )


def load_topics(database, *topics, **options):
    return load_topic_run(database.engine, build_topic_run(*topics, **options))
