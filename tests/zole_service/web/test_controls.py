"""Every control works, in every state, and a refusal says what to change."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import OPERATOR_TOKEN, QUICK, ok, seat_everyone
from tests.support.deals import EVEN
from tests.support.server import Server
from tests.zole_service.features.players.test_devices import LINK, made
from tests.zole_service.web.inspector import layout_faults
from tests.zole_service.web.pressing import press_everything
from tests.zole_service.web.test_hall import FIELD, create, put_sheet
from tests.zole_service.web.visitor import (
    CLUB_HOST,
    bid,
    concede_a_zole,
    deposit,
    intervene,
    make_moves,
    preset_table,
)

PHONE = {"width": 375, "height": 553}
COVERED_BY_NOTICES = """() => {
  const boxes = (selector) =>
    [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
  const lowest = Math.max(...boxes("#notices p").map(({ bottom }) => bottom));
  return boxes(".plate, .played .card").filter(({ top }) => top < lowest).length;
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("controls") / "data", credit_limit=0) as running:
        yield running


def press_on(visitor, screens):
    """Presses everything at each address, once its sign shows. Returns the names of it all."""
    pressed = set()
    for address, sign in screens.items():
        expect(visitor.open(address)(sign).first).to_be_visible()
        found = press_everything(visitor)
        assert len(found) > 2, address
        pressed.update(found)
    return pressed


def test_every_control_of_a_table_in_every_state(visit, server, players):
    for player in players:
        deposit(server, player, 1000)
    rules = QUICK | {"stake": 5, "buy_in": 160, "cut": "manual", "turn_seconds": None}
    anna, pressed = visit(players[0]), set()

    def press_at(table, sign, follow_links=False):
        anna.sit_at(table)
        expect(anna(sign).first).to_be_visible()
        pressed.update(press_everything(anna, follow_links))

    press_at(players[0].create(private=True, rules=rules), ".waiting")
    press_at(players[1].create(rules=rules), ".waiting form")
    table = seat_everyone(server.operator, players, first_dealer=1, chat="text", rules=rules)
    press_at(table, ".cut")
    make_moves(table, players, 1)
    players[2].act(table, {"type": "look"})
    bid(table, players[2], "pass")
    press_at(table, ".melnais")
    players[0].act(table, {"type": "look"})
    press_at(table, 'button:text-is("Lielais")')
    bid(table, players[0], "lielais")
    press_at(table, ".burying")
    make_moves(table, players, 2)
    press_at(table, ".hand .legal")
    intervene(server, table, "pause")
    press_at(table, ".paused")
    intervene(server, table, "resume")
    players[0].act(table, {"type": "concede"})
    press_at(table, ".result")
    press_at(table, ".top-up")
    intervene(server, table, "close")
    press_at(table, ".final", follow_links=True)

    assert pressed >= {
        "Chips at this table > button Bring them",
        "Concede this deal? > button Concede",
        "Report Jānis > button Send the report",
        "Deal # > button Back to the sheet",
        "Play for a stake again? > button Play for the stake",
    }


def test_every_control_of_the_other_screens(visit, server, players):
    table = seat_everyone(players[0], players, private=True, rules=QUICK | {"deals": 1})
    concede_a_zole(table, players)
    invited = players[1].create(private=True)
    ok(players[1].post(f"/v1/tables/{invited}/invitations", {"player": players[0].id}), 201)
    body = {"name": "Cup", "rounds": 2, "rules": {"deals": 1}}
    tournament = ok(players[0].post("/v1/tournaments", body), 201)["id"]
    anna = visit(players[0])
    anna.expect_errors("404|409")
    screens = {
        "/#": 'button:text-is("Decline")',
        f"/#table={invited}&invited=1": ".table-terms",
        "/#wallet=me": ".figures",
        f"/#player={players[1].id}": ".figures",
        "/#leaderboard=all": "select",
        "/#tournaments=all": "form",
        f"/#tournament={tournament}": ".progress",
        "/#table=00000000000000000000": 'button:text-is("Try again")',
        f"/replay#table={table}": ".verdict b",
        "/#account=me": ".rows",
        "/#account=sign_in": "form",
    }
    ok(server.nobody.post("/v1/devices", {"code": made(players[0], LINK)}), 201)
    assert press_on(anna, screens) >= {
        "Keep your account? > button Make a recovery code",
        "End this device? > button End",
    }


def test_every_control_of_a_hall_and_its_season(visit, players):
    organiser = players[0]
    season = ok(organiser.post("/v1/seasons", {"name": "Cup"}), 201)["id"]
    hall, path = create(organiser, FIELD[:8], season=season)
    address = f"/#tournament={hall['id']}"
    anna = visit(organiser)
    pressed = press_on(anna, {address: ".entry-list", "/#halls=new": ".new-season li"})
    ok(organiser.post(f"{path}/start"))
    put_sheet(organiser, path, 1, [1, 1, 1, -3])
    pressed |= press_on(anna, {address: ".tiles", f"{address}&print=protocol": ".results"})
    put_sheet(organiser, path, 2, [1, 1, 1, -3])
    ok(organiser.post(f"{path}/finish"))
    pressed |= press_on(anna, {address: ".tiles", f"/#season={season}": ".ranking"})
    pressed |= press_on(visit(), {address: ".finding"})
    assert pressed >= {
        "Seat the first round? > button Draw the lot",
        "Start the clock > button Start the clock",
        " > button Save the sheet",
        " > button Record the ruling",
        "Reopen to correct > button Reopen to correct",
    }


def test_every_control_of_the_desk(visit, server, players):
    for player in players:
        deposit(server, player, 1000)
    table = seat_everyone(players[0], players, rules=QUICK | {"stake": 5, "melnais": False})
    concede_a_zole(table, players)
    ok(players[1].post("/v1/reports", {"player": players[0].id, "reason": "Rude"}), 201)
    operator = visit()
    # "Sign out" is pressed too, so each load of the page signs in again.
    operator.context.add_init_script(
        f"if (location.host) sessionStorage['zole.operator'] = '\"{OPERATOR_TOKEN}\"'"
    )
    operator.expect_errors("401|404|409")
    screens = {f"/replay#player={players[0].id}": ".reports li", f"/replay#table={table}": ".felt"}
    assert press_on(operator, screens) >= {
        "Freeze the wallet > button Freeze the wallet",
        "Deposit > button Deposit",
        "Decide > button Decide",
        " > button Search",
        "Void deal # > button Void deal #",
    }


def test_every_control_of_a_replay_whose_review_is_slow(visit, players):
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
    concede_a_zole(table, players)
    anna = visit(players[0])
    anna.page.route("**/review", lambda r: r.fulfill(status=202, json={"status": "pending"}))
    assert " > button Next costly card" in press_on(anna, {f"/replay#table={table}": ".verdict b"})


def test_pressing_finds_a_button_that_does_nothing(visit):
    anna = visit().open("/#wallet=me")
    anna.button("Rules").evaluate("(button) => (button.onclick = null)")
    with pytest.raises(AssertionError, match="button Rules"):
        press_everything(anna)


def test_chips_are_topped_up_during_a_deal(visit, server, players):
    for player in players:
        deposit(server, player, 500)
    table = seat_everyone(players[0], players, rules=QUICK | {"stake": 5, "buy_in": 160})
    anna = visit(players[0]).sit_at(table)
    anna.button("Chips: 160").click()
    anna.page.get_by_label("Chips to bring").fill("40")
    anna.button("Bring them").click()
    expect(anna.button("Chips: 200")).to_be_visible()


def test_each_error_is_at_its_own_field_and_a_shortfall_has_a_way_on(visit, server, inspect):
    host = server.player("Anna")
    deposit(server, host, 100)
    anna = visit(host).open()
    anna.expect_errors("422|409")
    for buy_in, fault in [("0", "It must be at least 1."), ("80", "It must be at least 160.")]:
        anna("summary").evaluate("(summary) => (summary.parentNode.open = true)")
        anna("[name=stake]").fill("5")
        anna("[name=buy_in]").fill(buy_in)
        anna("summary").click()
        anna.button("Invite friends").press("Enter")
        expect(anna(".field:has([name=buy_in]) .fault")).to_have_text(fault)
        expect(anna("[name=buy_in]")).to_be_focused()
    inspect(anna, "field-at-fault")

    anna("[name=buy_in]").fill("160")
    expect(anna(".fault")).to_have_count(0)
    anna.button("Invite friends").click()
    expect(anna("dialog")).to_contain_text("Needed: 160. Available: 100. Missing: 60.")
    inspect(anna, "shortfall")
    anna.page.get_by_role("link", name="Open my wallet").click()
    expect(anna("main")).to_contain_text("no cashier")

    anna.open("/#tournaments=all")("[name=title]").fill("\u200b")
    anna.button("Create the tournament").click()
    expect(anna(".field:has([name=title]) .fault")).to_be_visible()


def test_chat_hides_no_seat_no_card_and_no_turn(visit, server, players):
    table = seat_everyone(server.operator, players, first_dealer=0, chat="text", rules=QUICK)
    bid(table, players[1], "zole")
    make_moves(table, players, 1)
    anna = visit(players[0])
    anna.page.set_viewport_size(PHONE)
    with anna.page.expect_response(re.compile("messages/stream")):
        anna.sit_at(table)
    for player in players[1:]:
        ok(player.post(f"/v1/tables/{table}/messages", {"text": "Labdien! " * 30}), 201)
    expect(anna("#notices p").last).to_contain_text("Līga: Labdien!")
    assert anna.page.evaluate(COVERED_BY_NOTICES) == 0

    anna.button("Chat: new messages").click()
    expect(anna("dialog .reminder")).to_have_count(0)
    make_moves(table, players, 1)
    anna.button("Your turn: back to the table").click()
    expect(anna("dialog")).to_have_count(0)


def test_names_and_buttons_grow_with_the_text(visit, server):
    players = [server.player(name) for name in ("Anna", "Jānis", "Līga", "Dace", "Kārlis")]
    table = preset_table(server, players, [EVEN] * 2)
    anna = visit(players[0]).sit_at(table)
    anna.page.set_viewport_size(PHONE)

    def font_size():
        return anna.button("Zole").evaluate("(x) => parseFloat(getComputedStyle(x).fontSize)")

    def faults():
        cut = anna(".name:visible").evaluate_all(
            "all => all.filter(x => x.scrollWidth > x.clientWidth + 1).map(x => x.title)"
        )
        return cut + [each for each in layout_faults(anna.page) if "below the fold" not in each]

    usual = font_size()
    anna.restyle(":root { font-size: 200% }")
    assert font_size() == 2 * usual
    assert faults() == []
    concede_a_zole(table, players)
    expect(anna(".result")).to_be_visible()
    assert faults() == []


def test_a_private_tables_address_works_for_a_friend(visit, server, players):
    anna, friend = visit(players[0]).sit_at(players[0].create(private=True)), visit()
    expect(anna.page).to_have_url(re.compile("invite="))
    expect(friend.open(anna.page.url.removeprefix(server.url)).button("Sit down")).to_be_visible()

    table = seat_everyone(players[0], players, private=True, rules=QUICK | {"deals": 1})
    concede_a_zole(table, players)
    expect(anna.open(f"/replay#table={table}").page).to_have_url(re.compile("share="))
    expect(friend.open(anna.page.url.removeprefix(server.url))(".felt")).to_be_visible()


def test_on_plain_http_a_link_is_copied_and_verifying_says_why_it_cannot(visit, players):
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
    concede_a_zole(table, players)
    anna = visit(players[0], host=CLUB_HOST).open(f"/replay#table={table}")
    assert anna.page.evaluate("isSecureContext") is False
    anna.button("Copy link").click()
    expect(anna("#notices")).to_have_text("The link is copied.")
    anna.button("Verify in this browser").click()
    expect(anna("dialog")).to_contain_text("came over plain HTTP")

    anna.open("/")("[name=name]").clear()
    anna.page.keyboard.press("ControlOrMeta+V")
    expect(anna("[name=name]")).to_have_value(re.compile(f"^{anna.url}/replay#"))
