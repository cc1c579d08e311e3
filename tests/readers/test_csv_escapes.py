"""Backslash escapes, as the real database clients write them."""

import csv
import io
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from sqlalchemy import make_url, text

from tests.readers.site_database import create_site_engine

TEXTS = [
    "first line\nsecond line",
    "Windows\r\nline\rbreaks",
    'He said "fine", see C:\\temp\\new',
    '"all in quotes"',
    '"opens',
    'closes"',
    'empty "" quotes',
    "tab\tand, comma",
    "\\(^o^)/ 加微信\n/(ㄒoㄒ)\\",
    "a literal \\n, \\N and \\\\",
    "\\N",
    "\\.",
    "two\n7\tu7\trows\n8,u8,rows",
]
SELECT = "SELECT id, author, content FROM comments ORDER BY id"
COLUMN_NUMBERS = {"id_column": "1", "author_column": "2", "text_column": "3"}


def create_comments_table(url, options=""):
    with create_site_engine(url).begin() as connection:
        columns = "id int, author text, content text"
        connection.execute(text(f"CREATE TABLE comments ({columns}) {options}"))
        rows = [{"id": index, "content": content} for index, content in enumerate(TEXTS)]
        connection.execute(text("INSERT INTO comments VALUES (:id, NULL, :content)"), rows)
    return url


def run_mysql_client(url, statement):
    url = make_url(url)
    command = ["mariadb", "--no-defaults", "--default-character-set=utf8mb4", "--batch"]
    address = [f"--host={url.host}", f"--port={url.port}", f"--user={url.username}", url.database]
    return subprocess.check_output([*command, *address, "--execute", statement])


def assert_is_exact(dump):
    assert dump.texts == TEXTS
    assert dump.row_count == dump.comments["author"].null_count() == len(TEXTS)


def test_mysql_batch_output_is_read_exactly(read_dump, mariadb):
    url = create_comments_table(mariadb.create_database(), "CHARACTER SET utf8mb4")
    assert_is_exact(read_dump("a.tsv", run_mysql_client(url, SELECT)))


@pytest.mark.parametrize(
    "options",
    [
        "",
        "FIELDS TERMINATED BY ','",
        "FIELDS ENCLOSED BY '\"'",
        "FIELDS TERMINATED BY ',' ENCLOSED BY '\"'",
        "FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' LINES TERMINATED BY '\\r\\n'",
    ],
)
def test_into_outfile_is_read_exactly(read_dump, mariadb, options):
    url = create_comments_table(mariadb.create_database(), "CHARACTER SET utf8mb4")
    with TemporaryDirectory() as directory:
        Path(directory).chmod(0o777)  # The server runs as another user.
        path = Path(directory, "export")
        run_mysql_client(url, f"{SELECT} INTO OUTFILE '{path}' CHARACTER SET utf8mb4 {options}")
        assert_is_exact(read_dump(path, **COLUMN_NUMBERS))


@pytest.mark.parametrize("options", ["FORMAT text", "FORMAT text, HEADER", "FORMAT csv, HEADER"])
def test_postgresql_copy_is_read_exactly(read_dump, postgres, options):
    import psycopg

    with (
        psycopg.connect(create_comments_table(postgres.create_database())) as connection,
        connection.cursor().copy(f"COPY ({SELECT}) TO STDOUT ({options})") as copy,
    ):
        content = b"".join(map(bytes, copy))
    assert_is_exact(read_dump("export", content, **COLUMN_NUMBERS))


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize(
    "texts",
    [
        TEXTS,
        ["ends with \\", "next row"],
        ['a literal \\n and "quotes"', "b"],
        ["C:\\temp", *["filler"] * 50, "\\(^o^)/"],
    ],
)
def test_backslashes_in_standard_csv_are_data(read_dump, small_blocks, separator, texts):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read_dump("a.csv", file.getvalue()).texts == texts


def test_quotes_in_unquoted_tsv_are_data(read_dump):
    texts = ['"all in quotes"', 'He said "fine"']
    assert read_dump("a.tsv", f"id\ttext\n1\t{texts[0]}\n2\t{texts[1]}\n").texts == texts


def test_escapes_setting_overrides_inference(read_dump):
    assert read_dump("a.tsv", "id\ttext\n1\tC:\\new\n", escapes="none").texts == ["C:\\new"]
    dump = read_dump("a.csv", "id,text\n1,a\\nb \\Q\n", escapes="backslash")
    assert dump.texts == ["a\nb \\Q"]


def test_line_numbers_count_escaped_newlines(read_dump, small_blocks):
    rows = "".join(f"{number}\ta\\\nb\\nc\n" for number in range(30))
    dump = read_dump("a.tsv", f"id\ttext\n{rows}bad\n")
    assert dump.texts == ["a\nb\nc"] * 30
    assert dump.rejects["place"].to_list() == ["line 62"]
