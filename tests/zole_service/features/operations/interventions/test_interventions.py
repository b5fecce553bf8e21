from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from tests.support import layout
from tests.support.clients import ok, play_until, refused
from zole.instants import parse_instant
from zole_service.features.operations import intents
from zole_service.features.operators.log import OperatorLog
from zole_service.features.operators.repository import LogRepository

WHY = {"reason": "dispute", "note": "Anna says that Jānis peeked."}
PASS = {"type": "bid", "contract": "pass"}


def order(site, table, verb, key=None, **body):
    return site.operator.post(f"/v1/operator/tables/{table}/{verb}", WHY | body, key)


def rule(site, player, verb, key=None, **body):
    return site.operator.post(f"/v1/operator/players/{player.id}/{verb}", WHY | body, key)


def log(site, **query):
    """The entries after the making of the test's table."""
    entries = ok(site.operator.get("/v1/operator/log", **query))["entries"]
    return [entry for entry in entries if entry["action"] != "create_preset_table"]


def verdict(site):
    return ok(site.operator.get("/v1/operator/log/verification"))


def store_fails(*_, **__):
    raise redis.ConnectionError


def test_a_pause_stops_moves_and_the_clock_until_it_is_lifted(site, players, table):
    site.advance(20)
    assert ok(order(site, table, "pause"))["status"] == "paused"
    refused(players[0].send(table, PASS), 409, "table_paused")
    site.advance(3600)
    assert site.run_due() == []

    view = ok(order(site, table, "resume"))
    assert parse_instant(view["turn"]["deadline"]) - parse_instant(view["now"]) == 40_000
    players[0].act(table, PASS)


def test_the_code_goes_into_the_history_and_the_words_into_the_log_alone(site, players, table):
    view = ok(order(site, table, "close"))
    events = players[0].events(table)
    assert events[-1]["data"]["operator_reason"] == "dispute"
    assert "peeked" not in str(events)

    intent, outcome = log(site, table=table)
    assert (intent["action"], intent["details"]) == ("close_table", WHY | {"table": table})
    assert intent["by"] == events[-1]["by"]
    assert outcome["details"] == {
        "of": intent["seq"],
        "result": "done",
        "table": table,
        "version": view["version"],
        "head": view["head"],
    }


def test_a_repeated_void_never_voids_the_next_deal(site, players, table):
    for _ in range(2):
        assert ok(order(site, table, "void", "key", deal=1))["deal"]["number"] == 2
    refused(order(site, table, "void", deal=1), 409, "stale_turn")
    refused(order(site, table, "void"), 422, "invalid_request")
    assert players[0].view(table)["deal"]["number"] == 2
    assert [entry["action"] for entry in log(site)] == ["void_deal", "outcome"]


def test_a_deal_that_ends_while_its_void_is_being_logged_stands(site, players, table, monkeypatch):
    record_once = OperatorLog.record_once

    def slowly(*arguments):
        play_until(table, players, lambda view: view["deals_played"] == 1)
        return record_once(*arguments)

    monkeypatch.setattr(OperatorLog, "record_once", slowly)
    refused(order(site, table, "void", deal=1), 409, "stale_turn")
    assert players[0].view(table)["deal"]["number"] == 2
    assert log(site)[-1]["details"]["result"] == "refused"


@pytest.mark.parametrize("verb", ["pause", "resume", "void", "close"])
def test_only_operators_intervene_and_only_with_a_reason(site, players, table, verb):
    path, guard = f"/v1/operator/tables/{table}/{verb}", {"deal": 1} if verb == "void" else {}
    refused(players[0].post(path, WHY | guard), 403, "operators_only")
    for body in ({"reason": "fault"}, {"note": "Why."}, WHY | {"note": " "}):
        refused(site.operator.post(path, body | guard), 422, "invalid_request")
    assert log(site) == []


