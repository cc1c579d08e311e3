import pytest

from microclust import MicroclustError

TEXTS = ["招聘居家打字員，時間自由，工資日結", "這一集的配樂太好聽了，有人知道名字嗎"] * 5
CSV = "text\n" + "\n".join(TEXTS) + "\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "gbk", "big5", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings_are_detected(read_dump, encoding):
    assert read_dump("a.csv", CSV.encode(encoding)).texts == TEXTS


def test_symbol_heavy_gbk_is_detected(read_dump):
    texts = ["★☆加→薇♀信：ａｂｃ①②③◆◇免~費~領~取※→←", "≮兼§职≯╋⒏⒏⒏元╋曰°结√√√"] * 9
    assert read_dump("a.txt", "\n".join(texts).encode("gbk")).texts == texts


def test_encoding_is_detected_after_a_long_ascii_prefix(read_dump):
    texts = ["hello"] * 50_000 + ["这一集的配乐太好听了，有人知道片尾曲叫什么名字吗"] * 9
    assert read_dump("a.txt", "\n".join(texts).encode("gbk")).texts == texts


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "utf-8"), ("gb18030", "gbk")])
def test_bad_bytes_are_replaced_and_counted(read_dump, encoding, name):
    content = (CSV + "😀\ufffd").encode(encoding) + b"\xff\xff end\n"
    dump = read_dump("a.csv", content, encoding=name)
    assert (dump.texts, dump.bad_byte_count) == ([*TEXTS, "😀\ufffd\ufffd\ufffd end"], 2)


def test_mixed_encodings_fail_unless_the_encoding_is_given(read_dump):
    assert read_dump("a.csv", CSV.encode() + b"half \xf0\x9f\n").bad_byte_count == 2
    with pytest.raises(MicroclustError, match=r"not valid utf-8.*--encoding"):
        read_dump("a.csv", CSV.encode() * 500 + CSV.encode("gbk") * 5)
    assert read_dump("a.csv", encoding="utf-8").bad_byte_count > 100


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_incomplete_final_character_is_reported_as_truncation(read_dump, encoding):
    with pytest.raises(MicroclustError, match="truncated"):
        read_dump("a.csv", CSV.encode(encoding)[:-2], encoding=encoding)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no comments"),
        (b"id,text\n", "holds no comments"),
        (b"id,text\n1, \n", "All 1 of its records are blank"),
        (b"<!DOCTYPE html>\n<title>502 Bad Gateway</title>", "a web page"),
        (b"SQLite format 3\0" + bytes(99), "SQLite database.*--query"),
        (b"--\n-- PostgreSQL dump\n\nSET statement_timeout = 0;\n", "SQL script"),
        (b"/*!40101 SET NAMES utf8 */;\nDROP TABLE IF EXISTS `c`;\n", "SQL script"),
        (b"{'id': 1, 'text': 'a'}\n", "Python literals"),
        (b"+----+------+\n| id | text |\n", "drawn by a database client"),
        (b" id | text\n----+------\n  1 | a\n", "drawn by a database client"),
        (b"\x1f\x8b\x08" + bytes(7) + b"\xff" * 99, "corrupt"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9 + b"\xff", "not text"),
    ],
)
def test_unreadable_content_is_identified_in_the_error(read_dump, content, message):
    with pytest.raises(MicroclustError, match=message):
        read_dump("a.csv", content)


def test_utf8_flood_of_one_sticker_is_not_detected_as_gb18030(read_dump):
    texts = ["[偷笑]"] * 6_000 + TEXTS
    assert read_dump("a.txt", "\n".join(texts)).texts == texts


def test_windows_1252_is_detected(read_dump):
    texts = ["Très bon café", "It’s “fine”"]
    assert read_dump("a.txt", "\n".join(texts).encode("cp1252")).texts == texts
