import random
from pathlib import Path
from uuid import uuid4

import pytest

from microclust import MicroclustError
from microclust.stages.jobs import Job
from microclust.stages.local_runner import run_kmeans_stages
from microclust.stages.topics import TopicStage, split
from microclust.stages.topics.array_io import read_centroids
from microclust.stages.topics.file_names import find_latest_round, get_vectors_file
from microclust.stages.topics.load import read_topic_run
from microclust.stages.topics.update import initialize_centroids, is_last_round, update_centroids
from microclust.topics import kmeans
from microclust.topics.settings import TopicSettings
from tests.support.topic_corpus import THEMES, generate_topic_comments, write_topic_dump

ONE_TOPIC_PER_THEME = [["food"], ["football"], ["loans"]]


@pytest.fixture
def run_split(tmp_path):
    def run_split(texts, shard_count=1, **overrides):
        dump = write_topic_dump(tmp_path, texts)
        settings = TopicSettings(**overrides)
        return split.vectorize_dump(dump, str(tmp_path), uuid4().hex, settings, shard_count)

    return run_split


@pytest.fixture
def find_topics(run_split):
    def find_topics(texts, shard_count=1, **overrides):
        workspace = run_split(texts, shard_count, **overrides)
        run_kmeans_stages(workspace)
        return read_topic_run(workspace)

    return find_topics


def group_comment_ids(run):
    groups = run.comments.group_by("topic").agg("comment_id")["comment_id"]
    return sorted(sorted(ids) for ids in groups)


def list_topic_themes(run):
    """Return the themes in each topic. A comment's id starts with its theme."""
    return sorted(sorted({id.partition("-")[0] for id in ids}) for ids in group_comment_ids(run))


def corrupt_file(workspace, name):
    Path(workspace.get_path(name)).write_bytes(b"corrupt")


@pytest.mark.parametrize("k", [3, None])
def test_each_theme_becomes_a_topic_with_its_keywords_and_samples(find_topics, k):
    texts = generate_topic_comments(200)
    run = find_topics(texts, k=k)
    assert list_topic_themes(run) == ONE_TOPIC_PER_THEME
    assert run.converged
    for topic in run.topics.iter_rows(named=True):
        ids = run.comments.filter(topic=topic["topic"])["comment_id"]
        assert topic["size"] == len(ids) == 200
        assert set(topic["keywords"].split()) < set(THEMES[ids[0].partition("-")[0]].split())
        assert set(topic["samples"]) <= {texts[id] for id in ids}
        examples = run.examples.filter(topic=topic["topic"])
        assert set(examples["keyword"]) == set(topic["keywords"].split())
        for keyword, comment_id, text in examples.select("keyword", "comment_id", "text").rows():
            assert comment_id in ids and keyword in text == texts[comment_id]


def test_small_dissimilar_corpus_yields_k_topics(find_topics):
    rng = random.Random(0)
    words = ["".join(rng.choices("bcdfgklmnprstv", k=6)) for _ in range(400)]
    texts = {str(number): " ".join(rng.sample(words, 6)) for number in range(40)}
    assert len(find_topics(texts, k=5).topics) == 5


def test_topics_are_independent_of_shard_count_and_row_order(find_topics):
    texts, overrides = generate_topic_comments(), {"k": 8, "split_size": 25, "seed": 5}
    expected = group_comment_ids(find_topics(texts, **overrides))
    assert len(expected) == 8
    assert group_comment_ids(find_topics(texts, shard_count=3, **overrides)) == expected
    assert group_comment_ids(find_topics(texts, shard_count=9, **overrides)) == expected
    assert group_comment_ids(find_topics(dict(reversed(texts.items())), **overrides)) == expected


