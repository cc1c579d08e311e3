"""### Find the topics of a day's comments

Runs after each published run of `microclust_nightly`, on the same dump and machines. Canopy
clustering chooses the initial centroids, and weighted k-means refines them. The result is under
**Spam**, and in the views `topic_summary` and `comment_topics`.

**To run it manually**, trigger it. Set `k` for a fixed number of topics.

| If this fails | Then |
|---|---|
| `wait_for_dump` | A Param is invalid or the dump did not arrive. Fix that and clear the task. |
| `check` | `microclust_machines` is invalid or every probe failed. Run `microclust doctor`. |
| `split` | The dump is unreadable or the query failed. Try it with `microclust inspect`. |
| `canopies`, `assign` | Each retry used the next machine. The log has the machine's output. |
| `load` | Check the connection `microclust_db`. |
"""

from airflow.sdk import DAG, AssetTriggeredTimetable, conf

from microclust.orchestration.events import CLUSTERS
from microclust.orchestration.params import params_of
from microclust.orchestration.sensor import DumpSensor
from microclust.orchestration.topics import find_topics
from microclust.topics.settings import TopicSettings

with DAG(
    "microclust_topics",
    description="Find the topics of the day's comments",
    doc_md=__doc__,
    # With batching, all the events of a backfill would trigger a single run.
    schedule=AssetTriggeredTimetable(assets=CLUSTERS, batch_asset_events=False),
    max_active_runs=2,
    params=params_of(TopicSettings),
    on_failure_callback=conf.getimport("microclust", "on_failure", fallback=None),
    tags={"microclust"},
):
    find_topics(DumpSensor(task_id="wait_for_dump", model=TopicSettings, retries=3).output)
