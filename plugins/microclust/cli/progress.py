"""Progress display on standard error, driven by the stages' log records."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.status import Status
from rich.text import Text

LINE_INTERVAL_SECONDS = 3


class _ProgressHandler(logging.Handler):
    def __init__(self, console: Console, status: Status | None) -> None:
        super().__init__()
        self.console = console
        self.status = status
        self.start_time = time.monotonic()
        self.previous_stage, self.previous_line_time = "", self.start_time

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        stage = message.partition(":")[0]
        line = Text(f"{time.monotonic() - self.start_time:5.1f} s  {message}")
        is_warning = record.levelno >= logging.WARNING
        is_due = time.monotonic() - self.previous_line_time >= LINE_INTERVAL_SECONDS
        if self.status and not is_warning:
            self.status.update(line)
        elif is_warning or is_due or stage != self.previous_stage:
            self.console.print(line)
            self.previous_line_time = time.monotonic()
        self.previous_stage = stage


@contextmanager
def show_progress() -> Iterator[None]:
    """Update one status line on a terminal, and otherwise print one per stage and interval."""
    console = Console(stderr=True)
    logger = logging.getLogger("microclust")
    with console.status("starting") if console.is_terminal else nullcontext() as status:
        handler = _ProgressHandler(console, status)
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)
