import pytest

from microclust import MicroclustError
from tests.cli.commands import run_cli


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("verdict 99 spam", "campaign 99"),
        ("verdict 99 spam --family", "campaign 99"),
        ("verdict seller spam", "add --account"),
        ("verdict 1 spam --account --comment", "--comment or --account, not both"),
        ("verdict 1 spam --day 2026-03-02", "no cluster on 2026-03-02"),
        ("verdict 99 spam --comment", "id '99'"),
        ("verdict 匿名用户 spam --account", "many people share"),
        ("verdict 你好 spam --contact", "not a contact"),
        ("verdict a.example.com spam --contact --day 2026-03-01", "Omit --day"),
        ("history 1 --account seller", "only one of"),
        ("show", "exactly one of"),
        ("show 1 --account seller", "exactly one of"),
        ("show 99", "id '99'"),
        ("show 1 --day 2026-03-02", "id '1' on 2026-03-02"),
        ("show --account nobody", "account 'nobody'"),
        ("show --contact QQ123450001", "contact '123450001'"),
        ("undo 4", "verdict 4"),
        ("publish 4", "run 4"),
        ("top --day 2026-03-02", "latest is for 2026-03-01"),
        ("export rejected --min-score 5", "no score"),
        ("export -o spam.xlsx", r"\.csv"),
        ("export -o missing/spam.csv", "Cannot write"),
        ("prune", "Specify what to delete"),
    ],
)
def test_invalid_command_raises_an_error_that_names_the_cause(queue_database, command, message):
    with pytest.raises(MicroclustError, match=message):
        run_cli(*command.split())


def test_empty_database_error_suggests_the_run_command():
    with pytest.raises(MicroclustError, match="microclust run"):
        run_cli("top")
