import json
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa

from tests.support.clients import Caller, ok, refused
from tests.zole_service.features.players.login import public_jwk
from zole_service.features.players.jwts import Jwts
from zole_service.features.players.logins import point_login
from zole_service.http.authentication import Authenticator
from zole_service.http.callers import Access
from zole_service.problems import StartupError

ME = "/v1/players/me"


def me(site, token):
    return Caller(site.http, token).get(ME)


def test_a_login_is_always_the_same_player_and_never_a_guest(host, login, start_site):
    first = ok(me(host, login.token()))
    assert (first["name"], first["guest"]) == ("Dace", False)
    assert ok(me(start_site(**login.settings), login.token(name="Other"))) == first
    assert ok(me(host, login.token(sub="another")))["id"] != first["id"]
    admit = host.service.get(Authenticator).admit
    assert not admit(f"Bearer {login.token()}", Access.PLAYER).guest
    assert admit(f"Bearer {host.player().token}", Access.PLAYER).guest


def test_first_requests_that_race_make_one_player(host, login):
    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda _: ok(me(host, login.token()))["id"], range(16)))
    assert len(ids) == len(host.service.redis.keys("zole:player:*")) == 1


def test_the_subject_is_not_stored_even_where_the_login_repeats_it_as_a_name(host, login, stored):
    dace = Caller(host.http, login.token(name="user-4711", nickname="dace@example.com"))
    assert dace.view(dace.create())["seats"][0]["name"] == "Player"
    assert b"Player" in stored()
    assert b"user-4711" not in stored()
    assert b"dace@" not in stored()


def test_an_expired_jwt_is_refused(host, login):
    for age in (1, 3600):
        refused(me(host, login.token(exp=int(time.time()) - age)), 401, "token_expired")


def test_a_known_player_s_jwt_is_verified_once_for_many_requests(host, login, monkeypatch):
    caller, verified, verify = Caller(host.http, login.token()), [], Jwts.verify
    ok(caller.get("/v1/players/me"))

    def counting(jwts, token):
        verified.append(token)
        return verify(jwts, token)

    monkeypatch.setattr(Jwts, "verify", counting)
    other_device = Caller(host.http, login.token(jti="another"))
    for each in (caller, other_device) * 3:
        ok(each.get("/v1/players/me"))
    assert verified == [other_device.token]


def test_a_jwt_that_was_let_in_is_refused_once_it_expires(host, login, monkeypatch):
    now = int(time.time())
    token = login.token(exp=now + 30)
    ok(me(host, token))
    monkeypatch.setattr(time, "time", lambda: now + 30)
    refused(me(host, token), 401, "token_expired")


def test_wrongly_addressed_early_and_incomplete_jwts_are_refused(host, login):
    ok(me(host, login.token(aud=["another", "zole"], iat=int(time.time()) + 20)))
    for changes in (
        *({"aud": "another"}, {"aud": None}, {"iss": "https://login.ex"}, {"iss": None}),
        *({"exp": None}, {"exp": "soon"}, {"nbf": int(time.time()) + 3600}),
        *({"sub": None}, {"sub": ""}, {"sub": 7}, {"exp": float("nan")}, {"exp": []}),
    ):
        refused(me(host, login.token(**changes)), 401, "invalid_token")


def test_unsigned_and_wrongly_signed_jwts_are_refused(host, login):
    claims, header = login.claims(), {"kid": "first"}
    stranger = ec.generate_private_key(ec.SECP256R1())
    head, _, signature = login.token().split(".")
    for token in (
        jwt.encode(claims, None, "none", header),
        jwt.encode(claims, json.loads(login.jwks())["keys"][0]["x"], "HS256", header),
        jwt.encode(claims, stranger, "ES256", header),
        jwt.encode(claims, stranger, "ES256", {"jwk": public_jwk(stranger, "ES256")}),
        f"{head}.{login.token(sub='another').split('.')[1]}.{signature}",
        login.token().rpartition(".")[0] + ".",
        "a.b.c",
    ):
        refused(me(host, token), 401, "invalid_token")


def test_a_jwt_is_no_operator_and_has_no_tokens_to_rotate(host, login):
    dace = Caller(host.http, login.token(role="operator"))
    refused(dace.get(f"/v1/operator/tables/{dace.create()}/state"), 403, "operators_only")
    refused(dace.post(f"{ME}/tokens"), 403, "guests_only")
    refused(dace.delete(f"{ME}/tokens"), 403, "guests_only")


def test_a_new_key_works_at_once_and_the_keys_are_read_only_when_needed(host, login):
    player = ok(me(host, login.token()))["id"]
    ok(me(host, login.token(sub="another")))
    assert login.reads == 1
    login.add_key("second")
    assert ok(me(host, login.token("second")))["id"] == player


def test_keys_that_cannot_be_read_are_a_503_and_guests_play_on(host, login):
    login.stop()
    response = me(host, login.token())
    refused(response, 503, "login_unavailable")
    assert response.headers["Retry-After"] == "5"
    ok(host.player().get(ME))


