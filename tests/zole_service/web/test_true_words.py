"""The page says what is so, and teaches a newcomer as they play."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import QUICK, ok, seat_everyone
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import bid, concede_a_zole, intervene, preset_table


def test_an_overcall_is_told_and_the_rules_are_the_tables_own(visit, server, players, inspect):
    table = preset_table(server, players, preset="rondo")
    anna = visit(players[0]).sit_at(table)
    anna.button("Rules").click()
    expect(anna(".rules")).to_contain_text("a mazā zole can be overcalled")
    expect(anna(".rules")).to_contain_text("or loses 6")
    expect(anna(".rules")).not_to_contain_text(re.compile("first to bid|Melnais|Galdiņš"))
    anna.button("Your turn: back to the table").click()
    anna.button("Mazā zole").press("Enter")
    expect(anna(".seat.south .gold")).to_have_text("Mazā zole")
    bid(table, players[1], "zole")

    told = "Jānis overcalls the mazā zole with Zole, so Anna defends."
    expect(anna("#notices")).to_contain_text(told)
    expect(anna(".seat .gold")).to_have_text(["Zole"])
    expect(anna(".seat.south")).to_contain_text("Overcalled")
    expect(anna(".aim")).to_have_text("Overcalled: you defend, so take tricks")
    inspect(anna, "overcalled")
    players[1].act(table, {"type": "concede"})
    expect(anna(".result .detail")).to_contain_text("overcalled a mazā zole")
    expect(anna.open(f"/replay#table={table}")(".moves")).to_contain_text(told)


def test_a_reversed_deal_is_not_owed_and_shows_in_the_replay(visit, server, players, inspect):
    rules = QUICK | {"stake": 5, "melnais": False, "deals": 2}
    table = seat_everyone(server.operator, players, first_dealer=2, rules=rules)
    concede_a_zole(table, players)
    concede_a_zole(table, players)
    anna = visit(players[0])
    with anna.page.expect_response(re.compile("notices/stream")):
        anna.sit_at(table)
    expect(anna(".debts")).to_contain_text("Anna owes Līga 40 chips.")

    intervene(server, table, "reversals", deal=1)
    owed = ["Jānis owes Anna 40 chips.", "Jānis owes Līga 40 chips."]
    expect(anna(".debts li")).to_have_text(owed)
    expect(anna(".final .reversal")).to_contain_text("reversed deal 1")
    anna.button("Scores").click()
    expect(anna(".score-sheet .reversed th")).to_have_text("1. ZoleReversed")
    inspect(anna, "reversed")

    anna.open(f"/replay#table={table}")
    expect(anna(".heading .red")).to_have_text("Reversed")
    expect(anna(".panel .reversal")).to_contain_text("reversed deal 1")


def test_all_who_wait_are_told_of_a_declined_rematch(visit, players, inspect):
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
    concede_a_zole(table, players)
    rematch = ok(players[0].post(f"/v1/tables/{table}/rematch"))["id"]
    ok(players[1].post(f"/v1/tables/{table}/rematch"))
    janis = visit(players[1])
    with janis.page.expect_response(re.compile("notices/stream")):
        janis.sit_at(rematch)
    expect(janis(".waiting")).to_contain_text("The others join")
    assert players[2].delete(f"/v1/tables/{rematch}/invitations/me").status_code == 204

    expect(janis(".waiting")).to_contain_text("Līga has declined.")
    janis.page.reload()
    expect(janis(".waiting")).to_contain_text("Līga has declined.")
    inspect(janis, "declined")


def test_leaving_is_not_called_being_away(visit, players):
    table = players[0].create(bots=["easy", "easy"], rules=QUICK | {"deals": 6})
    ok(players[0].delete(f"/v1/tables/{table}/seats/me"))
    anna = visit(players[0]).sit_at(table)
    view = eventually(lambda: (now := players[0].view(table))["status"] == "closed" and now)
    assert view["closed_reason"] == "all_away"
    anna.page.reload()
    expect(anna(".final .detail")).to_have_text("A player left.")


@pytest.mark.parametrize("bots", [True, False])
def test_the_services_own_late_move_is_not_called_a_timeout(visit, players, bots):
    """A table with no clock, whose first move for a bot or an absent player follows an outage."""
    rules = QUICK | {"deals": 1, "turn_seconds": None}
    table = players[0].create(bots=["easy", "easy"] if bots else [], rules=rules)
    for other in [] if bots else players[1:]:
        other.join(table)
    for player in players[: 1 if bots else 3]:
        ok(player.delete(f"/v1/tables/{table}/seats/me"))
    eventually(lambda: players[0].view(table)["status"] == "closed")
    events = [json.loads(x) for x in players[0].get(f"/v1/tables/{table}/export").text.splitlines()]
    move = [x for x in events if x["type"] == "card_played" and x["data"]["seat"] == bots][-1]
    move["by"] = {"kind": "timeout"}
    events.insert(move["seq"] - 1, move | {"type": "turn_timed_out"})
    export = "".join(json.dumps(x | {"seq": seq}) + "\n" for seq, x in enumerate(events, 1))

    anna = visit(players[0])
    anna.page.route("**/export*", lambda route: route.fulfill(body=export))
    anna.open(f"/replay#table={table}&at={move['seq']}")
    expect(anna(".caption")).to_contain_text("The service was delayed, and made a simple move")
    expect(anna(".moves").get_by_text("Service delay", exact=True)).to_have_count(2)
    expect(anna(".moves")).not_to_contain_text(re.compile("timeout|out of time", re.IGNORECASE))
    expect(anna(".marks .timeout, path.timeout, .evidence")).to_have_count(0)


def test_only_its_players_are_told_that_their_table_has_finished(visit, server, players):
    body = {"name": "Cup", "rounds": 1, "rules": QUICK | {"deals": 1}}
    path = "/v1/tournaments/" + ok(players[0].post("/v1/tournaments", body), 201)["id"]
    for player in players:
        assert player.post(f"{path}/entries", {}).is_success
    ok(players[0].post(f"{path}/start"))
    table = eventually(lambda: ok(players[0].get(path))["standings"][0]["table"])
    concede_a_zole(table, sorted(players, key=lambda player: player.view(table)["you"]))
    expect(visit().sit_at(table)(".final h2")).to_have_text("This table has finished")


def test_hints_explain_each_choice_until_they_are_turned_off(visit, server, players):
    anna = visit(players[0]).sit_at(preset_table(server, players))
    expect(anna(".hint b")).to_have_text(["Lielais", "Zole", "Mazā zole", "Pass"])
    expect(anna(".hint")).to_contain_text("61 of the 120")
    anna.button("Lielais").click()
    expect(anna(".hint")).to_contain_text("Buried cards count")

    anna.button("Hide hints").click()
    anna.page.reload()
    expect(anna(".burying")).to_be_visible()
    expect(anna(".hint")).to_have_count(0)
    anna.button("Rules").click()
    anna.page.get_by_label("Show hints").check()
    anna.page.keyboard.press("Escape")
    expect(anna(".hint")).to_be_visible()
    anna.move_if_asked()
    expect(anna(".aim")).to_have_text("61 card points win")
