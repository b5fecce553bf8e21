from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests.support.clients import Caller, ok, refused
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.stored import store_trust, verify_stored
from zole_service.features.lobby import quick_match
from zole_service.features.lobby.quick_match import Matches
from zole_service.features.tables import listings
from zole_service.redis import layout
from zole_service.store_format import claim_store


def match(player, key=None, **wanted):
    return ok(player.post("/v1/quick-match", wanted, key))


def test_people_who_want_the_same_game_sit_together_however_they_spell_it(site):
    anna, janis, zhenya, dace, edgars = site.players(5)
    table = match(anna, rules={"preset": "online"})["id"]
    assert match(dace)["id"] != table
    assert match(edgars, seats=4, rules={"preset": "online"})["id"] != table
    assert match(janis, rules={"all_pass": "galdins"})["id"] == table
    view = match(zhenya, seats=3, rules={"all_pass": "galdins", "stake": 0})
    assert (view["id"], view["status"], view["origin"]) == (table, "playing", "quick_match")


@pytest.mark.lengthy
def test_a_crowd_asking_at_once_of_several_services_fills_whole_tables(start_site):
    sites = [start_site() for _ in range(3)]
    players = [sites[number % 3].player() for number in range(31)]
    with ThreadPoolExecutor(len(players)) as pool:
        views = list(pool.map(match, players))
    assert sorted(Counter(view["id"] for view in views).values()) == [1] + [3] * 10
    assert sites[0].service.index.count("all:waiting") == 1


def test_a_table_that_waited_under_an_earlier_format_is_found_after_the_migration(
    site, monkeypatch
):
    anna, janis = site.players(2)
    with monkeypatch.context() as earlier:
        for module in (listings, quick_match):
            earlier.setattr(module, "quick_matches", lambda rules, seats: "match:earlier")
        table = match(anna)["id"]
    site.service.redis.hset(layout.STORE, "format", 2)
    site.service.redis.hdel(layout.STORE, "migrated:rename_quick_match_lists")
    env = site.service.get(AuditEnv)
    assert verify_stored(env, table, store_trust(env)).disagreements == []

    claim_store(site.service)
    assert verify_stored(env, table, store_trust(env)).disagreements == []
    assert site.service.tables.index.count("match:earlier") == 0
    assert match(janis)["id"] == table


def test_asking_again_while_waiting_gives_the_same_seat(site):
    anna = site.player()
    first, second = match(anna), match(anna)
    assert (first["id"], first["version"]) == (second["id"], second["version"])


def test_a_repeat_finds_its_table_after_play_has_begun_or_the_player_has_left(site):
    anna, janis, zhenya = site.players()
    lapsed = match(anna, "first")["id"]
    ok(anna.delete(f"/v1/tables/{lapsed}/seats/me"))
    assert match(anna, "first")["id"] == lapsed
    table = match(anna, "second")["id"]
    match(janis, "second")
    match(zhenya, "second")
    assert [match(player, "second")["id"] for player in (anna, janis, zhenya)] == [table] * 3
    refused(anna.post("/v1/quick-match", {"seats": 4}, "second"), 422, "idempotency_key_reused")
    assert site.service.index.count("all:waiting") == 0


def test_copies_of_one_request_sent_at_once_take_one_seat(start_site):
    sites = [start_site() for _ in range(2)]
    anna, janis, zhenya = sites[0].players()
    table = match(anna)["id"]
    match(janis)
    copies = [Caller(sites[number % 2].http, zhenya.token) for number in range(6)]
    with ThreadPoolExecutor(len(copies)) as pool:
        assert set(pool.map(lambda copy: match(copy, "once")["id"], copies)) == {table}


def test_a_request_that_failed_just_after_taking_the_last_seat_is_not_seated_twice(
    site, monkeypatch
):
    anna, janis, zhenya = site.players()
    table = match(anna)["id"]
    match(janis)
    note = Matches.note_attempt

    def fail_once_seated(self, request, table_id, *, accepted):
        if accepted:
            raise redis.ConnectionError
        note(self, request, table_id, accepted=accepted)

    monkeypatch.setattr(Matches, "note_attempt", fail_once_seated)
    refused(zhenya.post("/v1/quick-match", {}, "once"), 503, "store_unavailable")
    assert match(zhenya, "once")["id"] == table


def test_a_refused_request_is_not_remembered(site):
    anna = site.player()
    refused(anna.post("/v1/quick-match", {"rules": {"stake": 1001}}, "k"), 422, "stake_too_high")
    assert match(anna, "k")["status"] == "waiting"


