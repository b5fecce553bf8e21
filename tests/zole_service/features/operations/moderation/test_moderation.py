import csv
import io
import json

import pytest

from tests.support.clients import QUICK, ok, refused, seat_everyone
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.results.club import delete
from zole_service.features.operations import hooks
from zole_service.rebuilding import rebuild

WHY = {"reason": "other", "note": "Ticket 1"}
UPHELD = {"resolution": "upheld", "note": "Muted."}


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(players):
    return seat_everyone(players[0], players, chat="text", rules=QUICK, private=True)


def say(player, table, text):
    return player.post(f"/v1/tables/{table}/messages", {"text": text})


def report(reporter, player, table=None, reason="Insults", key=None):
    return reporter.post(
        "/v1/reports", {"player": player.id, "table": table, "reason": reason}, key
    )


def listed(site, **query):
    return ok(site.operator.get("/v1/operator/reports", **query))["reports"]


def act(site, player, verb, key=None, **body):
    return ok(site.operator.post(f"/v1/operator/players/{player.id}/{verb}", WHY | body, key))


def logged(site):
    return [entry.action for entry in site.service.log.entries()]


def test_a_report_keeps_the_table_the_name_and_the_words_after_they_have_gone(site, players, table):
    anna, janis, zhenya = players
    for player, text in ((anna, "Hello"), (zhenya, "Not in it"), (janis, "Idiot")):
        say(player, table, text)
    made = ok(report(anna, janis, table), 201)
    delete(site, "*:messages:*")
    ok(janis.request("PATCH", "/v1/players/me", json={"name": "Innocent"}))
    (found,) = listed(site)
    assert found.items() >= (made | {"reporter": anna.id, "name": "Jānis", "table": table}).items()
    assert [message["text"] for message in found["messages"]] == ["Hello", "Idiot"]
    assert ok(site.operator.get(f"/v1/operator/reports/{made['id']}")) == found
    assert logged(site) == ["look_at_reports"] * 2
    assert ok(anna.get("/v1/players/me/export"))["reports"] == [made]
    assert ok(janis.get("/v1/players/me/export"))["reports"] == []


def test_nobody_reports_themselves_or_a_table_that_they_cannot_see(site, players, table):
    refused(report(players[0], players[0]), 422, "that_is_you")
    refused(report(site.player(), players[0], table), 404, "table_not_found")
    refused(report(*players[:2], reason=" "), 422, "invalid_request")


def test_a_retry_makes_one_report_and_reports_are_limited(start_site):
    site = start_site(rate_limits=True, reports_per_hour=3)
    anna, janis = site.players(2)
    assert ok(report(anna, janis, key="k"), 201) == ok(report(anna, janis, key="k"), 201)
    refused(report(anna, janis, reason="Other", key="k"), 422, "idempotency_key_reused")
    refused(report(anna, janis), 429, "rate_limited")
    assert len(listed(site)) == 1


def test_reports_are_paged_filtered_and_closed_once(site, players):
    ids = []
    for player in (players[1], players[2], players[1]):
        site.advance(1)
        ids.append(ok(report(players[0], player), 201)["id"])
    path = f"/v1/operator/reports/{ids[0]}/close"
    closed = ok(site.operator.post(path, UPHELD, "k"))
    assert ok(site.operator.post(path, UPHELD, "k")) == closed
    refused(site.operator.post(path, UPHELD), 409, "report_closed")
    assert logged(site) == ["close_report", "outcome"]
    delete(site, "{reports}:index")
    rebuild(site.service, lambda *_: None)
    assert listed(site, status="closed") == [closed]
    assert [each["id"] for each in listed(site, status="open", player=players[1].id)] == ids[2:]
    after = ok(site.operator.get("/v1/operator/reports", limit=1))["next"]
    assert [each["id"] for each in listed(site, after=after)] == ids[1:]


