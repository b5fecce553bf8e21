from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import layout
from tests.support.chips import funded, pay
from tests.support.clients import QUICK, Caller, is_closed, ok, play_until, refused, seat_everyone
from tests.support.waiting import eventually
from zole_service.features.players.repository import Credentials, PlayerErased

ME = "/v1/players/me"
STAKED = QUICK | {"stake": 5, "deals": 1, "melnais": False, "turn_seconds": 60}


def lose_a_zole(site, players, **table):
    """Returns the table, and who lost."""
    table = seat_everyone(players[0], players, rules=STAKED, **table)
    loser = players[players[0].view(table)["turn"]["seat"]]
    loser.act(table, {"type": "bid", "contract": "zole"})
    loser.act(table, {"type": "concede"})
    site.run_due()
    return table, loser


def test_a_download_holds_the_players_tables_and_chips_even_while_suspended(site):
    players = site.players()
    closed, loser = lose_a_zole(site, players, private=True)
    waiting = loser.create()
    site.service.players.set_suspended(loser.id, True)

    response = loser.get(f"{ME}/export")

    data = ok(response)
    assert data["player"] == ok(loser.get(ME))
    assert [(t["id"], t["closed"]) for t in data["tables"]] == [(closed, True), (waiting, False)]
    assert data["chips"] == sum(line["chips"] for line in data["ledger"]) == -16 * 5
    assert data["statistics"]["deals"] == 1
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert not any(other.id in response.text for other in players if other is not loser)


def test_an_erased_player_is_gone_from_redis_and_their_table_still_verifies(site, stored):
    players = [site.player("Anna Bērziņa"), site.player("Jānis"), site.player("Женя")]
    anna, janis, _ = players
    table, _ = lose_a_zole(site, players)
    export = janis.get(f"/v1/tables/{table}/export").content
    assert "Bērziņa".encode() in stored()

    assert anna.delete(ME).status_code == 204

    assert "Bērziņa".encode() not in stored()
    refused(anna.get(ME), 401, "invalid_token")
    assert [seat["name"] for seat in janis.view(table)["seats"]] == [None, "Jānis", "Женя"]
    assert janis.get(f"/v1/tables/{table}/export").content == export
    assert ok(janis.get(f"/v1/tables/{table}/verification"))["verdict"] == "proved"
    stored_table = ok(site.operator.get(f"/v1/operator/tables/{table}/verification"))
    assert (stored_table["verdict"], stored_table["disagreements"]) == ("proved", [])


def test_nothing_brings_an_erased_player_back(site):
    anna, players = site.player(), site.service.players
    anna.delete(ME)
    players.rename(anna.id, "Anna")
    players.set_suspended(anna.id, True)
    assert players.add_token(anna.id, anna.token) is None
    assert not site.service.redis.keys("zole:player:*")


def test_erasure_frees_a_waiting_seat_and_leaves_a_deal_to_be_played_out(site):
    anna, janis, zhenya = site.players()
    waiting = seat_everyone(janis, [janis, anna])
    playing = seat_everyone(janis, [janis, zhenya, anna], rules=QUICK)

    assert anna.delete(ME).status_code == 204

    assert janis.view(waiting)["seats"][1]["player"] is None
    view = play_until(playing, [janis, zhenya], is_closed, wait=site.run_due)
    assert (view["deals_played"], view["seats"][2]["player"]) == (1, anna.id)


def test_only_an_operator_erases_a_player_with_a_stake_in_play_and_the_deal_is_still_paid(site):
    anna, janis, zhenya = site.players()
    table = seat_everyone(janis, [janis, zhenya, anna], rules=STAKED)
    assert table in refused(anna.delete(ME), 409, "stake_in_play")["detail"]
    assert not anna.view(table)["seats"][2]["left"]

    assert site.operator.delete(f"/v1/operator/players/{anna.id}").status_code == 204

    score = play_until(table, [janis, zhenya], is_closed, wait=site.run_due)["seats"][2]["score"]
    site.run_due()
    assert ok(site.operator.get(f"/v1/players/{anna.id}/balance"))["chips"] == score * 5 != 0
    assert ok(janis.get(f"/v1/tables/{table}/verification"))["verdict"] == "proved"
    assert [entry.action for entry in site.service.log.entries(player=anna.id)] == ["erase_player"]
    refused(site.operator.delete(f"/v1/operator/players/{anna.id}"), 404, "player_not_found")


