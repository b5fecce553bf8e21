"""Recovery codes, links and devices, as their owner uses them and as a thief would."""

import pytest

from tests.support import layout
from tests.support.clients import Caller, ok, refused, seat_everyone
from zole_service.features.players.devices import MOST_DEVICES

ME = "/v1/players/me"
CODE, LINK, DEVICES = f"{ME}/recovery-code", f"{ME}/device-link", f"{ME}/devices"


def made(player, kind=CODE):
    return ok(player.post(kind), 201)["code"]


def try_code(site, code, key=None, **more):
    headers = {"Idempotency-Key": key} if key else {}
    return site.http.post("/v1/devices", json={"code": code, **more}, headers=headers)


def signed_in(site, code, **more):
    answer = ok(try_code(site, code, **more), 201)
    return Caller(site.http, answer["token"], answer["id"])


def path_of(device):
    own = next(each for each in ok(device.get(DEVICES))["devices"] if each["current"])
    return f"{DEVICES}/{own['id']}"


def end(player, device):
    assert player.delete(path_of(device)).status_code == 204


def test_a_code_and_a_link_each_add_a_device_and_sign_none_out(site, stored):
    anna = site.player("Anna")
    assert ok(anna.get(DEVICES))["recovery_code_made_at"] is None
    code, link = made(anna), made(anna, LINK)
    as_copied = code.lower().replace("-", " ").replace("o", "0").replace("i", "1")
    phone = signed_in(site, link, device_name="<b>Tālrunis")
    site.advance(1)
    laptop = signed_in(site, as_copied)
    assert [ok(each.get(ME))["id"] for each in (anna, phone, laptop)] == [anna.id] * 3
    listed = ok(phone.get(DEVICES))
    assert [(each["method"], each["name"], each["current"]) for each in listed["devices"]] == [
        ("sign_up", None, False),
        ("link", "<b>Tālrunis", True),
        ("recovery_code", None, False),
    ]
    download = ok(anna.get(f"{ME}/export"))
    assert len(download["devices"]) == 3
    assert download["recovery_code_made_at"] == listed["recovery_code_made_at"] is not None
    site.run_due()
    everything = stored()
    assert not any(each[-20:].encode() in everything for each in (code, link, phone.token))
    assert anna.delete(ME).status_code == 204
    assert "Tālrunis".encode() not in stored()


def test_a_link_works_once_and_for_ten_minutes_but_a_lost_answer_can_be_had_again(site):
    anna, key = site.player(), "k" * 32
    link = made(anna, LINK)
    first = signed_in(site, link, key=key)
    assert signed_in(site, link, key=key).token == first.token
    refused(try_code(site, link, key="j" * 32), 422, "invalid_code")
    end(anna, first)
    refused(try_code(site, link, key=key), 422, "invalid_code")
    late = made(anna, LINK)
    site.advance(601)
    refused(try_code(site, late), 422, "invalid_code")


@pytest.mark.parametrize("kind", [CODE, LINK])
def test_a_code_ends_when_it_is_replaced_or_revoked(site, kind):
    anna = site.player()
    old, new = made(anna, kind), made(anna, kind)
    refused(try_code(site, old), 422, "invalid_code")
    assert anna.delete(kind).status_code == 204
    refused(try_code(site, new), 422, "invalid_code")


def test_wrong_codes_all_get_one_answer_and_are_limited(start_site):
    site = start_site(rate_limits=True, sign_ins_per_hour=5)
    code = made(site.player())
    near = code[:-1] + ("B" if code.endswith("A") else "A")
    answers = [try_code(site, each) for each in (near, "A" * 40, code[:-6], "ā", "-")]
    assert {(each.status_code, each.json()["detail"]) for each in answers} == {
        (422, answers[0].json()["detail"])
    }
    refused(try_code(site, code), 429, "rate_limited")


def test_a_code_that_is_copied_in_redis_opens_no_other_account(site):
    anna, thief = site.players(2)
    own, hers = made(thief), made(anna)
    client = site.service.redis
    client.hset(
        layout.player(anna.id), "recovery", client.hget(layout.player(thief.id), "recovery")
    )
    forged = hers.replace("-", "")[:16] + own.replace("-", "")[16:]
    refused(try_code(site, forged), 422, "invalid_code")


def test_an_ended_device_makes_no_move_and_leaves_no_way_back(site):
    anna, *others = site.players()
    table = seat_everyone(site.operator, [anna, *others], first_dealer=2)
    thief = signed_in(site, made(anna, LINK))
    spare = Caller(site.http, ok(thief.post(f"{ME}/tokens"), 201)["token"])
    codes = made(thief), made(thief, LINK)
    thief.view(table)
    end(anna, thief)
    bid = {"type": "bid", "contract": "pass"}
    for each in (thief, spare):
        refused(each.send(table, bid), 401, "invalid_token")
    for code in codes:
        refused(try_code(site, code), 422, "invalid_code")
    anna.act(table, bid)


def test_ending_a_device_revokes_the_recovery_code_only_if_it_knows_it(site):
    anna = site.player()
    code = made(anna)
    end(anna, signed_in(site, made(anna, LINK)))
    end(anna, signed_in(site, code))
    refused(try_code(site, code), 422, "invalid_code")


def test_the_last_device_signs_out_only_if_a_code_leads_back(site):
    anna, stranger = site.players(2)
    refused(anna.delete(path_of(anna)), 409, "last_device")
    assert stranger.delete(path_of(anna)).status_code == 204
    code = made(anna)
    end(anna, anna)
    refused(anna.get(ME), 401, "invalid_token")
    assert site.service.players.able_to_play([anna.id])
    assert signed_in(site, code).id == anna.id


def test_one_device_too_many_ends_the_oldest(site):
    anna = site.player()
    code = made(anna)
    last = [signed_in(site, code) for _ in range(MOST_DEVICES)][-1]
    assert len(ok(last.get(DEVICES))["devices"]) == MOST_DEVICES
    refused(anna.get(ME), 401, "invalid_token")
    signed_in(site, code)


@pytest.mark.parametrize("how", ["rotated", "revoked", "by_operator", "erased", "linked"])
def test_what_shuts_a_guest_s_tokens_out_ends_devices_codes_and_links(host, login, how):
    first = host.player()
    anna, thief = (signed_in(host, made(first, LINK)) for _ in range(2))
    codes = made(thief), made(thief, LINK)
    if how == "rotated":
        anna = Caller(host.http, ok(anna.post(f"{ME}/tokens"), 201)["token"])
        assert [each["method"] for each in ok(anna.get(DEVICES))["devices"]] == ["link"]
    elif how == "by_operator":
        assert host.operator.delete(f"/v1/operator/players/{anna.id}/tokens").is_success
    elif how == "linked":
        account = Caller(host.http, login.token())
        ok(account.post(f"{ME}/link", {"guest_token": anna.token}))
        for answer in (account.post(CODE), account.post(LINK), account.get(DEVICES)):
            refused(answer, 403, "guests_only")
    else:
        assert anna.delete(ME if how == "erased" else f"{ME}/tokens").is_success
    for device in (first, thief):
        refused(device.get(ME), 401, "invalid_token")
    for code in codes:
        refused(try_code(host, code), 422, "invalid_code")


def test_a_suspension_follows_the_guest_to_a_new_device(site):
    anna = site.player()
    site.service.players.set_suspended(anna.id, True)
    refused(signed_in(site, made(anna)).post("/v1/tables", {}), 403, "player_suspended")
