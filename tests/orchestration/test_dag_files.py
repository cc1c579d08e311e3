"""The DAG files that users copy. Their DAG ids and task ids are public."""

from itertools import pairwise

import pytest
from airflow.dag_processing.dagbag import DagBag

from tests.servers import REPO


@pytest.mark.parametrize(
    ("dag_id", "group_id", "task_names"),
    [
        (
            "microclust_nightly",
            "microclust",
            "check split prepare filter exchange link merge load clean_up",
        ),
        (
            "microclust_topics",
            "topics",
            "check split canopies start rounds.assign rounds.update rounds.settled load clean_up",
        ),
    ],
)
def test_dag_file_defines_the_released_task_ids_in_order(dag_id, group_id, task_names):
    dag_bag = DagBag(REPO / "dags" / f"{dag_id}.py")
    assert not dag_bag.import_errors
    tasks = dag_bag.dags[dag_id].task_dict

    expected_ids = ["wait_for_dump", *(f"{group_id}.{name}" for name in task_names.split())]
    assert tasks.keys() == {*expected_ids, f"{group_id}.done"}
    for upstream_id, downstream_id in pairwise(expected_ids):
        assert downstream_id in tasks[upstream_id].downstream_task_ids
