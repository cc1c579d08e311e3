"""Decides which errors fail a task without a retry."""

from collections.abc import Iterator
from contextlib import contextmanager

from airflow.sdk.exceptions import AirflowFailException

from microclust.errors import MicroclustError, RetryableError


@contextmanager
def fail_without_retry() -> Iterator[None]:
    """Make a `MicroclustError` fail the task immediately, unless a retry may fix it."""
    try:
        yield
    except RetryableError:
        raise
    except MicroclustError as error:
        raise AirflowFailException(str(error)) from None
