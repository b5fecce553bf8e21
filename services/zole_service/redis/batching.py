"""Commands of concurrent requests travel to Redis together.

While one batch is on its way, the next one gathers. That saves the client most of its work for
each command, and lets one fsync cover many moves. A command that is alone waits for nothing.
"""

import os
import threading
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import hiredis
import redis

Command: TypeAlias = tuple[Any, ...]


class PipelinedConnection:
    """A connection of its own, which spares each batch the pool's checks. One caller at a time."""

    def __init__(self, client: Any, *, parse: bool = True) -> None:
        self._client, self._parse = client, parse
        self._connection: Any = None

    def send(self, commands: list[Command]) -> list[Any]:
        """Each command's reply, or the error that Redis answered it with."""
        if self._connection is None or self._connection.pid != os.getpid():  # After a fork.
            self._connection = self._client.connection_pool.get_connection()
        # The client's own policy, which tries once more on a connection that has died.
        replies: list[Any] = self._connection.retry.call_with_retry(
            lambda: self._exchange(commands), lambda _: None
        )
        return replies

    def release(self) -> None:
        if self._connection is not None:
            self._client.connection_pool.release(self._connection)
            self._connection = None

    def _exchange(self, commands: list[Command]) -> list[Any]:
        connection = self._connection
        try:
            if not connection.is_connected:
                connection.connect()  # This asks Sentinel again. Sending would try the old address.
            # redis-py would first go through every argument in Python, twice.
            connection.send_packed_command([b"".join(map(hiredis.pack_command, commands))])
            return [self._reply(command[0]) for command in commands]
        except BaseException:
            connection.disconnect()  # Or replies that are still to come would go to the next batch.
            raise

    def _reply(self, name: str) -> Any:
        try:
            if not self._parse:
                return self._connection.read_response()
            return self._client.parse_response(self._connection, name)
        except redis.ResponseError as error:
            return error


class _PendingCommand:
    __slots__ = ("command", "is_answered", "reply", "woken")

    def __init__(self, command: Command) -> None:
        self.command = command
        self.reply: Any = None
        self.is_answered = False
        self.woken = threading.Event()


class Batches:
    """The caller at the head of the queue sends all that is waiting, and hands out the replies."""

    def __init__(self, send: Callable[[list[Command]], list[Any]]) -> None:
        self._send = send
        self._lock = threading.Lock()
        self._queue: list[_PendingCommand] = []

    def execute(self, command: Command) -> Any:
        """For commands that never block."""
        me = _PendingCommand(command)
        try:
            with self._lock:
                self._queue.append(me)
                is_first = len(self._queue) == 1
            if not is_first:
                me.woken.wait()
            if not me.is_answered:
                time.sleep(0)  # Requests that are ready to run can still join this batch.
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
            replies = self._send([pending.command for pending in batch])
        except redis.RedisError as error:
            # Those who came since would only wait as long again for the same failure.
            batch = list(self._queue)
            replies = [type(error)(*error.args) for _ in batch]
        finally:
            # If the sender was interrupted, the commands may have run, and must not be sent again.
            lost = (redis.ConnectionError("the reply was lost") for _ in batch)
            for pending, reply in zip(batch, replies or lost, strict=True):
                pending.reply, pending.is_answered = reply, True
            with self._lock:
                self._queue = [each for each in self._queue if not each.is_answered]
                for pending in batch + self._queue[:1]:
                    pending.woken.set()

    def _leave(self, me: _PendingCommand) -> None:
        """A caller that is interrupted while it waits must not hold up those behind it."""
        with self._lock:
            was_first = self._queue[:1] == [me]
            self._queue = [each for each in self._queue if each is not me]
            if was_first and self._queue:
                self._queue[0].woken.set()
