import random

import polars as pl
import pytest

from microclust import cluster
from microclust.clustering.floods import detection
from microclust.clustering.floods.tokens import IS_IDENTIFIER, TokenizedTexts
from microclust.clustering.text_sample import TextSample
from microclust.moderation.verdicts import Subjects, record_verdicts
from microclust.roles.noise import measure_end_clauses
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store.database import connect_database
from tests.support.flood_builders import (
    ADVERT,
    FLOOD_SIZE,
    GENERATORS,
    WORDS,
    generate_flood,
    generate_noise,
)

MIN_MEMBER_COUNT = FLOOD_SIZE - 2
"""Random characters sometimes spell a word."""
REMARK = "这个视频我反复看了好几遍每次都有新的收获真的很感谢作者"
COMMON_TEXT = REMARK + "今年国家经济发展人民生活水平提高社会主义建设中大小上下左右前后东西南北"
CLAUSES = ["这个是真的吗", "千万不要上当", "质量真的很差"]


@pytest.mark.parametrize("shape", GENERATORS)
def test_flood_is_one_cluster_without_the_comments_about_it(shape):
    flood = generate_flood(GENERATORS[shape])
    others = [
        f"{flood[0]}，我交了钱就被拉黑了",
        f"{flood[1]}我交了钱就被拉黑了",
        f"{flood[2]} 骗子",
        f"管理员删一下：“{flood[3]}”",
        f"别信！{flood[4]}",
        f"{flood[5]} please report this account",
        f"{flood[6]}，假的",
        f"{flood[7]} @管理员",
        f"#曝光#{flood[8]}",
        REMARK,
    ]

    labels = cluster(flood + others)

    assert (labels[:FLOOD_SIZE] == 0).sum() >= MIN_MEMBER_COUNT
    assert (labels[FLOOD_SIZE:] != 0).all()


def test_flood_with_noise_of_common_characters_excludes_clauses_of_the_same_length():
    alphabet = sorted(set("".join(WORDS) + COMMON_TEXT + "".join(CLAUSES)))
    flood = generate_flood(lambda rng: ADVERT + "".join(rng.choices(alphabet, k=6)))

    labels = cluster(flood + [ADVERT + clause for clause in CLAUSES])

    assert (labels[:FLOOD_SIZE] == 0).mean() > 0.9
    assert (labels[FLOOD_SIZE:] != 0).all()


@pytest.mark.parametrize("complaint", ["别信", "假的", "太烦了", "我交了钱就被拉黑了"])
def test_complaint_is_a_clause_at_either_end_of_noise(complaint):
    noise = generate_flood(lambda rng: generate_noise(rng, 20), size=1)[0]

    lengths = measure_end_clauses(pl.Series([noise + complaint, complaint + noise, noise]), "")

    assert lengths.is_null().to_list() == [False, False, True]


def test_uncovered_spans_end_at_known_bigrams_and_at_clauses():
    texts = pl.Series(["甲乙全场包邮丙，丁 ab cd", "", "全场包邮", "QQ123456全场"])
    bigrams = TokenizedTexts.from_texts(texts[2:3]).tokens["bigram"].drop_nulls().to_list()

    tokenized = TokenizedTexts.from_texts(texts)

    assert tokenized.find_uncovered_spans(bigrams).rows() == [
        (0, "甲乙", 2),
        (0, "丙", 1),
        (0, "丁", 1),
        (0, "ab cd", 2),
        (3, "qq123456", 1),
    ]
    assert tokenized.tokens.filter(IS_IDENTIFIER)["index"].to_list() == [3]


@pytest.mark.parametrize("suffix", ["", "加微信abc8899", "点开头像"])
def test_flood_excludes_the_remark_that_it_copied(suffix):
    flood = generate_flood(lambda rng: REMARK + suffix + generate_noise(rng, 30))

    labels = cluster([*flood, REMARK, *([REMARK + "啊"] if suffix else [])])

    assert (labels[:FLOOD_SIZE] == 0).sum() >= MIN_MEMBER_COUNT
    assert (labels[FLOOD_SIZE:] != 0).all()


def test_harmless_flood_excludes_a_copy_with_a_payload():
    flood = generate_flood(lambda rng: REMARK + generate_noise(rng, 30))

    labels = cluster([*flood, f"#加微信abc8899#{flood[0]}", f"{REMARK} 13912345678"])

    assert (labels[FLOOD_SIZE:] != 0).all()


def test_footer_of_unrelated_comments_is_no_flood():
    def generate_comment(rng):
        return "".join(rng.sample(WORDS, 10)) + "，来自手机客户端"

    labels = cluster(generate_flood(generate_comment))

    assert (labels == 0).sum() < 10


def test_one_verdict_covers_a_flood_for_any_row_order_and_machine_count(tmp_path):
    flood = generate_flood(GENERATORS["long_suffix"])
    texts = [*flood, f"{flood[0]}，我交了钱就被拉黑了", REMARK, REMARK]
    comments = pl.DataFrame({"text": texts}).with_row_index("id")
    queues = []
    for machine_count, dump in (
        (1, comments),
        (3, comments.sample(fraction=1, shuffle=True, seed=0)),
    ):
        dump.write_parquet(tmp_path / "dump.parquet")
        engine = connect_database(f"sqlite:///{tmp_path}/{machine_count}.db")
        run_locally(str(tmp_path / "dump.parquet"), engine, Settings(split_size=800), machine_count)
        queue = pl.read_database("SELECT * FROM moderation_queue ORDER BY cluster_id", engine)
        queues.append(queue.select("size", "score", "sample_text").rows())

    record_verdicts(engine, "spam", Subjects(campaign_ids=[queue["campaign_id"][0]]), moderator="a")

    assert queues[0] == queues[1]
    deleted = pl.read_database("SELECT text FROM stored_comments WHERE verdict = 'spam'", engine)
    assert set(deleted["text"]) <= set(flood)
    assert len(deleted) >= MIN_MEMBER_COUNT


def test_texts_over_a_small_alphabet_cost_a_bounded_number_of_fits(monkeypatch):
    rng, sample, fit_flood, fits = random.Random(0), TextSample(1000), detection._fit_flood, []
    sample.add_texts(pl.Series("".join(rng.choices("山水田", k=44)) for _ in range(20_000)))
    monkeypatch.setattr(detection, "MAX_TRIED_SEED_COUNT", 5)
    monkeypatch.setattr(
        detection, "_fit_flood", lambda *args: fits.append(args) or fit_flood(*args)
    )
    assert detection.detect_floods(sample, Settings()).is_empty()
    assert len(fits) == 5
