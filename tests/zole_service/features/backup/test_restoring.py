import gzip
import json
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support import layout
from tests.support.clients import QUICK, Caller, is_closed, ok, play_until, refused, seat_everyone
from tests.support.redis_groups import Cluster
from tests.support.redis_server import RedisServer
from tests.support.server import Server
from tests.support.service import open_service
from tests.zole_service.features.operations.commands import run
from tests.zole_service.features.register.scenes import feed, play_table
from tests.zole_service.features.results.club import (
    everything_shown,
    of_player,
    play,
    quick_matched,
)
from zole_service.eventstore.keyring import Keyring
from zole_service.features.audit.archiving import archive_tables
from zole_service.features.audit.env import AuditEnv
from zole_service.features.backup import restoring
from zole_service.features.operators.tokens import operator_token
from zole_service.features.register import keys as register_keys
from zole_service.problems import StartupError
from zole_service.redis import copying

WHY = {"reason": "fault", "note": "A test."}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "zole.backup"


def at(site, players):
    return [Caller(site.http, player.token, player.id) for player in players]


def export(site, table):
    return site.operator.get(f"/v1/tables/{table}/export").text


def test_a_backup_taken_during_play_restores_to_the_same_results_and_plays_on(
    site, target, start_restored, file, monkeypatch
):
    monkeypatch.setattr(copying, "_ROWS", 8)
    regulars, others = site.players(), site.players()
    closed = [quick_matched(regulars, deals=2) for _ in range(2)]
    for table in closed:
        play(site, table)
    correction = WHY | {"chips": 7, "reference": "1"}
    ok(site.operator.post(f"/v1/operator/players/{regulars[0].id}/corrections", correction), 201)
    ok(site.operator.post(f"/v1/operator/players/{regulars[1].id}/suspend", WHY))
    site.run_due()
    busy, backed_up, playing = quick_matched(others), threading.Event(), threading.Event()

    def keep_playing():
        while not backed_up.is_set():
            play(site, busy, deals=1)
            site.run_due()
            playing.set()

    with ThreadPoolExecutor() as pool:
        player = pool.submit(keep_playing)
        try:
            assert playing.wait(60)
            run(site.settings, "backup", file)
        finally:
            backed_up.set()
        player.result()
    assert file.stat().st_mode & 0o777 == 0o600

    run(target, "restore", file)
    new = start_restored(target)
    new.run_due()
    assert [export(new, table) for table in closed] == [export(site, table) for table in closed]
    for player in regulars:
        for what in ("balance", "ledger", "history", "statistics"):
            assert of_player(new, player, what) == of_player(site, player, what)
    assert ok(at(new, regulars)[1].get("/v1/players/me"))["suspended"]

    others = at(new, others)
    events = others[0].events(busy)
    [voided] = [event for event in events if event["type"] == "deal_voided"]
    assert voided["data"]["reason"] == "restored"
    kept = events[: voided["seq"] - 1]
    assert kept == at(site, others)[0].events(busy)[: len(kept)]
    played = others[0].view(busy)["deals_played"]
    play_until(busy, others, lambda view: view["deals_played"] > played)
    new.run_due()
    assert "agree with the streams" in run(target, "audit", "verify").stdout
    log = ok(new.operator.get("/v1/operator/log"))["entries"]
    assert [entry["action"] for entry in log[-2:]] == ["backup", "restore"]


def test_the_register_in_a_backup_is_never_ahead_of_its_tables(site, target, file, monkeypatch):
    """The register takes several reads, and a table is played between two of them."""
    monkeypatch.setattr(copying, "_ROWS", 2)
    monkeypatch.setattr(copying, "_KEYS", 10_000)
    players, ask, later = site.players(), copying._ask, []
    play_table(site, players)
    feed(site)

    def ask_after_more_play(client, piece, cursor, end):
        if piece.key == register_keys.ENTRIES.encode() and cursor and not later:
            later.append(play_table(site, players))
            feed(site)
        return ask(client, piece, cursor, end)

    monkeypatch.setattr(copying, "_ask", ask_after_more_play)
    run(site.settings, "backup", file)
    run(target, "restore", file)
    assert later[0] in run(target, "audit", "export").stdout
    assert "agree with the streams" in run(target, "audit", "verify").stdout


