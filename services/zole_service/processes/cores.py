"""Spreading a command's work over the machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any, Self, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_Function = Callable[[Any], Any]

_functions: list[_Function] = []  # In a child: what it runs.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Children:
    """Processes that run the given functions for this one. It is for commands, not for servers.

    They are forked, so a function may be a closure. Only its argument and result are pickled.
    """

    def __init__(self, processes: int, *functions: _Function) -> None:
        self._others = set(multiprocessing.active_children())
        context = multiprocessing.get_context("fork")
        self._pool = ProcessPoolExecutor(processes, context, _start, functions)
        self._functions, self._most_ahead = functions, 2 * processes

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is not None:  # As after Ctrl-C, when nobody waits for what they are running.
            for child in set(multiprocessing.active_children()) - self._others:
                child.kill()
        self._pool.shutdown(cancel_futures=True)

    def submit(self, function: Callable[[T], R], item: T) -> Future[R]:
        return self._pool.submit(_run, self._functions.index(function), item)

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Each item with its result, in order, reading only a few items ahead.

        If `items` raises, the results of the earlier items come first.
        """
        pending: deque[tuple[T, Future[R]]] = deque()
        waiting, failure = iter(items), None
        while True:
            try:
                item = next(waiting)
            except StopIteration:
                break
            except Exception as error:  # noqa: BLE001  It is raised below.
                failure = error
                break
            pending.append((item, self.submit(function, item)))
            if len(pending) > self._most_ahead:
                item, result = pending.popleft()
                yield item, result.result()
        for item, result in pending:
            yield item, result.result()
        if failure:
            raise failure


def _start(*functions: _Function) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent alone answers Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _functions.extend(functions)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(function: int, item: Any) -> Any:
    return _functions[function](item)
