"""The operator's desk: finding a player, intervening, and the evidence at a timeout."""

import re
import subprocess
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.clients import ok, refused
from tests.support.server import ZOLE, Server
from tests.support.waiting import eventually
from tests.zole_service.web.visitor import MARKUP, Visitor, concede_a_zole, intervene, preset_table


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
    expect(operator(".said")).to_contain_text(f"Žanis Ķirsis: {MARKUP}")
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
    expect(operator.button("Reverse deal 1")).to_have_count(0)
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
    expect(
        operator(".reports").get_by_role("link", name=re.compile("Reported by .?Anna"))
    ).to_be_visible()
    (decided,) = ok(server.operator.get("/v1/operator/reports", player=zanis.id))["reports"]
    times = operator(".reports time").evaluate_all("all => all.map((each) => each.dateTime)")
    assert times == [decided["messages"][0]["at"], decided["at"], decided["closing"]["at"]]


def test_a_reversal_that_a_colleague_has_made_is_not_called_done(visit, server, players):
    table = players[0].create(seats=3, rules={"stake": 10, "melnais": False, "turn_seconds": 600})
    for other in players[1:]:
        other.join(table)
    concede_a_zole(table, players)
    operator = visit().open("/replay").sign_in_as_operator()
    operator.open(f"/replay#table={table}&deal=1")
    expect(operator.button("Reverse deal 1")).to_be_visible()
    reversal = {"reason": "dispute", "note": "A test.", "deal": 1}
    ok(server.operator.post(f"/v1/operator/tables/{table}/reversals", reversal), 201)
    intervene_by_hand(operator, "Reverse deal 1")
    expect(operator("dialog [role=alert]")).to_have_text("That has been reversed already.")
    expect(operator("#notices")).not_to_contain_text("Done")


def test_a_player_is_muted_frozen_renamed_and_paid(tmp_path, browser, inspect):
    with Server(tmp_path / "data", credit_limit=0) as server:
        player, operator = server.player("Rude name"), Visitor(browser, server, None)
        operator.open("/replay").sign_in_as_operator().open(f"/replay#player={player.id}")

        def send(label, **typed):
            operator.button(label).press("Enter")
            for name, value in typed.items():
                operator(f"dialog [name={name}]").fill(value)
            operator("dialog").get_by_role("button", name=label, exact=True).press("Enter")

        for _ in range(2):
            send("Deposit", chips="500", reference="pay-1")
            expect(operator("dialog[open]")).to_have_count(0)
            expect(operator("#notices")).to_contain_text("The balance is now 500.")
        assert ok(player.get("/v1/players/me/balance"))["chips"] == 500
        send("Rename", name="Pēteris", note="Ticket 1")
        expect(operator(".account h2")).to_have_text("Pēteris")

        operator.button("Mute").press("Enter")
        operator.page.get_by_label("For how long").select_option(label="An hour")
        operator("dialog [name=note]").fill("Ticket 2")
        inspect(operator, "desk-mute")
        operator("dialog").get_by_role("button", name="Mute", exact=True).press("Enter")
        expect(operator(".account .tag")).to_contain_text(["Muted until"])
        intervene_by_hand(operator, "Freeze the wallet")
        expect(operator(".account .tag")).to_have_count(2)
        end = datetime.now(UTC) + timedelta(days=2)
        limits = {"excluded_until": end.isoformat(timespec="seconds")}
        ok(server.http.put("/v1/players/me/limits", json=limits, headers=player.headers))
        operator.page.reload()
        for shown in ("Muted until", "Wallet frozen", "Self-excluded until"):
            expect(operator(".account")).to_contain_text(shown)
        inspect(operator, "desk-sanctions")
        for label, left in (("Unmute", 2), ("Unfreeze the wallet", 1)):
            intervene_by_hand(operator, label)
            expect(operator(".account .tag")).to_have_count(left)
        assert [s["kind"] for s in ok(player.get("/v1/players/me"))["sanctions"]] == ["exclusion"]
        operator.context.close()
        assert operator.unexpected_errors() == []


def test_a_days_search_finds_a_game_that_closed_after_midnight(visit, server, players):
    table = preset_table(server, players, turn_seconds=600)
    midnight = datetime.fromisoformat(players[0].events(table)[-1]["at"]) + timedelta(
        milliseconds=1
    )
    intervene(server, table, "close")
    operator = visit().open("/replay").sign_in_as_operator()
    # The page's days are moved, so that one of them ends between the table's start and its close.
    operator.page.evaluate(
        """(midnight) => {
          const shift = midnight - new Date("2020-01-02T00:00");
          const spell = Date.prototype.toISOString;
          Date.prototype.toISOString = function () { return spell.call(new Date(+this + shift)); };
        }""",
        round(midnight.timestamp() * 1000),
    )
    for day, found in (("2020-01-01", [table]), ("2019-12-31", []), ("2020-01-02", [table])):
        operator("[name=player]").fill(players[0].id)
        for name in ("since", "until"):
            operator(f"[name={name}]").fill(day)
        operator(".filters button").click()
        expect(operator(".tables")).not_to_contain_text("Loading")
        expect(operator(".tables code")).to_have_text(found)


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
    operator.open(f"/replay#player={players[1].id}")
    operator.page.get_by_label("Only with timeouts").check()
    operator(".filters button").click()
    expect(operator.page).to_have_url(re.compile("timed_out=true"))
    expect(operator(".tables .timeouts a").first).to_contain_text("Jānis")
    inspect(operator, "desk-timeout-rows")
    operator(".tables .timeouts a").first.click()
    expect(operator.page).to_have_url(re.compile(f"table={table}&at={timeouts()[1]['seq']}"))
    findings = ["against the rules", f"Late by {lateness.total_seconds():g} s", "Sent nothing"]
    expect(operator(".marks li")).to_contain_text(findings)
    expect(operator(".evidence time")).to_have_text([turn["deadline"][11:23], arrived[11:23]])
    operator(".marks button").first.click()
    expect(operator(".evidence")).to_contain_text(re.compile(r"Bid: Melnais. .* s to spare"))
    inspect(operator, "desk-timeout")

    anna = visit(players[0]).open(f"/replay#table={table}")
    expect(anna(".marks")).to_contain_text(findings[0])
    expect(anna(".marks")).not_to_contain_text(findings[2])
