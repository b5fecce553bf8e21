"""One run: play, strike, let everything finish, and check."""

import asyncio
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from random import Random
from typing import NamedTuple

import redis

from benchmarks.chaos import backups
from benchmarks.chaos.checker import Verdict, check
from benchmarks.chaos.club import Club
from benchmarks.chaos.onlookers import Onlookers, check_onlookers
from benchmarks.chaos.testimony import Testimony
from tests.support.service import open_service
from tests.support.waiting import eventually
from zole_service.eventstore.outbox import Outbox
from zole_service.features.register.followers import REGISTER
from zole_service.processes.cores import cores

CLUBS = ("staked",) * 8 + ("timed",) * 3 + ("bots", "deserted")
# Over two of the longest leases, so that only a table that will never move counts as stuck.
_STUCK_SECONDS = 150


class Outcome(NamedTuple):
    faults: Counter
    testimony: Testimony
    verdict: Verdict


def run(stage, faults, moves, seed, clubs=CLUBS, report=lambda line: None):
    """Strike with each fault in turn, spread over at least that many acknowledged moves."""
    testimony, struck = Testimony(), Counter()
    stage.testimony = testimony
    with ExitStack() as running:
        onlookers = running.enter_context(Onlookers(stage.ports))
        asyncio.run(_play(stage, faults, moves, Random(seed), clubs, testimony, struck, report))
        stage.await_ready()
        service = running.enter_context(closing(open_service(stage.settings, patience_seconds=30)))
        # A club that met a surprise has left its table, which will never fall quiet.
        patience = 10 if testimony.surprises else _STUCK_SECONDS
        with suppress(TimeoutError):
            eventually(lambda: _is_quiet(service), seconds=patience, every=0.2)
            eventually(lambda: _is_all_seen(service, onlookers), seconds=patience, every=0.2)
        verdict = check(service, testimony)
        check_onlookers(service, onlookers, verdict)
    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(partial(backups.compare, verdict=verdict), stage.backups))
    return Outcome(struck, testimony, verdict)


async def _play(stage, faults, moves, random, clubs, testimony, struck, report):
    closing_time = asyncio.Event()
    playing = [
        asyncio.create_task(
            Club(kind, stage.ports, Random(random.random()), testimony).play(closing_time)
        )
        for kind in clubs
    ]
    for number, fault in enumerate(faults, start=1):
        # No fault may strike a service that is not yet playing again after the last.
        wanted = max(testimony.moves + 20, moves * number // (len(faults) + 1))
        if not await _moves_reach(wanted, testimony):
            break
        started = time.monotonic()
        await asyncio.to_thread(fault, stage, random)
        undone = time.monotonic()  # Until now it waited for Redis or Sentinel, and not for Zole.
        await asyncio.to_thread(stage.await_ready)
        struck[fault.__name__] += 1
        times = f"lasted {undone - started:4.1f} s, ready {time.monotonic() - undone:4.1f} s later"
        report(f"{number:4} {fault.__name__:18} {times} {testimony.moves:7} moves")
    else:
        await _moves_reach(max(testimony.moves + 20, moves), testimony)

    closing_time.set()
    finished, unfinished = await asyncio.wait(playing, timeout=_STUCK_SECONDS)
    for club in unfinished:
        club.cancel()
    for club in finished:
        club.result()


async def _moves_reach(wanted, testimony):
    seen, since = testimony.moves, time.monotonic()
    while testimony.moves < wanted:
        await asyncio.sleep(0.02)
        if testimony.moves > seen:
            seen, since = testimony.moves, time.monotonic()
        elif time.monotonic() - since > _STUCK_SECONDS:
            testimony.surprises.append("play stopped altogether")
            return False
    return True


def _is_all_seen(service, onlookers):
    with suppress(redis.RedisError):
        is_entered = not service.get(Outbox).owed(REGISTER)
        return is_entered and onlookers.have_seen(service.register.head().size)


def _is_quiet(service):
    with suppress(redis.RedisError):
        outbox = service.get(Outbox)
        is_followed = outbox.oldest_unread() is None and not any(outbox.all_set_aside())
        return is_followed and not service.schedule.earliest()
