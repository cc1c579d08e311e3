"""Thread pools for code that releases the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl

CPU_COUNT = os.process_cpu_count() or 1

# Polars imports NumPy on first use, and raises TypeError if two threads get there together.
pl.Series(np.empty(0))


def map_in_threads[T, R](function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map `function` over `items` in order, buffering at most `CPU_COUNT + 1` results."""
    with ThreadPoolExecutor(CPU_COUNT) as pool:
        yield from pool.map(function, items, buffersize=CPU_COUNT + 1)


def run_in_threads[T](function: Callable[[T], object], items: Iterable[T]) -> None:
    """Call `function` on every item for its side effects, and wait for all calls to finish."""
    with ThreadPoolExecutor(CPU_COUNT) as pool:
        list(pool.map(function, items))


def prefetch_iterator[T](items: Iterator[T]) -> Iterator[T]:
    """Yield `items`, computing the next one in a background thread. No item may be `None`."""
    with ThreadPoolExecutor(1) as pool:
        next_item = pool.submit(lambda: next(items, None))
        while (item := next_item.result()) is not None:
            next_item = pool.submit(lambda: next(items, None))
            yield item
