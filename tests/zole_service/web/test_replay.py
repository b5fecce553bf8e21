import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import OPERATOR_TOKEN, ok
from tests.support.deals import EVEN
from tests.zole_service.web.visitor import MARKUP, bid, intervene, make_moves, preset_table

# The page's own modules, asked for the table after each event, through one seat's eyes or none.
EVERY_MOMENT = """async ([table, seat]) => {
  const { History, readEvents } = await import("/web/js/replay/history.js");
  const { throughEyesOf } = await import("/web/js/replay/fold.js");
  const history = new History(await readEvents(await fetch(`/v1/tables/${table}/export`)));
  const tables = history.events.map(({ seq }) => history.tableAt(seq));
  return JSON.stringify(seat === null ? tables : tables.map((each) => throughEyesOf(each, seat)));
}"""
# Pressed within the page, since a round trip for each of some hundred steps takes many seconds.
PRESS_TO_THE_END = """(button) => {
  const results = [];
  while (button.ariaDisabled === "false") {
    button.click();
    results.push(...[...document.querySelectorAll(".result h2")].map((h) => h.textContent));
  }
  return results;
}"""


def test_a_seeded_history_is_stepped_through_to_its_final_scores(visit, server, seeded):
    reader = visit().open(f"/replay#table={seeded[3]}")
    expect(reader(".verdict b")).to_have_text("Verified")
    expect(reader(".seat [data-card]")).to_have_count(24)
    reader.page.keyboard.press("ArrowRight")
    expect(reader(".caption b")).to_contain_text("looks at their cards")
    reader.page.keyboard.press("PageDown")
    expect(reader("h1")).to_have_text("Deal 2")
    reader.button("Previous deal").click()

    forward = reader.button("Step forward")
    results = forward.evaluate(PRESS_TO_THE_END)

    view = server.nobody.view(seeded[3])
    expect(forward).to_be_disabled()
    assert len(results) == view["deals_played"]
    scores = [int(text.replace("−", "-")) for text in reader(".legend b").all_inner_texts()]
    assert scores == [seat["score"] for seat in view["seats"]]
    expect(reader(".plot path.score")).to_have_count(3)


def test_any_moment_has_a_link_that_opens_it_again(visit, seeded):
    reader = visit().open(f"/replay#table={seeded[3]}")
    reader.page.get_by_role("slider").fill("30")
    reader.page.get_by_label("Seen by").select_option("1")
    expect(reader.page).to_have_url(re.compile(r"&at=\d+&seat=1$"))

    other = visit().open(reader.page.url.removeprefix(reader.url))
    expect(other(".caption b")).to_have_text(reader(".caption b").inner_text())
    assert other.cards(".felt") == reader.cards(".felt")
    expect(other(".seat:has([data-card])")).to_have_count(1)
    expect(other(".moves li").last.get_by_role("button")).to_have_attribute("aria-current", "step")


def test_timeouts_and_interventions_are_marked(visit, seeded):
    reader = visit().open(f"/replay#table={seeded[4]}")
    reader(".marks button").filter(has_text="ran out of time").first.click()
    expect(reader(".caption .tag")).to_have_text("Timeout")
    reader.open(f"/replay#table={seeded[5]}")
    reader(".marks button").filter(has_text="voided").click()
    expect(reader(".caption .tag")).to_have_text("Intervention")


