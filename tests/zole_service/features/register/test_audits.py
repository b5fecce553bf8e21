"""The store, held against the register by `zole audit verify` and `zole rebuild`."""

import json

import pytest

from tests.support import layout
from tests.support.clients import ok, refused
from tests.support.histories import parse, run_zole
from tests.zole_service.features.register.scenes import (
    checkpoint,
    disagreements,
    feed,
    pad,
    play_table,
)
from zole import Actor
from zole_service.eventstore.followers import Followers
from zole_service.features.register import keys
from zole_service.features.register.merkle import Tile


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(site, players):
    table = play_table(site, players)
    site.run_due()
    return table


def balances(players):
    return [ok(player.get("/v1/players/me/balance"))["chips"] for player in players]


def delete(site, pattern):
    site.service.redis.delete(*site.service.redis.scan_iter(pattern))


def verified(site):
    result = run_zole("audit", "verify", "--json", site=site)
    return result.exit_code, [d for d in disagreements(result) if d["subject"] == "register"]


def rebuilt(site):
    result = run_zole("rebuild", "--json", site=site)
    return result.exit_code, json.loads(result.stdout)["damaged"]


@pytest.mark.parametrize("also", [None, "zole:account:*"])
def test_a_deleted_table_is_named_every_time_and_its_chips_stay(site, players, table, also):
    before = balances(players)
    assert any(before)
    for pattern in filter(None, (f"*{table}*", also)):
        delete(site, pattern)
    for _ in range(2):
        code, damaged = rebuilt(site)
        assert (code, list(damaged), "missing" in damaged[table]) == (1, [table], True)
        assert balances(players) == before
        code, (found,) = verified(site)
        assert (code, found["table"]) == (1, table)


def test_a_table_that_lost_its_last_deal_is_named_and_its_chips_stay(site, players, table):
    before, redis, stream = balances(players), site.service.redis, layout.stream(table)
    redis.xdel(stream, redis.xrevrange(stream, count=1)[0][0])
    for _ in range(2):
        assert "cut short" in rebuilt(site)[1][table]
        assert balances(players) == before
        assert "cut short" in verified(site)[1][0]["detail"]


def test_importing_a_lost_table_makes_the_store_whole_again(site, table):
    export, entries = site.nobody.get(f"/v1/tables/{table}/export").content, feed(site)
    delete(site, f"*{table}*")
    assert run_zole("audit", "import", "-", stdin=export, site=site).exit_code == 0
    site.run_due()
    assert [entry["type"] for entry in feed(site)[len(entries) :]] == ["operator_acted"]
    assert verified(site) == (0, [])


def test_a_table_that_bypassed_the_register_is_named_and_one_that_is_due_is_not(
    site, players, table, monkeypatch
):
    bypassed = play_table(site, players)
    assert (verified(site), rebuilt(site)) == ((0, []), (0, {}))
    with monkeypatch.context() as patch:
        patch.delitem(site.service.get(Followers).named, "register")
        site.run_due()
    site.advance(120)
    refused(site.nobody.get(f"/v1/tables/{bypassed}/inclusion"), 404, "not_registered")
    for _ in range(2):
        assert "unregistered" in rebuilt(site)[1][bypassed]
        assert verified(site)[1][0]["table"] == bypassed
    assert run_zole("audit", "enter", bypassed, site=site).exit_code == 0
    assert verified(site) == (0, [])


def test_the_operator_logs_tail_cannot_be_cut_off(site):
    for _ in range(3):
        site.service.log.record(Actor("operator", "x"), "backup")
    feed(site)
    site.service.redis.xdel(layout.operator_log, "3-0")
    assert "cut short" in ok(site.operator.get("/v1/operator/log/verification"))["fault"]
    assert verified(site)[0] == 1
    assert "cut short" in rebuilt(site)[1]["operator log"]


@pytest.mark.parametrize("pattern", ["tile:*", "player:*", "marks", "state"])
def test_what_is_derived_from_the_entries_is_rebuilt(site, players, table, pattern):
    def shown():
        tiles = [site.nobody.get(f"/v1/register/tile/{p}").content for p in ("0/000", "1/000.p/1")]
        own = list(site.service.register.entries_of(players[0].id))
        return checkpoint(site), tiles, own, feed(site)

    pad(site.service, 300)
    before = shown()
    delete(site, keys.PREFIX + pattern)
    assert verified(site)[0] == 1
    assert rebuilt(site) == (0, {})
    assert (shown(), verified(site)) == (before, (0, []))


def test_a_removed_entry_is_never_served_and_hides_no_table(site, players, table):
    before = balances(players)
    site.service.redis.xdel(keys.ENTRIES, "2-0")
    delete(site, f"*{table}*")
    refused(site.operator.get("/v1/operator/feed"), 503, "register_damaged")
    assert set(rebuilt(site)[1]) == {"register", table}
    assert (verified(site)[0], balances(players)) == (1, before)


def test_the_store_is_held_against_a_checkpoint(site, save, table):
    held = checkpoint(site).note
    pad(site.service, 10)
    for note, code in ((held, 0), (held.replace("\n3\n", "\n4\n"), 1)):
        assert (
            run_zole("audit", "verify", "--checkpoint", save("c", note), site=site).exit_code
            == code
        )


def test_archived_entries_leave_redis_and_are_read_as_before(site, players, tmp_path):
    site.advance(-3600)
    table = play_table(site, players)
    site.run_due()
    pad(site.service, 600)

    def shown():
        own = list(site.service.register.entries_of(players[0].id))
        bundle = site.nobody.get("/v1/register/tile/entries/001").content
        return feed(site), own, bundle, ok(site.nobody.get(f"/v1/tables/{table}/inclusion"))

    before = shown()
    told = run_zole("audit", "archive", "--older-than", 0, "--json", site=site).stdout
    assert {"register": {"archived": 512}} in parse(told)
    assert site.service.redis.xlen(keys.ENTRIES) == 88
    assert not site.service.redis.exists(keys.tile_key(Tile(0, 1)))
    assert (shown(), verified(site), rebuilt(site)) == (before, (0, []), (0, {}))
    next((site.settings.data_dir / "archive" / "register").rglob("0-*")).unlink()
    assert "archived" in verified(site)[1][0]["detail"]
