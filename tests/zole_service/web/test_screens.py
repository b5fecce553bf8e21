"""Every screen and panel, in every window and both languages, with long texts."""

import pytest
from playwright.sync_api import expect

from tests.support.clients import QUICK, seat_everyone
from tests.support.deals import EVEN, STRONG_FOREHAND
from tests.zole_service.web.inspector import AXE, axe_faults, layout_faults
from tests.zole_service.web.visitor import (
    HOLD_MS,
    bid,
    concede_a_zole,
    finish_deal,
    intervene,
    make_moves,
    on_turn,
    preset_table,
)

NAMES = ("Anna", "Maksimiliāns Bērziņš-Kalniņš", "שרה", "Līga", "Līga")


@pytest.fixture
def five(server):
    return [server.player(name) for name in NAMES]


def inspect_dialog(inspect, visitor, button, content):
    visitor.button(button).click()
    expect(visitor(f"dialog {content}").first).to_be_visible()
    inspect(visitor, button.lower().replace(" ", "-"))
    visitor.page.keyboard.press("Escape")
    expect(visitor("dialog")).to_have_count(0)


def wait_for_result(visitor):
    """Skips the tricks that are still held on the table."""
    while not visitor(".result").count():
        visitor.page.clock.fast_forward(HOLD_MS)


def test_the_ways_to_a_table(visit, server, inspect, five):
    open_table = five[1].create(seats=5, rules={"stake": 1000, "deals": 24})
    played = seat_everyone(five[0], five, seats=5, rules={"deals": 1})
    concede_a_zole(played, five)
    anna = visit(five[0]).open()
    anna("summary").click()
    expect(anna(f"#table-{open_table}")).to_be_visible()
    inspect(anna, "home")
    inspect_dialog(inspect, anna, "Rules", ".rules")

    anna("[name=seats]").select_option("5")
    anna("[name=stake]").fill("1000")
    anna.button("Invite friends").click()
    link = anna.page.get_by_label("Send this link").input_value()
    inspect(anna, "waiting")
    inspect_dialog(inspect, anna, "Add a bot", ".primary")

    anna.open(f"/#table={open_table}")
    expect(anna.button("Sit down")).to_be_visible()
    inspect(anna, "free-seat")
    anna.open("/#")
    anna.button("Quick match").click()
    expect(anna(".waiting")).to_contain_text("Looking for players")
    inspect(anna, "quick-match")
    anna.button("Leave").click()

    friend = visit().open(link.removeprefix(server.url))
    expect(friend.button("Sit down")).to_be_visible()
    inspect(friend, "invitation")


def test_a_staked_game_of_five_from_the_cut_to_the_debts(visit, server, inspect, five):
    rules = QUICK | {"stake": 1000, "cut": "manual", "deals": 2, "turn_seconds": 3600}
    table = seat_everyone(server.operator, five, seats=5, first_dealer=4, rules=rules)
    make_moves(table, five, 1)
    anna = visit(five[0]).sit_at(table)
    inspect(anna, "face-down")
    anna.button("Look at my cards").click()
    expect(anna.button("Pass")).to_be_visible()
    inspect(anna, "bidding")
    anna.button("Lielais").click()
    expect(anna(".burying .card")).to_have_count(10)
    inspect(anna, "burying")
    make_moves(table, five, 1 + 3 + 2)
    anna.shows(".trick:not(.taken)", [c["card"] for c in five[0].view(table)["deal"]["trick"]])
    inspect(anna, "playing")
    inspect_dialog(inspect, anna, "Last trick", ".rows")
    inspect_dialog(inspect, anna, "Leave", ".primary")

    intervene(server, table, "pause")
    expect(anna(".paused")).to_be_visible()
    inspect(anna, "paused")
    intervene(server, table, "resume")

    cutter = visit(five[4]).sit_at(table)
    five[0].act(table, {"type": "concede"})
    wait_for_result(cutter)
    expect(cutter.page.get_by_role("slider")).to_be_visible()
    inspect(cutter, "result-and-cut")
    cutter.button("Continue").click()
    inspect(cutter, "cut")
    inspect_dialog(inspect, cutter, "Last deal", ".result")

    make_moves(table, five, 1)
    declarer = on_turn(table, five)
    bid(table, declarer, "melnais")
    declarer.act(table, {"type": "concede"})
    cutter.button("Continue").click()
    expect(cutter(".debts li").first).to_be_visible()
    inspect(cutter, "closed")
    inspect_dialog(inspect, cutter, "Scores", ".score-sheet")


