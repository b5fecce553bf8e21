from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.chips import STAKED, WHY, concede_zoles, funded, pay, play_a_deal, wallet
from tests.support.clients import ok, refused, seat_everyone
from tests.support.tournaments import Club
from zole.commands import Join
from zole.terms import Actor
from zole_service.features.tables.aggregate import CommandRequest
from zole_service.http.callers import Caller as Signed

RULES = STAKED | {"buy_in": 400}


def test_each_way_of_sitting_down_says_how_much_is_needed(site):
    anna, *others = players = funded(site, 400)
    closed = seat_everyone(anna, players, rules=RULES | {"deals": 1})
    play_a_deal(closed, players)
    site.run_due()
    ok(pay(site, anna, 100 - wallet(anna)[0]), 201)
    waiting = site.operator.create(rules=RULES)

    for path, body in (
        ("/v1/tables", {"rules": RULES}),
        (f"/v1/tables/{waiting}/seats", {}),
        ("/v1/quick-match", {"rules": RULES}),
        (f"/v1/tables/{closed}/rematch", {}),
    ):
        problem = refused(anna.post(path, body), 409, "insufficient_chips")
        assert (problem["needed"], problem["available"], problem["missing"]) == (400, 100, 300)

    assert wallet(anna) == (100, 0, 100)
    assert ok(others[0].get(f"/v1/tables/{closed}/rematch"))["table"] is None


def test_results_are_posted_against_the_hold_and_the_close_releases_the_rest(site):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED)
    assert players[0].view(table)["rules"]["buy_in"] == 800
    assert [wallet(player) for player in players] == [(1000, 800, 200)] * 3

    won = play_a_deal(table, players)
    site.run_due()
    assert [wallet(player) for player in players] == [(1000 + w, 800 + w, 200) for w in won]
    assert [seat["chips"] for seat in players[0].view(table)["seats"]] == [800 + w for w in won]

    ok(site.operator.post(f"/v1/operator/tables/{table}/close", WHY))
    site.run_due()
    assert [wallet(player) for player in players] == [(1000 + w, 0, 1000 + w) for w in won]


def test_a_rematch_can_use_the_chips_of_its_table_before_any_job_has_run(site):
    players = funded(site, 600)
    table = seat_everyone(players[0], players, rules=RULES | {"deals": 1})
    won = play_a_deal(table, players)
    ok(players[0].post(f"/v1/tables/{table}/rematch"))
    assert wallet(players[0]) == (600 + won[0], 400, 200 + won[0])


@pytest.mark.parametrize("how", ["leave", "bot", "expire"])
def test_a_waiting_seat_is_released(site, how):
    (anna,) = funded(site, count=1)
    table = anna.create(rules=RULES)
    assert wallet(anna) == (1000, 400, 600)
    if how == "leave":
        ok(anna.delete(f"/v1/tables/{table}/seats/me"))
    elif how == "bot":
        assert ok(anna.post(f"/v1/tables/{table}/bots"))["counts"] is False
    else:
        site.advance(86_400)
    site.run_due()
    assert wallet(anna) == (1000, 0, 1000)


def test_a_table_with_bots_and_its_rematch_need_no_chips(site):
    anna = site.player()
    table = anna.create(rules=RULES, bots=["easy", "easy"])
    ok(site.operator.post(f"/v1/operator/tables/{table}/close", WHY))
    assert ok(anna.post(f"/v1/tables/{table}/rematch"))["counts"] is False
    assert wallet(anna) == (0, 0, 0)


def test_the_same_chips_buy_one_seat_or_one_withdrawal_however_requests_race(site):
    (anna,) = funded(site, 400, count=1)
    tables = [site.operator.create(rules=RULES) for _ in range(4)]
    with ThreadPoolExecutor(6) as pool:
        sent = [pool.submit(anna.post, f"/v1/tables/{table}/seats") for table in tables]
        sent += [pool.submit(pay, site, anna, -400) for _ in range(2)]
    assert sorted(each.result().status_code for each in sent)[1:] == [409] * 5
    assert wallet(anna) in [(400, 400, 0), (0, 0, 0)]


