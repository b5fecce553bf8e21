"""A hall through the pages: the secretary's day, assistants, phones, the big screen and prints."""

import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.clients import QUICK, ok
from tests.support.server import Server
from tests.zole_service.web.test_tournaments import agree
from tests.zole_service.web.visitor import CLUB_HOST, MARKUP

TITLE = "Latvijas zoles čempionāts 2026 (1. posms)"
FIRST_NAMES = ("Anna", "Jānis", "Līga", "Pēteris", "Ilze", "Maksimiliāns", "Ģirts")
SURNAMES = ("Ozols", "Liepa", "Egle", "Bērziņš-Kalniņš", "Šmits", "Vītols")
FIELD = [f"{first} {last}" for last in SURNAMES for first in FIRST_NAMES]
A4 = (595, 842)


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


def printed(visitor, name):
    """The size of each page of the PDF, in points."""
    pdf = visitor.page.pdf(prefer_css_page_size=True)
    if folder := os.environ.get("ZOLE_TEST_SCREENSHOTS"):
        Path(folder, f"{name}.pdf").write_bytes(pdf)
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    return [(round(float(width)), round(float(height))) for width, height in sizes]


def fits_the_window(visitor):
    return visitor.page.evaluate("document.documentElement.scrollHeight <= innerHeight")


class TestADay:
    @pytest.fixture
    def server(self, tmp_path):
        """One of its own, which can be killed."""
        with Server(tmp_path / "data") as running:
            yield running

    @pytest.mark.timeout(600)
    def test_seven_rounds_for_42_people_end_in_the_right_protocol(self, browser, visit, server):
        dace = visit(host=CLUB_HOST).open("/#halls=new")
        form = dace(".new-hall")
        form.get_by_label("The tournament’s name").fill(TITLE)
        form.get_by_label("Your name").fill("Dace")
        dace.button("Create the tournament").click()

        lines = [
            "Dalībnieku saraksts;",
            ";",
            "Vārds;Uzvārds",
            *(x.replace(" ", ";") for x in FIELD),
        ]
        file = {
            "name": "a.csv",
            "mimeType": "text/csv",
            "buffer": "\r\n".join(lines).encode("cp1257"),
        }
        dace.expect_errors("422")
        for encoding, outcome in (("UTF-8", "choose Windows"), ("Windows", "from the file: 42")):
            dace("[type=file]").set_input_files(file)
            dace("[name=encoding]").select_option(label=encoding)
            dace.button("Load the list").press("Enter")
            expect(dace(".report")).to_contain_text(outcome)
        id = re.search(r"tournament=(\w+)", dace.page.url)[1]
        path = f"/v1/tournaments/{id}"

        # What the paper says: by name and round, the table, the points and the match points.
        papers, chance = {}, random.Random(1)
        latecomer, cheat = "Zane Vēlā", FIELD[3]
        for round in range(1, 8):
            agree(dace, "Draw the lot" if round == 1 else "Seat the next round")
            expect(dace(".missing-sheets")).to_contain_text("Missing sheets: 1, 2, 3")
            expect(dace("#table-number")).to_be_focused()
            names = {x["entrant"]: x["name"] for x in ok(server.nobody.get(path))["standings"]}
            for table in ok(server.nobody.get(f"{path}/rounds/{round}"))["tables"]:
                points = chance.sample(range(1, 30), len(table["players"]) - 1)
                points.append(-sum(points))
                for entrant, score in zip(table["players"], points, strict=True):
                    won = 6 - 2 * sum(other > score for other in points)
                    papers[names[entrant], round] = (table["number"], score, won)
                if (round, table["number"]) == (2, 5):
                    right, points = points, points[::-1]
                type_keys(dace, table["number"], *points[:-1], "")
            expect(dace(".missing-sheets")).to_have_text("Every sheet is in.")

            if round == 2:
                unfold(dace, "entry-list").get_by_label("Name and surname").fill(latecomer)
                type_keys(dace, "")
                expect(dace(".ranking")).to_contain_text(latecomer)
            if round == 3:
                dace("[name=round]").select_option("2")
                expect(dace(".sheets h2")).to_have_text("The sheets of round 2")
                expect(dace("#table-number")).to_be_focused()
                type_keys(dace, 5, *right[:-1], "", "Read from the wrong side")
                expect(dace(".tiles")).to_contain_text("Corrected")
            if round == 4:
                referee = unfold(dace, "referee")
                referee.locator("[name=subject]").select_option(label=cheat)
                referee.locator("[name=kind]").select_option("disqualification")
                referee.get_by_label("Reason").fill("Marked cards")
                type_keys(dace, "")
                expect(referee.locator(".rows")).to_contain_text("Marked cards")
            if round == 5:
                dace.expect_errors("ERR_|503")
                server.kill()
                expect(dace("main")).to_contain_text("Reconnecting")
                server.start()
                expect(dace("main")).not_to_contain_text("Reconnecting")
        agree(dace, "Finish")
        expect(dace(".progress")).to_contain_text("Finished")

        assert [round for name, round in papers if name == latecomer] == [3, 4, 5, 6, 7]
        assert [round for name, round in papers if name == cheat] == [1, 2, 3, 4]
        dace.open(f"/#tournament={id}&print=protocol")
        expect(dace(".results tbody tr")).to_have_count(43)
        rows = dace(".results tbody tr").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )
        totals = []
        for place, (rank, label, *cells) in enumerate(rows, start=1):
            name = label.removesuffix(" Disqualified")
            assert (int(rank), name != label) == (place, name == cheat)
            played = [papers.get((name, round), (None,) * 3) for round in range(1, 8)]
            if name == cheat:
                played = [(table, points, table and 0) for table, points, _ in played]
            total = [sum(each[column] or 0 for each in played) for column in (1, 2)]
            shown = [int(x.replace("−", "-")) if x.strip("–") else None for x in cells]
            assert shown == [*(n for each in played for n in each), *total], name
            totals.append(total[::-1])
        assert totals == sorted(totals, reverse=True)
        expect(dace(".notes")).to_contain_text(["Marked cards", "Read from the wrong side"])

        if browser.browser_type.name == "chromium":
            assert set(printed(dace, "protocol")) == {A4[::-1]}
            for paper, pages in (("tables", 1), ("names", 1), ("sheets", 11)):
                dace.open(f"/#tournament={id}&print={paper}&round=7")
                expect(dace(f".{paper} .page").first).to_contain_text("Round 7")
                expect(dace(".qr")).to_have_count(0 if paper == "sheets" else 1)
                assert Counter(printed(dace, paper)) == {A4: pages}, paper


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


