"""A hall through the pages: the secretary's day, assistants, phones, the big screen and prints."""

import re

from playwright.sync_api import expect

from tests.support.clients import QUICK, ok
from tests.zole_service.web.test_tournaments import agree
from tests.zole_service.web.visitor import CLUB_HOST, MARKUP

TITLE = "Latvijas zoles čempionāts 2026 (1. posms)"
FIRST_NAMES = ("Anna", "Jānis", "Līga", "Pēteris", "Ilze", "Maksimiliāns", "Ģirts")
SURNAMES = ("Ozols", "Liepa", "Egle", "Bērziņš-Kalniņš", "Šmits", "Vītols")
FIELD = [f"{first} {last}" for last in SURNAMES for first in FIRST_NAMES]


def create(organiser, names, **options):
    body = {"name": TITLE, "venue": "hall", "rounds": 2, "round_minutes": 50, **options}
    made = ok(organiser.post("/v1/tournaments", body), 201)
    path = f"/v1/tournaments/{made['id']}"
    for name in names:
        ok(organiser.post(f"{path}/entrants", {"name": name}), 201)
    return made, path


def put_sheet(organiser, path, table, points):
    url = f"{path}/rounds/1/tables/{table}/result"
    ok(organiser.request("PUT", url, json={"points": points}))


def type_keys(visitor, *entries):
    """Types each entry, with Enter after it, wherever the page has put the focus."""
    for entry in entries:
        if entry != "":
            visitor.page.keyboard.insert_text(str(entry))
        visitor.page.keyboard.press("Enter")


def unfold(visitor, panel):
    visitor(f"details.{panel} summary").click()
    return visitor(f"details.{panel}")


def fits_the_window(visitor):
    return visitor.page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_an_assistant_loses_no_sheet_in_silence(visit, players, inspect):
    made, path = create(players[0], [*FIELD[20:26], MARKUP, FIELD[20]], private=True)
    ok(players[0].post(f"{path}/start"))
    dace = visit(players[0], host=CLUB_HOST).open(f"/#tournament={made['id']}")
    unfold(dace, "assistants").get_by_label("The assistant’s name").fill("Ilze")
    type_keys(dace, "")
    expect(dace("dialog .qr")).to_be_visible()
    link = dace("dialog input").input_value()
    inspect(dace, "hall-assistant-link")
    dace.page.keyboard.press("Escape")

    ilze = visit(host=CLUB_HOST)
    ilze.open(link.removeprefix(ilze.url))
    expect(ilze("#table-number")).to_be_focused()
    assert "assistant" not in ilze.page.url
    expect(ilze("details")).to_have_count(0)
    type_keys(ilze, 9)
    expect(ilze(".sheets")).to_contain_text("no table 9")
    type_keys(ilze, 1, 5, "−3", 2)
    expect(ilze("#score-3")).to_have_value("-4")
    type_keys(ilze, -5)
    expect(ilze(".draft")).to_contain_text("add up to −1")

    put_sheet(players[0], path, 1, [1, 1, 1, -3])
    ilze.expect_errors("409")
    type_keys(ilze, "", "", "", -4)
    expect(ilze(".sheets .failure")).to_contain_text("Someone else has just entered")
    ilze.button("Open it again").click()
    expect(ilze(".versions")).to_contain_text("+1 +1 +1 −3")
    inspect(ilze, "hall-correction")
    ilze("#sheet-note").fill("The paper says so")
    type_keys(ilze, "")
    expect(dace(".tiles button").first).to_contain_text("+5 −3 +2 −4")

    one, other, *rest = ok(players[0].get(f"{path}/rounds/1"))["tables"][1]["players"]
    for panel in ("entry-list", "referee", "swap", "options", "screens"):
        unfold(dace, panel)
    dace("[name=one]").select_option(one)
    dace("[name=other]").select_option(other)
    dace.button("Swap").click()
    expect(dace("#notices")).to_contain_text("swapped")
    assert ok(players[0].get(f"{path}/rounds/1"))["tables"][1]["players"] == [other, one, *rest]
    dace("[name=kind]").select_option("penalty")
    dace("[name=subject]").select_option(one)
    dace("[name=points]").fill("7")
    dace("[name=reason]").fill(MARKUP)
    dace.button("Record the ruling").click()
    expect(dace(".referee .rows")).to_contain_text(f"Points −7 · {MARKUP}")
    dace("[name=sought]").fill("liga")
    inspect(dace, "hall-secretary")
    dace.button("Change").click()
    dace("dialog [name=name]").fill("Līga Kalna")
    type_keys(dace, "")
    expect(dace(".ranking")).to_contain_text("Līga Kalna")
    dace.button("Change").click()
    agree(dace, "Withdraw")
    expect(dace(".ranking")).to_contain_text("Withdrew")
    dace.button("Remove").click()
    expect(ilze(".finding")).to_be_visible()

    for paper in ("tables", "names", "sheets", "protocol"):
        dace.open(f"/#tournament={made['id']}&print={paper}")
        expect(dace(f".{paper} .page").first).to_be_visible()
        inspect(dace, f"hall-print-{paper}")


