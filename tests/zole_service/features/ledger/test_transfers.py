from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.chips import STAKED, WHY, balances, funded, pay, play_a_deal, wallet
from tests.support.clients import ok, refused, seat_everyone
from zole.instants import format_instant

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
    assert [entry.action for entry in site.service.log.entries()] == [
        "set_credit_limit",
        "deposit",
        "refuse_transfer",
        "refuse_transfer",
    ]

    for body in (too_much | {"overdraw": True}, too_much):
        ok(site.operator.post(path, body), 201)
    assert wallet(anna) == (799, 0, 799)  # She has lost her seat.


def test_a_reference_keeps_its_refusal_and_an_auditor_finds_it(site):
    anna = site.player()
    first = refused(pay(site, anna, -500, "out 1"), 409, "insufficient_chips")
    ok(pay(site, anna, 500, "pay 1"), 201)
    assert (
        refused(pay(site, anna, -500, "out 1"), 409, "insufficient_chips")["detail"]
        == first["detail"]
    )
    refused(pay(site, anna, -400, "out 1"), 409, "reference_used")
    assert wallet(anna) == (500, 0, 500)

    site.run_due()
    logged = ok(site.operator.get("/v1/operator/log", player=anna.id))["entries"]
    assert [(each["action"], each["details"]["reference"]) for each in logged] == [
        ("refuse_transfer", "out 1"),
        ("deposit", "pay 1"),
    ]
    feed = ok(site.operator.get("/v1/operator/feed"))["entries"]
    (entry,) = (each for each in feed if each["type"] == "transfer_refused")
    assert (entry["reference"], entry["amount"], "chips" in entry) == ("out 1", -500, False)


def test_a_ledger_shows_references_and_reasons_and_its_pages_sum_to_the_balance(site):
    anna, *_ = players = funded(site, 5000)
    for deals in (1, 2, 1):
        site.advance(1)
        play_a_deal(seat_everyone(anna, players, rules=STAKED | {"deals": deals}), players)
        site.advance(1)
        correction = WHY | {"chips": 7, "reference": f"ticket {site.time.now}"}
        ok(site.operator.post(f"/v1/operator/players/{anna.id}/corrections", correction), 201)
    site.run_due()
    page = ok(anna.get(f"{ME}/ledger", limit=2))
    lines = page["lines"]
    while page["next"]:
        page = ok(anna.get(f"{ME}/ledger", limit=2, after=page["next"]))
        lines += page["lines"]
    assert [line["kind"] for line in lines] == ["correction", "table"] * 3 + ["deposit"]
    assert [line["final"] for line in lines[1::2]] == [True, False, True]
    assert (lines[0]["reference"], lines[0]["reason"]) == (correction["reference"], "dispute")
    assert sum(line["chips"] for line in lines) == wallet(anna)[0]


def test_every_balance_is_listed_at_a_date_the_houses_too(site, monkeypatch):
    monkeypatch.setattr("zole_service.features.ledger.balances.PAGE", 4)
    anna, janis, _ = funded(site, 100)
    site.run_due()
    site.advance(60)
    then = format_instant(site.time.now)
    site.advance(60)
    for _ in range(5):
        ok(pay(site, anna, -10), 201)
        site.run_due()
    correction = WHY | {"chips": 7, "reference": "r"}
    ok(site.operator.post(f"/v1/operator/players/{janis.id}/corrections", correction), 201)
    site.run_due()

    before, now = balances(site, at=then), balances(site)
    assert sorted(before.values()) == [-300, 100, 100, 100]
    assert (now["house:payments"], now["house:corrections"]) == (-250, -7)
    assert (now[f"player:{anna.id}"], now[f"player:{janis.id}"], sum(now.values())) == (50, 107, 0)


def has_a_fixed_size(value):
    if hasattr(value, "_fields"):
        return all(map(has_a_fixed_size, value))
    return isinstance(value, int) or not value


def test_a_wallets_state_does_not_grow_with_its_history(site):
    anna, *_ = players = funded(site, 5000)
    for _ in range(3):
        play_a_deal(seat_everyone(anna, players, rules=STAKED | {"deals": 1}), players)
        ok(pay(site, anna, -1), 201)
    site.run_due()
    assert all(map(has_a_fixed_size, site.service.accounts.wallet(anna.id)))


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
