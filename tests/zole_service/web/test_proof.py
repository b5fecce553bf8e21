"""The viewer's "Verify" finds out for itself, whatever the service says of a history."""

import pytest
from playwright.sync_api import expect

from tests.support.chains import Chain
from tests.support.clients import QUICK, ok, seat_everyone
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import concede_a_zole, intervene, make_moves


@pytest.fixture
def table(players):
    table = seat_everyone(players[0], players, seats=3, rules=QUICK | {"deals": 1})
    closed = concede_a_zole(table, players)

    def is_registered():
        answer = players[0].get(f"/v1/tables/{table}/inclusion")
        return answer.status_code == 200 and answer.json()["entry"]["seq"] == closed["version"]

    eventually(is_registered)
    return table


def test_an_honest_table_is_proved_with_the_right_key_only(visit, server, players, table, inspect):
    reader = visit().open(f"/replay#table={table}")
    reader.button("Verify in this browser").click()
    expect(reader(".proof .verdict")).to_have_text("Verified")
    events = players[0].view(table)["version"]
    checks = [f"chain of {events} events", "2 signatures", "1 shuffle", f"up to event {events}"]
    expect(reader(".checks .proved")).to_contain_text(checks)
    expect(reader(".shuffles li")).to_contain_text("Deal 1. On no player’s word.")
    inspect(reader, "proof")

    key = ok(players[0].get("/v1/keys"))["keys"][0]["public_key"]
    for own, verdict in [("58" + "66" * 31, "Not signed with your key"), (key, "Verified")]:
        reader.page.get_by_label("A public key").fill(own)
        reader.page.keyboard.press("Enter")
        expect(reader(".proof .verdict")).to_have_text(verdict)


def test_each_deal_says_whose_word_it_rests_on_and_which_choices_were_left(visit, server, players):
    anna = players[0]
    rules = QUICK | {"cut": "manual", "melnais": False}
    table = server.operator.create(rules=rules, first_dealer=0)
    chains = [{"entropy_chain": Chain(n).tip} for n in (1, 2)]
    for player, body in zip(players, [*chains, {}], strict=True):
        ok(player.post(f"/v1/tables/{table}/seats", body))
    ok(anna.post(f"/v1/tables/{table}/reveals", Chain(1).owed(anna.view(table))))
    eventually(lambda: anna.view(table)["deal"])
    ok(anna.post(f"/v1/tables/{table}/reveals", Chain(1).owed(anna.view(table))))
    make_moves(table, players, 1)
    concede_a_zole(table, players)
    intervene(server, table, "close")

    reader = visit().open(f"/replay#table={table}")
    reader.expect_errors("404|409")  # The register may not have the table yet.
    reader.button("Verify in this browser").click()
    expect(reader(".shuffles li span")).to_have_text(
        [
            "Deal 1. On the word of Anna. Jānis missed a reveal: a choice between two deals. "
            "Līga cut by hand: a choice among 25 deals.",
            "Deal 2. On the word of Anna.",
        ]
    )


def test_a_changed_answer_is_caught_though_the_service_vouches_for_it(visit, players, table):
    export = players[0].get(f"/v1/tables/{table}/export").text
    changed = export.replace('"contract":"zole"', '"contract":"lielais"', 1)
    seq = next(e["seq"] for e in players[0].events(table) if e["type"] == "bid_made")
    inclusion = ok(players[0].get(f"/v1/tables/{table}/inclusion"))
    inclusion["entry"]["booked_at"] = "2020-01-01T00:00:00.000Z"
    reader = visit()

    def answer_once(part, **answer):
        reader.page.route(f"**/{part}", lambda route: route.fulfill(**answer), times=1)

    def verify(*findings):
        reader.button("Verify in this browser").press("Enter")
        expect(reader(".proof .verdict")).to_have_text("This history is not sound")
        for finding in findings:
            expect(reader(".proof")).to_contain_text(finding)
        reader.page.keyboard.press("Escape")

    answer_once("export", body=changed)
    reader.open(f"/replay#table={table}")
    expect(reader(".side .verdict b")).to_have_text("Verified")
    verify(f"fails at event {seq}", "it is not what this page shows")
    answer_once("export", body=changed)
    verify(f"fails at event {seq}", "its hash does not match")
    reader.page.reload()
    answer_once("inclusion", json=inclusion)
    verify("is unbroken", "The register’s proof does not hold")
