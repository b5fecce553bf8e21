import pytest
import redis

from tests.support.clients import Caller, ok, refused, seat_everyone
from zole_service.features.players import linking
from zole_service.features.players.repository import Credentials

ME = "/v1/players/me"


@pytest.fixture
def signed_in(host, login):
    return Caller(host.http, login.token())


def link(signed_in, guest):
    return signed_in.post(f"{ME}/link", {"guest_token": guest.token})


def test_a_guest_who_signs_in_keeps_their_id_name_and_seat(host, signed_in, login, start_site):
    anna, *others = host.players()
    table = seat_everyone(anna, [anna, *others])
    hand = anna.view(table)["deal"]["hand"]
    elsewhere = Caller(start_site(**login.settings).http, signed_in.token)
    blank = ok(elsewhere.get(ME))["id"]

    linked = ok(link(signed_in, anna))

    assert (linked["id"], linked["name"], linked["guest"]) == (anna.id, "Anna", False)
    assert signed_in.view(table)["deal"]["hand"] == elsewhere.view(table)["deal"]["hand"] == hand
    assert ok(link(signed_in, anna)) == linked
    refused(anna.get(ME), 401, "invalid_token")
    assert host.service.players.get(blank) is None


def test_a_move_right_after_linking_is_the_guests_on_a_process_that_knew_the_blank_player(
    host, signed_in, login, start_site
):
    anna, *others = host.players()
    table = seat_everyone(host.operator, [anna, *others], first_dealer=2)
    elsewhere = Caller(start_site(**login.settings).http, signed_in.token)
    for _ in range(2):  # The first request makes the player, and the second remembers them.
        assert elsewhere.view(table)["you"] is None
    ok(link(signed_in, anna))

    action = {"type": "bid", "contract": "pass"}
    moved = ok(elsewhere.send(table, action, "once"))

    assert moved["you"] == 0
    assert ok(signed_in.send(table, action, "once"))["version"] == moved["version"]


@pytest.mark.parametrize("step", ["point_login", "drop_blank", "erase"])
def test_a_link_that_is_cut_short_can_be_sent_again(host, signed_in, monkeypatch, step):
    def fail(*_):
        raise redis.ConnectionError

    anna, blank = host.player(), ok(signed_in.get(ME))["id"]
    with monkeypatch.context() as patch:
        patch.setattr(linking, step, fail)
        refused(link(signed_in, anna), 503, "store_unavailable")
    assert ok(link(signed_in, anna))["id"] == ok(signed_in.get(ME))["id"] == anna.id
    assert host.service.get(Credentials).of(blank).moved_to == anna.id
    refused(anna.get(ME), 401, "invalid_token")


def test_a_guest_can_still_link_after_guests_are_turned_off(host, login, start_site):
    anna, closed = host.player(), start_site(guests=False, **login.settings)
    assert ok(link(Caller(closed.http, login.token()), anna))["id"] == anna.id


def test_a_login_with_a_history_cannot_swap_it_for_a_guests(host, signed_in):
    table, anna = signed_in.create(), host.player()
    refused(link(signed_in, anna), 409, "login_in_use")
    assert signed_in.view(table)["you"] == 0
    assert ok(anna.get(ME))["guest"]


def test_a_link_needs_both_a_login_and_the_guests_own_token(host, signed_in):
    anna, janis = host.players(2)
    refused(link(janis, anna), 403, "login_required")
    for guess in (f"zp_{anna.id}_{'0' * 40}", "nonsense", signed_in.token[:200]):
        refused(link(signed_in, Caller(host.http, guess)), 422, "invalid_guest_token")


def test_a_suspension_is_not_shed_by_linking_either_way(host, signed_in):
    anna, fresh = host.players(2)
    host.service.players.set_suspended(anna.id, True)
    assert ok(link(signed_in, anna))["suspended"]
    refused(link(signed_in, fresh), 403, "player_suspended")


def test_a_mute_is_not_shed_by_linking(host, signed_in):
    muted = f"/v1/operator/players/{ok(signed_in.get(ME))['id']}/mute"
    ok(host.operator.post(muted, {"reason": "other", "note": "Insults."}))
    refused(link(signed_in, host.player()), 403, "player_muted")
