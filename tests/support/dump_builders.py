"""A synthetic dump, and functions that read back the clusters of a run."""

import random
from collections import defaultdict

import polars as pl
from sqlalchemy import text

import microclust
from microclust.store.database import connect_database

INJECTION_TEXT = 'it\'s "$(touch injected; cd; touch injected)" `id` {{ 7 * 7 }} a\nb'
"""Shell and Jinja metacharacters. A shell that evaluates them creates a file named `injected`."""
INJECTION_COMMENT = f"{INJECTION_TEXT} buy cheap followers now"
TOPIC_VOCABULARIES = [
    "贷款 利息 额度 银行 信用 还款 申请 审批 抵押 资金 周转 放款",
    "足球 比赛 进球 球员 教练 冠军 联赛 球迷 防守 裁判 主场 前锋",
    "美食 火锅 味道 厨师 餐厅 好吃 蔬菜 牛肉 甜点 早餐 米饭 调料",
]


def generate_texts():
    """Return 1 to 6 variants each of 40 texts, shuffled so that clusters span the shards."""
    rng = random.Random(0)
    texts = [INJECTION_COMMENT] * 2
    for index in range(40):
        vocabulary = TOPIC_VOCABULARIES[index % len(TOPIC_VOCABULARIES)].split()
        original = rng.choices(vocabulary, k=12)
        for _ in range(rng.randint(1, 6)):
            variant = list(original)
            for _ in range(rng.randint(1, 2)):
                variant[rng.randrange(12)] = rng.choice(vocabulary)
            texts.append("".join(variant))
    rng.shuffle(texts)
    return texts


TEXTS = generate_texts()


def write_dump(path, texts=TEXTS):
    """Write `texts` as CSV, with each row's index as its id, and return the file name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pl.DataFrame({"id": range(len(texts)), "text": texts}).write_csv(path)
    return path.name


def execute_sql(database_url, statement):
    """Execute and commit `statement`, and return its rows, if any."""
    engine = connect_database(database_url)
    with engine.begin() as connection:
        result = connection.execute(text(statement))
        rows = result.all() if result.returns_rows else []
    engine.dispose()
    return rows


def build_partition(labelled_ids):
    """Turn (comment id, label) pairs into sorted lists of ids, which compare without the labels."""
    ids_by_label = defaultdict(set)
    for comment_id, label in labelled_ids:
        ids_by_label[label].add(int(comment_id))
    return sorted(map(sorted, ids_by_label.values()))


def read_stored_clusters(database_url, condition="true"):
    """Return the clusters of several comments. Only the score decides on those of one."""
    query = f"SELECT comment_id, cluster_id FROM clustered_comments WHERE {condition}"
    return [ids for ids in build_partition(execute_sql(database_url, query)) if len(ids) > 1]


def compute_expected_clusters(texts=TEXTS, **settings):
    """Cluster `texts` in this process, as the oracle for a distributed run."""
    labels = microclust.cluster(texts, **settings)
    clusters = build_partition((row, int(label)) for row, label in enumerate(labels) if label >= 0)
    assert len(clusters) > 5
    return clusters
