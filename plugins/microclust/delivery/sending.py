"""Plans a destination's deliveries, and sends the due actions in batches."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NoReturn

import polars as pl
from sqlalchemy import Connection, Engine
from tenacity import (
    Retrying,
    before_sleep_log,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
)

from microclust.delivery.delivery_log import DeliveryLog
from microclust.delivery.destination import (
    Destination,
    ProcessingError,
    RefusalError,
    UnavailableError,
)
from microclust.delivery.settings import DeliverySettings
from microclust.store.database import open_transaction, translate_database_errors
from microclust.store.queries.deliveries import DeliveryState, list_destinations

logger = logging.getLogger(__name__)

MAX_BACKOFF_SECONDS = 60
MAX_DEFERRED_COMMENTS = 100
"""A site that fails on this many comments is assumed to fail on all."""


def prepare_delivery(
    engine: Engine, name: str, settings: DeliverySettings, *, resend: bool = False
) -> pl.DataFrame:
    """Update the log of the destination `name` without sending, and return the plan.

    `resend` also plans the refused and rejected actions. `settings.dry_run` stores nothing.
    """
    with open_transaction(engine) as connection:
        log = DeliveryLog(connection, name)
        if resend:
            log.requeue_undelivered()
        log.advance_cursor()
        plan = log.update_plan(settings)
        if not plan["is_due"].any():
            log.set_error(None)
        if settings.dry_run:
            connection.rollback()
    return plan


def deliver_actions(
    engine: Engine, name: str, destination: Destination, settings: DeliverySettings
) -> Counter[DeliveryState]:
    """Send the due actions of the destination `name`, and count them by their new state.

    Raises `UnavailableError` if a batch fails `settings.max_attempts` times. The next call resumes
    with that batch. If only some of its comments fail, the other comments' actions are sent first.
    Calls for one destination must not overlap.
    """
    if settings.dry_run:
        return Counter()
    # One connection serves every transaction, since SQLite checkpoints whenever one is closed.
    with translate_database_errors(engine), engine.connect() as connection:
        return _Sender(connection, name, destination, settings).send_due_actions()


def record_configuration_error(engine: Engine, code: str, name: str | None = None) -> None:
    """Show `code` as the error of the destination `name`, or of every known destination."""
    with open_transaction(engine) as connection:
        names = [name] if name else [row.destination for row in list_destinations(connection)]
        for destination_name in names:
            DeliveryLog(connection, destination_name).set_error(code)


class _Sender:
    def __init__(
        self,
        connection: Connection,
        name: str,
        destination: Destination,
        settings: DeliverySettings,
    ) -> None:
        self._connection = connection
        self._name = name
        self._destination = destination
        self._settings = settings
        self._retrying = Retrying(
            retry=retry_if_exception_type(UnavailableError),
            stop=stop_after_attempt(settings.max_attempts),
            wait=wait_exponential(multiplier=settings.backoff_seconds, max=MAX_BACKOFF_SECONDS),
            before_sleep=before_sleep_log(logger, logging.WARNING),
            reraise=True,
        )
        self._state_counts = Counter[DeliveryState]()
        self._deferred_errors: dict[str, str] = {}
        """The error code by comment_id."""

    def send_due_actions(self) -> Counter[DeliveryState]:
        cursor, due = None, pl.DataFrame()
        while True:
            with self._open_log() as log:
                # A new action may reverse one that is due, so it invalidates the plan.
                if log.read_last_feed_id() != cursor:
                    cursor = log.advance_cursor()
                    due = log.update_plan(self._settings).filter("is_due")
            if due.is_empty():
                break
            self._send_batch(due.head(self._settings.batch_size), self._retrying)
            due = due.slice(self._settings.batch_size)
        if self._deferred_errors:
            self._raise_deferred_error()
        return +self._state_counts

    def _send_batch(self, batch: pl.DataFrame, retrying: Retrying) -> None:
        """Bisect a batch that the site refuses or cannot process, to isolate the causes."""
        batch = batch.filter(~pl.col("comment_id").is_in(list(self._deferred_errors)))
        if not (action_ids := batch["action_id"].to_list()):
            return
        try:
            retrying(self._attempt_batch, action_ids)
        except RefusalError as error:
            if len(batch) > 1:
                self._send_halves(batch, retrying)
            else:
                logger.warning("%s refused action %d: %r", self._name, action_ids[0], str(error))
                self._record_outcome({"refused": action_ids}, reason=error.code)
        except ProcessingError as error:
            self._destination.check_access()
            if len(batch) > 1:
                # The whole batch has had its retries.
                self._send_halves(batch, retrying.copy(stop=stop_after_attempt(1)))
            else:
                self._defer_comment(batch["comment_id"].item(), error)

    def _send_halves(self, batch: pl.DataFrame, retrying: Retrying) -> None:
        middle = len(batch) // 2
        self._send_batch(batch.head(middle), retrying)
        self._send_batch(batch.slice(middle), retrying)

    def _defer_comment(self, comment_id: str, error: ProcessingError) -> None:
        """Leave every action on `comment_id` pending, which keeps them in order."""
        logger.warning("%s failed on comment %r: %s", self._name, comment_id, error)
        self._deferred_errors[comment_id] = error.code
        if len(self._deferred_errors) >= MAX_DEFERRED_COMMENTS:
            self._raise_deferred_error()

    def _raise_deferred_error(self) -> NoReturn:
        comment_id, code = next(iter(self._deferred_errors.items()))
        with self._open_log() as log:
            log.set_error(code)
        raise UnavailableError(
            code,
            f"{self._name} failed on {len(self._deferred_errors)} of the comments, first on "
            f"{comment_id!r}. Their actions remain pending.",
        )

    def _attempt_batch(self, action_ids: Sequence[int]) -> None:
        # The attempt is committed first, so that a crash cannot hide that the site may have acted.
        with self._open_log() as log:
            actions = log.begin_attempt(action_ids)
        try:
            unchanged_ids = self._destination.send_actions(actions)
        except UnavailableError as error:
            with self._open_log() as log:
                log.set_error(error.code)
            raise
        delivered_ids = {action.action_id for action in actions} - unchanged_ids
        self._record_outcome({"delivered": delivered_ids, "unchanged": unchanged_ids})

    def _record_outcome(
        self, ids_by_state: Mapping[DeliveryState, Collection[int]], reason: str | None = None
    ) -> None:
        with self._open_log() as log:
            log.set_error(None)
            for state, action_ids in ids_by_state.items():
                log.update_actions(action_ids, state=state, reason=reason)
                self._state_counts[state] += len(action_ids)

    @contextmanager
    def _open_log(self) -> Iterator[DeliveryLog]:
        with self._connection.begin():
            yield DeliveryLog(self._connection, self._name)
