from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.notices import notices_of

ONE_DEAL = QUICK | {"deals": 1, "all_pass": "pule"}


def played(site, players, **table):
    table_id = seat_everyone(players[0], players, rules=ONE_DEAL, **table)
    play_until(table_id, players, is_closed, wait=site.run_due)
    return f"/v1/tables/{table_id}/rematch"


def test_everyone_who_asks_gets_their_old_seat_at_the_same_new_table(site):
    players = site.players(4)
    rematch = played(site, players, seats=4)
    views = [ok(players[seat].post(rematch)) for seat in (2, 0, 3, 1)]
    assert [view["you"] for view in views] == [2, 0, 3, 1]
    assert len({view["id"] for view in views}) == 1
    last = views[-1]
    assert (last["status"], last["origin"], last["rules"]["deals"]) == ("playing", "rematch", 1)
    assert rematch == f"/v1/tables/{last['rematch_of']}/rematch"
    assert ok(players[2].post(rematch))["version"] == last["version"]


def test_players_who_ask_at_the_same_moment_land_together(site):
    players = site.players(5)
    rematch = played(site, players, seats=5)
    with ThreadPoolExecutor(5) as pool:
        (table,) = set(pool.map(lambda player: ok(player.post(rematch))["id"], players))
    assert [seat["player"] for seat in players[0].view(table)["seats"]] == [p.id for p in players]


def test_the_others_can_see_the_offer_and_a_private_one_stays_private(site):
    *players, stranger = site.players(4)
    rematch = played(site, players, private=True)
    assert ok(players[0].get(rematch)) == {"table": None}
    table = ok(players[1].post(rematch))["id"]
    offer = ok(players[0].get(rematch))["table"]
    assert [seat["name"] for seat in offer["seats"]] == [None, "Jānis", None]
    refused(stranger.get(rematch), 404, "table_not_found")
    refused(stranger.get(f"/v1/tables/{table}"), 404, "table_not_found")


def test_a_stranger_cannot_take_a_seat_at_a_rematch(site):
    *players, stranger = site.players(4)
    rematch = played(site, players)
    table = ok(players[0].post(rematch))["id"]
    refused(stranger.post(rematch), 403, "not_seated")
    refused(stranger.post(f"/v1/tables/{table}/seats"), 409, "seats_reserved")
    assert ok(stranger.get("/v1/tables"))["tables"] == []


def test_bots_come_back_to_their_seats(site):
    anna = site.player()
    view = ok(anna.post(played(site, [anna], bots=["easy", "easy"])))
    assert (view["status"], [s["bot"] for s in view["seats"]]) == (
        "playing",
        [None, "easy", "easy"],
    )


def test_a_withdrawn_offer_can_be_made_again_but_not_by_a_repeat(site):
    players = site.players()
    anna, rematch = players[0], played(site, players)
    first = ok(anna.post(rematch, key="once"))["id"]
    ok(anna.delete(f"/v1/tables/{first}/seats/me"))
    assert ok(anna.post(rematch, key="once"))["id"] == first
    assert ok(anna.get(rematch)) == {"table": None}
    second = ok(players[1].post(rematch))["id"]
    assert ok(anna.post(rematch))["id"] == second != first


@pytest.mark.parametrize("seated", [1, 3])
def test_there_is_no_rematch_before_the_close(site, seated):
    players = site.players(seated)
    table = seat_everyone(players[0], players)
    refused(players[0].post(f"/v1/tables/{table}/rematch"), 409, "no_rematch")


def test_the_history_of_a_rematch_verifies(site):
    players = site.players(2)
    rematch = played(site, players, bots=["easy"])
    table = [ok(player.post(rematch, {"entropy": "x"}))["id"] for player in players[::-1]][-1]
    play_until(table, players, is_closed, wait=site.run_due)
    assert ok(site.nobody.get(f"/v1/tables/{table}/verification"))["verdict"] == "proved"


def test_a_private_rematch_that_began_without_someone_is_hidden_from_them(site):
    anna, janis, zhenya = players = site.players()
    rematch = played(site, players, private=True)
    table = ok(anna.post(rematch))["id"]
    ok(janis.post(rematch))
    assert ok(anna.post(f"/v1/tables/{table}/bots", {"level": "easy"}))["status"] == "playing"
    assert ok(zhenya.get(rematch)) == {"table": None}
    assert ok(janis.get(rematch))["table"]["id"] == table


def test_a_bot_takes_an_erased_player_s_seat_and_then_a_declined_one(site):
    anna, _, zhenya, dace, _ = players = site.players(5)
    rematch = played(site, players, seats=5)
    assert dace.delete("/v1/players/me").is_success
    table = f"/v1/tables/{ok(anna.post(rematch))['id']}"
    assert zhenya.delete(f"{table}/invitations/me").is_success
    for taken in ([3], [2, 3], [1, 2, 3]):
        seats = ok(anna.post(f"{table}/bots", {}))["seats"]
        assert [number for number, seat in enumerate(seats) if seat["bot"]] == taken


def test_an_offer_from_a_player_who_is_then_blocked_comes_again_from_another(site):
    anna, janis, zhenya = players = site.players()
    rematch = played(site, players)
    ok(anna.post(rematch))
    janis.request("PUT", f"/v1/players/me/blocks/{anna.id}")
    ok(zhenya.post(rematch))
    assert [notice["by"] for notice in notices_of(site, janis, "rematch_offered")] == [zhenya.id]
