"""Spreading independent pieces of work over the processor's cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

WORKERS = min(os.cpu_count() or 1, 8)
_WORKER_NAME = "speakerid-worker"


def use_one_blas_thread() -> None:
    """For a program's entry point, before NumPy loads: BLAS threads on top of ours only get in each other's way."""
    os.environ.update(dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"))


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `work(item)` in order, running only a little ahead, so that memory is bounded and stopping is prompt.

    Inside another `parallel_map`, where the cores are busy already, it is a plain `map`.
    """
    items = iter(items)
    first = list(islice(items, 2 * WORKERS))
    if len(first) < 2 or threading.current_thread().name.startswith(_WORKER_NAME):
        yield from map(work, first)
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(WORKERS, _WORKER_NAME)
    try:
        running: deque[Future[Result]] = deque(pool.submit(work, item) for item in first)
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(work, item) for item in islice(items, 1))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