def test_no_seed_in_the_backup_is_ever_dealt_from(site, target, start_restored, file):
    players = site.players()
    waiting = players[0].create(rules=QUICK)
    playing, paused = (seat_everyone(players[0], players, rules=QUICK) for _ in range(2))
    ok(site.operator.post(f"/v1/operator/tables/{paused}/pause", WHY))
    run(site.settings, "backup", file)
    assert json.loads(run(target, "restore", file, "--json").stdout)["renewed_tables"] == 3

    def seeds(site, table_id):
        table = site.service.tables.load(table_id).table
        return {table.next_seed, *([table.deal.seed] if table.deal else [])}

    new = start_restored(target)
    for table, status in ((waiting, "waiting"), (playing, "playing"), (paused, "paused")):
        assert seeds(new, table).isdisjoint(seeds(site, table))
        assert new.operator.view(table)["status"] == status


def fill_with_every_kind(redis):
    values = [b"\xff\r\n\x00%d" % number for number in range(600)]
    redis.set(b"zole:new:\xfe", values[0], ex=3600)
    redis.hset("zole:new:hash", mapping=dict.fromkeys(values, b""))
    redis.rpush("zole:new:list", *values)
    redis.sadd("zole:new:set", *values)
    redis.zadd("zole:new:zset", {value: n / 3 for n, value in enumerate(values)} | {"": "inf"})
    for number, value in enumerate(values, start=1):
        redis.xadd("zole:new:stream", {"b": value, "a": ""}, f"{number}-7")
    redis.set("another-program", 1)


def every_kind(redis):
    return (
        (redis.get(b"zole:new:\xfe"), redis.pexpiretime(b"zole:new:\xfe")),
        redis.hgetall("zole:new:hash"),
        redis.lrange("zole:new:list", 0, -1),
        set(redis.smembers("zole:new:set")),
        redis.zrange("zole:new:zset", 0, -1, withscores=True),
        redis.xrange("zole:new:stream"),
    )


@pytest.fixture(params=["cluster", "valkey"])
def other_store(request, tmp_path):
    if request.param == "cluster":
        store = Cluster(tmp_path / "cluster")
    elif binary := os.environ.get("ZOLE_TEST_VALKEY") or shutil.which("valkey-server"):
        store = RedisServer(tmp_path, binary=binary)
    else:
        pytest.skip("valkey-server is not installed, and ZOLE_TEST_VALKEY does not name it")
    with store:
        yield store.url


def test_keys_of_any_name_and_kind_travel_to_another_kind_of_store_and_back(
    site, target, other_store, start_restored, file, tmp_path
):
    players = site.players()
    tables = [quick_matched(players, deals=1) for _ in range(4)]
    for table in tables:
        play(site, table)
    site.run_due()
    fill_with_every_kind(site.service.redis)
    run(site.settings, "backup", file)
    between = replace(target, redis_url=other_store, data_dir=tmp_path / "between")
    run(between, "restore", file)
    assert ": 4." in run(between, "audit", "archive", "--older-than", 0).stdout
    run(between, "operator", "verify-log")
    piped = run(between, "backup", "-").stdout_bytes
    shutil.copytree(between.data_dir / "archive", target.data_dir / "archive")
    run(target, "restore", "-", input=piped)

    new = start_restored(target)
    assert every_kind(new.service.redis) == every_kind(site.service.redis)
    assert not new.service.redis.exists("another-program")
    assert everything_shown(new, at(new, players), tables) == everything_shown(
        site, players, tables
    )


def lines_changed(change):
    return lambda data: b"".join(change(gzip.decompress(data).splitlines(keepends=True)))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "it is empty"),
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: data[:-3], "cut off"),
        (lambda data: data[:-6] + bytes([data[-6] ^ 1]) + data[-5:], "damaged"),
        (lambda data: data + data, "goes on after its end"),
        (lambda data: b'{"seq": 1, "type": "table_created"}\n', "not a backup"),
        (lines_changed(lambda lines: lines[:-1]), "cut off after line"),
        (lines_changed(lambda lines: lines[:2] + lines[3:]), "do not match its digest"),
        (lines_changed(lambda lines: [*lines[:2], b"[]\n"]), "at line 3"),
        (lines_changed(lambda lines: [lines[0].replace(b'n":1', b'n":2')]), "Upgrade zole"),
    ],
)
def test_a_bad_file_is_refused_before_anything_changes(
    site, target, second_redis, file, spoil, cause
):
    site.player().create()
    run(site.settings, "backup", file)
    file.write_bytes(spoil(file.read_bytes()))
    assert cause in run(target, "restore", file, status=1).output
    assert second_redis.client.dbsize() == 0
    assert not target.data_dir.exists()


