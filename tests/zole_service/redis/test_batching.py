import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests.support.waiting import eventually
from zole_service.redis.batching import Batches, PipelinedConnection


class HeldRedis:
    """A real Redis whose first batch waits until it is let go, and may then fail."""

    def __init__(self, client, failure=None):
        self.line, self.failure = PipelinedConnection(client), failure
        self.sizes, self.let_go = [], threading.Event()

    def send(self, commands):
        self.sizes.append(len(commands))
        self.let_go.wait()
        failure, self.failure = self.failure, None
        if failure:
            raise failure
        return self.line.send(commands)


def crowd(held, commands):
    """The first command is on its way while the others arrive."""
    batches = Batches(held.send)
    with ThreadPoolExecutor(len(commands)) as pool:
        calls = [pool.submit(batches.send, commands[:1])]
        eventually(lambda: held.sizes)
        calls += [pool.submit(batches.send, [command]) for command in commands[1:]]
        eventually(lambda: batches._gathering and batches._gathering.commands[len(commands) - 2 :])
        held.let_go.set()
    return batches, calls


def test_waiting_commands_travel_together_and_each_gets_its_own_reply(redis_server):
    held = HeldRedis(redis_server.client)
    _, calls = crowd(held, [*(("ECHO", number) for number in range(9)), ("EVALSHA", "0" * 40, 0)])
    assert held.sizes == [1, 9]
    assert [int(call.result()[0]) for call in calls[:9]] == list(range(9))
    assert isinstance(calls[9].result()[0], redis.exceptions.NoScriptError)


def test_a_failure_reaches_all_who_wait_at_once_and_nobody_later(redis_server):
    held = HeldRedis(redis_server.client, redis.TimeoutError("frozen"))
    batches, calls = crowd(held, [("ECHO", 1)] * 4)
    assert [type(call.exception()) for call in calls] == [redis.TimeoutError] * 4
    assert held.sizes == [1]
    assert batches.send([("ECHO", 2), ("ECHO", 3)]) == [b"2", b"3"]


def test_an_interrupted_sender_holds_nobody_up(redis_server):
    _, calls = crowd(HeldRedis(redis_server.client, InterruptedError()), [("ECHO", 1)] * 3)
    with pytest.raises(InterruptedError):
        calls[0].result()
    assert [call.result() for call in calls[1:]] == [[b"1"], [b"1"]]
