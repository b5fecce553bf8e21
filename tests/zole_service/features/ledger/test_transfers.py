from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.chips import STAKED, WHY, funded, pay, play_a_deal, wallet
from tests.support.clients import ok, refused, seat_everyone
from zole_service.features.ledger.cashier import Cashier
from zole_service.problems import ProblemError

ME = "/v1/players/me"


def test_a_reference_is_good_once(site):
    anna = site.player()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: ok(pay(site, anna, 500, "pay 1"), 201), range(4)))
    assert answers == [answers[0]] * 4
    refused(pay(site, anna, 501, "pay 1"), 409, "reference_used")
    refused(pay(site, anna, -500, "pay 1"), 409, "reference_used")
    for _ in range(2):
        ok(pay(site, anna, -500, "out 1"), 201)
    assert wallet(anna) == (0, 0, 0)
    lines = ok(anna.get(f"{ME}/ledger"))["lines"]
    assert sorted((line["kind"], line["chips"]) for line in lines) == [
        ("deposit", 500),
        ("withdrawal", -500),
    ]


def test_an_idempotency_key_serves_one_payment_even_the_first(site):
    anna = site.player()
    ok(pay(site, anna, 5, "a", key="k"), 201)
    ok(pay(site, anna, 5, "a", key="k"), 201)
    refused(pay(site, anna, 5, "b", key="k"), 422, "idempotency_key_reused")


@pytest.mark.parametrize(
    "body", [{"chips": 0}, {"chips": -1}, {"chips": 1.5}, {"chips": 10**13}, {"reference": " "}]
)
def test_a_mistaken_payment_is_refused(site, body):
    path = f"/v1/operator/players/{site.player().id}/deposits"
    refused(site.operator.post(path, {"chips": 1, "reference": "r"} | body), 422, "invalid_request")


def test_held_chips_can_be_neither_withdrawn_nor_corrected_away(site):
    (anna,) = funded(site, count=1)
    anna.create(rules=STAKED)
    path = f"/v1/operator/players/{anna.id}/corrections"
    refused(pay(site, anna, -201), 409, "insufficient_chips")
    too_much = WHY | {"chips": -201, "reference": "chargeback"}
    refused(site.operator.post(path, too_much), 409, "insufficient_chips")
    assert [entry.action for entry in site.service.log.entries()] == ["set_credit_limit", "deposit"]

    for body in (too_much | {"overdraw": True}, too_much):
        ok(site.operator.post(path, body), 201)
    assert wallet(anna) == (799, 800, -1)


def test_a_fee_is_charged_refunded_and_a_prize_paid_once_each(site):
    (anna,), cashier = funded(site, 100, count=1), site.service.get(Cashier)
    for _ in range(2):
        cashier.charge_fee(anna.id, "tournament:t", 60, "entry 1")
    with pytest.raises(ProblemError, match="needs 60 chips"):
        cashier.charge_fee(anna.id, "tournament:t", 60, "entry 2")
    for _ in range(2):
        cashier.refund_fee(anna.id, "tournament:t", "entry 1")
        cashier.refund_fee(anna.id, "tournament:t", "entry 2")
        cashier.pay_prize(anna.id, "tournament:t", 7, "prize")
    with pytest.raises(ProblemError, match="cancelled fee"):
        cashier.charge_fee(anna.id, "tournament:t", 60, "entry 2")
    assert [each.chips for each in cashier.transfers_with(anna.id, "tournament:t")] == [-60, 60, 7]
    assert wallet(anna) == (107, 0, 107)


def test_one_act_reverses_a_deal_and_another_the_rest_of_the_table(site):
    players = funded(site, 2000)
    table = seat_everyone(players[0], players, rules=STAKED)
    _, second = play_a_deal(table, players), play_a_deal(table, players)
    path = f"/v1/operator/tables/{table}/reversals"
    refused(site.operator.post(path, WHY), 409, "table_open")
    refused(site.operator.post(path, WHY | {"deal": 3}), 409, "deal_not_finished")

    first_try, repeat = (ok(site.operator.post(path, WHY | {"deal": 1}), 201) for _ in range(2))
    site.run_due()
    assert first_try == repeat
    assert [wallet(player)[0] for player in players] == [2000 + won for won in second]

    ok(site.operator.post(f"/v1/operator/tables/{table}/close", WHY))
    for _ in range(2):
        ok(site.operator.post(path, WHY), 201)
    site.run_due()
    assert [wallet(player) for player in players] == [(2000, 0, 2000)] * 3
    refused(site.operator.post(path, WHY | {"deal": 2}), 409, "already_reversed")
    assert sum(line["chips"] for line in ok(players[0].get(f"{ME}/ledger"))["lines"]) == 2000


def test_winnings_that_were_withdrawn_are_reversed_only_on_purpose(site):
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED | {"deals": 1})
    won = play_a_deal(table, players)
    winner = players[won.index(max(won))]
    ok(pay(site, winner, -1000 - max(won)), 201)
    site.run_due()
    path, before = f"/v1/operator/tables/{table}/reversals", [wallet(p) for p in players]

    refused(site.operator.post(path, WHY), 409, "insufficient_chips")
    assert [wallet(player) for player in players] == before
    ok(site.operator.post(path, WHY | {"overdraw": True}), 201)
    assert wallet(winner)[0] == -max(won)


def test_erasing_oneself_with_chips_must_be_meant_and_they_stay_on_the_books(site):
    (anna,) = funded(site, count=1)
    assert refused(anna.delete(ME), 409, "chips_left")["chips"] == 1000
    assert anna.delete(f"{ME}?forfeit_chips=true").status_code == 204
    assert ok(site.operator.get(f"/v1/players/{anna.id}/balance"))["chips"] == 1000
    ok(pay(site, anna, -1000), 201)
