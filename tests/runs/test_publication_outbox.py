from concurrent.futures import ThreadPoolExecutor

import pytest

from microclust.runs.publication_outbox import drain_publications
from microclust.runs.publishing import publish_run
from tests.support.run_builders import SONG


def drain_run_ids(database):
    run_ids = []
    drain_publications(database.engine, lambda run: run_ids.append(run.run_id))
    return run_ids


def test_each_change_of_the_current_run_is_emitted_once(database):
    loaded_id = database.load_clusters([SONG] * 2)
    trial_id = database.load_clusters([SONG] * 2, publish=False)
    publish_run(database.engine, loaded_id)
    assert drain_run_ids(database) == [], "The current run did not change"

    publish_run(database.engine, trial_id)
    with pytest.raises(ZeroDivisionError):
        drain_publications(database.engine, lambda run: 1 / 0)
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(drain_run_ids, [database] * 4)) == [[], [], [], [trial_id]]

    publish_run(database.engine, loaded_id)
    publish_run(database.engine, trial_id)
    assert drain_run_ids(database) == [trial_id], "A replaced run is not emitted"