def test_a_file_may_hold_keys_of_every_usual_kind_among_others(start_site, login, tmp_path):
    rsa_key, ed_key = rsa.generate_private_key(65537, 2048), ed25519.Ed25519PrivateKey.generate()
    others = [{"kty": "oct", "k": "c2VjcmV0"}, {"kty": "new"}, {"kty": "RSA", "n": 1, "e": []}, 7]
    keys = [*others, public_jwk(rsa_key, "RS256"), public_jwk(ed_key, "EdDSA")]
    (path := tmp_path / "jwks.json").write_text(json.dumps({"keys": keys}), encoding="utf-8-sig")
    site = start_site(**login.settings | {"jwt_jwks": str(path)})
    for key, algorithm in ((rsa_key, "RS256"), (rsa_key, "PS384"), (ed_key, "EdDSA")):
        ok(me(site, jwt.encode(login.claims(), key, algorithm)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "No such file"), ("", "not JSON"), ("[]", "not a JWKS"), ('{"keys":[]}', "no public")],
)
def test_a_bad_file_of_keys_stops_the_start(start_site, login, tmp_path, text, cause):
    path = tmp_path / "jwks.json"
    if text is not None:
        path.write_text(text)
    with pytest.raises(StartupError, match=cause):
        start_site(**login.settings | {"jwt_jwks": str(path)})


def test_half_a_configuration_stops_the_start(start_site, login):
    with pytest.raises(StartupError, match="--jwt-audience"):
        start_site(**login.settings | {"jwt_audience": None})


def test_pointing_a_login_at_another_player_in_redis_does_not_open_that_account(host, login):
    anna, own = host.player(), ok(me(host, login.token()))["id"]
    assert point_login(host.service.redis, host.service.players.profile(own).login, own, anna.id)
    assert ok(me(host, login.token()))["id"] != anna.id


@pytest.mark.parametrize(
    "mark", [{"is_anonymous": True}, {"firebase": {"sign_in_provider": "anonymous"}}]
)
def test_a_logins_anonymous_user_is_a_guest_until_they_sign_up(start_site, login, mark):
    site, token = start_site(**login.settings, guest_stakes=False), login.token(**mark)
    anonymous = ok(me(site, token))
    assert anonymous["guest"]
    assert Caller(site.http, token).post("/v1/tables", {"rules": {"stake": 1}}).status_code == 403
    refused(me(start_site(**login.settings, guests=False), token), 401, "guests_off")
    assert ok(me(site, login.token(is_anonymous=False))) == anonymous | {"guest": False}


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({"nickname": "d.ozola", "name": "D.Ozola@example.com"}, "Player"),
        ({"nickname": "d.ozola", "email": "d.ozola@example.com"}, "Dace"),
        ({"nickname": "d.ozola", "sub": "google-oauth2|1"}, "Dace"),
        ({"nickname": "dacite", "sub": "auth0|1", "email": "d.ozola@example.com"}, "dacite"),
        ({"nickname": "dacite"}, "dacite"),
        ({"email": "dace@example.com"}, "Dace"),
    ],
)
def test_half_an_email_address_does_not_become_the_public_name(host, login, claims, name):
    assert ok(me(host, login.token(**claims)))["name"] == name


def test_a_web_and_a_phone_client_sign_in_as_the_same_player(start_site, login):
    site = start_site(**login.settings | {"jwt_audience": "web, phone"})
    assert ok(me(site, login.token(aud="web"))) == ok(me(site, login.token(aud="phone")))
    ok(me(site, login.token(aud="web, phone")))
    refused(me(site, login.token(aud="tv")), 401, "invalid_token")


def test_a_new_key_that_cannot_be_looked_up_yet_is_a_503(host, login):
    ok(me(host, login.token()))
    login.add_key("first")  # Another key under the same id.
    ok(me(host, login.token()))
    login.add_key("second")
    refused(me(host, login.token("second")), 503, "login_unavailable")
    unnamed = jwt.encode(login.claims(), login.keys["second"], "ES256")
    refused(me(host, unnamed), 503, "login_unavailable")


@pytest.mark.parametrize(
    ("kind", "curve", "other"),
    [(ed25519.Ed25519PrivateKey, "Ed25519", "Ed448"), (ed448.Ed448PrivateKey, "Ed448", "Ed25519")],
)
@pytest.mark.parametrize("published_as", [None, "EdDSA", "its curve"])
def test_eddsa_may_be_named_by_its_own_curve(
    start_site, login, tmp_path, kind, curve, other, published_as
):
    key, named = (
        kind.generate(),
        {"alg": published_as.replace("its curve", curve)} if published_as else {},
    )
    (path := tmp_path / "jwks.json").write_text(
        json.dumps({"keys": [public_jwk(key, "EdDSA", **named)]})
    )
    site = start_site(**login.settings | {"jwt_jwks": str(path)})
    for algorithm in (curve, "EdDSA"):
        ok(me(site, jwt.encode(login.claims(), key, algorithm)))
    assert not me(site, jwt.encode(login.claims(), key, other)).is_success
