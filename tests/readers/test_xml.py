import tracemalloc

import pytest

from microclust import MicroclustError
from microclust.readers import decoding, xml_reader
from microclust.readers.dump import Dump
from microclust.settings import DailyRunSettings


def make_danmaku(*texts, prolog='<?xml version="1.0" encoding="UTF-8"?>'):
    comments = (
        f'<d p="1,1,25,0,1796259660,0,abc,{number}">{text}</d>\n'
        for number, text in enumerate(texts)
    )
    return f"{prolog}<i><chatid>7</chatid>\n{''.join(comments)}</i>"


def test_wordpress_comment_gets_the_id_of_its_own_post(read_dump, small_blocks):
    items = "".join(
        f"<item><wp:post_id>{post}</wp:post_id><wp:comment_status>open</wp:comment_status>"
        f"<wp:comment><wp:comment_content><![CDATA[a <b>{post}</b>]]></wp:comment_content>"
        "<wp:commentmeta><wp:meta_key>x</wp:meta_key></wp:commentmeta></wp:comment></item>"
        for post in (7, 8)
    )
    namespace = 'xmlns:wp="http://wordpress.org/export/1.1/"'
    dump = read_dump("a.xml", f"<rss {namespace}><channel>{items}</channel></rss>")
    assert dump.comments.select("post", "text").rows() == [("7", "a <b>7</b>"), ("8", "a <b>8</b>")]


def test_control_characters_and_a_gbk_declaration_are_accepted(read_dump):
    prolog = '\n<?xml version="1.0" encoding="GBK"?>'
    content = make_danmaku("这一集的配乐\x08太好听了 &amp;", prolog=prolog).encode("gbk")
    assert read_dump("a.xml", content).texts == ["这一集的配乐太好听了 &"]


def test_external_entity_is_not_loaded(read_dump, tmp_path):
    (path := tmp_path / "private.txt").write_text("private")
    prolog = f'<!DOCTYPE i [<!ENTITY x SYSTEM "{path.as_uri()}">]>'
    with pytest.raises(MicroclustError, match="undefined entity"):
        read_dump("a.xml", make_danmaku("&x;", prolog=prolog))


def test_entity_expansion_is_limited(read_dump):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    prolog = f'<!DOCTYPE i [<!ENTITY e0 "a">{entities}]>'
    with pytest.raises(MicroclustError, match="amplification"):
        read_dump("a.xml", make_danmaku("&e8;", prolog=prolog))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (make_danmaku("a", "b")[:-9], "truncated"),
        (make_danmaku("a", "b & c"), "not valid XML.*line 3"),
        ("<?xml version='1.0'?><feed/>", "root element <feed>"),
    ],
)
def test_unreadable_xml_is_reported(read_dump, content, message):
    with pytest.raises(MicroclustError, match=message):
        read_dump("a.xml", content)


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_CHARACTERS", 10_000)
    monkeypatch.setattr(decoding, "HEAD_CHARACTERS", 10_000)
    monkeypatch.setattr(xml_reader, "BATCH_ROWS", 500)
    (path := tmp_path / "a.xml").write_text(make_danmaku(*["a" * 200] * 20_000))
    batches = Dump(path, DailyRunSettings()).iter_batches()
    next(batches)
    tracemalloc.start()
    try:
        assert sum(map(len, batches)) == 19_500
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < path.stat().st_size / 2