def test_a_file_that_was_unzipped_and_saved_on_windows_is_still_whole(site, target, file):
    site.player().create()
    run(site.settings, "backup", file)
    checked = run(target, "restore", file, "--check").stdout
    text = gzip.decompress(file.read_bytes())
    file.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n\r\n"))
    assert run(target, "restore", file, "--check").stdout == checked


def test_a_used_store_other_keys_and_an_earlier_backup_are_left_alone(site, target, file):
    table = site.player().create()
    run(site.settings, "backup", file)
    saved, head = file.read_bytes(), site.service.tables.load(table).head
    assert "--overwrite" in run(site.settings, "backup", file, status=1).output
    assert file.read_bytes() == saved
    assert "only into an empty one" in run(site.settings, "restore", file, status=1).output
    assert site.service.tables.load(table).head == head
    open_service(site.settings).close()

    keys = Keyring(target.data_dir).path.read_text()
    assert "another service's keys" in run(target, "restore", file, status=1).output
    assert (target.data_dir / "keys.json").read_text() == keys


def test_keys_that_were_rotated_after_the_backup_are_kept(site, target, file):
    run(site.settings, "backup", file)
    newest = site.service.keyring.rotate()
    run(replace(target, data_dir=site.settings.data_dir), "restore", file)
    assert Keyring(site.settings.data_dir).public_keys[0] == newest


@pytest.mark.parametrize("step", ["_put_secrets", "_run_hooks", "rebuild"])
def test_nothing_starts_on_an_interrupted_restore_and_a_second_one_finishes(
    site, target, start_restored, file, monkeypatch, step
):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK)
    run(site.settings, "backup", file)

    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(restoring, step, die)
        run(target, "restore", file, status=1)
    with pytest.raises(StartupError, match="zole restore"):
        open_service(replace(target, data_dir=site.settings.data_dir))

    run(target, "restore", file)
    assert at(start_restored(target), players)[0].view(table)["deal"]["number"] == 2


def test_missing_archive_files_stop_a_restore_unless_it_is_told_to_go_on(
    site, target, start_restored, file
):
    players = site.players()
    table = quick_matched(players, deals=1)
    play(site, table)
    site.run_due()
    list(archive_tables(site.service.get(AuditEnv), site.service.now()))
    assert "Copy" in run(site.settings, "backup", file).stdout

    assert "lacks 1 of" in run(target, "restore", file, status=1).output
    assert table in run(target, "restore", file, "--without-archive", status=3).stdout
    new = start_restored(target)
    refused(new.nobody.get(f"/v1/tables/{table}/events"), 503, "archive_unavailable")
    assert of_player(new, players[0], "balance") == of_player(site, players[0], "balance")


def test_a_table_that_is_archived_while_it_is_being_copied_is_restored_as_archived(
    site, monkeypatch
):
    monkeypatch.setattr(copying, "_ROWS", 2)
    table = quick_matched(site.players(), deals=1)
    play(site, table)
    pieces = copying.read_keys(site.service.redis, [layout.stream(table).encode()])
    assert next(pieces).kind == "stream"
    list(archive_tables(site.service.get(AuditEnv), site.service.now()))
    assert [(piece.kind, piece.first) for piece in pieces] == [("string", True)]


@pytest.mark.slow
def test_a_backup_restores_into_the_private_redis_of_zole_serve(site, file, tmp_path):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
    token = operator_token(replace(site.settings, operator_token=None))
    run(site.settings, "backup", file)
    private = replace(site.settings, redis_url=None, data_dir=tmp_path / "private")
    run(private, "restore", file)
    assert "Tables: 1. Players: 3." in run(private, "backup", file, "--overwrite").stdout

    with Server(private.data_dir, operator_token=None, api_processes=1) as server:
        assert play_until(table, at(server, players), is_closed)["deals_played"] == 1
        ok(Caller(server.http, token).get("/v1/operator/log"))
        run(private, "backup", file, "--overwrite")
        assert "zole serve" in run(private, "restore", file, status=1).output


def test_the_first_format_of_backup_and_archive_still_restores(target, start_restored):
    golden = Path(__file__).parent / "golden"
    shutil.copytree(golden / "archive", target.data_dir / "archive")
    restored = json.loads(run(target, "restore", golden / "version-1.backup", "--json").stdout)
    assert (restored["tables"], restored["archived_tables"], restored["renewed_tables"]) == (
        3,
        1,
        1,
    )
    assert "2 proved" in run(target, "audit", "verify").stdout
