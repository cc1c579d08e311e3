import logging
import random
import tempfile
from fractions import Fraction
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust import MicroclustError, cluster
from microclust.schemas import VerdictSnapshot
from microclust.settings import Settings
from microclust.similarity import posting_list_join
from microclust.stages.local_runner import run_clustering_stages
from microclust.stages.nightly import planning
from microclust.stages.nightly.exchange import exchange_families
from microclust.stages.nightly.file_names import MERGED_FILES, NightlyManifest
from microclust.stages.nightly.merge import merge_shards
from microclust.stages.nightly.split import split_dump
from tests import oracles
from tests.oracles import group_by_label, near_copies, thresholds

ADVERT = "招聘居家打字员，时间自由，工资日结，有意者请看我的主页"
TEXTS = [ADVERT, "别的话", ADVERT + "哦", "哈哈", "哈哈！"]
EXPECTED_CLUSTERS = {frozenset({0, 2}), frozenset({3, 4})}


def run_pipeline(directory, texts, shard_count=1, run_name="run", **overrides):
    """Run every stage but load, and return the workspace."""
    dump = Path(directory, "dump.parquet")
    if not dump.exists():
        pl.DataFrame({"text": texts}).write_parquet(dump)
    verdicts = VerdictSnapshot.create_empty()
    workspace = split_dump(
        str(dump), str(directory), run_name, Settings(**overrides), shard_count, verdicts
    )
    run_clustering_stages(workspace)
    return workspace


def read_clustered_comments(workspace):
    return workspace.read_frame(MERGED_FILES["comments"]).drop_nulls("cluster")


def cluster_texts(texts, shard_count=1, **overrides):
    with tempfile.TemporaryDirectory() as directory:
        return read_clustered_comments(run_pipeline(directory, texts, shard_count, **overrides))


def group_indexes(comments, by="cluster"):
    return group_by_label(comments[by].to_list(), (comments["row"] - 1).to_list())


def rerun_merge(workspace):
    Path(workspace.get_path(MERGED_FILES["comments"])).unlink()
    merge_shards(workspace)


def get_sorted_rows(comments):
    """Identify clusters and families by a text, since their numbers depend on the partitions."""
    representative = pl.when("is_representative").then("text").min()
    comments = comments.with_columns(
        representative.over(name).alias(name) for name in ("cluster", "family")
    )
    columns = "cluster", "family", "text", "similarity", "is_representative", "set_aside"
    return sorted(comments.select(columns).rows(), key=repr)


@settings(max_examples=12)
@given(near_copies(), thresholds, st.integers(3, 12), st.integers(1, 4))
def test_families_are_exact_and_clusters_are_tight(texts, threshold, split_size, shard_count):
    overrides = {"threshold": threshold, "min_length": 4, "min_size": 1}
    comments = cluster_texts(texts, shard_count, split_size=split_size, **overrides)
    assert group_indexes(comments, "family") == oracles.find_families(texts, Settings(**overrides))
    assert group_indexes(comments) == group_by_label(cluster(texts, **overrides))

    compute_similarity = oracles.build_similarity_function(texts, Settings(**overrides))
    representatives = dict(comments.filter("is_representative").select("cluster", "row").rows())
    assert comments["is_representative"].sum() == comments["cluster"].n_unique()
    for row, label, similarity in comments.select("row", "cluster", "similarity").rows():
        expected = compute_similarity(row - 1, representatives[label] - 1)
        assert expected >= Fraction(str(threshold))
        assert similarity == float(expected)


@settings(max_examples=8)
@given(near_copies(), st.randoms(), st.integers(3, 12), st.integers(2, 4))
def test_result_is_independent_of_row_order_split_size_and_shard_count(
    texts, rng, split_size, shard_count
):
    shuffled_texts = rng.sample(texts, len(texts))
    assert get_sorted_rows(cluster_texts(texts, min_length=4)) == get_sorted_rows(
        cluster_texts(shuffled_texts, shard_count, min_length=4, split_size=split_size)
    )


@pytest.mark.parametrize("shard_count", [1, 2])
def test_representative_merge_reproduces_the_patent_example(shard_count):
    """The splits yield (1,2,3), (4,5,6) and (7,8), (10,11). Representatives 1 and 10 match."""
    remark = "周末带孩子去了植物园，荷花已经开了一大半"
    other_advert = "正品运动鞋工厂清仓，全场三折，支持货到付款"
    texts = [ADVERT] * 3 + [remark] * 3 + [other_advert] * 2 + [remark] + [ADVERT + "哦"] * 2
    overrides = {"merge": "representatives", "grouping": "chained", "split_size": 6}
    expected = {frozenset(n - 1 for n in ids) for ids in [(1, 2, 3, 10, 11), (4, 5, 6), (7, 8)]}
    assert group_indexes(cluster_texts(texts, shard_count, **overrides)) == expected
    assert group_by_label(cluster(texts, machines=shard_count, **overrides)) == expected


def test_retry_rewrites_no_file(tmp_path):
    def get_modification_times(workspace):
        return {path: path.stat().st_mtime_ns for path in Path(workspace.root).iterdir()}

    expected = get_modification_times(run_pipeline(tmp_path, TEXTS, 2))
    assert get_modification_times(run_pipeline(tmp_path, TEXTS, 2)) == expected