def test_pules_at_a_table_of_five(visit, server, inspect, five):
    table = preset_table(server, five, [EVEN, EVEN, STRONG_FOREHAND, EVEN], all_pass="pule")
    make_moves(table, five, 3)
    concede_a_zole(table, five)
    bid(table, five[2], "zole")
    make_moves(table, five, 23)
    reader = visit(five[3]).sit_at(table)
    make_moves(table, five, 1)
    wait_for_result(reader)
    inspect(reader, "result-with-pule")

    concede_a_zole(table, five)
    expect(reader(".result")).to_contain_text("conceded")
    reader.button("Scores").click()
    expect(reader.button("Pules paid")).to_be_visible()
    inspect(reader, "scores-with-pules")
    reader.button("Pules paid").click()
    inspect(reader, "pules-paid")


@pytest.mark.parametrize("seats", [3, 4])
def test_a_galds_and_its_result(visit, server, inspect, five, seats):
    players = five[:seats]
    table = preset_table(server, players, [EVEN] * 2)
    make_moves(table, players, 3 + 2)
    second = visit(players[1]).sit_at(table)
    second.stop_time()
    make_moves(table, players, 1)
    expect(second(".trick.taken .card")).to_have_count(4)
    inspect(second, f"galds-{seats}", with_axe=False)
    second.page.clock.resume()
    finish_deal(table, players)
    wait_for_result(second)
    inspect(second, f"galds-result-{seats}")


def test_the_longest_explanation_which_is_a_rondos_at_five_seats(visit, server, inspect, five):
    table = preset_table(server, five, all_pass="rondo")
    make_moves(table, five, 3 + 23)
    anna = visit(five[0]).sit_at(table)
    finish_deal(table, five)
    wait_for_result(anna)
    expect(anna(".result")).to_contain_text("The talon played for the dealer, Līga")
    inspect(anna, "rondo-result")


def test_a_player_who_is_away_and_offline(browser, visit, server, inspect, five):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot take a page offline in Firefox")
    table = preset_table(server, five[:3], turn_seconds=1, bot_delay_ms=5000)
    anna = visit(five[0]).sit_at(table)
    anna.expect_errors("ERR_INTERNET_DISCONNECTED")
    expect(anna.button("I am back")).to_be_visible()
    anna.context.set_offline(True)
    expect(anna(".link-state p")).to_be_visible()
    intervene(server, table, "close")
    inspect(anna, "away")


def test_the_viewer(visit, server, inspect, seeded):
    reader = visit()
    for seats, table in seeded.items():
        events = server.nobody.events(table)
        first = {event["type"]: event["seq"] for event in reversed(events)}
        reader.open(f"/replay#table={table}&at={first['trick_taken']}")
        expect(reader(".verdict b")).to_be_visible()
        inspect(reader, f"replay-{seats}")
    last_result = max(event["seq"] for event in events if event["type"] == "deal_finished")
    reader.open(f"/replay#table={table}&at={last_result}")
    expect(reader(".result .reasons li").first).to_be_visible()
    inspect(reader, "replay-result")

    reader.open(f"/replay#table={table}&at=99999")
    expect(reader("h1")).to_contain_text("no such moment")
    inspect(reader, "no-such-moment")
    reader.open("/replay#")
    expect(reader("h1")).to_have_text("For operators")
    inspect(reader, "sign-in")
    reader.sign_in_as_operator()
    expect(reader(".rows li").first).to_be_visible()
    inspect(reader, "search")


def test_the_inspection_finds_each_kind_of_fault(visit, players):
    faults = {
        ".cover .paper { max-height: 29px }": "is only a strip",
        ".paper h2 { width: 60px; overflow: hidden; white-space: nowrap }": "is clipped",
        ".felt { min-height: 1200px }": "is below the fold",
        ".cover { position: fixed; inset: 0 }": "is covered",
        ".bar nav { translate: -2000px }": "is out of reach",
        ".paper h2 { margin-bottom: -24px }": "lies over",
    }
    anna = visit(players[0]).sit_at(players[0].create())
    assert layout_faults(anna.page) == []
    for css, fault in faults.items():
        anna.restyle(css)
        assert any(fault in found for found in layout_faults(anna.page)), css


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is missing: `make test-slow` gets it by npm")
def test_axe_core_is_at_work_on_every_screen(visit):
    anna = visit().open("/replay")
    expect(anna("h1")).to_be_visible()
    anna.restyle("h1 { color: #222 }")
    assert axe_faults(anna.page) == ["axe: color-contrast at h1"]
