"""Nobody loses a turn because the service was down."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import QUICK, ok, seat_everyone
from tests.support.deals import EVEN
from tests.support.service import run_task
from zole.instants import format_instant
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.features.tables.env import TurnsEnv
from zole_service.features.tables.outages import settle_outages
from zole_service.redis import heartbeat_keys


class Turn:
    """A minute's turn, and API processes whose beats the test places on the site's clock."""

    def __init__(self, site):
        self.site, self.players, self.start = site, site.players(), site.service.now()
        rules = QUICK | {"turn_seconds": 60}
        self.table = seat_everyone(
            site.operator, self.players, first_dealer=2, preset_deals=[EVEN], rules=rules
        )

    def up_until(self, second):
        self.down_until(second)
        self.site.service.redis.hset(heartbeat_keys.PULSE, "beat", self.site.time.now)

    def down_until(self, second):
        self.site.time.now = self.start + round(second * 1000)

    def outage(self, since, until):
        self.up_until(until)
        ended = {self.start + since * 1000: self.site.time.now}
        self.site.service.redis.zadd(heartbeat_keys.OUTAGES, ended)

    def events(self, kind):
        return [e["data"] for e in self.players[0].events(self.table) if e["type"] == kind]

    def deadline_is(self, second):
        shown = self.players[0].view(self.table)["turn"]["deadline"]
        return shown == format_instant(self.start + second * 1000)

    def settle(self):
        settle_outages(self.site.service.get(TurnsEnv), threading.Event())


@pytest.fixture
def turn(site):
    return Turn(site)


def test_no_timeout_fires_while_nobody_can_move(site, turn):
    turn.up_until(50)
    turn.down_until(600)
    assert site.run_due()
    assert turn.events("turn_timed_out") == []


def test_a_timeout_that_comes_first_gives_the_time_back_itself(site, turn):
    turn.outage(50, 600)
    site.run_due()
    assert turn.deadline_is(610)

    turn.up_until(609.999)
    site.run_due()
    assert turn.events("turn_timed_out") == []
    turn.up_until(610)
    site.run_due()
    assert len(turn.events("turn_timed_out")) == len(turn.events("turn_extended")) == 1


def test_players_see_the_new_deadline_long_before_the_old_one(site, turn):
    turn.outage(10, 20)
    turn.settle()
    assert turn.deadline_is(70)
    assert site.service.heartbeats.unsettled_outage() is None


@pytest.mark.parametrize("settled_between", [False, True])
def test_two_outages_in_a_row_are_each_given_back_once(site, turn, settled_between):
    turn.outage(50, 100)
    if settled_between:
        turn.settle()
    turn.outage(101, 200)
    site.run_due()
    turn.settle()

    assert turn.deadline_is(209)
    assert len(turn.events("turn_extended")) == 2


def test_many_clocks_and_workers_give_an_outage_back_once(start_site, turn):
    services = [start_site().service for _ in range(4)]
    turn.outage(50, 100)
    with ThreadPoolExecutor(8) as pool:
        jobs = [
            pool.submit(run_task, each, ScheduledTask(turn.table, "timeout", 1))
            for each in services
        ]
        jobs += [pool.submit(settle_outages, each, threading.Event()) for each in services]
    for job in jobs:
        job.result()

    assert turn.deadline_is(110)
    assert (len(turn.events("turn_extended")), turn.events("turn_timed_out")) == (1, [])


def test_a_turn_that_ran_out_before_the_outage_gets_nothing_back(site, turn):
    turn.outage(61, 100)
    site.run_due()
    assert (turn.events("turn_extended"), len(turn.events("turn_timed_out"))) == ([], 1)


def test_a_turn_that_began_after_the_outage_gets_nothing_back(site, turn):
    turn.outage(10, 20)
    ok(turn.players[0].send(turn.table, {"type": "bid", "contract": "pass"}))
    turn.settle()
    assert turn.deadline_is(80)


def test_a_hiccup_only_holds_a_timeout_until_the_next_beat(site, turn):
    turn.up_until(59)
    turn.down_until(60)
    site.run_due()
    assert turn.events("turn_timed_out") == []

    turn.up_until(60.25)
    site.run_due()
    assert (turn.events("turn_extended"), len(turn.events("turn_timed_out"))) == ([], 1)


@pytest.mark.parametrize(("silent_seconds", "outages"), [(0, 0), (5, 0), (61, 1)])
def test_a_beat_after_a_long_silence_records_one_outage(start_site, silent_seconds, outages):
    service = start_site(outage_seconds=60).service
    assert service.heartbeats.beat() is None
    last = service.redis.hincrby(heartbeat_keys.PULSE, "beat", -silent_seconds * 1000)
    ended = [outage for _ in range(3) if (outage := service.heartbeats.beat())]

    assert service.heartbeats.uptime(after=0).outages == ended
    assert [outage.since for outage in ended] == [last] * outages
