"""The audit, from the pipeline's samples to the counts in `report_audit`."""

import random

import pytest

from microclust.moderation.verdicts import undo_verdicts
from microclust.runs.retention import prune_runs
from microclust.runs.training_examples import read_training_examples
from microclust.settings import Settings
from tests.support.audit_data import ADVERT_COUNT, REMARK_COUNT, build_audit_rows, load_audited_day
from tests.support.run_builders import DatabaseFixture, make_date

COUNTS = """SELECT population, population_size, sampled, judged, errors FROM report_audit
    WHERE day = '2026-03-02' ORDER BY population"""


def read_sample(database, population):
    """Return run_id, record, comment_id and text for each of day 2's sample, in order."""
    return database.execute_sql(
        "SELECT run_id, record, comments.comment_id, text "
        "FROM audited_comments JOIN comments USING (run_id, record) "
        "WHERE day = '2026-03-02' AND population = :population ORDER BY position",
        population=population,
    )


def test_audit_verdicts_act_train_and_outlive_reruns_and_pruning(database):
    load_audited_day(database)
    assert database.execute_sql(COUNTS) == [
        ("automatic", ADVERT_COUNT, 4, 0, 0),
        ("unflagged", REMARK_COUNT, 4, 0, 0),
    ]
    missed, harmless, *_ = unflagged = read_sample(database, "unflagged")
    wrong, *_ = read_sample(database, "automatic")
    stored = "SELECT comment_id, verdict FROM stored_comments WHERE day = '2026-03-02'"
    assert not {row[2] for row in unflagged} & dict(database.execute_sql(stored)).keys()

    database.judge("spam", records=[missed[:2]])
    database.judge("ok", records=[wrong[:2], harmless[:2]])
    mistake = database.judge("spam", records=[harmless[:2]])
    undo_verdicts(database.engine, mistake.verdict_ids, moderator="mod")
    verdicts = dict(database.execute_sql(stored))
    assert [verdicts[row[2]] for row in (missed, harmless, wrong)] == ["spam", "ok", "ok"]
    actions = database.execute_sql("SELECT comment_id, action FROM moderation_actions")
    assert {(missed[2], "delete"), (wrong[2], "restore")} <= set(actions)
    examples = read_training_examples(database.engine, Settings()).select("text", "is_spam")
    assert {(missed[3], True), (harmless[3], False)} <= set(examples.rows())

    expected = [("automatic", ADVERT_COUNT, 4, 1, 1), ("unflagged", REMARK_COUNT, 4, 2, 1)]
    assert database.execute_sql(COUNTS) == expected
    database.run_pipeline(build_audit_rows(), day=2, audit_size=4)
    assert harmless[2] not in database.read_column("SELECT comment_id FROM clustered_comments")
    assert database.execute_sql(COUNTS) == expected
    prune_runs(database.engine, make_date(3))
    assert database.execute_sql(COUNTS) == expected


@pytest.mark.parametrize("has_ids", [True, False])
def test_sample_is_the_same_for_any_row_order_split_size_and_machine_count(has_ids):
    database, rows = DatabaseFixture(None), build_audit_rows()
    rows += [{"id": f"fan-{n}", "author": f"fan{n}", "text": "转发微博"} for n in range(40)]
    if not has_ids:
        rows = [{"author": row["author"], "text": row["text"]} for row in rows]
    query = """SELECT population_size, author, text FROM audited_comments
        JOIN comments USING (run_id, record) ORDER BY position"""
    database.run_pipeline(rows)
    expected = database.execute_sql(query)
    assert 0 < sum(text == "转发微博" for *_, text in expected) < len(expected) == 20

    random.Random(0).shuffle(rows)
    run_id = database.run_pipeline(rows, split_size=7, machine_count=3)
    assert set(database.read_column("SELECT run_id FROM audited_comments")) == {run_id}
    assert database.execute_sql(query) == expected
