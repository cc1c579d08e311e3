"""### Find the previous day's spam campaigns

Waits for the day's comment dump, clusters it on the listed machines, and loads the result.
If the Variable `microclust_source_connection` is set, it queries that database instead of waiting.
Moderators read the result under **Spam**, or in the view `moderation_queue`.

**To run it manually**, trigger it. `day` selects the dump and labels the run, and defaults to the
day before the logical date. `dump` names another file in the directory `microclust_dump_folder`.
A run replaces its day's result. With `publish` off, or with far fewer comments than that result,
it is stored as a trial instead.

| If this fails | Then |
|---|---|
| `wait_for_dump` | A Param is invalid or the dump did not arrive. Fix that and clear the task. |
| `check` | `microclust_machines` is invalid or every probe failed. Run `microclust doctor`. |
| `split` | The dump is unreadable or the query failed. Try it with `microclust inspect`. |
| `prepare`, `filter`, `link` | Each retry used the next machine. The log has its output. |
| `load` | Check the connection `microclust_db`. |

A failed run changes nothing that moderators see. Clear the failed task, and the run resumes there.
"""

import pendulum
from airflow.sdk import DAG, conf

from microclust.orchestration.nightly import cluster_comments
from microclust.orchestration.params import defaults_of, params_of
from microclust.orchestration.sensor import DumpSensor
from microclust.orchestration.timetable import DailyIntervalTimetable
from microclust.settings import Settings

timezone = defaults_of(Settings).timezone
cron = conf.get("microclust", "schedule", fallback="0 2 * * *")

with DAG(
    "microclust_nightly",
    description="Find comment-spam campaigns in the previous day's dump",
    doc_md=__doc__,
    schedule=DailyIntervalTimetable(cron, timezone=timezone) if cron else None,
    start_date=pendulum.datetime(2000, 1, 1, tz=timezone),
    catchup=False,
    max_active_runs=4,
    params=params_of(Settings),
    on_failure_callback=conf.getimport("microclust", "on_failure", fallback=None),
    tags={"microclust"},
):
    cluster_comments(DumpSensor(task_id="wait_for_dump", model=Settings, retries=3).output)
