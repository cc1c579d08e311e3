"""### Delete judged spam on the site, and restore what was judged OK

Delivers the view `moderation_actions` to each destination in the Variable
`microclust_destinations`, and does nothing while that is unset. The results are under
**Spam > Deliveries**, and in the view `action_deliveries`.

`approve` waits for a person when a day's deletions exceed the limit. Later runs meanwhile deliver
everything else.

| If this fails | Then |
|---|---|
| `plan` | Correct `microclust_destinations`, or check the connection `microclust_db`. |
| `deliver` | The site is down, or its connection or a setting is wrong. Run `microclust doctor`. |
| `approve` | Nobody responded within a day. The deletions stay held, and the next run asks again. |

There is no need to clear a failed task, since the next run resumes from the delivery log.
"""

from datetime import timedelta

import pendulum
from airflow.sdk import DAG, Param, conf

from microclust.orchestration.enforcement import (
    DeletionApprovalOperator,
    deliver_to_destination,
    plan_destinations,
)

with DAG(
    "microclust_enforce",
    description="Deliver deletions and restorations to the site",
    doc_md=__doc__,
    schedule=conf.get("microclust", "enforce_schedule", fallback="*/5 * * * *") or None,
    start_date=pendulum.datetime(2000, 1, 1),
    catchup=False,
    # One run may be waiting for approval.
    max_active_runs=2,
    params={
        "dry_run": Param(
            False, type="boolean", title="Dry run", description="Log the plan and send nothing."
        ),
        "resend": Param(
            False,
            type="boolean",
            title="Resend",
            description="Also send the actions that were refused or rejected.",
        ),
    },
    on_failure_callback=conf.getimport("microclust", "on_failure", fallback=None),
    tags={"microclust"},
):
    due_names = plan_destinations.override(execution_timeout=timedelta(hours=1))()
    deliver_to_destination.override(execution_timeout=timedelta(hours=1)).expand(name=due_names)
    due_names >> DeletionApprovalOperator(
        task_id="approve",
        response_timeout=timedelta(days=1),
        notifiers=conf.getimport("microclust", "on_approval", fallback=None),
    )
