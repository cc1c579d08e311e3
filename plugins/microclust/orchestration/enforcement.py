"""The tasks of `microclust_enforce`."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

from airflow.providers.standard.operators.hitl import ApprovalOperator
from airflow.sdk import Context, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from microclust.errors import MicroclustError
from microclust.orchestration.destinations import (
    DESTINATIONS_VARIABLE,
    create_destination,
    format_variable_error,
    load_destinations,
)

if TYPE_CHECKING:
    import polars as pl

    from microclust.delivery.approval import HeldDeletions

log = logging.getLogger(__name__)

MAX_LOGGED_ACTIONS = 100
_INVALID_VARIABLE_CODE = f"invalid {DESTINATIONS_VARIABLE}"
_REQUEST_XCOM_KEY = "held_deletions"
_ACTIVE_TASK_STATES = ["scheduled", "queued", "running", "awaiting_input"]


@task(task_id="plan")
def plan_destinations() -> list[str]:
    """Updates each destination's delivery log, and returns those that have actions due.

    It also returns those with an invalid setting, so that only their `deliver` tasks fail.
    """
    with _record_errors(_INVALID_VARIABLE_CODE):
        destinations = load_destinations()
    if not (destinations.settings or destinations.errors):
        raise AirflowSkipException(f"The Variable {DESTINATIONS_VARIABLE} has no destination.")

    from microclust.delivery.sending import prepare_delivery
    from microclust.moderation.pending_verdicts import apply_pending_verdicts
    from microclust.orchestration.database import get_engine

    engine, params = get_engine(), get_current_context()["params"]
    apply_pending_verdicts(engine)
    due_names = []
    for name, settings in destinations.settings.items():
        settings = settings.model_copy(update={"dry_run": settings.dry_run or params["dry_run"]})
        plan = prepare_delivery(engine, name, settings, resend=params["resend"])
        _log_plan(name, plan, is_dry_run=settings.dry_run)
        if plan["is_due"].any() and not settings.dry_run:
            due_names.append(name)
    for message in destinations.errors.values():
        log.error(format_variable_error(message))
    if params["dry_run"]:
        raise AirflowSkipException("This is a dry run, so nothing is sent.")
    return [*due_names, *destinations.errors]


# Two tasks that sent to one destination at once could reorder its actions.
@task(
    task_id="deliver",
    max_active_tis_per_dag=1,
    map_index_template="{{ task.op_kwargs.name }}",
    multiple_outputs=False,
)
def deliver_to_destination(name: str) -> dict[str, int]:
    """Sends a destination's due actions, and returns how many ended in each state."""
    from microclust.delivery.sending import deliver_actions
    from microclust.orchestration.database import get_engine

    destinations = load_destinations()
    with _record_errors(_INVALID_VARIABLE_CODE, name):
        if message := destinations.errors.get(name):
            raise MicroclustError(format_variable_error(message))
    if (settings := destinations.settings.get(name)) is None:
        raise AirflowSkipException(f"{name} was removed from {DESTINATIONS_VARIABLE}.")
    with _record_errors("invalid connection or statement", name):
        destination = create_destination(settings)
    with closing(destination):
        state_counts = deliver_actions(get_engine(), name, destination, settings)
    return dict(state_counts.items())


class DeletionApprovalOperator(ApprovalOperator):
    """Asks a person about the held deletions, if there are any, and records the decision."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(subject="Deletions exceed the limit for one day", **kwargs)

    def execute(self, context: Context) -> None:
        from microclust.delivery.approval import list_held_deletions
        from microclust.orchestration.database import get_engine

        names = [name for name, entry in load_destinations().settings.items() if not entry.dry_run]
        if not (groups := list_held_deletions(get_engine(), names)):
            raise AirflowSkipException("No deletions are held.")
        # A second waiting run would reach `max_active_runs`, and so block every delivery.
        task_instance = context["ti"]
        active_count = task_instance.get_ti_count(
            self.dag_id, task_ids=[self.task_id], states=_ACTIVE_TASK_STATES
        )
        if active_count > 1:
            raise AirflowSkipException("Another run is requesting approval.")
        task_instance.xcom_push(_REQUEST_XCOM_KEY, groups)
        self.body = _format_request(groups)
        super().execute(context)

    def execute_complete(self, context: Context, event: dict[str, Any]) -> Any:
        from microclust.delivery.approval import record_decision
        from microclust.orchestration.database import get_engine

        response = super().execute_complete(context, event)
        record_decision(
            get_engine(),
            context["ti"].xcom_pull(self.task_id, key=_REQUEST_XCOM_KEY),
            is_approved=response["chosen_options"] == [self.APPROVE],
            user=response["responded_by_user"]["name"],
        )
        return response


@contextmanager
def _record_errors(code: str, name: str | None = None) -> Iterator[None]:
    """Show a configuration error on the Deliveries page, as well as in the task's log."""
    try:
        yield
    except MicroclustError:
        from microclust.delivery.sending import record_configuration_error
        from microclust.orchestration.database import get_engine

        record_configuration_error(get_engine(), code, name)
        raise


def _log_plan(name: str, plan: pl.DataFrame, *, is_dry_run: bool) -> None:
    import polars as pl

    plan = plan.with_columns(state=pl.when("is_due").then(pl.lit("due")).otherwise("state"))
    counts = plan.group_by("day", "action", "state").len().sort(pl.all())
    for day, action, state, count in counts.iter_rows():
        log.info("%s, %s: %d %s actions are %s", name, day, count, action, state)
    if is_dry_run:
        due_actions = plan.filter("is_due").select("action", "comment_id", "day")
        for action, comment_id, day in due_actions.head(MAX_LOGGED_ACTIONS).iter_rows():
            log.info("%s, dry run: would %s comment %r of %s", name, action, comment_id, day)


def _format_request(groups: list[HeldDeletions]) -> str:
    rows = "\n".join(
        f"| `{group['destination']}` | {group['day']} | {group['deletion_count']:,} "
        f"| {format(count, ',') if (count := group['comment_count']) else 'unknown'} |"
        for group in groups
    )
    return (
        "| Destination | Day | Held deletions | Comments that day |\n|---|---|---|---|\n"
        f"{rows}\n\n"
        "The comments are listed under **Spam > Deliveries > Held**. **Approve** lets the "
        "next run delete them. **Reject** leaves them on the site and keeps their verdicts."
    )