def test_a_private_halls_television_and_phones_need_only_its_link(visit, players, inspect):
    names = [f"{name}-Vanags-Strazdiņš" for name in FIELD[:20]]
    made, path = create(players[0], names, private=True, name=f"{TITLE} {TITLE}")
    address = f"/#tournament={made['id']}&invite={made['invite']}"
    phone = visit(host=CLUB_HOST).open(address)
    phone("[name=sought]").fill("janis ozols")
    inspect(phone, "hall-phone-search")
    phone.button(names[1]).click()
    ok(players[0].post(f"{path}/start"))
    put_sheet(players[0], path, 1, [120, 4, -24, -100])
    own = next(x for x in ok(players[0].get(path))["standings"] if x["name"] == names[1])
    phone.page.reload()
    expect(phone(".own-table")).to_have_text(f"Table {own['table_number']}, seat {own['seat'] + 1}")
    expect(phone(".own-entry")).to_have_text(f"Your place: {own['rank']} of 20.")
    inspect(phone, "hall-phone")
    assert phone.posts("/players") == []

    room = visit(host=CLUB_HOST).open(f"{address}&screen=room")
    room.page.set_viewport_size({"width": 1280, "height": 720})
    expect(room(".round-clock")).to_have_text(re.compile(r"^(50:00|4\d:\d\d)$"))
    expect(room(".qr")).to_be_visible()
    expect(room("tbody tr")).to_have_count(20)
    assert fits_the_window(room)
    inspect(room, "hall-room")
    room.page.set_viewport_size({"width": 1280, "height": 720})
    view = ok(players[0].get(path))
    late = view | {"now": view["round_ends_at"]}
    room.page.route(re.compile(rf"{path}\?"), lambda route: route.fulfill(json=late))
    expect(room(".round-clock")).to_have_text("Time is up")
    assert fits_the_window(room)


def test_a_private_online_tournaments_television_has_tables_and_time(visit, server, players):
    body = {"name": "Friday", "rounds": 1, "rules": QUICK | {"deals": 2, "turn_seconds": 120}}
    made = ok(players[0].post("/v1/tournaments", body | {"private": True}), 201)
    path = f"/v1/tournaments/{made['id']}"
    for player in players:
        ok(player.post(f"{path}/entries", {"invite": made["invite"]}))
    ok(players[0].post(f"{path}/start"))
    room = visit().open(f"/#tournament={made['id']}&invite={made['invite']}&screen=room")
    expect(room("tbody th + td")).to_have_text(["1", "1", "1"])
    ok(players[0].post(f"{path}/rounds/1/end", {}))
    expect(room(".progress")).to_contain_text("Time is up")
    ok(players[0].post(f"{path}/cancel"))
