"""Loads numba and the text kernels in the background, before a verdict or a search needs them."""

from functools import cache
from importlib import import_module
from threading import Thread

import polars as pl
from fastapi import BackgroundTasks, Request

from microclust.review.text_diff import highlight_matches
from microclust.settings import MatchSettings
from microclust.store.queries.search import normalize_contact

_SAMPLE_TEXTS = ["专业代开各类正规发票，加微信 demo_8899", "Cheap loans today at example.com"]


async def schedule_warm_up(request: Request, background_tasks: BackgroundTasks) -> None:
    """Warm up after the first response to a moderator, so that an unused page costs no memory."""
    if request.state.user.may_judge:
        background_tasks.add_task(start_warm_up)


@cache
def start_warm_up() -> Thread:
    """Start the thread, once per process."""
    thread = Thread(target=_load_kernels, name="microclust-warm-up")
    thread.start()
    return thread


def _load_kernels() -> None:
    from microclust.clustering.reference_search import find_matches
    from microclust.roles.comparison import compare_roles
    from microclust.text.shingles import find_short_texts

    import_module("microclust.moderation.verdicts")
    texts, settings = pl.Series(_SAMPLE_TEXTS), MatchSettings()
    find_matches(texts, texts, settings)
    find_short_texts(texts, settings)
    compare_roles(texts + "，别信", texts, settings)
    highlight_matches(_SAMPLE_TEXTS[0], normalize_contact(_SAMPLE_TEXTS[0]))
