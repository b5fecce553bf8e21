"""The processes that simulate stores. In them, all that happens follows from the seed."""

import logging
import multiprocessing
import os
import secrets
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

import redis
import structlog

from benchmarks.chaos.books.simulation import Life
from benchmarks.chaos.books.world import World
from tests.support.in_process import MovableTime
from tests.support.redis_server import RedisServer
from zole.instants import parse_instant
from zole_service import retries
from zole_service.problems import ProblemError
from zole_service.redis.scanning import WholeScans

# Python's sets have the order of its hash seed, and the operator's id follows from the login.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "LOGNAME": "simulation"}
# A listpack keeps its order, where a hash table has another in each server.
_ORDERED_HASHES = ("--hash-max-listpack-entries", "99999", "--hash-max-listpack-value", "99999")
_START = parse_instant("2100-06-10T12:00Z")

_own_servers = []


@contextmanager
def workers(count):
    """A pool of that many processes, each with two Redis servers. Submit `simulate` to it."""
    context = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        pairs = context.SimpleQueue()
        for _ in range(count):
            pairs.put([stack.enter_context(_server()) for _ in range(2)])
        stack.enter_context(patch.dict(os.environ, _ENVIRONMENT))
        pool = ProcessPoolExecutor(count, context, _start_worker, [pairs])
        stack.callback(pool.shutdown, cancel_futures=True)
        yield pool


def simulate(seed, script=Life.run) -> Counter:
    """Count what happens in one store's life. Raises AssertionError if the books go wrong."""
    clock, seen = MovableTime(), Counter()
    clock.now = _START
    with (
        tempfile.TemporaryDirectory() as folder,
        _repeatable(Random(f"ids {seed}"), clock),
        patch.object(retries, "_ATTEMPTS", 3),  # Waiting for a stalled process helps nobody.
        patch.object(os, "fsync", lambda _: None),  # Processes crash here, and hosts do not.
        closing(World(_own_servers, Path(folder), clock, seen)) as world,
    ):
        try:
            script(Life(world, Random(seed)))
        except ProblemError as error:  # It cannot be pickled, which would break the pool.
            raise AssertionError(f"the service refused: {error}") from error
    return seen


@contextmanager
def _server():
    """The address of a new Redis. A Unix socket takes less CPU than TCP."""
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(folder, "--unixsocket", f"{folder}/redis.sock", *_ORDERED_HASHES),
    ):
        yield f"unix://{folder}/redis.sock"


def _start_worker(pairs):
    _own_servers.extend(pairs.get())
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))


@contextmanager
def _repeatable(chance, clock):
    """Take random bytes from `chance` and the time from `clock`, and list keys in sorted order."""
    for url in _own_servers:
        with redis.Redis.from_url(url) as server:
            server.script_flush()  # A script that a server has seen before takes one step less.
    with (
        patch.object(os, "urandom", chance.randbytes),
        patch.multiple(secrets, token_bytes=chance.randbytes, randbelow=chance.randrange),
        patch.multiple(time, monotonic=lambda: (clock.now - _START) / 1000, sleep=lambda _: None),
        patch.object(WholeScans, "scan_iter", _sorted_keys),
    ):
        yield


def _sorted_keys(client, match="*", count=None):
    return iter(sorted(client.keys(match)))