def test_an_assistant_steps_down_and_the_protocol_says_why_a_hall_was_reopened(visit, players):
    made, path = create(players[0], FIELD[:3])
    ok(players[0].request("PUT", f"{path}/assistants/{players[1].id}"))
    janis = visit(players[1]).open(f"/#tournament={made['id']}")
    agree(janis, "Step down")
    expect(janis(".finding")).to_be_visible()
    ok(players[0].post(f"{path}/start"))
    put_sheet(players[0], path, 1, [2, -1, -1])
    ok(players[0].post(f"{path}/finish"))
    ok(players[0].post(f"{path}/reopen", {"note": "A protest"}))
    anna = visit(players[0]).open(f"/#tournament={made['id']}&print=protocol")
    expect(anna(".notes")).to_contain_text("A protest")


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


def test_a_season_from_its_form_to_its_table(visit, players, inspect):
    dace = visit(players[0]).open("/#halls=new")
    dace.page.get_by_label("The season’s name").fill("Kauss 2026")
    dace.button("Create the season").click()
    expect(dace("h1")).to_have_text("Kauss 2026")
    season = re.search(r"season=(\w+)", dace.page.url)[1]
    _, path = create(players[0], FIELD[:4], season=season)
    ok(players[0].post(f"{path}/start"))
    put_sheet(players[0], path, 1, [9, 3, -2, -10])
    ok(players[0].post(f"{path}/finish"))

    dace.page.get_by_role("link", name="Add a stage").click()
    dace("[name=season]").select_option(season)
    dace.page.get_by_label("The tournament’s name").fill("2. posms")
    inspect(dace, "hall-new")
    dace.button("Create the tournament").click()
    dace("[name=entrant]").select_option(index=1)
    dace.button("Add them").click()
    expect(dace(".ranking tbody th")).to_have_text([FIELD[0]])
    unfold(dace, "options").get_by_label("Match points, table of 4").fill("8 5 3 1")
    dace.button("Save the options").click()
    expect(dace("#notices")).to_contain_text("saved")
    stage = re.search(r"tournament=(\w+)", dace.page.url)[1]
    assert ok(players[0].get(f"/v1/tournaments/{stage}"))["match_points"]["4"] == [8, 5, 3, 1]
    inspect(dace, "hall-open")

    dace.page.get_by_role("link", name="The season’s table").click()
    expect(dace(".season tbody b")).to_have_text(["6", "4", "2", "0"])
    expect(dace(".season tbody small").first).to_have_text("Stage 1: place 1 (6)")
    inspect(dace, "season")
