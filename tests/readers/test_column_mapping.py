import polars as pl
import pytest

from microclust import MicroclustError
from microclust.readers.column_mapping import map_columns
from microclust.settings import DailyRunSettings


@pytest.mark.parametrize(
    "names",
    [
        ("Comment Text", "Comment-ID", "USER_NAME", "postId", "Created At"),
        ("评论 内容", "评论ＩＤ", "用户昵称", "视频ID", "发布时间（北京）"),
        ("content.message", "rpid", "member.mid", "oid", "ctime"),
        ("data.body", "data.id", "data.author", "data.link_id", "data.created_utc"),
        ("comment_content", "comment_ID", "comment_author", "comment_post_ID", "comment_date"),
    ],
)
def test_common_aliases_map_to_their_roles(names):
    samples = {name: ["x"] for name in ("likes", "parent_id", "post.text", *sorted(names))}
    assert tuple(map_columns(samples, DailyRunSettings()).values()) == names


def test_user_id_is_preferred_to_nickname_unless_empty():
    samples = {"nickname": ["Li"], "user_id": ["7"], "text": ["hi"]}
    assert map_columns(samples, DailyRunSettings())["author"] == "user_id"
    assert map_columns(samples | {"user_id": [None]}, DailyRunSettings())["author"] == "nickname"


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
@pytest.mark.parametrize(
    ("own", "shared"), [("pid", "tid"), ("coid", "cid"), ("id", "cid"), (None, "cid")]
)
def test_ambiguous_id_shared_by_comments_maps_to_post(read_dump, own, shared, suffix):
    rows = pl.DataFrame({"n": range(11, 41), shared: 7, "author": range(30), "text": "spam"})
    rows = rows.rename({"n": own}) if own else rows.drop("n")
    dump = read_dump(f"a.{suffix}", rows.write_csv() if suffix == "csv" else rows.write_ndjson())
    assert dump.ids == [str(number + (11 if own else 1)) for number in range(30)]
    assert set(dump.comments["post"]) == {"7"}


def test_ambiguous_id_shared_only_by_duplicates_maps_to_id(read_dump):
    dump = read_dump("a.csv", "cid,author,text\n8,a,hi\n8,a,hi\n9,b,hi\n9,b,hi\n")
    assert (dump.ids, dump.repeated_count) == (["8", "9"], 2)


def test_author_name_is_used_if_user_id_is_mostly_zero():
    samples = {
        "user_id": ["0", "0", "0", "4"],
        "comment_author": list("abcd"),
        "text": list("wxyz"),
    }
    assert map_columns(samples, DailyRunSettings())["author"] == "comment_author"


@pytest.mark.parametrize(
    "document",
    [
        '{"id": {"0": "k1", "1": "k2"}, "text": {"0": "a", "1": "b"}}',
        '{"k1": {"text": "a"}, "k2": {"text": "b"}}',
        '{"0": {"id": "k1", "text": "a"}, "1": {"id": "k2", "text": "b"}}',
    ],
)
def test_json_objects_of_columns_or_of_keyed_records(read_dump, document):
    dump = read_dump("a.json", document)
    assert (dump.ids, dump.texts) == (["k1", "k2"], ["a", "b"])


def test_numeric_comments_column_is_not_the_text(read_dump):
    with pytest.raises(MicroclustError, match=r"--text-column(.|\n)*'said': 'hello there', 'bye'"):
        read_dump("a.csv", "id,comments,said\n1,3,hello there\n2,0,bye\n")


@pytest.mark.parametrize("second", ["comment", "content"])
def test_ambiguous_text_columns_are_listed(read_dump, second):
    with pytest.raises(MicroclustError, match=r"'content': 'a post'\n  'co.*': 'a re'$"):
        read_dump("a.csv", f"id,content,{second}\n1,a post,a re\n")


def test_column_settings_override_aliases(read_dump):
    content = "Title\nid,text,Said,who,key\n1,no,yes,Li,k1\n"
    dump = read_dump("a.csv", content, text_column="said", author_column="who", id_column="5")
    assert dump.comments.row(0) == (1, "k1", "Li", None, None, "yes", None, None, None, True)
    with pytest.raises(MicroclustError, match="no column 'says' for text_column"):
        read_dump("a.csv", text_column="says")


