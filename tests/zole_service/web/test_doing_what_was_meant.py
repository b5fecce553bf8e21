"""Slips of the finger, slow answers and absences: the page does what was meant, and says so."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import QUICK, ok, seat_everyone
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import bid, concede_a_zole, make_moves, preset_table

STAKED = QUICK | {"stake": 5, "melnais": False, "deals": 1}
# Where each of two words begins on the screen, from the left.
LEFT_EDGES = """(node, words) => words.map((word) => {
  const [range, at] = [document.createRange(), node.firstChild.data.indexOf(word)];
  range.setStart(node.firstChild, at);
  range.setEnd(node.firstChild, at + word.length);
  return range.getBoundingClientRect().left;
})"""


def agree(visitor, name):
    visitor("dialog").get_by_role("button", name=name, exact=True).click()


def test_the_way_back_stays_while_a_trick_is_held_and_the_close_is_foretold(visit, server, players):
    # A bot's mazais could end the deal, and with it the table, at the first trick.
    rules = {"turn_seconds": 1, "bot_delay_ms": 700, "mazais": False}
    table = players[0].create(bots=["easy", "easy"], rules=rules)
    anna = visit(players[0]).sit_at(table)
    anna.stop_time()

    expect(anna(".trick.taken")).to_be_visible()
    expect(anna(".prompt")).to_contain_text("the table closes when this deal ends")
    expect(anna.page).to_have_title("You are away · Zole")
    anna.button("I am back").click()
    expect(anna("#announcements")).to_contain_text("Anna is back.")
    expect(anna(".trick.taken")).to_be_visible()
    ok(players[0].delete(f"/v1/tables/{table}/seats/me"))


@pytest.mark.parametrize("finger", [True, False])
def test_the_second_half_of_a_double_tap_presses_nothing(visit, server, players, finger):
    table = seat_everyone(players[0], players, rules=STAKED)
    anna = visit(players[0], has_touch=finger).sit_at(table)
    concede_a_zole(table, players)
    anna.stop_time()
    # Wherever the next panel puts its buttons, one of them is under the finger.
    anna.restyle(".paper .primary { position: fixed; top: 300px; left: 100px; z-index: 9 }")
    expect(anna.button("Continue")).to_be_visible()
    if finger:
        anna.page.touchscreen.tap(120, 320)
        anna.page.touchscreen.tap(122, 318)
    else:
        anna.page.mouse.dblclick(120, 320)

    expect(anna(".final .debts li")).to_have_count(2)
    expect(anna("dialog")).to_have_count(0)
    anna.button("Play again").click()
    expect(anna("dialog")).to_contain_text("5 chips a point")
    assert anna.posts("/rematch") == []
    agree(anna, "Play for the stake")
    expect(anna(".waiting")).to_be_visible()


def test_a_double_click_adds_one_bot_of_the_level_that_was_chosen(visit, players):
    anna = visit(players[0]).open()
    anna("summary").click()
    anna("[name=seats]").select_option("5")
    anna("[name=level]").select_option("easy")
    anna.button("Invite friends").click()
    anna.button("Add a bot").dblclick(delay=100)

    expect(anna(".waiting h2")).to_have_text("Waiting for 3 more players")
    assert [request.post_data_json["level"] for request in anna.posts("/bots")] == ["easy"]


def test_a_bot_cancels_the_stake_only_after_a_warning_and_no_chips_are_shown(visit, players):
    table = players[0].create(rules=STAKED | {"turn_seconds": None})
    players[1].join(table)
    anna = visit(players[0]).sit_at(table)
    anna.button("Add a bot").click()
    expect(anna("dialog")).to_contain_text("cancels the stake")
    agree(anna, "Add the bot")
    expect(anna(".facts")).to_contain_text("Stake 5, not counted")


def test_a_tapped_card_shows_that_it_is_on_its_way(visit, server, players):
    table = preset_table(server, players)
    bid(table, players[0], "zole")
    anna = visit(players[0]).sit_at(table)
    hanging = []
    anna.page.route("**/actions", lambda route: hanging.append(route))
    anna('.hand [data-card="QC"]').click()

    expect(anna(".hand .sent")).to_have_attribute("data-card", "QC")
    expect(anna(".prompt")).to_have_text("Sending…")
    hanging[0].continue_()
    anna.shows(".trick", ["QC"])
    expect(anna(".prompt")).to_have_text("Jānis is to play…")


def test_an_open_score_sheet_keeps_up_and_recovers(visit, server, players):
    table = preset_table(server, players)
    anna = visit(players[0])
    # Her notices never connect. When they do, the page fetches the sheet again by itself.
    anna.page.route("**/notices/tickets", lambda route: None)
    anna.sit_at(table).fail_once("**/score-sheet?*")
    anna.button("Scores").click()
    anna.button("Try again").click()
    expect(anna(".score-sheet")).to_be_visible()
    concede_a_zole(table, players)
    expect(anna(".score-sheet tfoot .amount")).to_have_text(["−16", "+8", "+8"])


def test_going_back_from_a_quick_match_gives_up_the_seat_but_a_reload_does_not(visit, players):
    anna = visit(players[0]).open()
    anna("summary").click()
    anna("[name=deals]").select_option("12")
    anna.button("Quick match").click()
    anna.table_id()
    anna.page.reload()
    expect(anna(".waiting")).to_contain_text("Looking for players")
    assert len(ok(players[0].get("/v1/players/me/tables"))["tables"]) == 1

    anna.page.go_back()
    expect(anna("#notices")).to_contain_text("your seat is free again")
    eventually(lambda: ok(players[0].get("/v1/players/me/tables"))["tables"] == [])


def test_the_viewer_does_not_overwrite_an_address_that_was_just_opened(visit, server, players):
    table = preset_table(server, players)
    concede_a_zole(table, players)
    anna = visit(players[0]).open(f"/replay#table={table}")
    expect(anna.page).to_have_url(re.compile("&at="))
    anna.stop_time()
    anna.page.keyboard.press("ArrowRight")
    # Like a link that has been followed, until its `hashchange` comes.
    anna.page.evaluate("history.pushState(null, '', '#reports=open')")
    anna.page.clock.run_for(1000)
    assert anna.page.evaluate("location.hash") == "#reports=open"


def test_a_spectator_of_a_galds_is_offered_nothing(visit, server, players):
    table = preset_table(server, players)
    make_moves(table, players, 3)
    spectator = visit().sit_at(table)
    expect(spectator(".prompt")).to_have_text("Anna is to play…")
    expect(spectator(".choices button")).to_have_count(0)


def test_an_invitation_takes_a_seated_player_to_the_table(visit, players):
    created = ok(players[0].post("/v1/tables", {"private": True}), 201)
    anna = visit(players[0]).open(f"/#table={created['id']}&invite={created['invite']}")
    expect(anna(".waiting h2")).to_have_text("Waiting for 2 more players")
    assert anna.posts("/seats") == []


def test_leave_says_whether_it_ends_the_game_for_everyone(visit, players):
    anna = visit(players[0])
    for rules, warning in [
        ({"deals": None}, "ends the game for everyone"),
        ({"deals": 6}, "played for you until the table closes"),
        ({"deals": 6, "stake": 1}, "After 3 deals without you, the table closes for everyone"),
    ]:
        anna.sit_at(seat_everyone(players[0], players, rules=QUICK | rules))
        anna.button("Leave").click()
        expect(anna("dialog")).to_contain_text(warning)


def test_a_new_name_replaces_the_old_one_only_after_asking(visit, players):
    anna = visit(players[0]).open()
    anna.sign("Baiba", "Invite friends")
    expect(anna("dialog")).to_contain_text("in your past games too")
    agree(anna, "Cancel")
    assert ok(players[0].get("/v1/players/me"))["name"] == "Anna"

    anna.button("Invite friends").click()
    agree(anna, "Change my name")
    expect(anna(".seat.south .name")).to_have_text("Baiba")


def test_hebrew_names_keep_their_places_and_namesakes_are_numbered(visit, server):
    names = ("שרה", "דוד", "Līga", "līga")
    players = [server.player(name) for name in names]
    table = seat_everyone(server.operator, players, seats=4, first_dealer=3, rules=STAKED)
    concede_a_zole(table, players)
    reader = visit(locale="lv").sit_at(table)

    expect(reader(".seat .who")).to_have_text(["שרה", "דוד", "Līga (3)", "līga (4)"])
    reader.button("EN English").click()
    expect(reader(".debts li").first).to_contain_text("owes")
    debtor, creditor = reader(".debts li").first.evaluate(LEFT_EDGES, names[:2])
    assert debtor < creditor


def test_the_latvian_page_says_nothing_in_the_services_english(visit, seeded):
    reader = visit(locale="lv").open(f"/replay#table={seeded[5]}")
    expect(reader(".verdict")).to_contain_text("Šis ir paraugs")
    assert "sample" not in reader(".verdict").inner_text()

    reader.expect_errors("422|409")
    reader.open("/")
    reader("[name=name]").fill("\u200b")
    reader.button("Aicināt draugus").click()
    expect(reader(".fault")).to_contain_text("jābūt redzamām rakstzīmēm")
    newer = {"code": "moon_is_full", "detail": "Wait until it wanes."}
    reader.page.route(re.compile("/players$"), lambda r: r.fulfill(status=409, json=newer))
    reader.button("Aicināt draugus").click()
    expect(reader("#notices p").last).to_have_text(
        "Serveris šo pieprasījumu noraidīja (moon_is_full)."
    )
