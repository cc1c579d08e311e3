import pytest

from microclust import MicroclustError
from microclust.moderation import campaign_tracking
from microclust.runs.publishing import publish_run
from tests.support.run_builders import ADVERT, ADVERT_VARIANT, DRIFT, SONG, make_date


def list_statuses(database):
    return database.read_column("SELECT status FROM run_summary ORDER BY run_id")


def test_a_replaced_run_can_be_published_again(database):
    first = database.load_clusters([SONG] * 2)
    before = database.read_cluster("cluster_id, campaign_id", SONG)
    database.load_clusters([ADVERT] * 2)
    assert (list_statuses(database), database.read_verdicts()) == (
        ["replaced", "current"],
        {ADVERT: None},
    )
    assert publish_run(database.engine, first) == make_date(1)
    assert list_statuses(database) == ["current", "replaced"]
    assert database.read_cluster("cluster_id, campaign_id", SONG) == before


def test_a_trial_is_open_to_sql_and_founds_no_campaign_until_published(database):
    database.load_clusters([SONG] * 2)
    song = database.get_campaign_id(SONG)
    trial = database.load_clusters([ADVERT] * 3, [SONG] * 2, publish=False)
    assert (list_statuses(database), database.read_verdicts()) == (
        ["current", "trial"],
        {SONG: None},
    )
    assert (
        database.read_column("SELECT campaign_id FROM run_comments WHERE run_id = :r", r=trial)
        == [None] * 5
    )
    assert database.read_column("SELECT COUNT(*) FROM campaigns") == [1]
    publish_run(database.engine, trial)
    assert database.get_campaign_id(SONG) == song < database.get_campaign_id(ADVERT)


@pytest.mark.parametrize("run_id", [0, 10**30])
def test_an_unknown_run_is_refused(database, run_id):
    with pytest.raises(MicroclustError, match=f"no run {run_id}"):
        publish_run(database.engine, run_id)


def test_a_campaign_keeps_its_id_through_new_spellings_and_absence(database):
    database.load_clusters([ADVERT] * 2, day=1)
    database.load_clusters([SONG] * 2, day=2)
    database.load_clusters([ADVERT_VARIANT] * 2, [DRIFT[0]] * 2, day=3)
    assert database.get_campaign_id(ADVERT_VARIANT, 3) == database.get_campaign_id(ADVERT, 1)
    assert database.get_campaign_id(DRIFT[0], 3) > database.get_campaign_id(SONG, 2)


def test_old_campaigns_are_known_by_their_texts_and_flagged_ones_by_likeness(database, monkeypatch):
    monkeypatch.setattr(campaign_tracking, "MAX_CANDIDATE_CLUSTERS", 1)
    database.load_clusters([ADVERT] * 2, [SONG] * 2, [DRIFT[0]] * 2, scores=[90, 5, 5], day=1)
    database.load_clusters(["other"] * 2, day=2)
    database.load_clusters([ADVERT_VARIANT] * 2, [SONG] * 2, [DRIFT[1]] * 2, day=3)
    assert database.get_campaign_id(ADVERT_VARIANT, 3) == database.get_campaign_id(ADVERT)
    assert database.get_campaign_id(SONG, 3) == database.get_campaign_id(SONG)
    assert database.get_campaign_id(DRIFT[1], 3) != database.get_campaign_id(DRIFT[0])


def test_the_largest_part_of_a_split_keeps_the_id(database):
    database.load_clusters(["a", "a", "b", "b", "b"])
    whole = database.get_campaign_id("a")
    database.load_clusters(["a"] * 2, ["b"] * 3, threshold=0.9)
    part = database.get_campaign_id("a")
    assert database.get_campaign_id("b") == whole != part
    database.load_clusters(["a"] * 9, ["b"] * 3, day=2)
    assert (database.get_campaign_id("a", 2), database.get_campaign_id("b", 2)) == (part, whole)


def test_a_merge_keeps_the_older_id_and_can_be_reversed(database):
    database.load_clusters(["old"] * 2, day=1)
    database.load_clusters(["old"] * 2, ["new"] * 5, day=2)
    old, new = database.get_campaign_id("old", 2), database.get_campaign_id("new", 2)
    database.load_clusters(["new"] * 5 + ["old"] * 2, day=2, threshold=0.2)
    assert database.get_campaign_id("new", 2) == old
    database.load_clusters(["old"] * 2, ["new"] * 5, day=2)
    assert (database.get_campaign_id("old", 2), database.get_campaign_id("new", 2)) == (old, new)


def test_a_flood_keeps_its_campaign_by_a_sample_of_its_texts(database, monkeypatch):
    monkeypatch.setattr(campaign_tracking, "MAX_VARIANTS_PER_CLUSTER", 3)
    flood = [f"tail {number}" for number in range(20)]
    database.load_clusters(flood)
    database.load_clusters(flood[::-1], day=2)
    assert database.get_campaign_id(flood[-1], 2) == database.get_campaign_id(flood[0])
    assert database.read_column("SELECT count(*) FROM campaign_variants") == [3]