def test_a_failed_verification_leads_to_the_event_at_fault(visit, server, seeded):
    report = ok(server.nobody.get(f"/v1/tables/{seeded[3]}/verification"))
    report |= {"verdict": "unsound", "fault": {"seq": 40, "reason": "its hash is wrong"}}
    reader = visit()
    reader.page.route("**/verification", lambda route: route.fulfill(json=report))
    reader.open(f"/replay#table={seeded[3]}")

    expect(reader(".verdict")).to_contain_text("not sound")
    reader.button("Event 40").click()
    expect(reader.page).to_have_url(re.compile("&at=40$"))


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_the_viewers_table_is_the_services_at_every_turn(visit, server, seeded, seats):
    table = seeded[seats]
    folded = json.loads(visit().open("/replay").page.evaluate(EVERY_MOMENT, [table, None]))
    turns = [e["seq"] for e in server.nobody.events(table) if e["type"] == "turn_started"]

    for seq in turns[::3]:
        state = ok(server.operator.get(f"/v1/operator/tables/{table}/state", at=seq))
        ours = folded[seq - 1]
        assert [s["score"] for s in ours["seats"]] == [s["score"] for s in state["seats"]]
        assert ours["pules"] == state["pules"]
        assert list(filter(None, ours["deal"]["hands"])) == list(
            filter(None, state["deal"]["hands"])
        )
        for name in ("phase", "bids", "tricks"):
            assert ours["deal"][name] == state["deal"][name]


def test_a_seats_eyes_see_what_its_player_saw_and_no_more(visit, server, players):
    table = preset_table(server, players, [EVEN], stake=1)
    views = [[player.view(table) for player in players]]
    players[0].act(table, {"type": "look"})
    views.append([player.view(table) for player in players])
    bid(table, players[0], "lielais")
    for _ in range(5):
        views.append([player.view(table) for player in players])
        make_moves(table, players, 1)
    intervene(server, table, "close")

    page = visit().open("/replay").page
    for seat in range(3):
        folded = json.loads(page.evaluate(EVERY_MOMENT, [table, seat]))
        for view in (moment[seat] for moment in views):
            ours, theirs = folded[view["version"] - 1]["deal"], view["deal"]
            assert ours["hands"] == [theirs["hand"] if s == seat else None for s in range(3)]
            assert (ours["talon"], ours.get("buried")) == (theirs["talon"], theirs["buried"])


def test_a_player_gets_finished_deals_with_their_costly_cards(visit, server):
    players = [server.player(name) for name in (MARKUP, "Jānis", "Līga")]
    table = preset_table(server, players)
    bid(table, players[0], "lielais")
    reader = visit(players[0]).open(f"/replay#table={table}")
    expect(reader("h1")).to_have_text("No deal has finished at this table yet.")

    make_moves(table, players, 25)
    reader.page.reload()
    expect(reader(".side")).to_contain_text("against best play", timeout=240_000)
    review = ok(players[0].get(f"/v1/tables/{table}/deals/1/review"))
    costly = [card for card in review["cards"] if card["points_lost"] or card["payment_lost"]]
    assert len(costly) == reader(".moves .cost").count() > 0
    reader(".moves .cost").first.click()
    assert reader.cards(".caption") == costly[0]["best"]

    reader.button("Next deal").click()
    expect(reader("h1")).to_have_text("Deal 1")
    for place in (".seat .name", ".legend", ".moves", ".result", "select"):
        expect(reader(place).first).to_contain_text(MARKUP)
    assert reader("img").count() == 0


def test_an_operator_signs_in_finds_a_live_table_and_sees_its_hands(visit, server):
    players = [server.player(name) for name in (MARKUP, "Jānis", "Līga")]
    table = preset_table(server, players)
    operator = visit().open("/replay")
    operator.expect_errors("401")
    operator.page.get_by_label("Operator token").fill("not-the-token")
    operator.button("Sign in").click()
    expect(operator("#notices")).to_contain_text("not an operator’s token")
    operator.sign_in_as_operator()

    operator.page.get_by_label("Player id").fill(players[1].id)
    operator.button("Search").click()
    expect(operator(".rows li")).to_have_count(1)
    expect(operator(".rows li")).to_contain_text(MARKUP)
    operator.page.get_by_role("link", name="Replay").click()
    operator.shows(".seat.south", EVEN["hands"][0])
    bid(table, players[0], "zole")
    operator.button("Refresh").click()
    expect(operator(".seat.south")).to_contain_text("Zole")

    assert not [request for request in operator.requests if OPERATOR_TOKEN in request.url]
    assert OPERATOR_TOKEN not in json.dumps(operator.context.storage_state()) + operator.page.url
