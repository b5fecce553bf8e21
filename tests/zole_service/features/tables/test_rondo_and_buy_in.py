"""Rondo and the buy-in through the API, the clock, the audit and the replay."""

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.histories import parse, run_zole


def test_a_rondo_table_is_played_proved_told_and_counted(site):
    players = site.players(4)
    rules = QUICK | {"preset": "rondo", "deals": 2}
    table = seat_everyone(players[0], players, seats=4, rules=rules)
    view = play_until(table, players, is_closed)
    assert (view["rules"]["mazais_loss"], view["last_result"]["contract"]) == (6, "rondo")
    assert sum(view["last_result"]["points"]) == 120
    site.run_due()
    assert run_zole("audit", "verify", site=site).exit_code == 0
    assert run_zole("audit", "replay", table, site=site).stdout.count("rondo is over") == 2
    statistics = ok(players[0].get(f"/v1/players/{players[0].id}/statistics"))
    assert statistics["contracts"][-1]["contract"] == "rondo"
    assert statistics["contracts"][-1]["points"] == view["seats"][0]["score"]


def test_the_clock_plays_a_rondo_for_people_who_are_away(site):
    players = site.players()
    table = seat_everyone(players[0], players, rules={"preset": "rondo"})
    while not is_closed(view := players[0].view(table)):
        site.advance(60)
        site.run_due()
    assert (view["closed_reason"], view["last_result"]["contract"]) == ("all_away", "rondo")


def test_a_seat_that_does_not_top_up_in_its_turn_closes_the_table(site):
    players = site.players()
    rules = {"stake": 10, "melnais": False, "buy_in": 200, "deal_pause_ms": 0}
    table = seat_everyone(players[0], players, rules=rules)
    seat = players[0].view(table)["turn"]["seat"]
    players[seat].act(table, {"type": "bid", "contract": "zole"})
    view = players[seat].act(table, {"type": "concede"})
    assert (view["top_up"], view["seats"][seat]["chips"]) == ([{"seat": seat, "chips": 120}], 40)
    refused(players[seat].send(table, {"type": "look"}), 409, "awaiting_top_up")
    export = parse(site.nobody.get(f"/v1/tables/{table}/export").content)
    sealed = {line["data"]["deal"]: "opened" in line for line in export if "sealed" in line}
    assert sealed == {1: True, 2: False}

    site.advance(59.999)
    site.run_due()
    assert not is_closed(players[0].view(table))
    site.advance(0.001)
    site.run_due()
    assert players[0].view(table)["closed_reason"] == "out_of_chips"
    site.run_due()
    assert run_zole("audit", "verify", site=site).exit_code == 0
    assert "needs 120 more chips" in run_zole("audit", "replay", table, site=site).stdout


@pytest.mark.parametrize(
    ("rules", "cause"),
    [({"buy_in": 500}, "needs a stake"), ({"stake": 10, "buy_in": 319}, "at least 320")],
)
def test_a_buy_in_that_cannot_work_is_refused_with_the_cause(site, rules, cause):
    answer = site.player().post("/v1/tables", {"rules": rules})
    assert cause in refused(answer, 422, "invalid_rules")["detail"]