def test_nothing_is_done_or_shown_while_the_log_cannot_be_written(
    site, players, table, monkeypatch
):
    before = players[0].view(table)
    monkeypatch.setattr(LogRepository, "change", store_fails)
    refused(order(site, table, "close"), 503, "store_unavailable")
    refused(rule(site, players[0], "suspend"), 503, "store_unavailable")
    refused(site.operator.get(f"/v1/operator/tables/{table}/state"), 503, "store_unavailable")
    assert players[0].view(table) == before
    assert not site.service.players.get(players[0].id).suspended


@pytest.mark.parametrize("crash", ["before the act", "after the act"])
def test_a_crash_leaves_an_unconfirmed_entry_that_a_retry_finishes(
    site, players, table, monkeypatch, crash
):
    with monkeypatch.context() as patch:
        if crash == "before the act":
            patch.setattr(site.service.streams, "append", store_fails)
        else:
            patch.setattr(intents, "_record_outcome", store_fails)
        refused(order(site, table, "void", "key", deal=1), 503, "store_unavailable")
    assert verdict(site)["unconfirmed"] == [log(site)[0]["seq"]]

    assert ok(order(site, table, "void", "key", deal=1))["deal"]["number"] == 2
    assert [entry["action"] for entry in log(site)] == ["void_deal", "outcome"]
    assert verdict(site)["unconfirmed"] == []


def test_a_key_that_the_table_has_forgotten_is_logged_as_a_new_act(site, players, table):
    ok(order(site, table, "pause", "key"))
    ok(order(site, table, "resume"))
    site.service.redis.delete(*layout.requests(layout.shard_of(table), table))
    assert ok(order(site, table, "pause", "key"))["status"] == "paused"
    assert [entry["action"] for entry in log(site)][4:] == ["pause_table", "outcome"]


def test_a_correction_counts_once_however_it_is_retried(site, players):
    anna, janis, _ = players
    body = {"chips": -40, "reference": "4711"}
    with ThreadPoolExecutor(6) as pool:
        sent = [pool.submit(rule, site, anna, "corrections", **body) for _ in range(6)]
    assert {ok(each.result(), 201)["seq"] for each in sent} == {1}
    refused(rule(site, anna, "corrections", **body | {"chips": 40}), 409, "reference_used")
    for player in (anna, janis, anna):
        ok(rule(site, player, "corrections", "key", chips=15, reference="4712"), 201)
    reused = rule(site, anna, "corrections", "key", chips=1, reference="4713")
    refused(reused, 422, "idempotency_key_reused")
    refused(rule(site, anna, "corrections", chips=0, reference="0"), 422, "invalid_request")

    assert [site.service.accounts.wallet(player.id).chips for player in players] == [-25, 15, 0]


@pytest.mark.parametrize("player", ["0" * 20, "nobody"])
def test_an_unknown_player_is_not_found(site, player):
    path = f"/v1/operator/players/{player}"
    refused(site.operator.post(f"{path}/suspend", WHY), 404, "player_not_found")
    correction = WHY | {"chips": 1, "reference": "1"}
    refused(site.operator.post(f"{path}/corrections", correction), 404, "player_not_found")


def test_a_suspended_player_cannot_move_and_does_not_escape_the_deal(site, players, table):
    assert ok(rule(site, players[0], "suspend"))["open_tables"] == [table]
    refused(players[0].send(table, PASS), 403, "player_suspended")

    def wait():
        site.advance(60)
        site.run_due()

    while (view := players[1].view(table))["deals_played"] == 0:
        if (seat := view["turn"]["seat"]) == 0:
            wait()
        else:
            players[seat].act(table, players[seat].view(table)["legal_actions"][0])
    assert view["seats"][0]["player"] == players[0].id
    assert view["seats"][0]["score"] == view["last_result"]["payments"][0]

    ok(rule(site, players[0], "reinstate"))
    assert not players[0].act(table, {"type": "resume"})["seats"][0]["away"]


def test_a_late_retry_of_a_suspension_does_not_undo_a_reinstatement(site, players):
    ok(rule(site, players[0], "suspend", "first"))
    ok(rule(site, players[0], "reinstate", "second"))
    assert ok(rule(site, players[0], "suspend", "first"))["suspended"] is False
    assert len(log(site, player=players[0].id)) == 4
