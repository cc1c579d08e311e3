"""Decides which actions a destination receives. The functions here are pure.

A log frame has `LOG_COLUMNS`, is sorted by action_id, and holds every action of each of its days.
"""

from collections.abc import Mapping
from datetime import date, datetime, timedelta

import polars as pl

from microclust.delivery.settings import DeliverySettings

LOG_COLUMNS = (
    *("action_id", "action", "day", "comment_id", "created_at"),
    *("state", "attempts", "decided_by"),
)
OPEN_STATES = ("pending", "held")

_COMMENT_KEY = ("day", "comment_id")
_ACTION_ID, _STATE = pl.col("action_id"), pl.col("state")
_IS_OPEN = _STATE.is_in(OPEN_STATES)


def plan_deliveries(
    log: pl.DataFrame, comment_counts: Mapping[date, int], settings: DeliverySettings, now: datetime
) -> pl.DataFrame:
    """Return `log` with each action's new `state`, and `is_due` for those to send now."""
    grace_start = now - timedelta(minutes=settings.grace_minutes)
    log = log.with_columns(is_past_grace=pl.col("created_at") <= grace_start)
    log = _apply_circuit_breaker(_cancel_reversed_actions(log), comment_counts, settings)
    return log.with_columns(is_due=(_STATE == "pending") & pl.col("is_past_grace"))


def _cancel_reversed_actions(log: pl.DataFrame) -> pl.DataFrame:
    """Keep open only a comment's last action, and only if it might change the site.

    The site's state is known if nothing was sent for the comment, or if the last action sent was
    delivered. An unacknowledged `delete` may have been applied, so its `restore` is sent.
    """
    site_states = (
        log.filter(pl.col("attempts") > 0)
        .unique(_COMMENT_KEY, keep="last")
        .select(
            *_COMMENT_KEY,
            site_state=pl.when(_STATE == "delivered").then("action").otherwise(pl.lit("unknown")),
        )
    )
    is_reversed = _ACTION_ID.max().over(_COMMENT_KEY) > _ACTION_ID
    is_redundant = pl.col("action") == pl.col("site_state").fill_null("restore")
    is_cancelled = (_IS_OPEN | (_STATE == "rejected")) & (is_reversed | is_redundant)
    return (
        log.join(site_states, on=_COMMENT_KEY, how="left", maintain_order="left")
        .with_columns(state=pl.when(is_cancelled).then(pl.lit("cancelled")).otherwise(_STATE))
        .drop("site_state")
    )


def _apply_circuit_breaker(
    log: pl.DataFrame, comment_counts: Mapping[date, int], settings: DeliverySettings
) -> pl.DataFrame:
    """Hold a day's unapproved deletions if, with those since its last approval, they are too many.

    A day that is not in `comment_counts`, because it was pruned, has the limit `min_delete_limit`.
    """
    is_approved = pl.col("decided_by").is_not_null() & (_STATE != "rejected")
    last_approved_id = _ACTION_ID.filter(is_approved).max().over("day").fill_null(0)
    last_effective_id = _ACTION_ID.filter(_STATE != "cancelled").max().over(_COMMENT_KEY)
    is_unapproved_delete = (pl.col("action") == "delete") & ~is_approved
    is_candidate = is_unapproved_delete & _IS_OPEN & pl.col("is_past_grace")
    is_applied = (
        is_unapproved_delete
        & _STATE.is_in(("delivered", "unchanged"))
        & _ACTION_ID.eq(last_effective_id)
        & _ACTION_ID.gt(last_approved_id)
    )
    comment_count = pl.col("day").replace_strict(comment_counts, default=0, return_dtype=pl.Int64)
    limit = (comment_count * settings.max_delete_fraction).clip(settings.min_delete_limit)
    is_over_limit = pl.col("is_counted").sum().over("day") > limit
    new_state = (
        pl.when(is_candidate & is_over_limit)
        .then(pl.lit("held"))
        .when(_IS_OPEN)
        .then(pl.lit("pending"))
        .otherwise(_STATE)
    )
    log = log.with_columns(is_counted=is_candidate | is_applied)
    return log.with_columns(state=new_state).drop("is_counted")
