from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import QUICK, Caller, is_closed, ok, play_until, refused, seat_everyone

STAKED = QUICK | {"stake": 5, "melnais": False, "deals": 1, "all_pass": "pule"}


@pytest.fixture(params=["create", "join", "quick match", "quick match to join", "rematch"])
def way_in(request, site):
    """A player, and the path and body with which they would sit down for a stake."""
    anna, janis, _ = players = site.players()
    match request.param:
        case "create":
            return anna, "/v1/tables", {"rules": STAKED}
        case "join":
            return anna, f"/v1/tables/{janis.create(rules=STAKED)}/seats", {}
        case "rematch":
            table = seat_everyone(anna, players, rules=STAKED)
            play_until(table, players, is_closed)
            return anna, f"/v1/tables/{table}/rematch", {}
        case "quick match to join":
            ok(janis.post("/v1/quick-match", {"rules": STAKED}))
    return anna, "/v1/quick-match", {"rules": STAKED}


def at(site, player):
    return Caller(site.http, player.token, player.id)


def test_no_way_in_passes_the_highest_stake(start_site, way_in):
    player, path, body = way_in
    refused(at(start_site(max_stake=4), player).post(path, body), 422, "stake_too_high")
    assert at(start_site(max_stake=5), player).post(path, body).is_success


def test_no_way_in_lets_a_guest_stake_when_that_is_off(start_site, way_in):
    player, path, body = way_in
    guest = at(start_site(guest_stakes=False), player)
    refused(guest.post(path, body), 403, "guests_cannot_stake")
    assert guest.create()


def test_no_way_in_admits_a_suspended_player(site, way_in):
    player, path, body = way_in
    site.service.players.set_suspended(player.id, True)
    waiting = site.service.index.count("all:waiting")
    refused(player.post(path, body), 403, "player_suspended")
    assert site.service.index.count("all:waiting") == waiting


def test_no_way_in_passes_the_limit_on_open_tables_but_a_repeat_does(start_site, way_in):
    player, path, body = way_in
    player = at(start_site(rate_limits=True, max_open_tables=1), player)
    other = player.create()
    refused(player.post(path, body, "once"), 409, "too_many_open_tables")
    ok(player.delete(f"/v1/tables/{other}/seats/me"))
    first, repeat = player.post(path, body, "once"), player.post(path, body, "once")
    assert first.is_success
    assert ok(repeat, first.status_code)["id"] == first.json()["id"]


def test_the_limit_holds_for_requests_sent_at_once(start_site):
    anna = start_site(rate_limits=True, max_open_tables=3).player()
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda _: anna.post("/v1/tables").status_code, range(8)))
    assert sorted(statuses) == [201] * 3 + [409] * 5


def test_the_limit_is_lifted_with_the_rate_limits(start_site):
    anna = start_site(rate_limits=False, max_open_tables=1).player()
    assert anna.create() != anna.create()
