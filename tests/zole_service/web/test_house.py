"""The pages at a house with a rake and limits, and a player's own limits and sanctions."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import QUICK, ok, seat_everyone
from tests.support.server import Server
from tests.zole_service.web.visitor import concede_a_zole, deposit, intervene, preset_table

RAKE = "Rake: 10% of a net win"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    house = {"rake": 10, "stakes": "1,5", "max_staked_deals": 6, "max_staked_turn_seconds": 30}
    folder = tmp_path_factory.mktemp("house") / "data"
    with Server(folder, credit_limit=0, paid_organisers="operators", **house) as running:
        yield running


def test_the_form_offers_what_the_house_accepts_and_the_rake_is_shown(visit, server, players):
    for player in players:
        deposit(server, player, 2000)
    anna = visit(players[0]).open("/#tournaments=all")
    expect(anna("[name=rounds]")).to_be_visible()
    expect(anna("[name=entry_fee]")).to_have_count(0)
    anna.expect_errors("422")
    anna("[name=title]").fill("Cup")
    anna("[name=starts_at]").evaluate("(input) => (input.value = '2020-01-01T10:00')")
    anna.button("Create the tournament").press("Enter")
    expect(anna(".field:has([name=starts_at]) .fault")).to_contain_text("in the coming year")
    anna.open("/#")("form#start summary").click()
    expect(anna("[name=stake] option")).to_have_text(["0", "1", "5"])
    expect(anna("form#start")).to_contain_text(RAKE)
    anna("[name=stake]").select_option("5")
    expect(anna("[name=deals] option")).to_have_text(["3 deals", "6 deals"])
    expect(anna("[name=clock] option")).to_have_text(["Usual", "15 s a move", "30 s a move"])
    anna.button("Invite friends").click()
    link = anna.page.get_by_label("Send this link").input_value()
    expect(visit().open(link.removeprefix(server.url))(".table-terms")).to_contain_text(RAKE)

    rules = QUICK | {"stake": 5, "melnais": False, "deals": 1, "turn_seconds": 30}
    table = seat_everyone(server.operator, players, first_dealer=2, rules=rules)
    concede_a_zole(table, players)
    anna.sit_at(table).button("Scores").click()
    winner = anna("dialog .sheet:not(.score-sheet) tbody tr").first
    expect(winner.locator(".amount")).to_have_text(["+8", "+40", "−4"])
    intervene(server, table, "reversals")
    expect(winner.locator(".amount")).to_have_text(["+8", "0"])


def test_a_player_sets_their_own_limits(visit, server, inspect):
    player = server.player("Anna")
    anna = visit(player).open("/#wallet=me")
    for chips, told in [("100", "In force: 100 chips a day"), ("500", ": 500 chips a day.")]:
        anna.page.get_by_label("Lose at most").fill(chips)
        anna.button("Set the loss limit").press("Enter")
        expect(anna(".limits")).to_contain_text(told)
        # The limit can show before the form has finished, and a busy form ignores a press.
        expect(anna(".limits form[aria-busy]")).to_have_count(0)
    assert ok(player.get("/v1/players/me/limits"))["loss_limit"] == 100

    anna.page.get_by_label("No stakes until").fill("2099-01-01")
    anna.button("Exclude me").click()
    expect(anna("dialog")).to_contain_text("cannot be shortened")
    anna("dialog .primary").press("Enter")
    expect(anna(".sanction")).to_contain_text(re.compile("excluded yourself.*2099"))
    inspect(anna, "limits")


def test_a_muted_or_suspended_player_is_told_and_not_asked_to_move(visit, server, players, inspect):
    def impose(verb, **more):
        body = {"reason": "misconduct", "note": "A test.", **more}
        ok(server.operator.post(f"/v1/operator/players/{players[0].id}/{verb}", body))

    anna = visit(players[0])
    with anna.page.expect_response(re.compile("notices/stream")):
        anna.sit_at(preset_table(server, players))
    impose("mute", minutes=60)
    expect(anna("#notices")).to_contain_text("You are muted")
    anna.button("Chat").click()
    expect(anna("dialog .sanction")).to_contain_text("Reason: misconduct. It ends on")
    anna.page.keyboard.press("Escape")

    impose("suspend")
    expect(anna(".prompt")).to_contain_text("You are suspended")
    anna.page.reload()
    expect(anna(".prompt")).to_contain_text("You are suspended")
    expect(anna.page).to_have_title("Zole")
    expect(anna(".choices button")).to_have_count(0)
    inspect(anna, "suspended")
    impose("reinstate")
    expect(anna(".prompt")).to_have_text("Your bid.")
