import re

from tests.cli.commands import (
    ADVERT,
    CONTACT,
    LONE_REMARK,
    REMARK,
    WARNING,
    collapse_spaces,
    run_cli,
)
from tests.cli.test_run import run_cli as run_cli_process
from tests.support.run_builders import SONG, CommentSpec


def run_show(*arguments):
    return collapse_spaces(run_cli("show", *arguments))


def test_comment_shows_its_text_cluster_score_and_verdict(example_database):
    run_cli("verdict", 1, "spam", "--category", "loans", "--note", "a scam", "--moderator", "mod")
    cluster_id, score = example_database.read_cluster("cluster_id, score", ADVERT)
    output = run_show(105)
    for expected in [
        "Comment 105 on 2026-03-01\nAuthor helper\n",
        f"Text {ADVERT}\nContacts wechat {CONTACT}\nRole payload\n",
        f"Cluster {cluster_id} of campaign 1, with 6 comments\nScore {score}\n",
        "Verdict spam (loans)\nWhy matches a judged text in the same role\n",
        "verdict 1: spam (loans) on campaign 1, by mod",
        "Note a scam",
    ]:
        assert expected in output


def test_comment_without_a_verdict_shows_why(example_database):
    run_cli("verdict", 1, "spam")
    assert "Verdict none\nWhy excluded from a verdict: commentary" in run_show(207)
    assert "Verdict none\nWhy no verdict applies" in run_show(209)
    assert "Cluster none" in run_show(208)


def test_repeated_id_shows_every_comment_of_the_latest_or_given_day(queue_database):
    comments = [CommentSpec(text, id="7") for text in (REMARK, f"\x1b[2J{LONE_REMARK}")]
    queue_database.load_clusters(comments, day=2)
    output = run_show(7)
    assert output.count("Comment 7 on 2026-03-02") == 2 and "\x1b" not in output
    assert f"Text {SONG}" in run_show(7, "--day", "2026-03-01")


def test_account_shows_its_verdict_days_and_comments(example_database):
    run_cli("verdict", "seller", "spam", "--account", "--day", "2026-03-02")
    output = run_show("--account", "seller")
    assert "Account seller\nVerdict spam\nComments 10 stored, 10 listed" in output
    assert "2026-03-02 5 0 0" in output and "2026-03-01 0 0 5" in output
    assert LONE_REMARK in output and output.count("its account was judged") == 5
    assert "10 stored, 7 listed" in run_show("--account", "seller", "-n", 7)
    assert "5 stored" in run_show("--account", "seller", "--day", "2026-03-01")


def test_contact_is_normalized_and_shows_excluded_comments(example_database):
    run_cli("verdict", CONTACT, "spam", "--contact")
    output = run_show("--contact", f"加微信：{CONTACT.upper()}")
    assert f"Contact {CONTACT}\nVerdict spam\nComments 14 stored" in output
    assert "2026-03-02 6 0 1" in output
    assert output.index(WARNING) < output.index("excluded: commentary")


def test_show_reads_a_pending_verdict_without_writing(example_database):
    example_database.insert_verdict("spam", ADVERT, day=2)
    assert "Verdict spam\nWhy judged with its cluster" in run_show(201)
    assert example_database.read_column("SELECT has_snapshot FROM verdicts") == [False]


def test_comment_lookup_does_not_import_numba(example_database):
    result = run_cli_process("show", 101, PYTHONPROFILEIMPORTTIME="1")
    assert ADVERT in result.stdout
    assert not re.search(r"\| +numba$", result.stderr, re.M)
