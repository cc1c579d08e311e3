import io
import os
import subprocess
import sys
import threading
import zipfile
from compression import bz2, gzip, lzma
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import polars as pl
import pytest

from microclust import MicroclustError
from microclust.readers.dump import Dump
from microclust.readers.file_listing import list_files
from microclust.settings import DailyRunSettings

DATA_FILE_NAMES = ["hour=1/part-0.gz", "part-1.csv.bz2", "part-2.csv", "part-3.xz"]


def read_texts(url):
    return pl.concat(Dump(url, DailyRunSettings()).iter_batches())["text"].to_list()


@pytest.fixture
def dump_directory(tmp_path):
    dump_directory = tmp_path / "day"
    (dump_directory / "hour=1").mkdir(parents=True)
    pl.DataFrame({"id": [1, 2], "text": ["a", "b"]}).write_parquet(parquet := io.BytesIO())
    files = {
        "hour=1/part-0.gz": gzip.compress(parquet.getvalue()),
        "part-1.csv.bz2": bz2.compress(b"id,text\n2,b\n2,other\n"),
        "part-2.csv": b"",
        "part-3.xz": lzma.compress(b'{"id": 3, "text": "c"}\n'),
        **dict.fromkeys(["_SUCCESS", ".part-1.crc", "part-4.csv.tmp", "README.md"], b"not data"),
    }
    for name, content in files.items():
        (dump_directory / name).write_bytes(content)
    return dump_directory


def test_directory_is_read_as_one_dump(read_dump, dump_directory):
    dump = read_dump(dump_directory)
    assert dump.comments.select("row", "text").rows() == [
        (1, "a"),
        (2, "b"),
        (4, "other"),
        (5, "c"),
    ]
    assert dump.repeated_count == 1


def test_glob_matches_files_and_directories(dump_directory):
    assert read_texts(dump_directory / "part-*") == ["b", "other", "c"]
    assert read_texts(dump_directory / "hour=*") == ["a", "b"]


def test_existing_path_is_not_expanded_as_a_glob(read_dump):
    assert read_dump("评论 [1].csv", "text\na\n").texts == ["a"]


def test_explicitly_named_file_is_never_skipped(read_dump):
    assert read_dump("_readme.tmp", "hello\n").texts == ["hello"]


def test_reject_position_includes_the_file_name(read_dump, dump_directory):
    (dump_directory / "part-2.csv").write_text("id,text\n" + "5,e\n" * 9 + "6\n")
    assert read_dump(dump_directory).rejects["place"].to_list() == ["part-2.csv, line 11"]


def test_fingerprint_changes_with_name_and_modification_time(dump_directory):
    def get_fingerprint():
        return Dump(dump_directory, DailyRunSettings()).source.fingerprint

    seen = [get_fingerprint()]
    assert get_fingerprint() == seen[0]
    os.utime(dump_directory / "part-2.csv", (5, 5))
    seen.append(get_fingerprint())
    (dump_directory / "part-2.csv").rename(dump_directory / "part-9.csv")
    assert len({*seen, get_fingerprint()}) == 3
    assert [(part.size, part.modified) for part in list_files(dump_directory / "part-9*")] == [
        (0, 5)
    ]


def test_missing_dump_and_unknown_protocol_are_reported(tmp_path):
    assert list_files(tmp_path / "*.csv") == []
    with pytest.raises(MicroclustError, match="There is no dump at"):
        Dump(tmp_path / "a.csv", DailyRunSettings())
    with pytest.raises(MicroclustError, match=r"Cannot open nowhere://me:\*\*\*@host"):
        list_files("nowhere://me:secret@host/a.csv")


def test_zip_member_is_read_through_a_chained_url(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "text\nhello\n")
    assert read_texts(f"zip://*::{tmp_path}/a.zip") == ["hello"]


def test_http_server_without_range_support(dump_directory):
    (dump_directory / "long.txt").write_text("hello\n" * 100_000)
    handler = partial(SimpleHTTPRequestHandler, directory=dump_directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            assert read_texts(f"{url}/long.txt") == ["hello"] * 100_000
            assert read_texts(f"{url}/hour=1/part-0.gz") == ["a", "b"]
        finally:
            server.shutdown()


def test_s3_directory_markers_are_not_files(dump_directory, s3):
    url = f"{s3.create_bucket()}/day"
    s3.filesystem.put(str(dump_directory), url, recursive=True)
    for marker in ("day/", "day/hour=1/", "day/hour=2_$folder$"):
        s3.filesystem.call_s3("put_object", Bucket=url.split("/")[2], Key=marker)
    assert [file.name for file in list_files(url)] == DATA_FILE_NAMES
    assert read_texts(url) == ["a", "b", "other", "c"]
    assert all(part.modified > 0 for part in list_files(url))


def test_file_listing_does_not_import_polars():
    code = "import sys, microclust.readers.file_listing; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def assert_remote_directory_is_read(url):
    files = list_files(url)
    assert [file.name for file in files] == DATA_FILE_NAMES
    assert all(file.modified > 1e9 for file in files)
    assert read_texts(url) == ["a", "b", "other", "c"]
    assert read_texts(f"{url}/part-*") == ["b", "other", "c"]
    assert read_texts(f"{url}/part-3.xz") == ["c"]
    assert list_files(f"{url}/absent") == list_files(f"{url}/absent/*.csv") == []


def test_sftp_file_directory_and_glob(dump_directory, sftp_url):
    assert_remote_directory_is_read(f"{sftp_url}{dump_directory}")


def test_ftp_file_directory_and_glob(dump_directory, ftp_server):
    dump_directory.copy_into(ftp_server.root_directory)
    assert_remote_directory_is_read(f"{ftp_server.url}/day")


def test_failed_login_is_reported_without_the_password(ftp_server):
    with pytest.raises(MicroclustError, match=r"Cannot open ftp://reader:\*\*\*@.*530"):
        list_files(ftp_server.url.replace("ftp-secret", "wrong"))


def test_standard_input_is_read_in_any_format(monkeypatch):
    content = gzip.compress("id,text\n1,这一集的配乐太好听了\n".encode("gbk"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_texts("-") == ["这一集的配乐太好听了"]
