from compression import gzip

from typer.testing import CliRunner

from microclust.cli import app


def run_inspect(*arguments):
    result = CliRunner().invoke(app, ["inspect", *map(str, arguments)], catch_exceptions=False)
    return " ".join(result.output.split())


def test_summary_shows_format_columns_counts_and_rejects(tmp_path):
    rows = "".join(f"{n};2026-12-03 09:00;这一集的配乐太好听了;5\n" for n in range(9))
    path = tmp_path / "a.csv.gz"
    path.write_bytes(gzip.compress(f"编号;时间;评论;赞\n{rows}oops\n".encode("gbk")))
    output = run_inspect(path, "--rows", 2)
    assert "Format CSV (semicolons) Compression gzip Encoding gb18030" in output
    assert "Text 评论 Id 编号 Author (none) Post (none) Time 时间 Not used 赞" in output
    assert "10: 9 comments, 0 blank, 0 repeated, 1 rejected" in output
    assert output.count("2026-12-03 09:00:00 这一集的配乐太好听了") == 2
    assert "line 11 The row should have 4 cells and has 1 oops" in output


def test_markup_and_control_characters_are_not_interpreted(tmp_path):
    (tmp_path / "a.txt").write_text("[/bold] :smile: \x1b[2J\n")
    assert "[/bold] :smile: [2J" in run_inspect(tmp_path / "a.txt", "--encoding", "utf-8")


def test_a_large_dump_is_read_to_its_end_only_if_asked(tmp_path):
    (tmp_path / "a.txt").write_text("a comment of some length, and a little more\n" * 250_000)
    assert "so far" in run_inspect(tmp_path / "a.txt")
    assert "250,000: 250,000 comments" in run_inspect(tmp_path / "a.txt", "--all")
