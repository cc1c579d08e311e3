"""One dump of eight comments, saved as real programs save it."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

import microclust

EXPORTS = Path(__file__).parent / "exports"


def test_reference_csv_has_the_expected_values(read_dump):
    comments = read_dump(EXPORTS / "clean.csv").comments
    assert comments.columns[:6] == ["row", "comment_id", "author", "post", "posted_at", "text"]
    assert comments["row"].to_list() == [1, 2, 3, 4, 5, 6, 7, 8]
    assert comments.drop("nickname", "link", "staff").row(4) == (
        5,
        "7569543503384036105",
        "user4",
        "p1",
        datetime(2026, 12, 3, 1, 28, tzinfo=UTC),
        '他说"明天再来"，\n结果第二天店就关门了',
        True,
    )


@pytest.mark.parametrize(
    "name",
    [
        "api_reply.json",
        "chinese_headers_bom.csv",
        "crawler.jsonl.gz",
        "excel_gbk.csv",
        "report.xlsx",
        "title_semicolons.csv",
    ],
)
def test_export_equals_the_reference_csv(read_dump, name):
    dump, clean = read_dump(EXPORTS / name), read_dump(EXPORTS / "clean.csv")
    assert dump.comments.schema == clean.comments.schema
    assert dump.comments.equals(clean.comments)
    assert dump.row_count == 8


def test_nul_and_lone_surrogate_do_not_reject_the_comment(read_dump):
    dump = read_dump(EXPORTS / "broken_characters.jsonl")
    assert dump.comments.head(8).equals(read_dump(EXPORTS / "clean.csv").comments)
    assert dump.texts[8:] == ["半个表情\ufffd和空字符都不该让整晚失败"]
    assert (dump.row_count, dump.blank_count) == (10, 1)


@pytest.mark.parametrize("name", ["clean.csv", "one_per_line.txt"])
def test_reference_texts_form_two_clusters(read_dump, name):
    labels = list(microclust.cluster(read_dump(EXPORTS / name).texts))
    jobs, shoes = labels[0], labels[3]
    assert labels == [jobs, -1, jobs, shoes, -1, jobs, -1, shoes]
    assert len({jobs, shoes, -1}) == 3


# The id, author, post and UTC time of the first comment, and the number of distinct posts.
FIRST_COMMENTS = {
    "artalk.artrans": ("1", "n1", "/post/1/", "00:01:26", 3),
    "chinese_names.csv": ("501", "昵称1", "81", "01:01:00", 3),
    "danmaku.xml": ("9001", "abc01", "7", "01:01:00", 1),
    "day_first.csv": ("1", "u1", "p1", "01:01:00", 3),
    "disqus.xml": ("1", "n1", "71", "01:00:00", 3),
    "duoshuo.json": ("9001", "n1", "/blog/1.html", "01:01:00", 3),
    "hive_header.tsv": ("1", "u1", "p1", "01:01:00", 3),
    "waline.json": ("65a0c0de00000000000000a1", "n1", "/post/1/", "01:00:00", 3),
    "weibo_two_times.json": ("1", "u1", "77", "01:01:00", 1),
    "wordpress.xml": ("1", "n1", "7", "01:00:00", 1),
    "youtube_downloader.jsonl": ("Ugx1", "@name1", None, "01:01:00", 1),
    "ytdlp.info.json": ("Ugx1", "UCdemo1", "vid00000001", "00:00:00", 1),
    "zhihu.csv": ("501", "u1", "71", "01:01:00", 3),
}


@pytest.mark.parametrize("name", FIRST_COMMENTS)
def test_export_of_a_known_program_maps_every_column(read_dump, name):
    *identifiers, time, post_count = FIRST_COMMENTS[name]
    dump = read_dump(EXPORTS / name, day="2026-12-03")
    assert list(dump.comments.select("comment_id", "author", "post").row(0)) == identifiers
    assert f"{dump.comments['posted_at'][0]:%F %T}" == f"2026-12-03 {time}"
    assert (dump.row_count, dump.comments["post"].n_unique()) == (3, post_count)
    assert dump.texts[0] == dump.texts[2]


@pytest.mark.parametrize("name", ["mysql_batch.tsv", "mysql_outfile.csv", "mysql_outfile.tsv"])
def test_mysql_export_equals_the_standard_csv(read_dump, name):
    expected = read_dump(EXPORTS / "database_control.csv").comments
    assert read_dump(EXPORTS / name).comments.equals(expected)


@pytest.mark.parametrize(
    ("name", "text_column", "row_count", "first_text"),
    [
        (
            "wordpress_no_header.csv",
            "9",
            5,
            "Visit my profile for free gift cards every single day",
        ),
        ("no_header_comma_space.txt", "3", 4, "前方高能"),
    ],
)
def test_headerless_export_needs_text_column(read_dump, name, text_column, row_count, first_text):
    with pytest.raises(microclust.MicroclustError, match=f"'{text_column}': '{first_text[:30]}'"):
        read_dump(EXPORTS / name)
    dump = read_dump(EXPORTS / name, text_column=text_column)
    assert (dump.row_count, dump.texts[0]) == (row_count, first_text)


def test_sql_script_is_refused(read_dump):
    with pytest.raises(microclust.MicroclustError, match=r"SQL script.*--query"):
        read_dump(EXPORTS / "dump.sql")
