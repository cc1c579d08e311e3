"""Chooses a file's parser, by its content first and its name second."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from microclust.errors import MicroclustError
from microclust.readers.parquet_reader import read_parquet
from microclust.readers.source import RecordStream
from microclust.settings import ReaderSettings

PARQUET_MAGIC = b"PAR1\x15"
WORKBOOK_MAGICS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SUPPORTED = "A dump is CSV, JSON, JSON Lines, XML, Parquet, Excel or plain lines."
USE_QUERY = "Pass the URL of a database that holds the data, and a SELECT statement in --query."
SQL_DUMP = (
    r"(?:\s|--.*|#.*|/\*[^*]*\*/;?|\\restrict .*)*+(?:"
    r"(?:CREATE|DROP) (?:TABLE|DATABASE|SCHEMA) |(?:INSERT|REPLACE) INTO |SET \S+ ?=|SET NAMES "
    r"|PRAGMA \w+|BEGIN TRANSACTION;|USE \S+;|LOCK TABLES |COPY \S+ .*FROM stdin;)"
)
# Formats that would otherwise be misread as plain lines: a pattern for the start of each.
UNSUPPORTED_FORMATS = {
    f"a SQL script. {USE_QUERY}": SQL_DUMP,
    f"a pg_dump archive. {USE_QUERY}": r"PGDMP",
    f"a SQLite database. {USE_QUERY}": r"SQLite format 3\x00",
    f"a web page. {SUPPORTED}": r"(?i)\s*<(!doctype html|html|table)",
    f"a PDF. {SUPPORTED}": r"%PDF-",
    f"a tar archive. {SUPPORTED}": r"(?s).{257}ustar[ \x00]",
    f"an Arrow, Avro or ORC file. {SUPPORTED}": r"ARROW1\x00|Obj\x01|ORC[\x00-\x1f]",
    "Python literals. Write it with json.dump.": r"[\s\[]*+\{'\w+': ",
    "a table drawn by a database client. Use mysql --batch, psql --csv, or --query.": (
        r"\+(-+\+)+\r?\n\||[^|\n]*+\|.*+\n-+(\+-+)+\r?\n"
    ),
}


def parse_file(path: Path, name: str, settings: ReaderSettings) -> Iterator[RecordStream]:
    """Parse the decompressed file at `path`. Parsers are imported on demand, to start faster."""
    with path.open("rb") as file:
        head = file.read(1 << 16)
    suffixes = set(PurePosixPath(name.lower()).suffixes)
    if head.startswith(PARQUET_MAGIC):
        yield read_parquet(path, settings)
    elif head.startswith(WORKBOOK_MAGICS):
        from microclust.readers.excel_reader import read_workbook

        yield from read_workbook(path, settings)
    elif suffixes & {".parquet", ".xlsx"} and b"\0" in head:
        raise MicroclustError("Its first bytes do not match its format. Export or copy it again.")
    else:
        _reject_unsupported_format(head.decode("latin-1"))
        yield _parse_text_file(path, suffixes, settings)


def _reject_unsupported_format(head: str) -> None:
    for description, pattern in UNSUPPORTED_FORMATS.items():
        if re.match(pattern, head):
            raise MicroclustError(f"It is {description}")


def _parse_text_file(path: Path, suffixes: set[str], settings: ReaderSettings) -> RecordStream:
    from microclust.readers import csv_reader, json_lines_reader, json_reader, xml_reader
    from microclust.readers.decoding import TextFile

    file = TextFile(path, settings.encoding)
    _reject_unsupported_format(file.head)
    if ".xml" in suffixes or re.match(r"\s*<(\?xml|rss |disqus|i><chat)", file.head):
        stream = xml_reader.read_xml(file, settings)
    elif suffixes & {".json", ".jsonl", ".ndjson"} or re.match(
        r'\s*(\[\s*)?\{\s*"[^"]*"\s*:', file.head
    ):
        if json_lines_reader.is_json_lines(file.head):
            stream = json_lines_reader.read_json_lines(file, settings)
        else:
            stream = json_reader.read_json_document(file, settings)
    else:
        stream = csv_reader.read_csv_or_lines(file, suffixes, settings)
    return replace(stream, encoding=file.encoding, get_bad_byte_count=lambda: file.bad_byte_count)
