import json

import pytest

from microclust import MicroclustError
from microclust.readers import json_reader


def make_youtube_comment(text, author):
    return {"id": text, "snippet": {"textOriginal": text, "authorChannelId": {"value": author}}}


DOCUMENTS = {
    "replies": [
        {"id": "a", "post": "p", "user": {"id": "u"}, "text": "a", "labels": [{"text": "top"}]}
        | {"replies": [{"id": "b", "user": {"id": "v"}, "text": "b"}], "reply_ids": ["b"]},
    ],
    "replies with names of their own": [
        {"id": "a", "post": "p", "uid": "u", "content": "a"}
        | {"thread": [{"reply_id": "b", "user_id": "v", "reply_text": "b"}]},
    ],
    "a page of an API": [
        {
            "message": "0",
            "errors": [{"message": "slow down"}],
            "data": {
                "replies": [
                    {"rpid": "a", "oid": "p", "member": {"mid": "u"}, "content": {"message": "a"}},
                    {"rpid": "b", "oid": "p", "member": {"mid": "v"}, "content": {"message": "b"}},
                ]
            },
        }
    ],
    "a post with its comments": [
        {
            "post_id": "p",
            "comments": [
                {"id": "a", "user": "u", "text": "a"},
                {"id": "b", "user": "v", "text": "b"},
            ],
        }
    ],
    "YouTube's threads": [
        {
            "id": "a",
            "snippet": {"videoId": "p", "topLevelComment": make_youtube_comment("a", "u")},
            "replies": {"comments": [make_youtube_comment("b", "v")]},
        }
    ],
    "MongoDB's export": [
        {"_id": {"$oid": "a"}, "post": "p", "user.id": "u", "text": "a"},
        {"_id": {"$oid": "b"}, "post": "p", "user.id": "v", "text": "b"},
    ],
}
SERIALIZERS = {
    "lines": lambda values: "".join(json.dumps(value) + "\n" for value in values * 2),
    "list": lambda values: json.dumps(values * 2),
    "one after another": lambda values: "".join(json.dumps(v, indent=2) for v in values * 2),
}


@pytest.fixture(params=["whole", "streamed"])
def json_parser(request, monkeypatch, small_blocks):
    """Run the test with the parser for small documents and with the one for large documents."""
    if request.param == "streamed":
        monkeypatch.setattr(json_reader, "MAX_UNSTREAMED_BYTES", 0)
        monkeypatch.setattr(json_reader, "FLUSH_EVENT_COUNT", 50)


@pytest.mark.usefixtures("json_parser")
@pytest.mark.parametrize("style", SERIALIZERS)
@pytest.mark.parametrize("shape", DOCUMENTS)
def test_nested_comments_are_flattened(read_dump, shape, style):
    dump = read_dump("a.json", SERIALIZERS[style](DOCUMENTS[shape]))
    actual_rows = dump.comments.select("comment_id", "author", "post", "text").rows()
    assert actual_rows == [("a", "u", "p", "a"), ("b", "v", "p", "b")]
    assert (dump.row_count, dump.repeated_count) == (4, 2)


@pytest.mark.parametrize(
    "content",
    ['["a", "b"]', '{"comments": ["a", "b"]}', '[{"text": "a", "n": NaN}, {"text": "b"},]'],
)
def test_string_lists_nan_and_trailing_comma_are_accepted(read_dump, content):
    assert read_dump("a.json", content).texts == ["a", "b"]


def test_unknown_names_are_listed_and_can_be_given(read_dump):
    content = '{"total": 1, "rows": [{"n": 1, "x": {"said": "hello"}}]}'
    with pytest.raises(MicroclustError, match=r"'x\.said': 'hello'"):
        read_dump("a.json", content)
    assert read_dump("a.json", text_column="x.said").texts == ["hello"]


def test_invalid_lines_are_rejected_individually(read_dump):
    lines = [json.dumps({"id": n, "text": f"t{n}"}) for n in range(1, 501)]
    lines[0], lines[299], lines[449] = '{"id": 1, "te', "42", '{"text": ["a"]}'
    lines[9] = '{"id": 10, "text": "\\ude00 \\ud83d\\u4e2d \\ud83d\\ude00"}'
    lines[10] = '{"id": 123456789012345678901234567890, "text": 666}'
    dump = read_dump("a.jsonl", "\n".join(lines))
    assert dump.rejects["place"].to_list() == ["line 1", "line 300", "line 450"]
    assert dump.texts[8:10] == ["\ufffd \ufffd中 😀", "666"]
    assert dump.ids[9] == "123456789012345678901234567890"
    assert dump.ids[10:] == [str(n) for n in range(12, 501) if n not in (300, 450)]


def test_fields_absent_from_the_first_block_are_read(read_dump, small_blocks):
    records = [{"text": "early"}] * 40 + [{"content": "renamed"}] + [{"text": "x", "uid": 7}] * 40
    dump = read_dump("a.jsonl", "\n".join(map(json.dumps, records)))
    assert dump.texts[40] == "renamed"
    assert dump.comments["author"].to_list() == [None] * 41 + ["7"] * 40


def test_flushed_list_inherits_the_post_of_its_envelope(read_dump, json_parser):
    comments = [{"text": f"t{n}"} for n in range(99)]
    users = [{"id": n, "name": "Li"} for n in range(3)]
    dump = read_dump("a.json", json.dumps({"post_id": "p", "comments": comments, "users": users}))
    assert dump.comments["post"].to_list() == ["p"] * 99
    assert dump.row_count == 99


def test_malformed_json_names_its_line(read_dump, json_parser):
    with pytest.raises(MicroclustError, match="not valid JSON: line 3: "):
        read_dump("a.json", '[\n{"text": "a"}\n{"text": "b"}\n]')


def test_surrogates_and_long_numbers_are_preserved_in_a_document(read_dump, json_parser):
    texts = ["\ude00 \ud83d中 😀", "\\ud83d"]
    records = [{"id": 10**30 + index, "text": text} for index, text in enumerate(texts)]
    dump = read_dump("a.json", json.dumps(records))
    assert dump.texts == ["\ufffd \ufffd中 😀", "\\ud83d"]
    assert dump.ids == [str(10**30), str(10**30 + 1)]


def test_every_list_of_comments_in_a_document_is_read(read_dump, json_parser):
    def make_comments(prefix, count):
        return [{"id": f"{prefix}{number}", "text": "x"} for number in range(count)]

    posts = [{"post_id": post, "comments": make_comments(post, 40)} for post in "pq"]
    dump = read_dump("a.json", json.dumps({"hot": make_comments("h", 30), "posts": posts}))
    assert dict(dump.comments["post"].value_counts().rows()) == {None: 30, "p": 40, "q": 40}
    assert dump.row_count == len(set(dump.ids)) == 110


def test_every_prefix_of_a_document_fails(read_dump, json_parser):
    document = '[{"id": 12, "text": "a b"}, {"text": "c"}]'
    for length in range(1, len(document)):
        with pytest.raises(MicroclustError, match="truncated"):
            read_dump("a.json", document[:length])
