from tests.cli.commands import collapse_spaces, run_cli
from tests.support.review_data import QQ, load_reported_days
from tests.support.run_builders import ADVERT, DatabaseFixture


def test_report_prints_every_section_for_the_requested_days():
    load_reported_days(DatabaseFixture(None))
    output = collapse_spaces(run_cli("report"))
    for line in [
        "Spam 8: 3 manual, 5 automatic",
        "Backlog 3 clusters, 7 comments",
        "Miss rate unknown",
        "2026-03-01 11 4 3 1 1 2",
        "fraud 7",
        f"7 2 {ADVERT}",
        f"qq 6 2 {QQ}",
        "mod 3 1 0 1",
        "spam mod undone lead",
    ]:
        assert line in output
    output = collapse_spaces(run_cli("report", "--from", "2026-03-02", "--to", "2026-03-02"))
    assert "Spam 4: 0 manual, 4 automatic" in output and "2026-03-01" not in output
    assert "No run is published" in run_cli("report", "--to", "2025-01-01")
