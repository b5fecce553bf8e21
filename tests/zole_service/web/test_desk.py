"""The operator's desk: finding a player, intervening, and the evidence at a timeout."""

import re
import subprocess
from datetime import datetime

from playwright.sync_api import expect

from tests.support.clients import ok, refused
from tests.support.server import ZOLE
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import MARKUP, concede_a_zole, intervene, preset_table


def intervene_by_hand(operator, label):
    operator.button(label).press("Enter")
    operator.page.get_by_label("Note for the log").fill("Ticket 4711")
    operator("dialog").get_by_role("button", name=label, exact=True).press("Enter")


def test_a_token_without_hands_can_intervene_at_a_live_table(visit, server):
    command = *ZOLE, "token", "create", "desk", "--data-dir", server.data_dir
    token = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    players = [server.player(name) for name in ("Dace", "Anna", "Līga")]
    table = players[0].create(seats=3, rules={"melnais": False, "turn_seconds": 600})
    for other in players[1:]:
        other.join(table)

    operator = visit().open("/replay").sign_in_as_operator(token)
    operator.expect_errors("403")
    operator.open(f"/replay#table={table}")
    intervene_by_hand(operator, "Void deal 1")
    expect(operator(".marks")).to_contain_text("The deal is voided: a dispute.")
    intervene_by_hand(operator, "Pause")
    expect(operator.button("Resume")).to_be_visible()
    assert players[0].view(table)["status"] == "paused"


def test_from_a_name_to_a_reversal_and_a_suspension(visit, server, inspect):
    players = [server.player(name) for name in ("Žanis Ķirsis", "Anna", "Līga")]
    table = players[0].create(
        seats=3, chat="text", rules={"stake": 10, "melnais": False, "turn_seconds": 600}
    )
    for other in players[1:]:
        other.join(table)
    concede_a_zole(table, players)
    zanis = players[0]
    ok(zanis.post(f"/v1/tables/{table}/messages", {"text": MARKUP}), 201)
    report = {"player": zanis.id, "table": table, "reason": "Rude"}
    ok(players[1].post("/v1/reports", report), 201)

    def statement():
        return ok(server.operator.get("/v1/operator/statement", player=zanis.id))

    eventually(lambda: statement()["lines"])
    operator = visit().open("/replay").sign_in_as_operator()
    operator.page.get_by_label("A player’s name").fill("zanis k")
    operator.button("Find").click()
    operator.page.get_by_role("link", name="Žanis Ķirsis").click()
    expect(operator(".said")).to_have_text(f"Žanis Ķirsis: {MARKUP}")
    expect(operator(".statement li .amount")).to_have_text(
        [f"{statement()['closing']:+}".replace("-", "−")]
    )
    expect(operator(".tables code")).to_have_text([table])
    inspect(operator, "desk-player")

    operator(".statement").get_by_role("link", name="Deal 1").click()
    intervene_by_hand(operator, "Pause")
    expect(operator.button("Resume")).to_be_visible()
    assert zanis.view(table)["status"] == "paused"
    intervene_by_hand(operator, "Void deal 2")
    expect(operator(".marks")).to_contain_text("The deal is voided: a dispute.")
    operator.open(f"/replay#table={table}&deal=1")
    intervene_by_hand(operator, "Reverse deal 1")
    expect(operator("#notices")).to_contain_text("Done and logged: Reverse deal 1.")
    eventually(lambda: statement()["closing"] == 0)
    operator.expect_errors("409")
    intervene(server, table, "close")
    intervene_by_hand(operator, "Close the table")
    expect(operator("dialog [role=alert]")).to_have_text("This table has closed.")
    inspect(operator, "desk-act")
    operator.page.keyboard.press("Escape")

    operator.open(f"/replay#player={zanis.id}")
    expect(operator(".statement li")).to_contain_text(["Deal", "Reversal"])
    intervene_by_hand(operator, "Suspend")
    expect(operator(".account")).to_contain_text("Suspended")
    refused(zanis.post("/v1/tables", {}), 403, "player_suspended")
    intervene_by_hand(operator, "Decide")
    expect(operator(".reports .tag")).to_have_text("Upheld")


def test_late_illegal_and_silent_timeouts_look_different(visit, server, players, inspect):
    table = preset_table(server, players, turn_seconds=2)

    def timeouts():
        return [e for e in players[0].events(table) if e["type"] == "turn_timed_out"]

    assert players[0].send(table, {"type": "bid", "contract": "melnais"}).status_code == 409
    eventually(lambda: len(timeouts()) >= 3)
    turn = [e["data"] for e in players[0].events(table) if e["type"] == "turn_started"][1]
    late = {"type": "bid", "contract": "zole", "turn": turn["number"]}
    refused(players[1].send(table, late), 409, "stale_turn")
    intervene(server, table, "close")
    arrived = ok(players[1].get(f"/v1/tables/{table}/refusals"))["refusals"][0]["arrived_at"]
    lateness = datetime.fromisoformat(arrived) - datetime.fromisoformat(turn["deadline"])

    operator = visit(timezone_id="UTC").open("/replay").sign_in_as_operator()
    operator.open(f"/replay#table={table}&at={timeouts()[1]['seq']}")
    findings = ["against the rules", f"Late by {lateness.total_seconds():g} s", "Sent nothing"]
    expect(operator(".marks li")).to_contain_text(findings)
    expect(operator(".evidence time")).to_have_text([turn["deadline"][11:23], arrived[11:23]])
    operator(".marks button").first.click()
    expect(operator(".evidence")).to_contain_text(re.compile(r"Bid: Melnais. .* s to spare"))
    inspect(operator, "desk-timeout")

    anna = visit(players[0]).open(f"/replay#table={table}")
    expect(anna(".marks")).to_contain_text(findings[0])
    expect(anna(".marks")).not_to_contain_text(findings[2])
