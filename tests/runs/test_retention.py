from datetime import date

from microclust.runs.retention import prune_expired_runs, prune_runs
from microclust.store import tables
from tests.support.run_builders import ADVERT, NOON, SONG, CommentSpec, make_date
from tests.support.topic_corpus import load_topics


def test_pruning_leaves_nothing_of_old_days(database):
    database.load_clusters([CommentSpec(ADVERT, qq="12345")] * 2)
    load_topics(database, {"1": ADVERT})
    campaign = database.get_campaign_id(ADVERT)
    planned = prune_runs(database.engine, make_date(2), dry_run=True)
    assert database.read_verdicts() == {ADVERT: None}
    assert prune_runs(database.engine, make_date(2)) == planned
    assert len(planned.runs) == len(planned.topic_runs) == 1
    left = [
        name for name in tables.metadata.tables if database.execute_sql(f"SELECT * FROM {name}")
    ]
    assert left == ["campaign_counter", "published_days"]
    database.load_clusters([SONG] * 2, day=2)
    assert database.get_campaign_id(SONG, 2) > campaign


def test_trials_and_replaced_runs_go_only_on_request(database):
    replaced, _ = database.load_clusters([SONG] * 2), database.load_clusters([ADVERT] * 2)
    trial = database.load_clusters([SONG] * 2, publish=False)
    assert prune_runs(database.engine, make_date(1)).runs == []
    assert prune_runs(database.engine, make_date(1), unpublished=True).runs == [replaced, trial]
    assert database.read_verdicts() == {ADVERT: None}


def test_dry_run_leaves_a_pending_verdict_pending(database):
    database.load_clusters([ADVERT] * 2)
    database.insert_verdict("spam", ADVERT)
    assert prune_runs(database.engine, make_date(2), dry_run=True).runs
    assert database.read_column("SELECT has_snapshot FROM verdicts") == [False]


def test_pruning_returns_the_space_to_the_file_system(database):
    is_mariadb = getattr(database.engine.dialect, "is_mariadb", False)
    tablespaces = "innodb_sys_tablespaces" if is_mariadb else "innodb_tablespaces"
    query = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_total_relation_size('comments')",
        "mysql": f"SELECT file_size FROM information_schema.{tablespaces} "
        "WHERE name = CONCAT(DATABASE(), '/comments')",
    }[database.engine.dialect.name]
    # The second prune of a SQLite file is incremental.
    for day in 1, 3:
        database.load_clusters([CommentSpec(SONG * 20)] * 2000, day=day)
        database.load_clusters([ADVERT] * 2, day=day + 1)
        [size_before] = database.read_column(query)
        prune_runs(database.engine, make_date(day + 1))
        assert database.read_column(query)[0] < size_before - 1_000_000
        assert database.read_verdicts(day + 1) == {ADVERT: None}


def test_retention_spares_recent_days_and_new_backfills(database):
    expired_id, _ = (database.load_clusters([SONG] * 2, day=day) for day in (1, 20))
    with database.engine.begin() as connection:
        connection.execute(tables.runs.update().values(loaded_at=NOON))
    database.load_clusters([SONG] * 2, day=2)
    retention_days = (date.today() - make_date(10)).days
    assert prune_expired_runs(database.engine, retention_days).runs == [expired_id]
