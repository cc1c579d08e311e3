"""Logs a stage's progress, with an estimate of its remaining time."""

import logging
import time
from collections.abc import Iterable, Iterator

log = logging.getLogger(__name__)


def track_progress[T](items: Iterable[T], count: int, stage: str, unit: str) -> Iterator[T]:
    """Yield `count` `items`, and log as each one is finished. They should take equally long."""
    start_time = time.monotonic()
    log.info("%s: started", stage)
    for finished_count, item in enumerate(items, 1):
        yield item
        seconds = (time.monotonic() - start_time) * (count - finished_count) / finished_count
        estimate = f", about {format_duration(seconds)} left" if finished_count < count else ""
        log.info("%s: %d of %d %s%s", stage, finished_count, count, unit, estimate)


def format_duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} min" if seconds >= 120 else f"{max(seconds, 1):.0f} s"
