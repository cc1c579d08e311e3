import polars as pl
import pytest

from microclust.readers import decoding
from microclust.readers.dump import Dump
from microclust.settings import DailyRunSettings


@pytest.fixture
def read_dump(tmp_path):
    """Write a file and read it. Returns the dump, with its batches as `comments`."""

    def read_dump(name, content=None, **settings):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        dump = Dump(path, DailyRunSettings(**settings))
        dump.comments = pl.concat(dump.iter_batches())
        dump.texts = dump.comments["text"].to_list()
        dump.ids = dump.comments["comment_id"].to_list()
        return dump

    return read_dump


@pytest.fixture
def small_blocks(monkeypatch):
    """Make the records of a small file cross block boundaries."""
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 128)
