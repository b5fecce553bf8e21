"""One append does everything or nothing, and only onto the history that it was decided for."""

import pytest
import redis

from tests.support import layout
from tests.support.clients import ok, refused
from zole import Actor
from zole.commands import Bid
from zole_service.eventstore.entries import announced_entry
from zole_service.features.tables.aggregate import CommandRequest

PASS = {"type": "bid", "contract": "pass"}
ZOLE = {"type": "bid", "contract": "zole"}
DAY = 86_400_000


def cut_off_last_entry(site, table):
    """As a failover does: the stream is rewritten, so that the same ids can be used again."""
    client, key = site.service.redis, layout.stream(table)
    entries = client.xrange(key)
    client.delete(key)
    for entry_id, fields in entries[:-1]:
        client.xadd(key, fields, entry_id)


def recording_appends(site, monkeypatch):
    appends, append = [], site.service.streams.append
    monkeypatch.setattr(site.service.streams, "append", lambda *a: appends.append(a) or append(*a))
    return appends, append


def test_a_writer_who_is_overtaken_decides_again(site, start_site, players, table):
    seen = []

    def order(loaded):
        seen.append(loaded.table.current_turn.seat)
        if len(seen) == 1:
            players[0].act(table, PASS)
        return CommandRequest(Bid("pass"), Actor("player", players[seen[-1]].id))

    after = start_site().service.tables.change(table, order)

    assert seen == [0, 1]
    assert [call.seat for call in after.table.current_deal.bids] == [0, 1]


def test_the_same_version_with_another_hash_is_a_conflict(site, players, table, monkeypatch):
    appends, append = recording_appends(site, monkeypatch)
    first = players[0].act(table, PASS)
    players[1].act(table, PASS)
    built_on_the_first = appends[-1]
    cut_off_last_entry(site, table)
    cut_off_last_entry(site, table)
    site.advance(1)
    other = players[0].act(table, PASS)

    assert other["version"] == first["version"]
    assert append(*built_on_the_first).outcome == "conflict"
    assert players[0].view(table)["head"] == other["head"]


def test_a_write_that_the_library_resends_is_stored_once(site, players, table, monkeypatch):
    client, sent = site.service.redis, []
    execute = client.execute_command

    def twice(*command, **options):
        if command[0] == "EVALSHA" and layout.index(layout.shard_of(table)) in command:
            sent.append(execute(*command, **options))
        return execute(*command, **options)

    monkeypatch.setattr(client, "execute_command", twice)
    view = players[0].act(table, PASS)

    assert sent == [[b"stored"]]
    assert view["deal"]["bids"] == [{"seat": 0, "contract": "pass"}]


def test_a_racing_repeat_is_known_by_its_key(site, players, table, monkeypatch):
    appends, append = recording_appends(site, monkeypatch)
    view = ok(players[0].send(table, PASS, key="k"))

    assert append(*appends[-1]).outcome == "repeat"
    assert ok(players[0].send(table, PASS, key="k"))["head"] == view["head"]
    refused(players[0].send(table, ZOLE, key="k"), 422, "idempotency_key_reused")


def test_a_repeated_creation_makes_one_table(site, players):
    made = {ok(players[0].post("/v1/tables", {}, key="k"), 201)["id"] for _ in range(3)}
    assert set(site.service.streams.ids()) == made
    assert len(made) == 1


def test_keys_last_a_day_after_their_hash_is_retired(site, players, table):
    client = site.service.redis
    newer, older = layout.requests(layout.shard_of(table), table)
    ok(players[0].send(table, PASS, key="first"))
    client.pexpire(newer, DAY - 60_000)  # A day and a minute have passed.
    view = ok(players[1].send(table, PASS, key="second"))

    assert (client.hlen(older), client.hlen(newer)) == (1, 1)
    assert DAY - 60_000 < client.pttl(older) <= DAY < client.pttl(newer)
    assert ok(players[0].send(table, PASS, key="first"))["head"] == view["head"]
    client.delete(older)
    refused(players[0].send(table, PASS, key="first"), 409, "not_your_turn")


def test_a_warm_cache_follows_a_history_whose_tail_was_cut_off(site, start_site, players, table):
    before = players[0].view(table)
    players[0].act(table, PASS)
    cut_off_last_entry(site, table)
    assert players[0].view(table)["head"] == before["head"]

    lost = players[0].act(table, PASS)
    cut_off_last_entry(site, table)
    site.advance(1)
    order = CommandRequest(Bid("pass"), Actor("player", players[0].id))
    other = start_site().service.tables.change(table, lambda _: order).head

    assert other.seq == lost["version"]
    assert players[0].view(table)["head"] == other.hash != lost["head"]


@pytest.mark.real_redis
def test_out_of_memory_refuses_a_move_whole_and_still_shows_the_table(
    site, servers, players, table
):
    before, due = players[0].view(table), site.service.schedule.earliest()
    for server in servers:
        server.config_set("maxmemory", 1)

    refused(players[0].send(table, PASS, key="k"), 503, "store_unavailable")
    refused(site.nobody.get("/readyz"), 503, "store_unavailable")
    assert players[0].view(table) == before
    assert site.service.schedule.earliest() == due

    for server in servers:
        server.config_set("maxmemory", 0)
    assert ok(players[0].send(table, PASS, key="k"))["version"] > before["version"]


def test_a_key_of_the_wrong_type_stops_an_append_before_its_first_write(site, players, table):
    client, before = site.service.redis, players[0].view(table)
    client.set(layout.schedule(layout.shard_of(table))[1], "not a hash")

    with pytest.raises(redis.ResponseError, match="WRONGTYPE"):
        site.service.tables.change(
            table, lambda _: CommandRequest(Bid("pass"), Actor("player", players[0].id))
        )
    assert players[0].view(table) == before


def test_an_append_is_announced_and_outlives_a_flush_of_scripts(site, servers, players, table):
    for server in servers:
        server.script_flush()
    channel = layout.table_channel(table)
    with site.service.redis.primary_of(channel).pubsub() as listener:
        listener.ssubscribe(channel)
        assert listener.get_message(timeout=30)["type"] == "ssubscribe"
        view = players[0].act(table, PASS)
        entry = announced_entry(listener.get_message(timeout=30)["data"])

    assert site.service.tables.streams.unpack(table, entry).head.hash == view["head"]
