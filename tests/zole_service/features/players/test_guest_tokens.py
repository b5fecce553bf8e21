from tests.support import layout
from tests.support.clients import Caller, ok, refused
from zole_service.features.players.records import UNUSED_TOKENS

ME, TOKENS = "/v1/players/me", "/v1/players/me/tokens"


def rotated(player):
    return Caller(player.http, ok(player.post(TOKENS), 201)["token"], player.id)


def test_the_old_token_works_until_the_new_one_is_first_used(site):
    old = site.player()
    new = rotated(old)
    assert ok(old.get(ME))["id"] == ok(new.get(ME))["id"] == old.id
    refused(old.get(ME), 401, "invalid_token")
    ok(new.get(ME))


def test_whichever_answer_to_a_retried_rotation_arrives_works_and_ends_the_others(site):
    old = site.player()
    first, second, third = rotated(old), rotated(old), rotated(old)
    ok(second.get(ME))
    for stale in (old, first, third):
        refused(stale.get(ME), 401, "invalid_token")


def test_any_number_of_lost_answers_locks_nobody_out_and_fills_nothing(site):
    old = site.player()
    last = [rotated(old) for _ in range(3 * UNUSED_TOKENS)][-1]
    fields = site.service.redis.hkeys(layout.player(old.id))
    assert sum(field.startswith(b"token:") for field in fields) == 1 + UNUSED_TOKENS
    ok(old.get(ME))
    ok(last.get(ME))


def test_revoked_tokens_are_refused_at_once_by_every_process(site, start_site):
    anna, janis = site.players(2)
    elsewhere, unused = Caller(start_site().http, anna.token), rotated(anna)
    ok(elsewhere.get(ME))
    assert anna.delete(TOKENS).status_code == 204
    assert site.operator.delete(f"/v1/operator/players/{janis.id}/tokens").status_code == 204
    for revoked in (anna, elsewhere, unused, janis):
        refused(revoked.get(ME), 401, "invalid_token")


def test_redis_holds_no_token_and_a_copied_one_opens_no_other_account(site, stored):
    anna, thief = site.players(2)
    assert anna.token[-40:].encode() not in stored()
    client = site.service.redis
    client.hset(layout.player(anna.id), mapping=client.hgetall(layout.player(thief.id)))
    forged = Caller(site.http, thief.token.replace(thief.id, anna.id))
    refused(forged.get(ME), 401, "invalid_token")


def test_with_guests_off_none_is_made_or_let_in_and_nobody_may_watch(site, start_site):
    anna = site.player()
    table, closed = anna.create(), start_site(guests=False)
    refused(closed.nobody.post("/v1/players", {"name": "Dace"}), 403, "guests_off")
    refused(Caller(closed.http, anna.token).get(ME), 401, "guests_off")
    refused(closed.nobody.get(f"/v1/tables/{table}"), 401, "missing_token")


def test_a_suspension_outlasts_all_that_the_player_can_do(site):
    anna = site.player()
    site.service.players.set_suspended(anna.id, True)
    refused(anna.delete(ME), 403, "player_suspended")
    refused(anna.request("PATCH", ME, json={"name": "Not Anna"}), 403, "player_suspended")
    assert ok(rotated(anna).get(ME))["suspended"]


def test_an_operator_s_token_may_hold_any_character(start_site):
    token = 'a=b, c="%41" + 2=='
    site = start_site(operator_token=token)
    ok(
        site.nobody.request(
            "GET", "/v1/operator/log", headers={"Authorization": f"bearer  {token}"}
        )
    )
    not_ascii = site.app.test_client().get(ME, headers={"Authorization": "Basic é"})
    assert not_ascii.status_code == 401


def test_odd_authorization_headers_are_refused_with_a_challenge(site):
    for header in (b"", b"Bearer", b"Basic YTpi", b"Bearer zp_", b"Bearer a.b.c", b"Bearer zo_"):
        response = site.nobody.request("GET", ME, headers={"Authorization": header})
        refused(response, 401, "invalid_token")
        assert response.headers["WWW-Authenticate"] == "Bearer"