def test_sharded_kmeans_equals_in_memory_kmeans(run_split):
    workspace = run_split(generate_topic_comments(), shard_count=3, k=8, split_size=25, tolerance=0)
    run_kmeans_stages(workspace)
    points = workspace.read_frame(*map(get_vectors_file, range(3)))["vector"].to_numpy()
    centroids, objectives = read_centroids(workspace, find_latest_round(workspace))
    initial_centroids, _ = read_centroids(workspace, 1)
    expected_centroids, expected_objectives = kmeans.fit_centroids(
        points, initial_centroids, max_rounds=len(objectives), tolerance=-1
    )
    assert objectives == pytest.approx(expected_objectives, rel=1e-5)
    assert centroids.means == pytest.approx(expected_centroids.means, abs=1e-5)
    assert centroids.weights == pytest.approx(expected_centroids.weights, rel=1e-4)


def test_flood_of_variants_counts_as_one_text(find_topics):
    rng, nouns = random.Random(0), "苹果 老虎 月亮 钢琴 森林 火车 雨伞 台灯 沙漠 玻璃"
    advert = "专业代开各类正规发票点数优惠保真可验证欢迎新老客户咨询"
    flood = {f"flood-{n}": advert + "".join(rng.sample(nouns.split(), 3)) for n in range(2000)}
    run = find_topics(generate_topic_comments() | flood, k=4)
    assert any(flood.keys() <= set(ids) for ids in group_comment_ids(run))
    assert sum("flood" in themes for themes in list_topic_themes(run)) == 1
    assert all(len(set(themes) - {"flood"}) <= 1 for themes in list_topic_themes(run))


def test_comments_below_min_words_get_no_topic(find_topics):
    short = {"short-1": "贷款", "short-2": "😀", "short-3": "足球足球足球", "short-4": "12 34 56"}
    texts = generate_topic_comments() | short
    run = find_topics(texts, k=3)
    assert list_topic_themes(run) == ONE_TOPIC_PER_THEME
    assert (run.comments_read, len(run.comments)) == (184, 180)
    assert "short-1" in find_topics(texts, min_words=1).comments["comment_id"]


@pytest.mark.parametrize(
    ("texts", "expected_sizes"),
    [
        (["银行贷款利息很低"], [1]),
        (["银行贷款利息很低"] * 30, [30]),
        (["好", "😀"], []),
        (["😀"], []),
    ],
)
def test_degenerate_dump_yields_at_most_one_topic(find_topics, texts, expected_sizes):
    run = find_topics({str(id): text for id, text in enumerate(texts)}, shard_count=2, k=5)
    assert run.topics["size"].to_list() == expected_sizes


def test_texts_outside_the_training_sample_get_topics(find_topics, monkeypatch):
    monkeypatch.setattr(split, "MAX_TRAINING_TEXTS", 50)
    run = find_topics(generate_topic_comments(), k=3)
    assert list_topic_themes(run) == ONE_TOPIC_PER_THEME
    assert len(run.comments) == 180


def test_run_stopped_by_max_rounds_is_not_converged(find_topics):
    run = find_topics(generate_topic_comments(), max_rounds=1)
    assert (run.rounds, run.converged) == (1, False)


def test_recorded_thresholds_reproduce_the_run(find_topics):
    run = find_topics(generate_topic_comments())
    rerun = find_topics(generate_topic_comments(), **run.settings.model_dump())
    assert group_comment_ids(rerun) == group_comment_ids(run)


def test_corrupt_shard_outputs_are_regenerated_and_update_is_idempotent(run_split, find_topics):
    texts, overrides = generate_topic_comments(), {"k": 3, "split_size": 40, "max_rounds": 1}
    workspace = run_split(texts, shard_count=2, **overrides)
    corrupt_file(workspace, "canopies-1.arrow")
    initialize_centroids(workspace)
    for shard_index in range(2):
        Job(workspace, TopicStage.ASSIGN, shard_index).run()
    corrupt_file(workspace, "sums-1-0.arrow")
    update_centroids(workspace, 1)
    update_centroids(workspace, 1)
    assert is_last_round(workspace, 1)
    expected = group_comment_ids(find_topics(texts, **overrides))
    assert group_comment_ids(read_topic_run(workspace)) == expected


def test_corrupt_vectors_raise_an_error(run_split):
    workspace = run_split(generate_topic_comments())
    corrupt_file(workspace, get_vectors_file(0))
    with pytest.raises(MicroclustError, match=r"vectors-0\.arrow .* is corrupt"):
        run_kmeans_stages(workspace)