@pytest.fixture
def signed_in(host, login):
    return [Caller(host.http, login.token(sub=f"user-{number}")) for number in range(3)]


def test_a_login_that_owes_chips_cannot_start_afresh(host, signed_in):
    _, loser = lose_a_zole(host, signed_in)
    refused(loser.delete(ME), 409, "chips_owed")


def test_an_erased_login_leaves_no_trace_and_returns_as_a_new_player(host, signed_in):
    dace = signed_in[0]
    before = ok(dace.get(ME))["id"]
    assert dace.delete(ME).status_code == 204
    assert not host.service.redis.keys("zole:login:*") + host.service.redis.keys("zole:player:*")
    assert ok(dace.get(ME))["id"] != before


def test_a_debt_counts_before_any_job_has_posted_it(host, signed_in, monkeypatch):
    monkeypatch.setattr(host, "run_due", lambda: None)
    _, loser = lose_a_zole(host, signed_in)
    assert ok(loser.get(f"{ME}/balance"))["chips"] == 0
    assert "80 chips" in refused(loser.delete(ME), 409, "chips_owed")["detail"]


@pytest.mark.parametrize("returns", [False, True])
def test_erasure_ends_a_long_poll_which_makes_no_new_player(host, signed_in, returns):
    dace, *others = signed_in
    table = seat_everyone(dace, signed_in, rules=QUICK)
    view = dace.view(table)
    channel = layout.table_channel(table)
    with ThreadPoolExecutor(1) as pool:
        poll = pool.submit(dace.get, f"/v1/tables/{table}/events", after=view["version"], wait=30)
        eventually(lambda: host.service.redis.pubsub_shardnumsub(channel)[0][1])
        # An erasure without its hooks, whose leaving of the table would itself answer the poll.
        erased = view["seats"][0]["player"]
        host.service.get(Credentials).record(erased, PlayerErased())
        host.service.players.erase(erased)
        if returns:
            ok(dace.get(ME))
        ok(others[0].delete(f"/v1/tables/{table}/seats/me"))
        refused(poll.result(), 401, "invalid_token")
    assert len(host.service.redis.keys("zole:player:*")) == len(others) + returns


def test_a_ticket_does_not_bring_an_erased_login_back(host, signed_in):
    dace, table = signed_in[0], host.operator.create()
    ticket = ok(dace.post(f"/v1/tables/{table}/tickets"), 201)["ticket"]
    assert dace.delete(ME).status_code == 204
    refused(host.nobody.get(f"/v1/tables/{table}/stream", ticket=ticket), 401, "invalid_token")
    assert not host.service.redis.keys("zole:player:*")


@pytest.mark.parametrize("has_played", [True, False])
def test_an_erased_players_chips_can_still_be_read_and_corrected(site, has_played):
    def correct(player, reference):
        body = {"chips": 40, "reference": reference, "reason": "dispute", "note": "-"}
        return site.operator.post(f"/v1/operator/players/{player}/corrections", body)

    player = lose_a_zole(site, site.players())[1] if has_played else site.player()
    if not has_played:
        assert correct(player.id, "before").is_success
    assert player.delete(ME).status_code == 204

    assert correct(player.id, "after").is_success
    chips = ok(site.operator.get(f"/v1/players/{player.id}/balance"))["chips"]
    assert chips == (-40 if has_played else 80)
    refused(correct("0" * 20, "nobody"), 404, "player_not_found")


def test_what_a_player_wins_after_their_erasure_can_be_paid_out(start_site):
    site = start_site(credit_limit=0)
    players = funded(site)
    table = seat_everyone(players[0], players, rules=STAKED)
    loser = players[players[0].view(table)["turn"]["seat"]]
    winner = next(each for each in players if each is not loser)
    loser.act(table, {"type": "bid", "contract": "zole"})
    assert site.operator.delete(f"/v1/operator/players/{winner.id}").status_code == 204
    loser.act(table, {"type": "concede"})
    site.run_due()
    assert ok(pay(site, winner, -1040), 201)["balance"] == 0
