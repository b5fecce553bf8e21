"""A history that cannot be read is one table's trouble, and an operator can take it out of play."""

import pytest

from tests.support import layout
from tests.support.clients import QUICK, ok, refused, seat_everyone
from zole.codec import EncodedEvent
from zole.terms import Actor
from zole_service.eventstore.envelope import make_commit
from zole_service.features.audit.bulk_export import IncompleteExportError, Selection, export
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.stored import store_trust
from zole_service.features.audit.whole_store import verify_store
from zole_service.features.tables.event_format import TABLE_EVENTS
from zole_service.features.tables.listings import open_tables_of
from zole_service.rebuilding import rebuild

WHY = {"reason": "fault", "note": "A test."}


def append_unknown_value(site, table):
    """As a later release would: soundly chained, with a value that this one does not know."""
    tables = site.service.tables
    head = tables.load(table).head
    event = EncodedEvent("table_paused", 1, {"reason": "eclipse"}, None)
    later = TABLE_EVENTS._replace(encode=lambda _: event)
    commit = make_commit(
        later, table, head, head.at, Actor("operator"), [None], site.service.keyring.signing_key
    )
    tables.streams.append(commit, {}, None, None)


def append_forgery(site, table):
    seq = site.service.tables.load(table).head.seq + 1
    site.service.redis.xadd(layout.stream(table), {"h": "x", "m": "x", "b": "x"}, f"{seq}-0")


@pytest.fixture(params=[append_unknown_value, append_forgery])
def broken(request, site, players):
    """A staked table in play."""
    table = seat_everyone(players[0], players, rules=QUICK | {"stake": 1, "turn_seconds": 60})
    request.param(site, table)
    return table


@pytest.fixture
def sound(players):
    return seat_everyone(players[0], players, rules=QUICK)


def listed(caller, path, **query):
    return {table["id"]: table["status"] for table in ok(caller.get(path, **query))["tables"]}


def test_lists_step_over_it_and_operators_see_it_named(site, players, broken, sound):
    assert listed(site.nobody, "/v1/tables", status="playing") == {sound: "playing"}
    assert listed(players[0], "/v1/players/me/tables") == {sound: "playing"}
    assert listed(site.operator, "/v1/operator/tables") == {sound: "playing", broken: "damaged"}
    refused(players[0].get(f"/v1/tables/{broken}"), 500, "history_damaged")


def test_a_rebuild_a_verification_and_an_export_name_it_and_go_on(site, broken, sound):
    report = rebuild(site.service)
    assert (report.counts["tables"], list(report.damaged)) == (1, [broken])

    found = verify_store(site.service.get(AuditEnv), store_trust(site.service.get(AuditEnv)))
    assert {each.table for each in found if getattr(each, "fault", None)} == {broken}

    chunks = []
    with pytest.raises(IncompleteExportError, match=broken):
        chunks += export(
            site.service.get(AuditEnv), site.service.log.command_line_caller(), Selection()
        )
    assert sound.encode() in b"".join(chunks)


def test_its_players_can_be_erased(site, players, broken):
    assert site.operator.delete(f"/v1/operator/players/{players[0].id}").status_code == 204
    assert players[1].delete("/v1/players/me").status_code == 204


def test_quarantine_stops_its_clock_and_frees_its_players(site, players, broken):
    for _ in range(2):
        assert ok(site.operator.post(f"/v1/operator/tables/{broken}/quarantine", WHY))[
            "quarantined"
        ]
    rebuild(site.service)

    assert list(site.service.schedule.ids_with("timeout")) == []
    assert site.service.index.count(open_tables_of(players[0].id)) == 0
    assert listed(site.operator, "/v1/operator/tables", player=players[0].id) == {broken: "damaged"}
    assert {entry.action for entry in site.service.log.entries(table=broken)} == {
        "quarantine_table"
    }
    refused(
        site.operator.post(f"/v1/operator/tables/{broken}/release", WHY), 409, "history_unreadable"
    )


def test_a_readable_table_is_not_quarantined(site, sound):
    refused(
        site.operator.post(f"/v1/operator/tables/{sound}/quarantine", WHY), 409, "history_readable"
    )


def test_a_process_that_has_it_cached_obeys_a_quarantine_until_its_release(
    site, start_site, players, table
):
    client, key, other = site.service.redis, layout.stream(table), start_site()
    move = {"type": "bid", "contract": "pass"}
    players[0].act(table, move)
    entries = client.xrange(key)
    client.xdel(key, entries[0][0])

    ok(other.operator.post(f"/v1/operator/tables/{table}/quarantine", WHY))
    refused(players[1].send(table, move), 500, "history_damaged")

    client.delete(key)
    for entry_id, fields in entries:
        client.xadd(key, fields, entry_id)
    ok(other.operator.post(f"/v1/operator/tables/{table}/release", WHY))
    assert listed(players[1], "/v1/players/me/tables") == {table: "playing"}
    assert len(players[1].act(table, move)["deal"]["bids"]) == 2
