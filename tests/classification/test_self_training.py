import random

import polars as pl

from microclust.classification.prediction import predict_comments
from microclust.classification.training import train_classifier
from microclust.schemas import CONTACT_SCHEMA, EXAMPLE_SCHEMA
from microclust.settings import Settings

CHINESE = "今天 天气 不错 我们 一起 去 公园 散步 这个 电影 好看 朋友 吃饭 工作 学习 周末 喜欢"
ENGLISH = "this song is so good and I love the best video ever please my new music you all"


def test_one_verdict_does_not_turn_a_minority_language_into_spam():
    rng = random.Random(0)

    def generate_texts(words, separator, count):
        return [separator.join(rng.choices(words.split(), k=8)) for _ in range(count)]

    texts = [*generate_texts(CHINESE, "", 1000), *generate_texts(ENGLISH, " ", 100)]
    texts += [f"{text} check out my channel" for text in generate_texts(ENGLISH, " ", 100)]
    sample = pl.DataFrame({"text": texts}).with_columns(sample_weight=1.0)
    judged_text = "Cheap replica watches shipped worldwide, the best you can get so order now"
    examples = pl.DataFrame([(judged_text, True, "verdict")], EXAMPLE_SCHEMA, orient="row")

    classifier = train_classifier(examples, sample, Settings())

    remarks = pl.DataFrame({"text": generate_texts(ENGLISH, " ", 200)}).with_row_index("row")
    predictions = predict_comments(remarks, CONTACT_SCHEMA.to_frame(), classifier, Settings())
    assert (predictions["spam_probability"] >= 0.5).mean() < 0.1