def test_headerless_columns_are_selected_by_number(read_dump):
    with pytest.raises(MicroclustError, match="'2': 'hello', '评论'"):
        read_dump("a.txt", "7\thello\n8\t评论\n")
    assert read_dump("a.txt", text_column="2", id_column="1").ids == ["7", "8"]


def test_pandas_row_index_is_not_an_id(read_dump):
    assert read_dump("a.csv", ",text\n0,a\n1,b\n").ids == ["1", "2"]


def test_ids_are_preserved_verbatim(read_dump):
    dump = read_dump("a.csv", 'id,text\n007,a\n7,a\n"=""0012""",a\n18446744073709551617,a\n,a\n')
    assert dump.ids == ["007", "7", "0012", "18446744073709551617", "5"]
    assert dump.comments["has_site_id"].to_list() == [True, True, True, True, False]


def test_null_markers_apply_to_author_but_not_text(read_dump):
    dump = read_dump("a.csv", "author,text\n\\N,NULL\nNULL,b\n ,c\n Li\0 ,d\n")
    assert dump.comments["author"].to_list() == [None, None, None, "Li"]
    assert dump.texts[0] == "NULL"


def test_parquet_with_structs_floats_categories_and_bytes(read_dump, tmp_path):
    pl.DataFrame(
        {
            "id": [12.0, None],
            "user": [{"id": 2**62 + 1}, None],
            "post": pl.Series(["p", "p"], dtype=pl.Categorical),
            "tags": [["a"], []],
            "text": [b"good", b"b\xffd"],
        }
    ).write_parquet(tmp_path / "a.parquet")
    dump = read_dump("a.parquet")
    assert dump.comments.select("comment_id", "author", "post", "text").rows() == [
        ("12", str(2**62 + 1), "p", "good"),
        ("2", None, "p", "b\ufffdd"),
    ]
    assert dump.bad_byte_count == 1


def test_parquet_with_nested_replies(read_dump, tmp_path):
    rows = [{"id": 1, "text": "a", "replies": [{"id": 2, "text": "b"}]}]
    pl.DataFrame(rows).write_parquet(tmp_path / "a.parquet")
    assert read_dump("a.parquet").texts == ["a", "b"]


@pytest.mark.parametrize(
    ("columns", "expected_name"),
    [
        ({"time": "2 days ago", "date": "2026-12-03"}, "date"),
        (
            {"comment_date": "2026-12-03 09:00", "comment_date_gmt": "2026-12-03 02:00"},
            "comment_date_gmt",
        ),
        (
            {"comment_time": "2026-12-03 09:00", "published_at": "2026-11-01T01:07:00Z"},
            "comment_time",
        ),
    ],
)
def test_time_column_must_parse_and_preferably_states_its_zone(columns, expected_name):
    samples = {name: [value] for name, value in (columns | {"text": "a"}).items()}
    assert map_columns(samples, DailyRunSettings())["time"] == expected_name


def test_url_is_not_the_post_if_it_holds_the_authors_site():
    samples = {"text": ["a", "b"], "url": ["https://example.com", ""]}
    assert "post" not in map_columns(samples, DailyRunSettings())


def test_post_id_is_not_the_comment_id_without_a_thread_column():
    samples = {"text": ["a", "b"], "post_id": ["1", "2"]}
    assert map_columns(samples, DailyRunSettings()) == {"text": "text", "post": "post_id"}


@pytest.mark.parametrize("first_row", ["1,user,评论", "1,Li,comment"])
def test_data_row_that_contains_an_alias_is_not_a_header(read_dump, first_row):
    dump = read_dump("a.csv", f"{first_row}\n2,Wu,hello\n3,Ma,bye\n", text_column="3")
    assert dump.row_count == 3


def test_header_may_contain_numbers(read_dump):
    assert read_dump("a.csv", "id,text,2026\n7,a,5\n8,b,6\n").ids == ["7", "8"]
