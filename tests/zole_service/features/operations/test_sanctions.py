"""Sanctions with an end, frozen wallets, and what outlives an erasure."""

from unittest.mock import patch

import pytest
import redis

from tests.support.chips import WHY, funded, pay, wallet
from tests.support.clients import Caller, ok, refused, seat_everyone
from tests.support.histories import run_zole
from tests.support.tournaments import Club
from tests.zole_service.features.ledger.test_limits import (
    DAY,
    RULES,
    every_way_of_staking,
    exclude,
    put,
)
from tests.zole_service.features.ledger.test_rake import concede
from tests.zole_service.features.players.login import ISSUER, Login
from zole.instants import format_instant
from zole_service.features.operations.env import OperationsEnv
from zole_service.features.operations.log_check import verify_log
from zole_service.features.operations.sanctions import is_enforced
from zole_service.features.players.jwts import login_id
from zole_service.features.players.logins import point_login
from zole_service.features.results.ratings.env import RatingsEnv

ME = "/v1/players/me"


@pytest.fixture
def site(start_site):
    return start_site(credit_limit=0)


@pytest.fixture
def login():
    running = Login()
    yield running
    running.stop()


def decide(site, player, act, **more):
    return site.operator.post(f"/v1/operator/players/{player.id}/{act}", WHY | more)


def sanctions(player):
    return {
        each["kind"]: (each["reason"], each["until"]) for each in ok(player.get(ME))["sanctions"]
    }


@pytest.mark.parametrize(
    ("impose", "lift", "kind"),
    [
        ("suspend", "reinstate", "suspension"),
        ("mute", "unmute", "mute"),
        ("freeze", "unfreeze", "freeze"),
    ],
)
def test_a_logged_decision_takes_effect_although_its_request_was_cut_short(
    site, impose, lift, kind
):
    (anna,), env = funded(site, count=1), site.service.get(OperationsEnv)
    for act, is_in_force in ((impose, True), (lift, False)):
        with patch(f"{is_enforced.__module__}.enforce", side_effect=redis.ConnectionError):
            refused(decide(site, anna, act), 503, "store_unavailable")
        assert is_enforced(env, anna.id, kind) != is_in_force
        site.run_due()
        assert is_enforced(env, anna.id, kind) == is_in_force
    told = [x["type"] for x in ok(anna.get(f"{ME}/notices"))["notices"] if x["kind"] == kind]
    assert told == ["sanction_imposed", "sanction_lifted"]


