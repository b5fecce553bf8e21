"""Commands of concurrent requests travel to Redis together.

While one batch is on its way, the next one gathers. That saves the client most of its work for
each command, and lets one fsync cover many moves. A command that is alone waits for nothing.
"""

import threading
from typing import Any

import redis


class _Passenger:
    __slots__ = ("command", "is_answered", "options", "reply", "woken")

    def __init__(self, command: tuple[Any, ...], options: dict[str, Any]) -> None:
        self.command, self.options = command, options
        self.reply: Any = None
        self.is_answered = False
        self.woken = threading.Event()


class Batches:
    """The caller at the head of the queue sends all that is waiting, and hands out the replies."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._lock = threading.Lock()
        self._queue: list[_Passenger] = []

    def execute(self, command: tuple[Any, ...], options: dict[str, Any]) -> Any:
        """For commands that never block."""
        me = _Passenger(command, options)
        try:
            with self._lock:
                self._queue.append(me)
                is_first = len(self._queue) == 1
            if not is_first:
                me.woken.wait()
            if not me.is_answered:
                self._send_all()
        finally:
            if not me.is_answered:
                self._leave(me)
        if isinstance(me.reply, Exception):
            raise me.reply
        return me.reply

    def _send_all(self) -> None:
        batch, replies = list(self._queue), None
        try:
            pipeline = self._client.pipeline(transaction=False)
            for passenger in batch:
                pipeline.execute_command(*passenger.command, **passenger.options)
            replies = pipeline.execute(raise_on_error=False)
        except redis.RedisError as error:
            # Those who came since would only wait as long again for the same failure.
            batch = list(self._queue)
            replies = [type(error)(*error.args) for _ in batch]
        finally:
            # If the sender was interrupted, the commands may have run, and must not be sent again.
            lost = (redis.ConnectionError("the reply was lost") for _ in batch)
            for passenger, reply in zip(batch, replies or lost, strict=True):
                passenger.reply, passenger.is_answered = reply, True
            with self._lock:
                self._queue = [each for each in self._queue if not each.is_answered]
                for passenger in batch + self._queue[:1]:
                    passenger.woken.set()

    def _leave(self, me: _Passenger) -> None:
        """A caller that is interrupted while it waits must not hold up those behind it."""
        with self._lock:
            was_first = self._queue[:1] == [me]
            self._queue = [each for each in self._queue if each is not me]
            if was_first and self._queue:
                self._queue[0].woken.set()
