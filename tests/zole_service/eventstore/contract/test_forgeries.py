"""Whoever can write to Redis cannot make the service build on what they wrote."""

from dataclasses import replace

import pytest

from tests.support import layout
from tests.support.clients import refused
from tests.support.service import open_service
from zole_service.eventstore.errors import TamperedError
from zole_service.problems import StartupError
from zole_service.store_format import FORMAT

PASS = {"type": "bid", "contract": "pass"}


def test_a_forged_entry_is_not_built_on(site, players, table):
    client, key = site.service.redis, layout.stream(table)
    version = players[0].view(table)["version"]
    client.xadd(key, client.xrevrange(key, count=1)[0][1] | {b"h": b"x" * 32}, f"{version + 1}-0")
    length = client.xlen(key)

    refused(players[0].send(table, PASS), 500, "history_damaged")
    assert client.xlen(key) == length


def test_another_tables_history_is_not_accepted(site, table):
    twin = table[:-1] + ("0" if table[-1] != "0" else "1")
    site.service.redis.copy(layout.stream(table), layout.stream(twin))
    with pytest.raises(TamperedError):
        site.service.tables.load(twin)


def test_an_entry_that_was_taken_out_is_missed(site, start_site, players, table):
    taken_out = players[0].act(table, PASS)["version"]
    players[1].act(table, PASS)
    site.service.redis.xdel(layout.stream(table), f"{taken_out}-0")
    with pytest.raises(TamperedError, match="gap"):
        start_site().service.tables.load(table)


@pytest.mark.parametrize("field", ["state", "head", "seq"])
def test_a_forged_snapshot_is_ignored(site, start_site, players, table, field):
    players[0].act(table, PASS)
    client, key = site.service.redis, layout.snapshot(table)
    client.hset(key, field, client.hget(key, field)[:-1] + b"!")
    assert start_site().service.tables.load(table) == site.service.tables.load(table)


def test_a_store_of_a_later_format_is_refused(site):
    site.service.redis.hset(layout.STORE, "format", FORMAT + 1)
    with pytest.raises(StartupError, match=rf"format {FORMAT + 1}.*Upgrade"):
        open_service(site.settings)


def test_a_store_that_was_written_with_other_keys_is_refused(site, tmp_path):
    with pytest.raises(StartupError, match="other keys"):
        open_service(replace(site.settings, data_dir=tmp_path / "elsewhere"))
