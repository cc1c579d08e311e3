import pytest

from microclust.errors import NotFoundError
from tests.cli.commands import collapse_spaces, run_cli
from tests.support.review_data import load_compared_runs
from tests.support.run_builders import DatabaseFixture


def test_counts_and_changed_comments_are_printed():
    trial_id = load_compared_runs(DatabaseFixture(None))
    lines = collapse_spaces(run_cli("compare", 1, trial_id, "--limit", 2)).splitlines()
    assert {
        "Settings threshold: 0.5 → 0.7",
        "Flagged comments 5 4",
        "Flagged and judged spam 3 1",
        "Gained: 2 comments that only run 2 flags (0 judged spam, 1 judged ok)",
        "f ok text f",
        "Lost: 3 comments that only run 1 flags (2 judged spam, 0 judged ok)",
        "1 more. Raise --limit to list them.",
    } <= set(map(str.strip, lines))
    with pytest.raises(NotFoundError, match="another run of the same day"):
        run_cli("compare", 1, 1)
