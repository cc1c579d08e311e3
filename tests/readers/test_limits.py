"""Files over each limit, read in a process with limits on memory and CPU time."""

import json
import subprocess
import sys
import zipfile
from compression import zstd

import polars as pl
import pytest
import xlsxwriter

from microclust import MicroclustError
from microclust.readers import limits

RESOURCE_LIMITED_READER = """
import json, os, resource, sys
os.environ.update(POLARS_MAX_THREADS="2", OPENBLAS_NUM_THREADS="1")
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from microclust import MicroclustError
from microclust.readers.dump import Dump
from microclust.settings import DailyRunSettings
for path in sys.argv[1:]:
    try:
        print(json.dumps(f"read {sum(map(len, Dump(path, DailyRunSettings()).iter_batches()))}"))
    except MicroclustError as error:
        print(json.dumps(str(error)))
"""
MIB = 1 << 20


def write_bomb(path, unit):
    """A small file that decompresses to 8 GiB."""
    path.write_bytes(zstd.compress(unit * (16 * MIB // len(unit))) * 512)


def test_each_limit_is_enforced_within_resource_limits(tmp_path):
    write_bomb(tmp_path / "lines.zst", b"a\n")
    (tmp_path / "line.csv").write_text("id,text\n1," + "a" * 20 * MIB)
    (tmp_path / "string.json").write_text('[{"text": "' + "a" * 20 * MIB + '"}]')
    (tmp_path / "deep.json").write_text("[" * MIB)
    texts = pl.select(text=pl.repeat("a" * 150_000, 50_000, dtype=pl.Categorical))
    texts.write_parquet(tmp_path / "dictionary.parquet")
    deep = '{"text": "a", "x": ' + "[" * 500_000 + "]" * 500_000 + "}\n"
    (tmp_path / "deep.jsonl").write_text('{"text": "a"}\n' + deep)
    (tmp_path / "wide.csv").write_text("id,text" + ",x" * 5_000 + "\n")
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "far away")
    rows = pl.select(text=pl.repeat(True, limits.MAX_ROW_GROUP_BYTES // 64))
    rows.write_parquet(tmp_path / "group.parquet", row_group_size=len(rows))
    expected = {
        "group.parquet": "limit of 2 GiB",
        "dictionary.parquet": "decompresses to over 2 GiB",
        "lines.zst": "decompresses to over 256 MiB",
        "line.csv": "longer than the limit of 8 MiB",
        "string.json": "longer than the limit of 8 MiB",
        "deep.json": "limit of 100 levels",
        "deep.jsonl": "limit of 100 levels",
        "wide.csv": "The limit is 1,000",
        "far.xlsx": "limit of 30,000,000 cells",
    }
    command = [sys.executable, "-c", RESOURCE_LIMITED_READER, *expected]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    for message, expected_message in zip(
        output.stdout.splitlines(), expected.values(), strict=True
    ):
        assert expected_message in json.loads(message)


def test_the_longest_comment_is_kept_and_a_longer_one_rejected(read_dump):
    longest = "长\n" * (limits.MAX_COMMENT_CHARACTERS // 2)
    dump = read_dump("a.csv", f'id,text\n1,"{longest}"\n2,"{longest}!"\n' + "3,short\n" * 8)
    assert dump.texts == [longest, "short"]
    assert (
        dump.rejects["reason"].item()
        == "The comment is longer than the limit of 200,000 characters"
    )


def test_workbook_over_the_decompressed_size_limit_fails(read_dump, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", MIB)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", " " * (MIB + 1))
    with pytest.raises(MicroclustError, match="limit of 1 MiB"):
        read_dump("a.xlsx")


def test_high_reject_rate_fails_before_the_end_of_the_dump(read_dump, small_blocks, monkeypatch):
    monkeypatch.setattr(limits, "FAIL_FAST_REJECT_COUNT", 10)
    with pytest.raises(MicroclustError, match=r"^a.csv: \d\d of \d\d records were rejected"):
        read_dump("a.csv", "id,text\n" + "1,a,b\n" * 5_000)
