import os
import subprocess
import sys

import pytest

from microclust.cli.verdict_formatting import EXCLUSION_DESCRIPTIONS, SOURCE_DESCRIPTIONS
from microclust.moderation.verdict_resolution import _EXCLUSIONS, VERDICT_SOURCES
from tests.cli.commands import (
    ADVERT,
    CONTACT,
    LONE_REMARK,
    WARNING,
    collapse_spaces,
    invoke_cli,
    run_cli,
)
from tests.support.run_builders import DRIFT, SONG


def judge(*arguments, moderator="mod"):
    return collapse_spaces(run_cli("verdict", *arguments, "--moderator", moderator))


def read_spam_ids(database):
    query = "SELECT comment_id FROM stored_comments WHERE verdict = 'spam'"
    return set(map(int, database.read_column(query)))


ADVERT_IDS = {*range(101, 107), *range(201, 207)}


def test_campaign_verdict_reports_its_text_changes_and_exclusions(example_database):
    assert judge(1, "spam", "--category", "loans").splitlines() == [
        f"Judged 2026-03-02: {ADVERT}",
        "Changed 2026-03-01: 6 comments to spam",
        " 2026-03-02: 6 comments to spam",
        "Left out 1 comment with no verdict: commentary, such as a quotation or a warning",
        "Campaign 1: spam (loans). To undo: microclust undo 1",
    ]
    assert read_spam_ids(example_database) == ADVERT_IDS
    assert "Changed no comment's verdict" in judge(1, "spam")


def test_left_out_counts_only_the_comments_that_match_this_verdict(queue_database):
    queue_database.load_clusters([ADVERT] * 2, [SONG] * 2, alone=[WARNING] * 3, day=2)
    advert_id, song_id = (queue_database.get_campaign_id(text, day=2) for text in (ADVERT, SONG))
    assert "Left out 3 comments with no verdict: commentary" in judge(advert_id, "spam")
    assert "Left out" not in judge(song_id, "spam")


def test_day_selects_the_cluster_that_is_judged(example_database):
    assert f"Judged 2026-03-01: {ADVERT}" in judge(1, "spam", "--day", "2026-03-01")
    assert example_database.read_cluster("verdict_source", ADVERT, day=1) == "direct"
    assert example_database.read_cluster("verdict_source", ADVERT, day=2) == "inherited"


def test_verdict_names_a_different_one_that_stays_active_on_another_day(example_database):
    judge(1, "spam", "--day", "2026-03-01", moderator="first")
    output = judge(1, "ok")
    assert "Still active verdict 1: spam on campaign 1, by first, for 2026-03-01" in output
    assert "Superseded" not in output
    assert read_spam_ids(example_database) == set(range(101, 107))


def test_family_verdict_lists_the_clusters_that_it_left_out(example_database):
    campaign_id = example_database.get_campaign_id(WARNING, day=2)
    output = judge(1, "spam", "--family")
    [line] = (line for line in output.splitlines() if WARNING in line)
    assert line.startswith(f"Left out campaign {campaign_id}, 1 comment with no verdict: comment")
    assert "Campaign 1 and its family: spam." in output


def test_family_verdict_is_one_history_entry_with_one_undo(queue_database):
    output = judge(1, "spam", "--family", "--note", "[b]loans")
    assert list(queue_database.read_verdicts().values()).count("spam") == 2
    assert "campaign 1 and its family, by mod; still active on 1 of 2" in judge(2, "ok")
    run_cli(*output.partition("microclust ")[2].split(), "--moderator", "chief")
    assert queue_database.read_column("SELECT verdict FROM moderation_queue ORDER BY score") == [
        None,
        "ok",
        None,
    ]
    history = run_cli("history", 2)
    assert history.count("and its family") == 1 and DRIFT[0] in history and SONG not in history
    assert "undone by chief" in history and "[b]loans" in history


def test_comment_verdict_restores_only_that_comment(example_database):
    judge(1, "spam")
    output = judge(103, "ok", "--comment", "--day", "2026-03-01")
    assert f"{ADVERT}\nChanged 2026-03-01: 1 comment to ok\nComment 103: ok." in output
    assert read_spam_ids(example_database) == ADVERT_IDS - {103}
    assert "1 comment with the verdict ok: judged individually" in (
        judge(1, "spam", "--day", "2026-03-01")
    )


def test_contact_verdict_is_normalized_and_leaves_out_warnings(example_database):
    output = judge(f"微信：{CONTACT.upper()}", "spam", "--contact")
    assert f"Judged 2026-03-02: {ADVERT}" in output and WARNING not in output
    assert "Left out 2 comments with no verdict: commentary" in output
    assert f"Contact {CONTACT}: spam." in output
    assert read_spam_ids(example_database) == ADVERT_IDS
    assert f"contact {CONTACT}" in run_cli("history", "--contact", f"加微信 {CONTACT}")


def test_account_verdict_starts_at_its_day(example_database):
    output = judge("seller", "spam", "--account", "--day", "2026-03-02")
    assert LONE_REMARK in output and "First day 2026-03-02" in output
    assert read_spam_ids(example_database) == {201, 202, 203, 204, 208}


def test_verdict_on_an_unknown_account_says_that_nothing_is_stored(example_database):
    assert "Judged no stored comment; it applies" in judge("sellr", "spam", "--account")


def test_contact_verdict_on_an_empty_database_says_that_there_is_no_run(home):
    assert "this database has no published run" in judge(CONTACT, "spam", "--contact")


