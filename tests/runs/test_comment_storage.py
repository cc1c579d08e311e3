from dataclasses import replace

import polars as pl
import pytest
from sqlalchemy import select

from microclust.clustering.features import compute_text_features
from microclust.clustering.index_entries import INDEX_ENTRY_SCHEMA, build_index_entries
from microclust.moderation.text_index import delete_indexes, find_candidates
from microclust.runs import comment_storage, run_indexing
from microclust.runs.loading import load_run
from microclust.settings import Settings
from microclust.stages.spilling import open_frame_store
from microclust.stages.workspace import Workspace
from microclust.store import blobs, comment_batches, tables
from microclust.store.search_index import scan_search_index
from tests.support.run_builders import (
    ADVERT,
    ADVERT_VARIANT,
    SONG,
    CommentSpec,
    build_run_result,
    replace_comment_columns,
)

ALONE = ["两只❤老虎跑得快一只没有眼睛真奇怪", "好", "😀"]
TEXTS = pl.Series("text", [ADVERT, ADVERT_VARIANT, SONG, *ALONE])


@pytest.fixture
def result(monkeypatch):
    """A run in shuffled batches, with limits so low that each of its parts has several pieces."""
    monkeypatch.setattr(comment_storage, "BATCH_BYTES", 500)
    monkeypatch.setattr(comment_batches, "BATCH_ROWS", 5)
    monkeypatch.setattr(blobs, "MAX_BLOB_BYTES", 1000)
    adverts = [CommentSpec(text, qq="12345") for text in [ADVERT, ADVERT_VARIANT] * 3]
    result = build_run_result([SONG] * 5, adverts, alone=ALONE, scores=[5, 90])
    features = compute_text_features(result.comments[0]["text"], result.settings)
    [comments] = replace_comment_columns(result, variant=features.variants["variant"]).comments
    shuffled = comments.sample(fraction=1, shuffle=True, seed=1)
    return replace(result, comments=[comments.clear(), *shuffled.iter_slices(3)])


def query_indexes(connection, run_id):
    """Return the candidates of three texts, and the records whose normalized text has 两只老虎."""
    candidates = []
    for text in (ADVERT + "啊", SONG + "啊", "好!"):
        queries = compute_text_features(pl.Series([text]), Settings())
        cluster_ids, records = find_candidates(connection, run_id, queries, Settings())
        candidates.append(([value % tables.IDS_PER_RUN for value in cluster_ids], records))
    condition = pl.col("normalized_text").str.contains("两只老虎")
    batches = pl.concat(scan_search_index(connection, run_id, condition))
    return candidates, sorted(batches.filter("is_normalized_match")["record"])


def test_records_follow_queue_order_and_then_dump_order(database, result, tmp_path):
    with open_frame_store(Workspace(tmp_path / "work", "key"), 4) as store:
        load_run(database.engine, result, store)
        assert len(list((tmp_path / "work").iterdir())) == 4
    assert not list((tmp_path / "work").iterdir())
    stored = database.execute_sql("SELECT record, comment_id FROM comments ORDER BY record")
    expected_rows = [*range(6, 12), *range(1, 6), *range(12, 15)]
    assert stored == list(enumerate(map(str, expected_rows), 1))
    assert database.read_column("SELECT record FROM contacts ORDER BY 1") == [*range(1, 7)]


@pytest.mark.parametrize("given_count", [0, 2, len(TEXTS)])
def test_indexes_do_not_depend_on_the_given_entries(database, result, given_count):
    texts = pl.concat([TEXTS.head(given_count), pl.Series(["两只老虎不在这一天的评论里面"])])
    entries = build_index_entries(texts.to_frame(), result.settings)
    run_id = load_run(database.engine, replace(result, index_entries=[entries, entries]))
    expected = [([1], []), ([2], [12]), ([], [13])], [*range(7, 13)]
    with database.engine.begin() as connection:
        assert query_indexes(connection, run_id) == expected
        delete_indexes(connection, run_id)
        assert query_indexes(connection, run_id) == expected


def test_given_entries_are_not_computed_again(database, result, monkeypatch):
    entries = build_index_entries(TEXTS.head(-1).to_frame(), result.settings)
    compute_entries, computed_texts = run_indexing.compute_aligned_entries, []

    def record_texts(texts, settings):
        computed_texts.extend(texts)
        return compute_entries(texts, settings)

    monkeypatch.setattr(run_indexing, "compute_aligned_entries", record_texts)
    load_run(database.engine, replace(result, index_entries=[entries]))
    assert computed_texts == [TEXTS[-1]]


@pytest.mark.parametrize("measure", ["words", "both"])
@pytest.mark.parametrize(("texts", "variant_count"), [(TEXTS, 5), (TEXTS.clear(), 0)])
def test_each_variant_has_one_entry(texts, variant_count, measure):
    entries = build_index_entries(pl.concat([texts, texts]).to_frame(), Settings(measure=measure))
    assert (entries.schema, len(entries)) == (INDEX_ENTRY_SCHEMA, variant_count)


def test_blob_segments_survive_the_edges_of_parts(database, monkeypatch):
    monkeypatch.setattr(blobs, "MAX_BLOB_BYTES", 4)
    segments = [bytes(range(size)) for size in (4, 0, 3, 8, 9)]
    table = tables.posting_histories
    with database.engine.begin() as connection:
        blobs.write_blob(connection, table, segments, run_id=1)
        assert list(blobs.iter_blob_segments(connection, table, run_id=1)) == segments
        assert max(map(len, connection.scalars(select(table.c.content)))) == 4