def test_bots_fill_up_after_the_shortest_wait_that_anyone_chose(site):
    anna, janis = site.players(2)
    table = match(anna, seats=4, bots_after_seconds=300)["id"]
    site.advance(10)
    match(janis, seats=4, bots_after_seconds=20, bot_level="easy")
    site.advance(19.999)
    site.run_due()
    assert anna.view(table)["status"] == "waiting"
    site.advance(0.001)
    site.run_due()
    assert [seat["bot"] for seat in anna.view(table)["seats"]] == [None, None, "easy", "easy"]


def test_with_no_wait_chosen_no_bot_comes_and_the_table_expires(site):
    anna = site.player()
    table = match(anna, bots_after_seconds=None)["id"]
    site.advance(site.settings.waiting_seconds)
    site.run_due()
    assert anna.view(table)["closed_reason"] == "expired"
    assert match(anna)["id"] != table


@pytest.mark.parametrize("way", ["seats", "bots"])
def test_nobody_picks_their_opponents_at_a_quick_match(site, way):
    anna, friend = site.players(2)
    table = match(anna)["id"]
    caller = friend if way == "seats" else anna
    refused(caller.post(f"/v1/tables/{table}/{way}"), 409, "seats_reserved")
    assert ok(friend.get("/v1/tables"))["tables"] == []


def seated(site, table):
    return [seat["player"] for seat in site.operator.view(table)["seats"] if seat["player"]]


@pytest.mark.parametrize("order", [1, -1])
def test_someone_who_asked_for_no_bots_gets_none(site, order):
    anna, janis = site.players(2)
    requests = [(anna, None), (janis, 5)][::order]
    tables = {player: match(player, bots_after_seconds=wait)["id"] for player, wait in requests}
    site.advance(5)
    site.run_due()
    assert [each.view(tables[each])["status"] for each in (anna, janis)] == ["waiting", "playing"]


def test_a_wish_for_bots_does_not_keep_anyone_from_a_last_seat(site):
    anna, janis, zhenya = site.players()
    match(anna), match(janis)
    assert match(zhenya, bots_after_seconds=5)["status"] == "playing"


def test_asking_again_for_no_bots_withdraws_the_wish_for_them(site):
    anna = site.player()
    match(anna, bots_after_seconds=5)
    table = match(anna)["id"]
    site.advance(5)
    site.run_due()
    (only,) = ok(anna.get("/v1/players/me/tables"))["tables"]
    assert (only["id"], only["status"]) == (table, "waiting")


def test_a_suspended_player_leaves_every_waiting_table(site):
    anna, janis, zhenya = site.players()
    match(anna, rules={"stake": 5}), anna.create()
    why = {"reason": "other", "note": "Ticket 1"}
    suspension = ok(site.operator.post(f"/v1/operator/players/{anna.id}/suspend", why))
    assert suspension["open_tables"] == []
    table = [match(player, rules={"stake": 5}) for player in (janis, zhenya)][-1]["id"]
    assert seated(site, table) == [janis.id, zhenya.id]


def test_someone_who_has_closed_the_app_is_not_dealt_in(site):
    gone, polling, late = site.players()
    table = match(gone)["id"]
    match(polling)
    for _ in range(3):
        site.advance(41)
        polling.view(table)
    assert match(late)["status"] == "waiting"
    assert set(seated(site, table)) == {polling.id, late.id}


@pytest.mark.parametrize("order", [1, -1])
def test_a_block_keeps_two_players_apart_whoever_comes_first(site, order):
    anna, janis, zhenya, dace = site.players(4)
    anna.request("PUT", f"/v1/players/me/blocks/{janis.id}")
    first, second = (match(player)["id"] for player in [anna, janis][::order])
    assert first != second
    assert [match(player)["status"] for player in (zhenya, dace)] == ["waiting", "playing"]


def test_blocking_someone_at_one_s_waiting_quick_match_leaves_it(site):
    anna, janis = site.players(2)
    table = [match(player) for player in (anna, janis)][-1]["id"]
    anna.request("PUT", f"/v1/players/me/blocks/{janis.id}")
    assert seated(site, table) == [janis.id]


def test_a_guest_who_revokes_their_tokens_leaves_the_queue(site):
    anna, janis = site.players(2)
    table = ok(anna.post("/v1/quick-match", {}))["id"]
    ok(janis.post("/v1/quick-match", {}))
    assert anna.delete("/v1/players/me/tokens").is_success
    assert [seat["player"] for seat in janis.view(table)["seats"]] == [None, janis.id, None]


def test_a_seat_that_a_revocation_missed_is_freed_by_the_next_to_come(site):
    anna, *others = site.players()
    ok(anna.post("/v1/quick-match", {}))
    site.service.players.revoke_tokens(anna.id)
    assert {ok(each.post("/v1/quick-match", {}))["status"] for each in others} == {"waiting"}
