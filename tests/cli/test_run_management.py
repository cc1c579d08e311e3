from datetime import date

from tests.cli.commands import run_cli
from tests.support.run_builders import SONG, make_date


def test_trial_is_listed_published_and_pruned(queue_database):
    trial_id = queue_database.load_clusters([SONG] * 2, threshold=0.7, publish=False)
    assert "trial" in (output := run_cli("runs")) and "threshold=0.7" in output
    run_cli("publish", trial_id)
    assert queue_database.read_verdicts() == {SONG: None}
    age_days = (date.today() - make_date(1)).days
    run_cli("prune", "--keep-days", age_days + 2, "--unpublished")
    assert queue_database.read_column("SELECT run_id FROM run_summary") == [trial_id]
    run_cli("prune", "--keep-days", age_days - 2)
    assert "No runs" in run_cli("runs")


def test_pruning_a_day_deletes_only_its_runs_and_figures(queue_database):
    for day in 2, 2, 3:
        queue_database.load_clusters([SONG] * 2, day=day)
    assert "Deleted nightly runs: 2" in run_cli("prune", "--day", "2026-03-02")
    for table in "run_summary", "published_days":
        days = queue_database.read_column(f"SELECT day FROM {table} ORDER BY day")
        assert days == ["2026-03-01", "2026-03-03"]