def test_erasure_takes_each_player_s_words_out_of_a_report(site, players, table):
    anna, janis, _ = players
    say(anna, table, "Hello"), say(janis, table, "Idiot")
    report(anna, janis, table)
    janis.delete("/v1/players/me")
    (found,) = listed(site)
    assert (found["name"], [each["text"] for each in found["messages"]]) == (None, ["Hello"])
    anna.delete("/v1/players/me")
    assert listed(site) == [found | {"reason": None, "messages": []}]


def test_a_muted_player_can_neither_chat_nor_rename_until_the_mute_ends(site, players, table):
    anna = players[0]
    assert act(site, anna, "mute", minutes=10)["until"] is not None
    site.advance(599)
    refused(say(anna, table, "Hello"), 403, "player_muted")
    refused(anna.request("PATCH", "/v1/players/me", json={"name": "Rude"}), 403, "player_muted")
    site.advance(1)
    ok(say(anna, table, "Hello"), 201)


def test_a_late_retry_of_a_mute_does_not_undo_its_lifting(site, players):
    assert act(site, players[0], "mute", "k") == {
        "player": players[0].id,
        "muted": True,
        "until": None,
    }
    act(site, players[0], "unmute")
    assert act(site, players[0], "mute", "k")["muted"] is False
    assert logged(site) == ["mute_player", "outcome", "unmute_player", "outcome"]


def test_a_mute_that_was_lost_is_found_and_rebuilt_from_the_log(site, players, table):
    act(site, players[0], "mute")
    site.service.players.set_muted_until(players[0].id, 0)
    (found,) = site.service.bind(hooks.verify_sanctions.function)()
    assert players[0].id in str(found)
    rebuild(site.service, lambda *_: None)
    refused(say(players[0], table, "Hello"), 403, "player_muted")


def test_an_operator_renames_a_player_and_the_log_holds_neither_name(site):
    player = site.player("Rude")
    assert act(site, player, "rename", "k", name="Viesis")["name"] == "Viesis"
    ok(player.request("PATCH", "/v1/players/me", json={"name": "Polite"}))
    assert act(site, player, "rename", "k", name="Viesis")["name"] == "Polite"
    log = site.operator.get("/v1/operator/log").text
    assert ("rename_player" in log, "Rude" in log, "Viesis" in log) == (True, False, False)


def test_moderating_works_from_the_command_line(site, players):
    def moderate(*arguments):
        return run(site.settings, "moderate", *arguments).output

    why, player = ("--reason", "other", "--note", "Ticket 1"), players[1].id
    made = ok(report(*players[:2]), 201)
    assert "is muted until 2" in moderate("mute", player, "--minutes", 5, *why)
    moderate("unmute", player, *why)
    moderate("rename", player, "Viesis", *why)
    moderate("close", made["id"], "upheld", "--note", "Done")
    assert json.loads(moderate("reports", "--json"))["closing"]["resolution"] == "upheld"
    assert ok(players[1].get("/v1/players/me"))["name"] == "Viesis"


def test_hostile_words_stay_text_in_csv_and_a_terminal_and_reach_no_log(site, capfd, caplog):
    name, said = "=HYPERLINK(1)", '",=cmd|<script>'
    reason = '@SUM(1)\r\n"forged","row"\x1b[2J\u202e'
    anna, hostile = site.player(), site.player(name)
    table = hostile.create(chat="text")
    ok(say(hostile, table, said), 201)
    ok(report(anna, hostile, table, reason), 201)
    assert listed(site)[0]["reason"] == reason
    logs = "".join(capfd.readouterr()) + caplog.text + site.operator.get("/v1/operator/log").text
    assert "report_player" in logs
    assert not any(word in logs for word in ("HYPERLINK", "script", "SUM"))

    sheet = run(site.settings, "moderate", "reports", "--csv").stdout_bytes.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(sheet))
    assert (row["name"], row["reason"][:5]) == (f"'{name}", "'@SUM")
    assert row["messages"].endswith(said)
    lines = run(site.settings, "moderate", "reports").output.split("\n")
    assert len(lines) == 6
    assert all(line.isprintable() for line in lines)
