"""How errors in a dump affect a whole run."""

import json

import pytest
from sqlalchemy import text

from microclust import MicroclustError
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from microclust.store.database import connect_database

ADVERTISEMENT = "招聘居家打字员，时间自由，工资日结，有意者请看我的主页"
VALID_LINES = "".join(
    json.dumps({"id": f"{n}\0", "author": "Li\0\ud83d", "text": f"{ADVERTISEMENT}\0\ud83d"}) + "\n"
    for n in [*range(9), 0]
)


@pytest.fixture(params=["sqlite", "postgres", "mariadb"])
def engine(request):
    is_server = request.param != "sqlite"
    engine = connect_database(
        request.getfixturevalue(request.param).create_database() if is_server else None
    )
    yield engine
    engine.dispose()


def test_broken_characters_load_and_a_failed_dump_replaces_nothing(engine, tmp_path):
    def run(content):
        (tmp_path / "a.jsonl").write_text(content)
        run_locally(str(tmp_path / "a.jsonl"), engine, Settings(day="2026-12-03"))

    run(VALID_LINES + "oops\0\n")
    for content, cause in [
        (VALID_LINES[:-9], "truncated"),
        (VALID_LINES + "oops\n" * 2, "rejected"),
    ]:
        with pytest.raises(MicroclustError, match=cause):
            run(content)

    with engine.connect() as connection:
        comments = connection.execute(text("SELECT author, text FROM clustered_comments")).all()
        rejects = connection.execute(text("SELECT place, reason, excerpt FROM rejected_rows")).all()
    assert comments == [("Li\ufffd", f"{ADVERTISEMENT}\ufffd")] * 9
    assert rejects == [("line 11", "The line is not JSON: Expecting value at column 1", "oops")]