def test_each_sanction_is_told_and_shown_and_ends_by_itself(site):
    (anna,), end = funded(site, count=1), format_instant(site.time.now + DAY * 1000)
    ok(decide(site, anna, "suspend", until=end)), ok(decide(site, anna, "mute", minutes=DAY // 60))
    assert ok(decide(site, anna, "freeze", until=end)) == {
        "player": anna.id,
        "frozen": True,
        "until": end,
    }
    ok(exclude(site, anna))
    site.run_due()
    expected = dict.fromkeys(["suspension", "mute", "freeze"], ("dispute", end))
    assert sanctions(anna) == (expected := expected | {"exclusion": (None, end)})
    told = [x for x in ok(anna.get(f"{ME}/notices"))["notices"] if x["type"] == "sanction_imposed"]
    assert {x["kind"]: (x["reason"], x["until"]) for x in told} == expected
    (found,) = ok(site.operator.get("/v1/operator/players", id=anna.id))["players"]
    assert found["sanctions"] == ok(anna.get(ME))["sanctions"]

    site.advance(DAY - 1)
    site.run_due()
    refused(anna.post("/v1/tables", {}), 403, "player_suspended")
    is_hidden = site.service.get(RatingsEnv).ratings.is_hidden
    assert is_hidden(anna.id)
    site.advance(1)
    assert (sanctions(anna), site.service.players.able_to_play([anna.id])) == ({}, {anna.id})
    anna.create(rules=RULES), ok(pay(site, anna, -1), 201)
    site.run_due()
    assert not is_hidden(anna.id)
    assert verify_log(site.service.get(OperationsEnv)).sound


@pytest.mark.parametrize("end", [{"until": "2001-01-01"}, {"until": "2999-01-01", "minutes": 1}])
def test_an_end_that_means_nothing_is_refused(site, end):
    assert decide(site, site.player(), "freeze", **end).status_code == 422


def test_a_frozen_wallet_pays_nothing_out_and_stakes_nothing(site):
    anna, *others = players = funded(site)
    ways = every_way_of_staking(site, anna, others)
    playing = seat_everyone(anna, players, rules=RULES | {"deals": 9, "buy_in": 400})
    grounds = "--reason", "misconduct", "--note", "A test."
    assert "is frozen." in run_zole("operator", "freeze", anna.id, *grounds, site=site).stdout
    for path, body in [*ways, (f"/v1/tables/{playing}/top-ups", {"chips": 1})]:
        refused(anna.post(path, body), 403, "wallet_frozen")
    refused(pay(site, anna, -1), 409, "wallet_frozen")
    refused(pay(site, anna, 1), 409, "wallet_frozen")
    concede(playing, players)
    assert anna.view(playing)["status"] == "closed"
    refused(anna.delete(f"{ME}?forfeit_chips=true"), 403, "wallet_frozen")
    ok(site.operator.post(f"/v1/operator/tables/{playing}/reversals", WHY), 201)
    ok(decide(site, anna, "corrections", chips=-5, reference="chargeback"), 201)
    assert ok(decide(site, anna, "unfreeze"))["frozen"] is False
    ok(pay(site, anna, -1), 201)


@pytest.mark.parametrize("bar", [exclude, lambda site, player: decide(site, player, "freeze")])
def test_a_barred_player_gets_a_fee_back_only_until_the_tournament_begins(site, bar):
    early, late, *_ = players = funded(site, count=4)
    cup = Club(site, 0, organiser=site.operator, rounds=1, entry_fee=100, prizes=[50, 30, 20])
    for each in players:
        cup.enter(each)
    ok(bar(site, early))
    assert wallet(early) == (1000, 0, 1000)
    assert early.post(f"{cup.path}/entries", {"invite": cup.invite}).status_code == 403
    cup.start()
    site.run_due()
    ok(bar(site, late))
    assert wallet(late)[0] == 900
    cup.play_round()
    cup.wait()
    assert cup.view()["status"] == "finished"
    assert wallet(late)[0] > 900
    assert (pay(site, late, -1).status_code == 201) == (bar is exclude)


@pytest.mark.parametrize("has_a_random_id", [False, True])
def test_a_login_comes_back_from_erasures_with_what_is_in_force(start_site, login, has_a_random_id):
    site = start_site(credit_limit=0, **login.settings)
    if has_a_random_id:  # As the release before gave it.
        old, digest = site.player().id, login_id(site.service.keyring, ISSUER, "user-4711")
        site.service.players.attach_login(old, digest)
        point_login(site.service.redis, digest, None, old)

    def sign_in(name):
        token = login.token(name=name)
        return Caller(site.http, token, ok(Caller(site.http, token).get(ME))["id"])

    dace = sign_in("First")
    ok(put(dace, deposit_limit=100, deposit_period="month")), ok(pay(site, dace, 70), 201)
    ok(exclude(site, dace)), ok(decide(site, dace, "suspend", minutes=5))
    ok(decide(site, dace, "freeze"))
    before, ids = sanctions(dace), {dace.id}
    for name in ("Second", "Third"):
        assert site.operator.delete(f"/v1/operator/players/{dace.id}").status_code == 204
        ids.add((dace := sign_in(name)).id)
        assert sanctions(dace) == before
    assert (len(ids), len(before), ok(dace.get(f"{ME}/limits"))["deposit_used"]) == (3, 3, 70)
    refused(dace.post("/v1/tables", {}), 403, "player_suspended")
    ok(decide(site, dace, "unfreeze"))
    site.advance(DAY)
    assert site.operator.delete(f"/v1/operator/players/{dace.id}").status_code == 204
    assert sanctions(sign_in("Fourth")) == {}
