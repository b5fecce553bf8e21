"""Separate API, clock and worker processes, through outages and restarts."""

import json
import signal
from contextlib import closing

import httpx
import pytest

from benchmarks.chaos.stage import Stage, frozen
from tests.support.clients import QUICK, Caller, seat_everyone
from tests.support.service import open_service
from tests.support.waiting import eventually
from zole.instants import parse_instant

pytestmark = pytest.mark.slow

TURN_SECONDS = 3


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("stage"), clustered=False) as running:
        yield running


@pytest.fixture
def service(stage):
    stage.await_ready()
    with closing(open_service(stage.settings)) as opened:
        yield opened


@pytest.fixture
def http(stage):
    with httpx.Client(base_url=f"http://127.0.0.1:{stage.ports[0]}", trust_env=False) as client:
        client.timeout = 60
        yield client


def timed_table(http):
    players = [Caller.guest(http, "Anna") for _ in range(3)]
    return seat_everyone(players[0], players, rules=QUICK | {"turn_seconds": TURN_SECONDS})


def first_turn(service, table):
    """The events of turn 1, by type, once it has timed out. Reading the store prompts nothing."""
    eventually(lambda: service.tables.load(table).table.turns_started > 1, every=0.1)
    found = {}
    for record in service.streams.records(table, service.tables.load(table).head.seq):
        if record.content.type.startswith("turn_") and record.content.data["number"] == 1:
            at = parse_instant(record.chained["at"])
            found.setdefault(record.content.type, []).append((record.event(), at))
    return found


def test_a_turn_gets_back_the_time_that_no_api_was_there(stage, service, http):
    table = timed_table(http)
    with frozen(*stage.apis):
        began, deadline = service.now(), service.tables.load(table).table.turn.deadline
        eventually(lambda: service.now() > max(deadline + 500, began + 3_100))
        ended = service.now()

    events = first_turn(service, table)
    (_, timed_out_at), *again = events["turn_timed_out"]
    given_back = sum(event.until - event.since for event, _ in events["turn_extended"])
    assert not again
    assert timed_out_at >= events["turn_extended"][-1][0].deadline >= deadline + ended - began
    assert (
        events["turn_extended"][-1][0].deadline
        == events["turn_started"][0][0].deadline + given_back
    )


def test_a_rolling_restart_stops_each_process_cleanly_and_gives_no_time_back(stage, service, http):
    table = timed_table(http)
    for process in (stage.apis[0], stage.clocks[0], stage.workers[0]):
        process.process.send_signal(signal.SIGTERM)
    events = first_turn(service, table)
    for process in (stage.apis[0], stage.clocks[0], stage.workers[0]):
        assert process.process.wait(60) == 0
        process.start()

    assert len(events["turn_timed_out"]) == 1
    assert "turn_extended" not in events


def test_the_same_clocks_and_workers_carry_on_after_redis_was_down(stage, service, http):
    table = timed_table(http)
    warnings = stage.log.read_text().count("redis_unavailable")
    stage.queue.kill()
    eventually(lambda: stage.log.read_text().count("redis_unavailable") >= warnings + 8)
    stage.queue.start()

    assert len(first_turn(service, table)["turn_timed_out"]) == 1
    stage.await_ready()
    logged = {json.loads(line)["event"] for line in stage.log.read_text().splitlines()}
    assert not [event for event in logged if "Job OK" in event or event == "job_failed"]
