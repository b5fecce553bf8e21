"""Commands of concurrent requests travel to Redis together.

While one batch is on its way, the next one gathers. That saves the client most of its work for
each command, and lets one fsync cover many moves.
"""

import os
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import hiredis
import redis

Command: TypeAlias = tuple[Any, ...]
Gather: TypeAlias = Callable[[], object] | None


class PipelinedConnection:
    """A connection of its own, which spares each batch the pool's checks. One caller at a time."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._connection: Any = None

    def send(self, commands: Sequence[Command]) -> list[Any]:
        """Each command's raw reply, or the error that Redis answered it with."""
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

    def _exchange(self, commands: Sequence[Command]) -> list[Any]:
        connection = self._connection
        try:
            if not connection.is_connected:
                connection.connect()  # This asks Sentinel again. Sending would try the old address.
            # redis-py would first go through every argument in Python, twice.
            connection.send_packed_command([b"".join(map(hiredis.pack_command, commands))])
            return [self._reply() for _ in commands]
        except BaseException:
            connection.disconnect()  # Or replies that are still to come would go to the next batch.
            raise

    def _reply(self) -> Any:
        try:
            return self._connection.read_response()
        except redis.ResponseError as error:
            return error


class _Batch:
    __slots__ = ("commands", "failure", "is_over", "replies")

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.replies: list[Any] | None = None
        self.failure: redis.RedisError | None = None
        self.is_over = threading.Event()


class Batches:
    """The first caller to join a batch sends it, once the batch before has been answered.

    Just before that it calls any `gather`, during which more callers can join.
    """

    def __init__(self, send: Callable[[list[Command]], list[Any]], gather: Gather = None) -> None:
        self._send, self._gather = send, gather
        self._lock, self._sending = threading.Lock(), threading.Lock()
        self._gathering: _Batch | None = None

    def send(self, commands: Sequence[Command]) -> list[Any]:
        """As `PipelinedConnection.send`, for commands that never block."""
        own = None
        try:
            with self._lock:
                if (batch := self._gathering) is None:
                    own = batch = self._gathering = _Batch()
                first = len(batch.commands)
                batch.commands += commands
            if batch is own:
                self._send_in_turn(batch)
            else:
                batch.is_over.wait()
        finally:  # Even if the sender is interrupted, as by a job's time limit.
            if own is not None:
                self._close(own)
                own.is_over.set()
        if batch.replies is None:
            # If the sender was interrupted, the commands may have run, and must not be sent again.
            failure = batch.failure or redis.ConnectionError("the reply was lost")
            raise type(failure)(*failure.args)
        return batch.replies[first : first + len(commands)]

    def _send_in_turn(self, batch: _Batch) -> None:
        with self._sending:
            if self._gather:
                self._gather()
            self._close(batch)
            if batch.failure is None:
                self._exchange(batch)

    def _exchange(self, batch: _Batch) -> None:
        try:
            batch.replies = self._send(batch.commands)
        except redis.RedisError as error:
            # Those who came since would only wait as long again for the same failure.
            batch.failure = error
            if waiting := self._gathering:
                waiting.failure = error
                self._close(waiting)

    def _close(self, batch: _Batch) -> None:
        with self._lock:
            if self._gathering is batch:
                self._gathering = None
