"""Bots' moves and timeouts, with a clock that the test moves."""

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, seat_everyone
from tests.support.deals import EVEN
from tests.support.service import run_task
from zole_service.eventstore.schedule import ScheduledTask


def timed_table(site, players, **table):
    return seat_everyone(site.operator, players, first_dealer=2, preset_deals=[EVEN] * 3, **table)


def moves(caller, table):
    made = [e for e in caller.events(table) if e["type"] in ("bid_made", "card_played")]
    return [(event["data"]["seat"], event["by"]["kind"]) for event in made]


def test_a_timeout_comes_at_the_deadline_and_not_a_millisecond_before(site):
    players = site.players()
    table = timed_table(site, players)
    site.advance(59.999)
    assert site.run_due() == []
    site.advance(0.001)
    site.run_due()
    assert moves(players[0], table) == [(0, "timeout")]


def test_early_repeated_and_late_jobs_do_nothing(site):
    players = site.players()
    table = timed_table(site, players)
    job = ScheduledTask(table, "timeout", 1)
    run_task(site.service, job)
    run_task(site.service, job._replace(name="bot"))
    assert moves(players[0], table) == []
    for _ in range(3):
        site.advance(60)
        run_task(site.service, job)
    assert moves(players[0], table) == [(0, "timeout")]


def test_a_lost_job_is_issued_again(site):
    players = site.players()
    table = timed_table(site, players)
    site.advance(60)
    assert site.lease_due() == [ScheduledTask(table, "timeout", 1)]
    assert site.run_due() == []
    site.advance(2)
    site.run_due()
    assert moves(players[0], table) == [(0, "timeout")]


def test_a_bot_takes_its_time_and_looks_before_it_bids(site):
    anna = site.player()
    table = timed_table(site, [anna], bots=["easy", "easy"], rules={"stake": 1})
    anna.act(table, {"type": "look"})
    anna.act(table, {"type": "bid", "contract": "pass"})
    site.advance(0.599)
    assert site.run_due() == []
    site.advance(0.001)
    site.run_due()
    assert anna.view(table)["deal"]["looked"] == [0, 1]
    assert moves(anna, table)[1:] == [(1, "bot")]


def test_a_bot_whose_job_keeps_failing_is_timed_out(site):
    anna = site.player()
    table = timed_table(site, [anna], bots=["easy", "easy"], rules={"turn_seconds": None})
    anna.act(table, {"type": "bid", "contract": "pass"})
    site.advance(61)
    (timeout,) = (task for task in site.lease_due() if task.name == "timeout")
    run_task(site.service, timeout)
    assert moves(anna, table)[1:] == [(1, "timeout")]


@pytest.mark.lengthy
def test_a_table_that_everyone_deserts_plays_out_its_deal_and_closes(site):
    players = site.players()
    table = timed_table(site, players)
    while not is_closed(view := players[0].view(table)):
        site.advance(60 if not view["seats"][view["turn"]["seat"]]["away"] else 1)
        site.run_due()
    causes = [cause for seat, cause in moves(players[0], table) if seat == 0]
    assert causes == ["timeout"] * 2 + ["away"] * 7
    assert (view["closed_reason"], view["deals_played"]) == ("all_away", 1)


@pytest.mark.parametrize("rules", [{}, {"stake": 1, "cut": "manual"}])
def test_the_service_plays_the_deal_out_for_a_player_who_left(site, rules):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | rules)
    assert ok(players[2].delete(f"/v1/tables/{table}/seats/me"))["seats"][2]["left"]
    view = play_until(table, players[:2], is_closed, wait=site.run_due)
    assert (view["closed_reason"], view["deals_played"]) == ("player_left", 1)


def test_bots_alone_play_their_table_out_and_leave_nothing_due(site):
    table = site.operator.create(bots=["easy"] * 3, rules=QUICK | {"deals": 2})
    site.run_due()
    assert site.operator.view(table)["closed_reason"] == "completed"
    site.advance(10**8)
    assert site.run_due() == []
