import polars as pl

from microclust.readers import parquet_reader
from microclust.settings import Settings


def test_several_scans_yield_each_row_once_with_its_position(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_reader, "MIN_ROWS_PER_SCAN", 25)
    texts = [f"comment number {number}" for number in range(1, 96)]
    pl.DataFrame({"text": texts}).write_parquet(tmp_path / "dump.parquet", row_group_size=10)

    batches = list(parquet_reader.read_parquet(tmp_path / "dump.parquet", Settings()).batches)

    assert len(batches) > 1
    assert pl.concat(batches).select("position", "text").rows() == list(enumerate(texts, 1))