@pytest.mark.parametrize("overrides", [{"threshold": 0.9}, {"run_name": "x"}, {"shard_count": 2}])
def test_different_inputs_get_a_different_workspace(tmp_path, overrides):
    assert run_pipeline(tmp_path, TEXTS).root != run_pipeline(tmp_path, TEXTS, **overrides).root


@pytest.mark.parametrize(
    ("merge", "name", "fault"),
    [
        ("exact", "edges-0.arrow", "truncated"),
        ("exact", "annotations-1.arrow", "bit_flip"),
        ("exact", "assignments-1.arrow", "other_run"),
        ("exact", "contacts-0.arrow", "missing"),
        ("representatives", "edges-0.arrow", "other_run"),
        ("representatives", "representatives-0.arrow", "missing"),
    ],
)
def test_coordinator_regenerates_a_corrupt_shard_output(tmp_path, merge, name, fault):
    workspace = run_pipeline(tmp_path, TEXTS * 2, 2, merge=merge, split_size=5)
    other_workspace = run_pipeline(tmp_path, TEXTS * 2, 2, merge=merge, split_size=5, threshold=1)
    expected = read_clustered_comments(workspace)
    path = Path(workspace.get_path(name))
    data = path.read_bytes()
    path.unlink()
    if fault != "missing":
        middle = len(data) // 2
        corrupt_data = {
            "truncated": data[:middle],
            "bit_flip": data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :],
            "other_run": Path(other_workspace.get_path(name)).read_bytes(),
        }
        path.write_bytes(corrupt_data[fault])
    assert not workspace.has_valid_checksum(name)

    Path(workspace.get_path("families-0.arrow")).unlink()
    exchange_families(workspace)
    rerun_merge(workspace)
    assert read_clustered_comments(workspace).equals(expected)
    assert workspace.has_valid_checksum(name)


def test_missing_input_error_names_work_url(tmp_path):
    workspace = run_pipeline(tmp_path, TEXTS)
    Path(workspace.get_path("split-0.arrow")).unlink()
    with pytest.raises(MicroclustError, match="work_url"):
        rerun_merge(workspace)


def test_over_budget_comments_are_excluded_from_clusters(tmp_path, monkeypatch):
    monkeypatch.setattr(posting_list_join, "COMPARISON_BUDGET", 500)
    flood = oracles.generate_template_texts(1000)
    workspace = run_pipeline(tmp_path, TEXTS + flood, threshold=0.9)
    assert group_indexes(read_clustered_comments(workspace)) >= EXPECTED_CLUSTERS
    over_budget = workspace.read_frame(MERGED_FILES["comments"]).filter("set_aside")
    assert len(over_budget) > 500
    assert set(over_budget["text"]) <= set(flood)
    assert over_budget["cluster"].is_null().all()


def test_over_budget_result_is_independent_of_row_order_split_size_and_shard_count(
    tmp_path_factory, monkeypatch
):
    def read_comments(texts, **options):
        workspace = run_pipeline(tmp_path_factory.mktemp("run"), texts, threshold=0.6, **options)
        return workspace.read_frame(MERGED_FILES["comments"])

    monkeypatch.setattr(posting_list_join, "COMPARISON_BUDGET", 500)
    texts = TEXTS + oracles.generate_template_texts(1000)
    expected = read_comments(texts)
    assert expected["set_aside"].any() and expected["cluster"].n_unique() > 5
    random.Random(0).shuffle(texts)
    comments = read_comments(texts, shard_count=3, split_size=300)
    assert get_sorted_rows(comments) == get_sorted_rows(expected)


def test_over_budget_advert_is_scored_and_queued(tmp_path, monkeypatch):
    monkeypatch.setattr(posting_list_join, "COMPARISON_BUDGET", 500)
    flood = [f"{text} 加微信 abc_8899 兼职日结" for text in oracles.generate_template_texts(1000)]
    workspace = run_pipeline(tmp_path, flood, threshold=0.9)
    over_budget = workspace.read_frame("assignments-0.arrow").filter("set_aside")
    assert len(over_budget) > 500
    flagged = workspace.read_frame(MERGED_FILES["clusters"]).filter(pl.col("score") >= 50)
    comments = read_clustered_comments(workspace).join(flagged, on="cluster", how="semi")
    assert set(over_budget["row"]) <= set(comments.filter(~pl.col("set_aside"))["row"])


def test_low_memory_limit_adds_partitions_and_keeps_the_clusters(tmp_path, monkeypatch, caplog):
    texts = TEXTS + oracles.generate_template_texts(300)
    expected = cluster_texts(texts)
    monkeypatch.setattr(planning, "PROCESS_MEGABYTES", 999.98)
    with caplog.at_level(logging.INFO, "microclust"):
        workspace = run_pipeline(tmp_path, texts, max_memory_mb=1000, split_size=200)
    manifest = NightlyManifest.from_workspace(workspace)
    assert min(manifest.sketch_partition_count, manifest.family_partition_count) > 2
    assert get_sorted_rows(read_clustered_comments(workspace)) == get_sorted_rows(expected)
    assert "prepare: 1 of 2 splits, about " in caplog.text
