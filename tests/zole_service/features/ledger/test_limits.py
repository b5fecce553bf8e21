"""A player's own limits, at every way of staking."""

import pytest

from tests.support.chips import STAKED, funded, pay, wallet
from tests.support.clients import ok, refused, seat_everyone
from tests.support.tournaments import Club
from tests.zole_service.features.ledger.test_rake import concede
from zole.instants import format_instant, parse_instant
from zole_service.features.ledger.limits import Totals

LIMITS, DAY = "/v1/players/me/limits", 86_400
RULES = STAKED | {"buy_in": 200, "deals": 1}


def put(player, **body):
    return player.request("PUT", LIMITS, json=body)


def exclude(site, player, seconds=DAY):
    return put(player, excluded_until=format_instant(site.service.now() + seconds * 1000))


def every_way_of_staking(site, anna, others):
    """Requests that would each stake 200 of her chips."""
    played = seat_everyone(anna, [anna, *others], rules=RULES)
    concede(played, [anna, *others])
    private = others[0].create(rules=RULES, private=True)
    ok(others[0].post(f"/v1/tables/{private}/invitations", {"player": anna.id}), 201)
    cup = Club(site, 0, organiser=site.operator, entry_fee=200, prizes=[100], private=False)
    return [
        ("/v1/tables", {"rules": RULES}),
        ("/v1/quick-match", {"rules": RULES}),
        (f"/v1/tables/{played}/rematch", None),
        (f"/v1/tables/{private}/seats", None),
        (f"/v1/tables/{site.operator.create(rules=RULES)}/seats", None),
        (f"{cup.path}/entries", {}),
    ]


@pytest.mark.parametrize("credit", [0, "unlimited"])
def test_a_loss_limit_and_an_exclusion_hold_for_every_way_of_staking(start_site, credit):
    site = start_site(credit_limit=credit)
    anna, *others = funded(site) if credit == 0 else site.players()
    ways = every_way_of_staking(site, anna, others)
    ok(put(anna, loss_limit=199))
    for path, body in ways:
        refused(anna.post(path, body), 409, "loss_limit_reached")
    ok(exclude(site, anna))
    for path, body in ways:
        refused(anna.post(path, body), 403, "player_excluded")
    assert wallet(anna)[1] == 0
    anna.create()  # A game with no stake is still hers to play.


def test_all_open_tables_and_the_periods_losses_count_together(site):
    players = funded(site)
    for each in players:
        ok(put(each, loss_limit=450))
    table = seat_everyone(players[0], players, rules=RULES)
    loser = players[players[0].view(table)["turn"]["seat"]]
    loser.create(rules=RULES)
    refused(loser.post("/v1/tables", {"rules": RULES}), 409, "loss_limit_reached")
    refused(loser.post(f"/v1/tables/{table}/top-ups", {"chips": 51}), 409, "loss_limit_reached")
    ok(loser.post(f"/v1/tables/{table}/top-ups", {"chips": 50}))
    concede(table, players)
    site.run_due()
    used = [ok(each.get(LIMITS))["loss_used"] for each in players]
    assert used == [360 * (each is loser) for each in players]
    refused(loser.post("/v1/tables", {"rules": RULES}), 409, "loss_limit_reached")
    site.advance(DAY)
    loser.create(rules=RULES)


def test_under_unlimited_credit_a_limited_player_sits_only_where_losses_are_bounded(start_site):
    site = start_site()
    anna, *others = players = site.players()
    playing, waiting = seat_everyone(anna, players, rules=STAKED), others[0].create(rules=STAKED)
    ok(put(anna, loss_limit=1000))
    assert anna.view(playing)["last_deal"]
    refused(anna.post(f"/v1/tables/{waiting}/seats"), 409, "no_buy_in")
    assert anna.view(anna.create(rules=STAKED))["rules"]["buy_in"] == 800
    ok(exclude(site, anna))
    refused(anna.post(f"/v1/tables/{waiting}/seats"), 403, "player_excluded")


def test_tighter_applies_at_once_and_looser_after_a_day(site):
    anna = site.player()
    ok(put(anna, deposit_limit=500, deposit_period="week"))
    assert ok(put(anna, deposit_limit=300))["deposit_limit"] == 300
    looser = ok(put(anna, deposit_limit=900))
    assert (looser["deposit_limit"], looser["pending"][0]["chips"]) == (300, 900)
    refused(pay(site, anna, 301), 409, "deposit_limit_reached")
    site.advance(DAY - 1)
    assert ok(put(anna, deposit_limit=900)) == looser
    site.advance(1)
    ok(pay(site, anna, 900), 201)
    ok(pay(site, anna, -900), 201)
    refused(pay(site, anna, 1), 409, "deposit_limit_reached")
    assert ok(put(anna, deposit_limit=None))["deposit_limit"] == 900


def test_a_change_that_is_tighter_in_amount_and_looser_in_period_obeys_both(site):
    anna = site.player()
    ok(put(anna, deposit_limit=500, deposit_period="month"))
    assert ok(put(anna, deposit_limit=100, deposit_period="day"))["deposit_period"] == "month"
    refused(pay(site, anna, 101), 409, "deposit_limit_reached")


def test_an_exclusion_ends_play_for_chips_cannot_be_shortened_and_leaves_withdrawals(site):
    anna, *_ = players = funded(site)
    playing = seat_everyone(anna, players, rules=RULES | {"deals": 9})
    waiting = anna.create(rules=RULES)
    ok(exclude(site, anna))
    assert (anna.view(waiting)["you"], anna.view(playing)["last_deal"]) == (None, True)
    refused(anna.post(f"/v1/tables/{playing}/top-ups", {"chips": 1}), 403, "player_excluded")
    refused(exclude(site, anna, DAY - 1), 409, "exclusion_in_force")
    refused(put(anna, excluded_until=None), 409, "exclusion_in_force")
    refused(pay(site, anna, 1), 409, "player_excluded")
    ok(pay(site, anna, -800), 201)
    site.advance(DAY)
    ok(pay(site, anna, 1), 201)


def test_an_exclusion_of_less_than_a_day_is_refused_and_ends_no_table(site):
    anna, *_ = players = funded(site)
    playing = seat_everyone(anna, players, rules=RULES | {"deals": 9})
    assert "24 hours" in refused(exclude(site, anna, DAY - 1), 422, "invalid_request")["detail"]
    assert not anna.view(playing)["last_deal"]


@pytest.mark.parametrize(
    "body",
    [
        {"excluded_until": "2001-01-01"},
        {"excluded_until": "9999-12-31T23:00:00-05:00"},
        {"loss_limit": -1},
        {"loss_period": "week"},
    ],
)
def test_a_limit_that_means_nothing_is_refused(site, body):
    response = put(site.player(), **body)
    assert (response.status_code, next(iter(body)) in response.text) == (422, True)


def test_totals_begin_again_with_each_day_week_and_month():
    saturday, sunday, monday = (
        parse_instant(f"2027-{x}T00:00Z") for x in ("07-31", "08-01", "08-02")
    )
    totals = Totals().plus(1, saturday).plus(10, sunday - 1).plus(100, sunday)
    assert totals[1:] == (100, 111, 100)
    assert totals.plus(1000, monday)[1:] == (1000, 1000, 1100)
