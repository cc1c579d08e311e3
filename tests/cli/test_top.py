from tests.cli.commands import WARNING, invoke_cli, run_cli
from tests.support.run_builders import ADVERT, DRIFT, SONG, CommentSpec


def test_top_groups_families_and_applies_filters(queue_database):
    output = run_cli("top")
    assert output.index(ADVERT) < output.index("+1 more in its family") < output.index(SONG)
    assert DRIFT[0] not in output
    queue_database.judge_cluster("spam", ADVERT)
    output = run_cli("top", "--verdict", "none", "--min-score", 50)
    assert DRIFT[0] in output and ADVERT not in output and SONG not in output


def test_top_folds_a_group_and_lists_its_clusters_on_request(queue_database):
    queue_database.execute_sql("UPDATE clusters SET score = 60, group_id = 7, group_key = 'loan'")
    output = run_cli("top")
    assert "+2 more with loan (--group 7)" in output and SONG not in output
    output = run_cli("top", "--group", 7)
    assert all(text in output for text in (ADVERT, DRIFT[0], SONG))


def test_top_filters_by_kind(queue_database):
    queue_database.execute_sql(
        "UPDATE clusters SET kind = 'flood' WHERE sample_text = :text", text=SONG
    )
    adverts, floods = (run_cli("top", "--kind", kind) for kind in ("advert", "flood"))
    assert ADVERT in adverts and SONG not in adverts
    assert SONG in floods and ADVERT not in floods


def test_top_lists_clusters_with_uncovered_comments_as_still_to_judge(queue_database):
    bot_comments = [CommentSpec("顶一下", "bot")] * 2
    queue_database.load_clusters(bot_comments)
    queue_database.judge_cluster("spam", "顶一下")
    queue_database.load_clusters(bot_comments, day=2)
    assert "顶一下" not in run_cli("top", "--verdict", "none")
    queue_database.load_clusters([*bot_comments, CommentSpec("顶一下", "reader")], day=3)
    output = run_cli("top", "--verdict", "none")
    assert "顶一下" in output and "1 comment not covered" in output


def test_invalid_day_is_a_usage_error():
    result = invoke_cli("top", "--day", "tomorrow")
    assert result.exit_code == 2 and "tomorrow" in result.output


def test_terminal_output_neutralizes_markup_and_control_characters(queue_database):
    queue_database.load_clusters(["[red]buy[/nothing]\x1b[2J\u202enow"] * 2)
    assert "[red]buy[/nothing] [2J now" in run_cli("top")


def test_top_shows_the_category_and_marks_commentary(example_database):
    output = run_cli("top")
    assert "commentary" not in output and "not covered" not in output
    run_cli("verdict", 1, "spam", "--category", "loans")
    assert "loans" in run_cli("top")
    output = run_cli("top", "--verdict", "none")
    assert output.index(WARNING) < output.index("commentary: quotes")


def test_group_id_over_64_bits_matches_no_cluster(queue_database):
    assert "No cluster matches" in run_cli("top", "--group", 2**64)
