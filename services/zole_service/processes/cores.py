"""Spreading a command's work over the machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_work: list[Callable[[Any], Any]] = []  # In a child: what it runs.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_over_cores(
    work: Callable[[T], R], items: Iterable[T], processes: int
) -> Iterator[tuple[T, R]]:
    """Each item with its result, in order, reading only a few items ahead.

    The children are forked, so `work` may be a closure. It is for commands, not for servers. If
    `items` raises, the results of the earlier items come first.
    """
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(processes, context, initializer=_start, initargs=(work,))
    pending: deque[tuple[T, Future[R]]] = deque()
    waiting, failure = iter(items), None
    try:
        while True:
            try:
                item = next(waiting)
            except StopIteration:
                break
            except Exception as error:  # noqa: BLE001  It is raised below.
                failure = error
                break
            pending.append((item, pool.submit(_run, item)))
            if len(pending) > 2 * processes:
                item, result = pending.popleft()
                yield item, result.result()
        for item, result in pending:
            yield item, result.result()
        if failure:
            raise failure
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent alone answers Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work.append(work)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _work[0](item)
