import pytest

from microclust.errors import MicroclustError
from tests.cli.commands import CONTACT, LONE_REMARK, run_cli


def test_erase_reports_what_it_removed_and_what_remains(example_database):
    run_cli("verdict", "seller", "spam", "--account")
    output = run_cli("erase", "--account", "seller")
    assert "Erased comments: 10." in output and "remain in other comments: 1." in output
    assert "no longer apply: 1." in output
    assert LONE_REMARK not in run_cli("actions")
    assert "seller" not in run_cli("history") + run_cli("top") + run_cli("export")
    assert "No stored comment has the id '101'" in run_cli("erase", "--comment", 101)
    with pytest.raises(MicroclustError, match="either --account or --comment"):
        run_cli("erase")


def test_history_shows_verdicts_on_erased_subjects_as_having_no_effect(example_database):
    for subject in ["victim", "--account"], [CONTACT, "--contact"], [101, "--comment"], [1]:
        run_cli("verdict", subject[0], "spam", *subject[1:])
    for author in "seller", "helper", "victim":
        run_cli("erase", "--account", author)
    assert run_cli("history").count("no effect") == 3
    active_history = run_cli("history", "--active")
    assert "campaign 1" in active_history and "no effect" not in active_history
