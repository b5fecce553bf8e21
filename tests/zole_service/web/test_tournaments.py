"""Tournaments through the pages: organising, entering, playing, and the screen in the room."""

import re

from playwright.sync_api import expect

from tests.support.clients import QUICK, is_closed, ok, play_until
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import MARKUP


def agree(visitor, label):
    visitor.button(label).press("Enter")
    visitor("dialog").get_by_role("button", name=label, exact=True).press("Enter")


def create(organiser, **options):
    body = {"name": "Friday", "rounds": 2, "rules": QUICK | {"deals": 1}, **options}
    made = ok(organiser.post("/v1/tournaments", body), 201)
    return made, f"/v1/tournaments/{made['id']}"


def concede_or_play(view):
    """Ends a deal as soon as the rules allow."""
    actions = view["legal_actions"]
    ends = [x for x in actions if x["type"] == "concede" or x.get("contract") == "zole"]
    return (ends or actions)[0]


def test_a_private_tournament_from_its_form_to_its_results(visit, server, players, inspect):
    dace = visit().open()
    dace.page.get_by_role("link", name="Tournaments").click()
    dace.page.get_by_label("The tournament’s name").fill(MARKUP)
    dace.page.get_by_label("Rounds").fill("2")
    dace.page.get_by_label("Deals a round").fill("1")
    dace.page.get_by_label("Only for those").check()
    dace("summary").click()
    dace.page.get_by_label("Break, seconds").fill("0")
    dace.page.get_by_label("Time for a move").select_option("120")
    inspect(dace, "tournaments")
    dace.sign("Dace", "Create the tournament")
    link = dace.page.get_by_label("Send this link").input_value()
    expect(dace("h1")).to_have_text(MARKUP)
    id, invite = re.search(r"tournament=(\w+)&invite=(\w+)", link).groups()
    path = f"/v1/tournaments/{id}"

    anna = visit(players[0]).open(link.removeprefix(server.url))
    anna.button("Enter").click()
    expect(anna(".own-entry")).to_contain_text("you will be taken to your table")
    for other in players[1:]:
        ok(other.post(f"{path}/entries", {"invite": invite}))
    expect(dace(".ranking tbody th")).to_have_text(["Anna", "Jānis", "Līga"])
    inspect(dace, "tournament-open")
    agree(dace, "Start")

    expect(anna(".facts")).to_contain_text("Round 1")
    first = anna.table_id()
    inspect(anna, "tournament-table")
    anna.page.get_by_role("link", name="Standings").click()
    anna.page.get_by_role("link", name="Go to your table", exact=True).click()
    dace.button("Hold the next round").click()
    expect(dace(".progress")).to_contain_text("is on hold")
    inspect(dace, "tournament-round")
    seats = [seat["player"] for seat in players[0].view(first)["seats"]]
    by_seat = sorted(players, key=lambda player: seats.index(player.id))
    play_until(first, by_seat, is_closed, concede_or_play)
    anna.button("Continue").click()
    expect(anna(".final")).to_contain_text("The next round is on hold.")
    inspect(anna, "tournament-break")

    dace.button("Let the next round start").click()
    expect(anna(".facts")).to_contain_text("Round 2")
    assert anna.table_id() == ok(players[0].get(path))["you"]["table"] != first
    # A table that still waits for Anna's reveal would close without a deal.
    expect(anna(".hand [data-card]")).to_have_count(8)
    agree(dace, "Call time")
    expect(anna(".facts")).to_contain_text("Final deal")
    agree(dace, "Stop the round")
    expect(dace(".progress")).to_contain_text("Finished")
    rows = ok(players[0].get(path))["standings"]
    expect(dace(".ranking tbody th a")).to_have_text([row["name"] for row in rows])
    expect(dace(".ranking tbody b")).to_have_text([str(row["match_points"]) for row in rows])
    rank = next(row["rank"] for row in rows if row["player"] == players[0].id)
    expect(anna(".final")).to_contain_text(f"Your place: {rank} of 3.")
    with dace.page.expect_download() as saving:
        dace.button("Save the results (CSV)").click()
    assert "Jānis" in saving.value.path().read_text("utf-8")


