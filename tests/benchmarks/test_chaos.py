"""A short chaos run, and proof that its checker can fail."""

import pytest

from benchmarks.chaos import faults, testimony
from benchmarks.chaos.checker import Verdict, check
from benchmarks.chaos.onlookers import Onlookers, check_onlookers
from benchmarks.chaos.run import run
from benchmarks.chaos.stage import Stage
from tests.support import layout
from tests.support.clients import QUICK, first_move, is_closed, seat_everyone
from tests.zole_service.features.register.conftest import listening  # noqa: F401
from tests.zole_service.features.register.scenes import copy_of_redis, lose_entries, pad, roll_back
from zole_service.features.register.last_seen import LastSeen
from zole_service.features.register.watching import RemoteRegister

SHORT_RUN = [
    *(faults.kill_worker, faults.flush_queue, faults.fail_over, faults.run_out_of_memory),
    *(faults.kill_clock, faults.reshard, faults.kill_redis, faults.kill_api, faults.freeze_api),
]


@pytest.mark.slow
def test_a_short_run_on_a_cluster_loses_nothing_doubles_nothing_and_leaves_nothing_stuck(tmp_path):
    with Stage(tmp_path, clustered=True) as stage:
        outcome = run(stage, SHORT_RUN, moves=300, seed=1, clubs=("staked", "timed", "bots"))

    assert outcome.verdict.findings == []
    assert outcome.faults.total() == len(SHORT_RUN)
    assert outcome.testimony.moves >= 300
    assert outcome.testimony.answers[503] > 0
    assert outcome.verdict.deals_fed > 0
    assert outcome.verdict.watched["grown"] > 0


@pytest.fixture
def told(site):
    """A table that was played to its end, with all that its players were told."""
    players, told = site.players(), testimony.Testimony()
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
    view = players[0].view(table)
    while not is_closed(view):
        player = players[view["turn"]["seat"]]
        action = first_move(player.view(table))
        told.moved(view := player.act(table, action), player.id, action)
    site.run_due()
    assert check(site.service, told).findings == []
    return told


@pytest.mark.parametrize(("times", "kind"), [(0, "lost"), (2, "twice")])
def test_the_checker_finds_a_deal_that_the_feed_did_not_give_once(site, told, times, kind):
    onlookers, verdict = Onlookers([]), Verdict()
    onlookers.entries = list(site.service.register.entries()) * times
    check_onlookers(site.service, onlookers, verdict)
    assert kind in dict(verdict.findings)


def test_the_checker_finds_a_log_that_comes_back_with_other_entries(site, listening):  # noqa: F811
    def forks_found():
        onlookers.look(RemoteRegister(listening.url))
        check_onlookers(site.service, onlookers, verdict := Verdict())
        return sum("of one origin" in finding for _, finding in verdict.findings)

    onlookers, earlier = Onlookers([]), copy_of_redis(site)
    pad(site.service, 3)
    assert forks_found() == 0
    lose_entries(site, 3, 5)
    assert (forks_found(), onlookers.verdicts["declared_break"]) == (0, 1)
    roll_back(site, earlier)
    site.service.get(LastSeen).path.unlink()
    pad(site.service, 7)
    assert forks_found() == 1


def kinds_found(site, told):
    return {kind for kind, _ in check(site.service, told).findings}


def test_the_checker_finds_a_lost_move_and_the_table_that_it_leaves_stuck(site, told):
    (table,), client = told.tables, site.service.redis
    client.xdel(layout.stream(table), client.xrevrange(layout.stream(table), count=1)[0][0])
    assert kinds_found(site, told) >= {"lost", "stuck"}


def test_the_checker_finds_a_move_that_was_stored_more_often_than_acknowledged(site, told):
    next(iter(told.tables.values())).moves.pop()
    assert kinds_found(site, told) == {"twice"}


def test_the_checker_finds_a_table_that_was_made_twice(site, told):
    site.player().create()
    site.run_due()
    assert kinds_found(site, told) == {"twice"}


def test_the_checker_finds_a_shown_version_that_is_now_another_event(site, told):
    next(iter(told.tables.values())).heads.add((5, "0" * 64))
    assert kinds_found(site, told) == {"lost"}


def test_the_checker_finds_a_history_that_was_altered(site, told):
    (table,), client = told.tables, site.service.redis
    client.xdel(layout.stream(table), client.xrange(layout.stream(table), count=2)[1][0])
    assert kinds_found(site, told) == {"unsound"}
