import pytest

from tests.support.clients import QUICK, Caller, is_closed, ok, play_until, refused
from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer
from tests.support.waiting import eventually, free_port

ME = "/v1/players/me"


def sign_up(site, forwarded_for):
    headers = {"X-Forwarded-For": forwarded_for}
    return site.http.post("/v1/players", json={"name": "Anna"}, headers=headers).status_code


def test_a_player_over_the_limit_is_told_when_to_return_and_nobody_else_suffers(start_site):
    site = start_site(rate_limits=True, requests_per_minute=3)
    anna, janis = site.players(2)
    elsewhere = Caller(start_site(rate_limits=True, requests_per_minute=3).http, anna.token)
    for caller in (anna, elsewhere, anna):
        ok(caller.get(ME))
    response = elsewhere.get(ME)
    assert "3 a minute" in refused(response, 429, "rate_limited")["detail"]
    assert response.headers["Retry-After"] == "20"
    ok(janis.get(ME))
    for _ in range(5):
        site.operator.create()
        ok(site.nobody.get("/healthz"))


@pytest.mark.lengthy
def test_a_club_on_one_address_and_a_fast_client_meet_no_default_limit(start_site):
    site = start_site(rate_limits=True)
    club = [site.player(f"Member {number}") for number in range(400)]
    table = club[0].create(bots=["easy", "easy"], rules=QUICK | {"deals": 3})
    assert is_closed(play_until(table, club[:1], is_closed, wait=site.run_due))


def test_forwarded_addresses_are_ignored_without_a_trusted_proxy(start_site):
    site = start_site(rate_limits=True, guests_per_hour=2)
    assert [sign_up(site, f"203.0.113.{n}") for n in range(3)] == [201, 201, 429]


def test_behind_a_proxy_each_client_has_a_limit_and_spoofing_gains_nothing(start_site):
    site = start_site(rate_limits=True, guests_per_hour=2, trusted_proxies=1)
    assert [sign_up(site, f"198.51.100.{n}, 203.0.113.7") for n in range(3)] == [201, 201, 429]
    assert sign_up(site, "203.0.113.8") == 201


def test_many_guests_do_not_multiply_an_addresss_share(start_site):
    site = start_site(rate_limits=True, address_requests_per_minute=2)
    assert [player.get(ME).status_code for player in site.players()] == [200, 200, 429]


def test_new_tables_and_exports_have_limits_of_their_own(start_site):
    anna = start_site(rate_limits=True, tables_per_hour=1, exports_per_minute=1).player()
    anna.create()
    refused(anna.post("/v1/tables"), 429, "rate_limited")
    ok(anna.get(f"{ME}/export"))
    refused(anna.get(f"{ME}/export"), 429, "rate_limited")
    ok(anna.get(ME))


def test_guessing_tokens_is_limited_without_locking_the_club_out(start_site):
    site = start_site(rate_limits=True, bad_tokens_per_minute=2)
    anna, guesser = site.player(), Caller(site.http, "guess")
    assert [guesser.get(ME).status_code for _ in range(3)] == [401, 401, 429]
    refused(site.operator.get(ME), 429, "rate_limited")
    refused(site.operator.post("/v1/tables"), 429, "rate_limited")
    ok(anna.get(ME))


def test_with_limits_off_nothing_is_counted(start_site):
    site = start_site(rate_limits=False, guests_per_hour=1)
    assert len(site.players()) == 3
    assert not site.service.redis.keys("zole:rate:*")


def test_without_redis_a_route_that_needs_none_answers_and_the_others_say_503(tmp_path):
    with RedisServer(tmp_path) as store:
        site = InProcess(store.url, tmp_path / "data", rate_limits=True)
    ok(site.nobody.get("/v1/keys"))
    refused(site.nobody.post("/v1/players", {"name": "Anna"}), 503, "store_unavailable")
    site.service.close()


def test_limits_and_tokens_work_where_redis_refuses_keys_of_several_slots(tmp_path):
    options = ("--cluster-enabled", "yes", "--cluster-port", str(free_port()))
    with RedisServer(tmp_path, *options) as node:
        node.client.execute_command("CLUSTER ADDSLOTSRANGE", 0, 16383)
        eventually(lambda: node.client.cluster("info")["cluster_state"] == "ok")
        site = InProcess(node.url, tmp_path / "data", rate_limits=True, guests_per_hour=1)
        anna = Caller(site.http, ok(site.player().post(f"{ME}/tokens"), 201)["token"])
        assert sign_up(site, "") == 429
        assert anna.delete(ME).status_code == 204
        site.service.close()


def test_refused_tickets_count_as_refused_tokens(start_site):
    site = start_site(rate_limits=True, bad_tokens_per_minute=2)
    stream = f"/v1/tables/{site.operator.create()}/stream"
    for _ in range(2):
        refused(site.nobody.get(stream, ticket="zt_wrong"), 401, "invalid_ticket")
    refused(site.nobody.get(stream, ticket="zt_wrong"), 429, "rate_limited")


def test_a_player_cannot_fill_a_tables_history_with_entropy_chains(start_site):
    anna = start_site(rate_limits=True, chains_per_hour=1).player()
    path = f"/v1/tables/{anna.create()}/chains"
    ok(anna.post(path, {"entropy_chain": "a" * 64}))
    refused(anna.post(path, {"entropy_chain": "b" * 64}), 429, "rate_limited")


def test_a_player_cannot_fill_their_wallets_history_with_limits(start_site):
    anna = start_site(rate_limits=True, limit_changes_per_hour=1).player()
    ok(anna.request("PUT", f"{ME}/limits", json={"loss_limit": 200}))
    refused(anna.request("PUT", f"{ME}/limits", json={"loss_limit": 199}), 429, "rate_limited")
