import codecs
import csv
import io
import json

import pytest

from microclust.cli.output import write_output
from microclust.errors import MicroclustError
from microclust.store.export import EXCEL_CELL_LENGTH
from microclust.store.queries.exports import EXPORT_SOURCES
from tests.cli.commands import ADVERT, invoke_cli, run_cli
from tests.support.run_builders import SONG, CommentSpec


def test_csv_export_escapes_ambiguous_cells_and_jsonl_is_verbatim(queue_database, tmp_path):
    ambiguous_texts = [
        "=1+1",
        " +cmd",
        "-2",
        "@某人",
        "\r=A1",
        "007",
        "1e5",
        "3-4",
        "TRUE",
        "Mar 3",
        "5%",
    ]
    plain_texts = ["中文，\n“两行”", 'a "b", c', "加我12345"]
    queue_database.load_clusters(
        [CommentSpec(text, id="1234567890123456789") for text in ambiguous_texts + plain_texts]
    )
    run_cli("export", "-o", tmp_path / "out.csv")
    content = (tmp_path / "out.csv").read_bytes()
    assert content.startswith(codecs.BOM_UTF8)
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert [row["text"] for row in rows] == [f"\t{text}" for text in ambiguous_texts] + plain_texts
    assert (rows[0]["comment_id"], rows[0]["score"]) == ("\t1234567890123456789", "60")
    rows = list(map(json.loads, run_cli("export", "--format", "jsonl").splitlines()))
    assert [row["text"] for row in rows] == ambiguous_texts + plain_texts
    assert rows[0]["comment_id"] == "1234567890123456789"


@pytest.mark.parametrize(
    ("arguments", "row_count"),
    [
        ("comments --campaign 2", 3),
        ("clusters --min-score 50", 2),
        ("contacts", 0),
        ("accounts", 1),
        ("set-aside", 0),
        ("rejected", 1),
    ],
)
def test_each_export_has_a_header_and_its_rows(queue_database, arguments, row_count):
    header, *lines = run_cli("export", *arguments.split()).splitlines()
    assert '"day"' in header and len(lines) == row_count


def test_spam_export_includes_unclustered_comments_of_a_judged_account(queue_database):
    queue_database.load_clusters(
        [SONG] * 2,
        alone=[CommentSpec("lone", "bot", qq="11111"), CommentSpec("other", qq="22222")],
        day=2,
    )
    run_cli("verdict", "bot", "spam", "--account")
    exported = run_cli("export", "--verdict", "spam", "--format", "jsonl").splitlines()
    assert [json.loads(line)["text"] for line in exported] == ["lone"]
    assert "other" not in run_cli("export")


@pytest.mark.parametrize("target", ["comments", "contacts"])
def test_export_has_no_id_for_a_comment_whose_id_is_missing(tmp_path, target):
    (dump := tmp_path / "dump.csv").write_text(f"id,text\n7,{ADVERT}\n,{ADVERT}\n2,{SONG}\n")
    run_cli("run", dump)
    run_cli("verdict", 1, "spam")
    arguments = "export", target, "--verdict", "spam"
    rows = map(json.loads, run_cli(*arguments, "--format", "jsonl").splitlines())
    assert [(row["comment_id"], row["id_source"]) for row in rows] == [
        ("7", "site"),
        (None, "missing"),
    ]
    rows = csv.DictReader(io.StringIO(run_cli(*arguments)))
    assert [row["comment_id"] for row in rows] == ["\t7", ""]
    result = invoke_cli(*arguments, "--format", "ids")
    assert result.stdout == "7\n" and "no id: 1." in result.stderr


def test_a_range_exports_its_days_in_order_under_one_header(example_database):
    run_cli("verdict", 1, "spam")
    arguments = "export", "--verdict", "spam", "--from", "2026-03-01"
    expected_ids = [str(100 * day + number) for day in (1, 2) for number in range(1, 7)]
    assert run_cli(*arguments, "--format", "ids").split() == expected_ids
    assert len(run_cli(*arguments).splitlines()) == 1 + len(expected_ids)
    assert run_cli(*arguments, "--to", "2026-03-01", "--format", "ids").split() == expected_ids[:6]
    for invalid_arguments, message in [
        ("--from 2026-03-03", "No run is published"),
        ("--run 1 --day 2026-03-01", "only one of"),
        ("clusters --format ids", "no comment_id column"),
    ]:
        with pytest.raises(MicroclustError, match=message):
            run_cli("export", *invalid_arguments.split())


def test_a_replaced_run_exports_the_rows_that_it_did_when_current(database):
    def export_targets(*arguments):
        return [
            run_cli("export", name, "--db", database.url, *arguments) for name in EXPORT_SOURCES
        ]

    run_id = database.load_clusters([CommentSpec(ADVERT, qq="11111")] * 2, flood=[SONG])
    database.judge_cluster("spam", ADVERT)
    expected = export_targets()
    database.load_clusters([SONG] * 2)
    assert export_targets("--run", run_id) == expected != export_targets()


def test_csv_cells_are_truncated_to_the_limit_of_excel(queue_database):
    longest = "字" * EXCEL_CELL_LENGTH
    queue_database.load_clusters([longest, f"={longest[1:]}", "a" + "😀" * 20_000], day=2)
    cells = [row["text"] for row in csv.DictReader(io.StringIO(run_cli("export")))]
    assert cells == [longest, f"\t={longest[3:]}…", "a" + "😀" * 16_382 + "…"]


def test_a_failed_export_keeps_the_previous_file(tmp_path):
    def iter_chunks():
        yield b"partial"
        raise MicroclustError("The connection was lost.")

    (path := tmp_path / "ids.txt").touch(0o600)
    write_output([b"complete"], path)
    with pytest.raises(MicroclustError):
        write_output(iter_chunks(), path)
    assert list(tmp_path.iterdir()) == [path]
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"complete", 0o600)
