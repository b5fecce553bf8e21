import time

import pytest

from tests.support.clients import Caller, ok, refused, seat_everyone
from tests.support.server import Server
from tests.support.streams import move, watch
from zole_service.store_format import migrate

ME = "/v1/players/me"


@pytest.fixture
def sign_in(host, login):
    """A caller whose JWT was issued now, by a clock that is `ahead` seconds fast."""

    def caller(ahead=0, **claims):
        return Caller(host.http, login.token(**{"iat": host.time.now // 1000 + ahead} | claims))

    return caller


def revoke(site, caller):
    player = ok(caller.get(ME))["id"]
    assert site.operator.delete(f"/v1/operator/players/{player}/tokens").status_code == 204
    return player


def test_earlier_jwts_are_refused_by_every_process_and_a_later_one_works(
    host, login, sign_in, start_site
):
    old, never_used = sign_in(-30), sign_in(-5)
    elsewhere = Caller(start_site(**login.settings).http, old.token)
    for caller in (old, elsewhere) * 2:
        ok(caller.get(ME))
    player = revoke(host, old)
    same_second = sign_in()
    host.advance(1)
    assert ok(sign_in().get(ME))["id"] == player
    for caller in (old, elsewhere, never_used, same_second) * 2:
        assert "revoked" in refused(caller.get(ME), 401, "invalid_token")["detail"]
    ok(sign_in(-30, sub="another").get(ME))


def test_a_second_revocation_reaches_the_jwt_that_followed_the_first(host, sign_in):
    revoke(host, sign_in())
    host.advance(1)
    revoke(host, second := sign_in())
    refused(second.get(ME), 401, "invalid_token")


def test_a_login_whose_clock_is_ahead_is_revoked_by_its_own_time(host, sign_in):
    used = sign_in(30)
    ok(used.get(ME))
    host.advance(10)
    never_used = sign_in(29)
    revoke(host, used)
    host.advance(2)
    ok(sign_in(30).get(ME))
    for caller in (used, never_used):
        refused(caller.get(ME), 401, "invalid_token")


def test_a_jwt_with_no_iat_cannot_show_that_it_is_newer(host, sign_in):
    revoke(host, undated := sign_in(iat=None))
    assert "`iat`" in refused(undated.get(ME), 401, "invalid_token")["detail"]


def test_a_revoked_jwt_that_was_verified_before_makes_no_move(host, sign_in):
    players = [dace := sign_in(), *host.players(2)]
    table = seat_everyone(host.operator, players, first_dealer=2)
    version = dace.view(table)["version"]
    revoke(host, dace)
    refused(dace.send(table, {"type": "bid", "contract": "pass"}), 401, "invalid_token")
    assert players[1].view(table)["version"] == version


def test_an_open_stream_ends_before_it_tells_of_another_move(login, redis_url, tmp_path):
    with Server(tmp_path / "data", "api", redis_url=redis_url, **login.settings) as server:
        dace = Caller(server.http, login.token(iat=int(time.time())))
        players = [server.player(), server.player(), dace]
        table = seat_everyone(server.operator, players, first_dealer=2)
        with watch(dace, table) as stream:
            stream.until(dace.view(table)["version"])
            revoke(server, dace)
            move(table, players)
            assert list(stream) == []


def test_linking_a_guest_brings_no_revoked_jwt_back(host, sign_in):
    revoke(host, stolen := sign_in())
    host.advance(1)
    ok(sign_in().post(f"{ME}/link", {"guest_token": host.player().token}))
    refused(stolen.get(ME), 401, "invalid_token")
    ok(sign_in().get(ME))


def test_a_revocation_that_an_earlier_release_only_logged_takes_effect(host, sign_in):
    player = revoke(host, stolen := sign_in())
    host.service.redis.hdel(f"zole:player:{{{player}}}", "revoked_at")
    ok(stolen.get(ME))
    migrate(host.service, done=())
    refused(stolen.get(ME), 401, "invalid_token")
