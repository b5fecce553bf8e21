"""Payments as the API explains them: in the view, for any earlier deal, and at the close."""

import random
from typing import get_args

import pytest

from tests.support.clients import QUICK, ok, play_until, refused, seat_everyone
from zole.rules import AllPass


def total(parts, seats):
    return [sum(part["payments"][seat] for part in parts) for seat in range(seats)]


def at_random(chance):
    """Passes half of the time, and concedes soon, so that many kinds of deal end quickly."""

    def choose(view):
        actions = view["legal_actions"]
        quick = [a for a in actions if a.get("contract") == "pass" or a["type"] == "concede"]
        return chance.choice(quick if quick and chance.random() < 0.6 else actions)

    return choose


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("all_pass", get_args(AllPass))
def test_the_parts_add_up_to_every_payment_of_a_random_game(site, all_pass, seats):
    players, choose = site.players(seats), at_random(random.Random(seats))
    rules = QUICK | {"all_pass": all_pass, "deals": 8, "stake": 1}
    table = seat_everyone(players[0], players, seats=seats, rules=rules)
    results = []
    for number in range(1, 9):
        view = play_until(table, players, lambda v, n=number: v["deals_played"] == n, choose)
        results.append(view["last_result"])
    sheet = ok(site.nobody.get(f"/v1/tables/{table}/score-sheet"))

    for result, line in zip(results, sheet["lines"], strict=False):
        assert result["parts"]
        assert total(result["parts"], seats) == result["payments"] == line["payments"]
        assert ok(site.nobody.get(f"/v1/tables/{table}/deals/{line['deal']}")) == result
    assert sheet["closing_parts"] == view["closing_parts"]
    everything = [part for result in results for part in result["parts"]] + view["closing_parts"]
    assert total(everything, seats) == sheet["totals"]


def test_an_earlier_deal_knows_the_pules_from_before_a_long_run_of_voided_deals(site):
    players = site.players()
    table = seat_everyone(site.operator, players, rules=QUICK | {"all_pass": "pule"})
    passing = {"type": "bid", "contract": "pass"}
    play_until(table, players, lambda view: view["deals_played"], lambda _: passing)
    for number in range(2, 62):
        voiding = {"reason": "fault", "note": "A test.", "deal": number}
        ok(site.operator.post(f"/v1/operator/tables/{table}/void", voiding))
    declarer = players[players[0].view(table)["turn"]["seat"]]
    declarer.act(table, {"type": "bid", "contract": "zole"})
    declarer.act(table, {"type": "concede"})

    parts = ok(site.nobody.get(f"/v1/tables/{table}/deals/62"))["parts"]
    assert [part["kind"] for part in parts] == ["concession", "contract", "pule_received"]
    refused(site.nobody.get(f"/v1/tables/{table}/deals/61"), 409, "deal_voided")
    refused(site.nobody.get(f"/v1/tables/{table}/deals/63"), 409, "deal_not_finished")
    refused(site.nobody.get(f"/v1/tables/{table}/deals/64"), 404, "deal_not_found")
