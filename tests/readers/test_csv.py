import pytest

from microclust import MicroclustError

PADDING_ROWS = "".join(f"{n},u{n},comment {n},5\n" for n in range(100, 130))


@pytest.mark.parametrize(
    "content",
    [
        "id|text\n1|a, b\n2|c\n",
        "id\x01text\n1\x01a, b\n2\x01c\n",
        "sep=;\r\nid;text\r\n1;a, b\r\n2;c",
        'id, text\n1, "a, b"\n2, c\n',
        'id,text\r1,"a, b"\r2,c\r',
        'id,text\r\r\n1,"a, b"\r\r\n2,c\r\r\n',
        'id,text,\n1,"a, b",\n2,c\n',
        'id,text\n1,"a, b",\n2,c,,\n\x1a',
        'Comments\nComment,exported on Monday\n\nid,text\n\n1,"a, b"\n,\n \n2,c\n',
        'id,text\n1,"a, b"\n\ufeffid,text\n2,c\n',
        "text\na, b\nc\n",
        'Comments of the day\n\n评论内容\n"a, b"\nc\n',
        "a, b\nc\n",
    ],
)
def test_separator_header_and_newline_are_inferred(read_dump, content):
    dump = read_dump("a.csv", content)
    assert (dump.ids, dump.texts, dump.row_count) == (["1", "2"], ["a, b", "c"], 2)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"never closed', '"never closed'),
        ('a 5" screen', 'a 5" screen'),
        ('"hello" she said', '"hello" she said'),
        ('"', '"'),
        ('"she said "no", twice"', 'she said "no", twice'),
        ('"she said \\"no\\",\ntwice"', 'she said "no",\ntwice'),
        ('"one\nshe said \\"no\\" \\o/"', 'one\nshe said "no" \\o/'),
        ('"a path, C:\\"', "a path, C:\\"),
        ('"one\r\n\r\ntwo"', "one\r\n\r\ntwo"),
        ('"one\n9,u9,like a row,5\ntwo"', "one\n9,u9,like a row,5\ntwo"),
        ("one\rtwo", "one\rtwo"),
    ],
)
def test_irregular_quoting_affects_only_its_own_row(read_dump, small_blocks, cell, text):
    dump = read_dump("a.csv", f'id,author,text,likes\n1,u,{cell},5\n{PADDING_ROWS}2,u,"a, b",5\n')
    assert dump.texts == [text, *(f"comment {n}" for n in range(100, 130)), "a, b"]
    assert dump.row_count == 32


@pytest.mark.parametrize("middle_cells", [[], ['a 5" screen'], ['"opens', "plain", 'closes"']])
def test_quoted_newlines_survive_stray_quotes_in_other_rows(read_dump, middle_cells):
    cells = ['"one\n\ntwo\r\nthree"'] * 60 + middle_cells + ['"four\nfive"'] * 60
    dump = read_dump(
        "a.csv", "id,text\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells))
    )
    assert dump.texts == ["one\n\ntwo\r\nthree"] * 60 + middle_cells + ["four\nfive"] * 60


def test_rows_between_two_stray_quotes_stay_separate(read_dump):
    dump = read_dump("a.csv", 'id,text\n1,"opens\n2,plain\n3,closes"\n4,last\n')
    assert dump.texts == ['"opens', "plain", 'closes"', "last"]


def test_comment_cannot_inject_rows_into_standard_csv(read_dump):
    dump = read_dump("a.csv", 'id,author,text\n1,u1,"a, b"\n2,u2,"hi\n3,u3,spam\n4,u4,spam"\n')
    assert dump.ids == ["1", "2"]


def test_a_row_of_the_wrong_width_is_rejected_with_its_line(read_dump, small_blocks):
    dump = read_dump(
        "a.csv", f'Title\nid,author,text,likes\n1,u,"a\nb",5\n{PADDING_ROWS}2,u,a,b,5\n3,u\n'
    )
    assert dump.rejects.rows() == [
        ("line 35", "The row should have 4 cells and has 5", "2,u,a,b,5"),
        ("line 36", "The row should have 4 cells and has 2", "3,u"),
    ]
    assert dump.row_count == 33


def test_reject_rate_above_ten_percent_fails(read_dump):
    valid_csv = "id,text\n" + "".join(f"{n},hello\n" for n in range(8))
    assert len(read_dump("a.csv", valid_csv + "8,hello\n9,a,b\n").rejects) == 1
    with pytest.raises(MicroclustError, match=r"(?s)1 of 9 records .* line 10: .*'9,a,b'"):
        read_dump("a.csv", valid_csv + "9,a,b\n")


@pytest.mark.parametrize("end", ['2,u,"a, b', '2,u,"a\nb', "2,u"])
def test_incomplete_last_row_is_reported_as_truncation(read_dump, end):
    with pytest.raises(MicroclustError, match="truncated"):
        read_dump("a.csv", f"id,author,text,likes\n{PADDING_ROWS}{end}")


@pytest.mark.parametrize(
    "lines",
    [
        ["well, yes", "no, thanks", "fine, then"],
        ["好", "内容", "评论", '"quoted"'],
        ["[doge] hello", "[1] a list?"],
        ["nice, comment", "hello", "good morning"],
    ],
)
def test_prose_is_read_as_plain_lines(read_dump, lines):
    assert read_dump("a.txt", "\r\n".join(lines)).texts == lines


def test_table_with_990_columns_is_read(read_dump):
    extra = range(990)
    content = f"text,{','.join(f'c{n}' for n in extra)}\nhello{',1' * len(extra)}\n"
    assert read_dump("a.csv", content).texts == ["hello"]


def test_quote_that_reopens_on_every_line_joins_no_rows(read_dump):
    rows = "".join(f'{number},a","b\n' for number in range(2_000))
    assert read_dump("a.csv", f"id,author,text\n{rows}").texts == ['"b'] * 2_000
