from tests.support.clients import ok, refused, seat_everyone
from tests.support.deals import EVEN

PASS = {"type": "bid", "contract": "pass"}
ZOLE = {"type": "bid", "contract": "zole"}


def dealt(site):
    players = site.players()
    rules = {"all_pass": "pule"}
    table = seat_everyone(
        site.operator, players, first_dealer=2, preset_deals=[EVEN] * 2, rules=rules
    )
    return players, table


def test_a_repeat_changes_nothing_even_when_the_move_would_be_legal_again(start_site):
    site, other = start_site(), start_site()
    players, table = dealt(site)
    ok(players[0].send(table, PASS, key="k"))
    for seat in (1, 2, 1, 2):
        players[seat].act(table, PASS)
    before = players[0].view(table)
    assert before["turn"]["seat"] == 0

    players[0].http = other.http
    repeat = ok(players[0].send(table, PASS, key="k"))
    assert repeat["version"] == players[0].view(table)["version"] == before["version"]


def test_the_same_key_with_another_body_is_refused(site):
    players, table = dealt(site)
    ok(players[0].send(table, PASS, key="k"))
    refused(players[0].send(table, ZOLE, key="k"), 422, "idempotency_key_reused")


def test_a_refusal_is_not_remembered(site):
    players, table = dealt(site)
    refused(players[1].send(table, PASS, key="k"), 409, "not_your_turn")
    players[0].act(table, PASS)
    assert ok(players[1].send(table, ZOLE, key="k"))["deal"]["contract"] == "zole"


def test_two_players_with_one_key_never_see_each_others_answer(site):
    players, table = dealt(site)
    first, second = (ok(player.send(table, PASS, key="k")) for player in players[:2])
    assert (first["you"], second["you"], len(second["deal"]["bids"])) == (0, 1, 2)
    assert second["deal"]["hand"] == EVEN["hands"][1]
    made = [ok(player.post("/v1/tables", {}, key="k"), 201) for player in players[:2]]
    assert made[0]["id"] != made[1]["id"]


def test_creating_and_joining_are_safe_to_retry(site):
    anna, janis = site.players(2)
    first, again = (ok(anna.post("/v1/tables", {"seats": 4}, key="k"), 201) for _ in range(2))
    assert (again["id"], again["version"]) == (first["id"], first["version"])
    refused(anna.post("/v1/tables", {"seats": 5}, key="k"), 422, "idempotency_key_reused")

    path = f"/v1/tables/{first['id']}/seats"
    joined, rejoined = (ok(janis.post(path, {}, key="j")) for _ in range(2))
    assert (rejoined["you"], rejoined["version"]) == (1, joined["version"])


def test_a_repeat_shows_a_private_table_only_as_its_sender_left_it(site):
    anna, janis, *others = site.players(5)
    created = ok(anna.post("/v1/tables", {"private": True}, "create"), 201)
    seats, invite = f"/v1/tables/{created['id']}/seats", {"invite": created["invite"]}
    ok(janis.post(seats, invite, "join"))
    janis_left = ok(janis.request("DELETE", f"{seats}/me", "leave"))
    ok(others[0].post(seats, invite))
    anna_left = ok(anna.delete(f"{seats}/me"))
    ok(others[1].post(seats, invite))
    assert ok(others[2].post(seats, invite))["status"] == "playing"

    assert ok(janis.post(seats, invite, "join")) == janis_left
    assert ok(janis.request("DELETE", f"{seats}/me", "leave")) == janis_left
    assert ok(anna.post("/v1/tables", {"private": True}, "create"), 201) == anna_left
    assert (anna_left["status"], anna_left["you"], anna_left["invite"]) == ("waiting", None, None)