def test_a_stalled_request_cannot_take_its_seat_once_its_chips_are_released(site):
    (anna,) = funded(site, 400, count=1)
    table, bookkeeper = site.operator.create(rules=RULES), site.service.bookkeeper
    permit = bookkeeper.reserve(f"table:{table}", {anna.id: 400}, Signed("player", anna.id))
    assert wallet(anna) == (400, 400, 0)
    site.advance(30)
    site.run_due()
    assert wallet(anna) == (400, 0, 400)

    late = iter([CommandRequest(Join(), Actor("player", anna.id), permit=permit), None])
    assert site.service.tables.change(table, lambda _: next(late)).players == []


def test_a_short_seat_tops_up_or_the_table_closes(site):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED | {"buy_in": 160, "turn_seconds": 60})
    won = play_a_deal(table, players)
    path, short = f"/v1/tables/{table}/top-ups", players[0].view(table)["top_up"]
    assert players[0].view(table)["deal"] is None
    for each in short:
        player = players[each["seat"]]
        refused(player.post(path, {"chips": 841}), 409, "insufficient_chips")
        for _ in range(2):
            view = ok(player.post(path, {"chips": each["chips"]}, key="once"))
        assert wallet(player) == (1000 + won[each["seat"]], 160, 840 - each["chips"])
    assert view["deal"]["number"] == 2

    while not players[0].view(table)["top_up"]:
        play_a_deal(table, players)
    site.advance(61)
    site.run_due()
    assert players[0].view(table)["closed_reason"] == "out_of_chips"
    assert [wallet(player)[1] for player in players] == [0, 0, 0]
    assert sum(wallet(player)[0] for player in players) == 3000


def test_removing_a_bot_cannot_make_a_table_count_whose_chips_are_not_held(site):
    penniless, (anna,) = site.player(), funded(site, count=1)
    with_bots = penniless.create(rules=RULES, seats=4, bots=["easy", "easy"])
    ok(penniless.delete(f"/v1/tables/{with_bots}/seats/2"))
    refused(penniless.delete(f"/v1/tables/{with_bots}/seats/3"), 409, "stake_would_count")

    given_a_bot = anna.create(rules=RULES, seats=4)
    ok(anna.post(f"/v1/tables/{given_a_bot}/bots", {"level": "easy", "seat": 3}))
    penniless.join(given_a_bot)
    refused(anna.delete(f"/v1/tables/{given_a_bot}/seats/3"), 409, "stake_would_count")
    assert not anna.view(with_bots)["counts"]
    assert not anna.view(given_a_bot)["counts"]


def test_a_fee_that_is_refunded_on_a_later_day_cannot_be_lost_on_top_of_a_loss_limit(site):
    players, limits = funded(site), "/v1/players/me/limits"
    rules = STAKED | {"buy_in": 200, "deals": 1}
    cup = Club(site, 0, organiser=site.operator, entry_fee=200, prizes=[100], private=False)
    for each in players:
        ok(each.request("PUT", limits, json={"loss_limit": 200}))
        ok(each.post(f"{cup.path}/entries", {}))
        ok(each.delete(f"{cup.path}/entries/me"))
        assert ok(each.get(limits))["loss_used"] == 0
        ok(each.post(f"{cup.path}/entries", {}))
    site.advance(86_400)
    for each in players:
        ok(each.delete(f"{cup.path}/entries/me"))
    concede_zoles(site, seat_everyone(players[0], players, rules=rules), loser := players[0])
    site.run_due()
    assert ok(loser.get(limits))["loss_used"] == 1000 - wallet(loser)[0] > 0
    refused(loser.post("/v1/tables", {"rules": rules}), 409, "loss_limit_reached")