def test_withdrawal_reports_the_comments_that_keep_another_verdict(example_database):
    judge(1, "spam")
    judge("helper", "spam", "--account", "--day", "2026-03-02")
    output = judge(1, "none")
    assert "2026-03-02: 4 comments to no verdict" in output
    assert "Left out 2 comments with the verdict spam: its account was judged" in output


@pytest.mark.parametrize(
    "subject", [[1], [201, "--comment"], ["seller", "--account"], [CONTACT, "--contact"]]
)
def test_conflict_without_a_terminal_proceeds_and_names_the_moderator(example_database, subject):
    judge(subject[0], "ok", *subject[1:], moderator="first\x1b[2J")
    result = invoke_cli("verdict", subject[0], "spam", *subject[1:])
    assert result.exit_code == 0 and "\x1b" not in result.output
    assert "first [2J has judged this ok (verdict 1)" in result.stderr
    assert "recording your verdict without confirmation" in result.stderr
    assert "Superseded verdict 1: ok on" in collapse_spaces(result.stdout)
    assert 201 in read_spam_ids(example_database)


@pytest.mark.parametrize(
    ("options", "answer", "is_recorded"),
    [([], b"y\n", True), ([], b"\n", False), (["--yes"], b"n\n", True)],
)
def test_conflict_on_a_terminal_needs_confirmation(example_database, options, answer, is_recorded):
    judge(1, "ok", moderator="first")
    command = [sys.executable, "-m", "microclust", "verdict", "1", "spam", *options]
    primary, secondary = os.openpty()
    with os.fdopen(primary, "wb", buffering=0) as keyboard, os.fdopen(secondary) as terminal:
        keyboard.write(answer)
        result = subprocess.run(command, stdin=terminal, capture_output=True, text=True)
    assert result.returncode == (0 if is_recorded else 1)
    assert "first has judged this ok" in result.stderr
    assert ("anyway?" in result.stderr) == (not options)
    assert read_spam_ids(example_database) == (ADVERT_IDS if is_recorded else set())


def test_undo_reports_what_it_undid_reactivated_and_skipped(example_database):
    judge(1, "spam")
    judge(1, "ok")
    assert collapse_spaces(run_cli("undo", 2, "--moderator", "chief")).splitlines() == [
        "Undone verdict 2: ok on campaign 1, by mod",
        "Reactivated verdict 1: spam on campaign 1, by mod",
        "Changed 2026-03-01: 6 comments to spam",
        " 2026-03-02: 6 comments to spam",
    ]
    assert collapse_spaces(run_cli("undo", 2)).splitlines() == [
        "Skipped verdict 2 was already undone by chief",
        "Changed no comment's verdict",
    ]


def test_history_shows_which_verdicts_are_active(example_database):
    assert run_cli("history") == "No verdicts.\n"
    judge(1, "ok")
    judge(1, "spam")
    judge(103, "ok", "--comment")
    output = collapse_spaces(run_cli("history"))
    assert "1 ok superseded by 2 mod campaign 1 on 2026-03-02" in output
    assert "2 spam active" in output and "3 ok active mod comment 103 on 2026-03-01" in output
    assert "superseded" not in run_cli("history", "--active")
    assert "campaign" not in run_cli("history", "--comment", 103)


def test_every_verdict_source_and_exclusion_has_a_description():
    assert set(SOURCE_DESCRIPTIONS) == set(VERDICT_SOURCES)
    assert set(EXCLUSION_DESCRIPTIONS) >= set(_EXCLUSIONS.categories)


@pytest.mark.parametrize(
    ("subject", "verdict", "is_displaced"),
    [
        ([CONTACT, "--contact"], "none", False),
        ([CONTACT, "--contact"], "ok", True),
        (["seller", "--account"], "ok", False),
    ],
)
def test_cluster_verdict_conflicts_only_with_a_verdict_that_it_displaces(
    example_database, subject, verdict, is_displaced
):
    judge(subject[0], "spam", subject[1], moderator="first")
    result = invoke_cli("verdict", 1, verdict)
    assert result.exit_code == 0
    assert bool(result.stderr) == is_displaced
    assert (201 not in read_spam_ids(example_database)) == is_displaced


def test_commands_report_the_text_and_count_of_archived_comments(example_database):
    def show_subject(*arguments):
        return collapse_spaces(run_cli("show", *arguments))

    judge(1, "spam", "--day", "2026-03-01")
    run_cli("prune", "--day", "2026-03-01")
    assert all(part in show_subject(101) for part in (ADVERT, "Archived deleted", "Verdict spam"))

    output = judge(101, "ok", "--comment")
    assert f"Judged 2026-03-01: {ADVERT}" in output
    assert "Changed 2026-03-01: 1 comment to ok" in output
    assert "Archived restored" in show_subject(101) and "Verdict ok" in show_subject(101)

    run_cli("prune", "--day", "2026-03-02")
    assert "2026-03-01: 5 comments to no verdict" in run_cli("undo", 1)
    assert "Verdict none" in show_subject(102)
    assert "105" in show_subject("--account", "helper")
    assert "205" in show_subject("--contact", CONTACT)
    output = judge("helper", "spam", "--account", "--day", "2026-03-02")
    assert f"Judged 2026-03-02: {ADVERT}" in output and "2026-03-01" not in output
    assert "Changed 2026-03-02: 2 comments to spam" in output
