from typer.testing import CliRunner

from microclust.cli import app
from tests.support.topic_corpus import generate_topic_comments, write_topic_dump


def run_topics_command(*arguments):
    result = CliRunner().invoke(app, ["topics", *arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_topics_are_printed_and_work_files_are_deleted(tmp_path, home):
    dump = write_topic_dump(tmp_path, generate_topic_comments() | {"short": "好"})
    output = run_topics_command(dump, "--k", "3", "--machines", "2", "--day", "2026-03-01")
    assert "Topic run 1 for 2026-03-01\n181 comments: 180 with a topic, 1 too short" in output
    assert "Topics: 3." in output
    assert "早餐" in output
    assert not any((home / "work").iterdir())


def test_output_explains_fewer_topics_than_requested(tmp_path):
    output = run_topics_command(
        write_topic_dump(tmp_path, {"1": "[bold]银行贷款利息很低\x1b[2J"}), "--k", "4"
    )
    assert "too little for 4 topics" in output
    assert "\x1b" not in output
