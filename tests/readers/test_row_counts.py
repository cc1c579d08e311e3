"""In every format, each record is either returned or counted."""

import csv
import io
import json
from compression import gzip, zstd

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust import MicroclustError
from microclust.readers import limits

MAX_LENGTH = 40
TOO_LONG = "长" * (MAX_LENGTH + 1)
SPECIAL_CHARACTER_TEXTS = st.text("好a1 ,;\t|\"'\\\n{}[]:😀\u2028", max_size=12)
TEXTS = st.one_of(
    SPECIAL_CHARACTER_TEXTS, st.sampled_from(["", " ", "加我微信", "NULL", "text", TOO_LONG])
)
IDS = st.sampled_from([None, "1", "007", "7", "7569543503384036101", "7569543503384036102"])
# Enough rows to infer the format and the encoding.
PLAIN_ROWS = [(f"c{n}", "小明", f"这一集的配乐太好听了{n}") for n in range(20)]
HEADER = ("id", "author", "text")


def write_csv(rows, encoding="utf-8", **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([HEADER, *rows])
    return file.getvalue().encode(encoding)


def to_objects(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def write_json_lines(rows, **style):
    return "".join(json.dumps(row, **style) + "\n" for row in to_objects(rows)).encode()


def write_parquet(rows):
    pl.DataFrame(rows, HEADER, orient="row").write_parquet(file := io.BytesIO(), row_group_size=7)
    return file.getvalue()


def write_workbook(rows):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, *rows]):
            for column, value in enumerate(row):
                sheet.write_string(number, column, value or "")
    return file.getvalue()


WRITERS = {
    "a.csv": write_csv,
    "quoted.csv.zst": lambda rows: zstd.compress(write_csv(rows, quoting=csv.QUOTE_ALL)),
    "gbk.csv": lambda rows: write_csv(rows, "gb18030", delimiter=";"),
    "utf16.txt": lambda rows: write_csv(rows, "utf-16", delimiter="\t", lineterminator="\n"),
    "a.jsonl.gz": lambda rows: gzip.compress(write_json_lines(rows)),
    "lines.json": lambda rows: write_json_lines(rows, ensure_ascii=False),
    "list.json": lambda rows: json.dumps(to_objects(rows), indent=1),
    "inside.json": lambda rows: json.dumps({"message": "ok", "data": {"list": to_objects(rows)}}),
    "a.parquet": write_parquet,
    "a.xlsx": write_workbook,
}


def compute_expected_result(rows):
    """The oracle, which classifies one record at a time."""
    kept, seen, blank, repeated, rejected = [], set(), 0, 0, 0
    for number, (id, _, text) in enumerate(rows, 1):
        if len(text) > MAX_LENGTH:
            rejected += 1
        elif not text.strip():
            blank += 1
        elif id and (id, text) in seen:
            repeated += 1
        else:
            seen.add((id, text))
            kept.append((number, id or str(number), text))
    return kept, (len(rows), blank, repeated, rejected)


def assert_matches_oracle(read_dump, name, content, rows):
    kept, counts = compute_expected_result(rows)
    if counts[-1] * 10 > len(rows):
        with pytest.raises(MicroclustError, match=f"{counts[-1]} of {len(rows)} records were rej"):
            read_dump(name, content)
        return
    dump = read_dump(name, content)
    assert dump.comments.select("row", "comment_id", "text").rows() == kept
    assert (dump.row_count, dump.blank_count, dump.repeated_count, len(dump.rejects)) == counts
    assert len(kept) + dump.blank_count + dump.repeated_count + len(dump.rejects) == len(rows)


@pytest.fixture(autouse=True)
def small_limits(monkeypatch, small_blocks):
    monkeypatch.setattr(limits, "MAX_COMMENT_CHARACTERS", MAX_LENGTH)
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 600)


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=6)
@given(st.lists(st.tuples(IDS, st.just("小红"), TEXTS), min_size=5, max_size=25))
def test_every_record_is_accounted_for(read_dump, name, generated_rows):
    rows = PLAIN_ROWS + generated_rows + generated_rows[:2]
    assert_matches_oracle(read_dump, name, WRITERS[name](rows), rows)


@settings(max_examples=20)
@given(st.lists(TEXTS.map(lambda text: text.replace("\n", "")), max_size=25))
def test_every_plain_line_is_accounted_for(read_dump, generated_rows):
    rows = [(None, None, text) for text in [row[-1] for row in PLAIN_ROWS] + generated_rows]
    assert_matches_oracle(read_dump, "a.txt", "".join(f"{text}\n" for *_, text in rows), rows)


@pytest.mark.parametrize("name", WRITERS)
def test_truncated_file_fails(read_dump, name):
    content = WRITERS[name]([*PLAIN_ROWS, ("last", "a name that the cut falls in " * 2, "a")])
    with pytest.raises(MicroclustError, match="truncated"):
        read_dump(name, content[:-30])