def test_entrants_come_and_go_and_the_organiser_cancels(visit, server, players):
    made, path = create(players[1])
    address = f"/#tournament={made['id']}"
    janis, newcomer = visit(players[1]).open(address), visit().open(address)
    newcomer.sign("Ilze", "Enter")
    expect(newcomer(".ranking .own")).to_contain_text("Ilze")
    expect(newcomer.button("Start")).to_have_count(0)
    janis.expect_errors("409")
    agree(janis, "Start")
    expect(janis("#notices")).to_contain_text("A round needs three entrants")
    agree(newcomer, "Withdraw")
    expect(newcomer.button("Enter")).to_be_visible()
    janis.button("Add a bot").press("Enter")
    expect(newcomer(".ranking tbody th")).to_have_text(["Bot 1"])
    janis("[name=entrant]").select_option("bot-1")
    agree(janis, "Remove")
    expect(janis("[name=entrant]")).to_have_count(0)
    agree(janis, "Cancel the tournament")
    expect(newcomer(".progress")).to_contain_text("It was called off.")
    assert ok(players[1].get(path))["status"] == "cancelled"


def test_an_entrant_is_told_of_a_penalty_and_reads_why(visit, players):
    made, path = create(players[0], rules=QUICK | {"deals": 1, "turn_seconds": 120})
    for player in players:
        ok(player.post(f"{path}/entries", {}))
    ok(players[0].post(f"{path}/start"))
    janis = visit(players[1]).open(f"/#tournament={made['id']}")
    janis.page.get_by_role("link", name="Standings").click()
    expect(janis(".ranking")).to_be_visible()
    ruling = {"entrant": players[1].id, "kind": "penalty", "points": 7, "reason": MARKUP}
    ok(players[0].post(f"{path}/rulings", ruling))
    expect(janis(".rulings")).to_contain_text(f"Points −7 · {MARKUP}")
    expect(janis(".banners")).to_contain_text("a ruling on you")


def test_a_bot_has_one_name_in_the_standings_at_its_table_and_in_the_replay(visit, players):
    made, path = create(players[0], rules=QUICK | {"deals": 1, "turn_seconds": 120})
    ok(players[0].post(f"{path}/entries", {}))
    for _ in range(2):
        ok(players[0].post(f"{path}/bots", {"level": "easy"}))
    anna = visit(players[0]).open(f"/#tournament={made['id']}")
    expect(anna(".ranking tbody th")).to_have_text(["Anna", "Bot 1", "Bot 2"])
    ok(players[0].post(f"{path}/start"))
    table = anna.table_id()
    seated = ok(players[0].get(f"{path}/rounds/1"))["tables"][0]["players"]
    names = [{"bot-1": "Bot 1", "bot-2": "Bot 2"}.get(each, "Anna") for each in seated]
    for name in names:
        expect(anna(".plate .name").get_by_text(name)).to_be_visible()
    ok(players[0].post(f"{path}/cancel"))
    eventually(lambda: is_closed(players[0].view(table)))
    anna.open(f"/replay#table={table}")
    expect(anna.page.get_by_label("Seen by").locator("option + option")).to_have_text(names)
    for name in names:
        expect(anna(".plate .name").get_by_text(name)).to_be_visible()


def test_the_rooms_screen_turns_its_pages_and_needs_no_scrolling(visit, server, players, inspect):
    made, path = create(players[0], name="Rīgas zolmaņu kluba rudens kauss")
    for name in ["Maksimiliāns Bērziņš-Kalniņš", "שרה", *["Līga"] * 19]:
        ok(server.player(name).post(f"{path}/entries", {}))
    room = visit().open(f"/#tournament={made['id']}&screen=room")
    room.page.set_viewport_size({"width": 1366, "height": 641})
    expect(room(".progress")).to_contain_text("Open for entries")
    room.stop_time()
    ok(players[0].post(f"{path}/start"))
    expect(room("thead").first).to_contain_text("Table")
    sizes = []
    for _ in range(2):
        room.page.clock.fast_forward(10_000)
        sizes.append(room("tbody tr").count())
        assert room.page.evaluate("document.documentElement.scrollHeight <= innerHeight")
    assert sorted(sizes) == [1, 20]
    room.page.clock.resume()
    inspect(room, "tournament-room")
    ok(players[0].post(f"{path}/cancel"))
