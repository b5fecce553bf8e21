"""`zole audit verify` with no file, after someone has written to Redis."""

import re

import pytest

from tests.support import layout
from tests.support.clients import ok
from tests.support.histories import parse, run_zole
from zole import Actor
from zole.deciding import dealing
from zole_service.eventstore.snapshots import Snapshot
from zole_service.features.results import player_totals
from zole_service.features.results.env import ResultsEnv


@pytest.fixture
def table(site, play):
    table = play(site.players())
    site.run_due()
    return table


def verify(site):
    """The exit code, the faults by table, and the subjects of the disagreements."""
    result = run_zole("audit", "verify", "--json", site=site)
    lines = parse(result.stdout)
    assert parse(site.operator.get("/v1/operator/verification").content)[-1] == lines[-1]
    faults = {line["table"]: line["fault"]["seq"] for line in lines if line.get("fault")}
    subjects = {line["disagreement"]["subject"] for line in lines if "disagreement" in line}
    return result.exit_code, faults, subjects


def test_a_sound_store_passes_with_its_live_deals_checked_too(site, play, table):
    live = play(site.players(), until=lambda view: view["deal"]["tricks"])
    site.player().create()
    result = run_zole("audit", "verify", site=site)
    assert result.exit_code == 0
    assert "1 proved, 2 sound and not yet closed. Snapshots" in result.stdout
    found = ok(site.operator.get(f"/v1/operator/tables/{live}/verification"))
    assert (found["chain_only_from"], found["fault"], found["disagreements"]) == (None, None, [])


def test_a_fault_in_the_deal_in_hand_quotes_no_card(site, play, monkeypatch):
    live = play(site.players(), until=lambda view: view["deal"])
    shuffled = dealing.shuffled_pack
    monkeypatch.setattr(dealing, "shuffled_pack", lambda *seed: shuffled(*seed)[::-1])
    reason = ok(site.operator.get(f"/v1/operator/tables/{live}/verification"))["fault"]["reason"]
    assert "hands" in reason
    assert not re.search("[AKQJT7-9][CSHD]", reason)


def test_a_deleted_entry_is_named_though_a_snapshot_hides_it_from_play(site, table):
    redis, stream = site.service.redis, layout.stream(table)
    before, (victim, _) = redis.xrange(stream)[5:7]
    redis.xdel(stream, victim)
    seq = int(before[0].split(b"-")[0]) + 1
    assert verify(site)[:2] == (1, {table: seq})
    assert ok(site.nobody.get(f"/v1/tables/{table}/verification"))["fault"]["seq"] == seq


def test_a_forged_entry_is_named_and_its_table_is_listed_as_damaged(site, table):
    last = site.nobody.view(table)["version"]
    site.service.redis.xadd(layout.stream(table), {"h": "x", "m": "x", "b": "x"}, f"{last + 2}-0")
    assert verify(site)[:2] == (1, {table: last + 1})
    assert ok(site.operator.get("/v1/operator/tables"))["tables"][0]["status"] == "damaged"
    assert "damaged" in run_zole("audit", "find", site=site).stdout


def test_a_history_that_lost_its_end_disagrees_with_its_snapshot_and_the_ledgers(site, table):
    redis, stream = site.service.redis, layout.stream(table)
    redis.xdel(stream, redis.xrevrange(stream, count=1)[0][0])
    code, _, subjects = verify(site)
    assert (code, subjects >= {"snapshot", "account"}) == (1, True)


def test_a_snapshot_that_is_forged_or_wrong_disagrees_and_a_deleted_one_does_not(site, table):
    loaded = site.service.tables.load(table)
    site.service.streams.snapshots.save(
        table, Snapshot(loaded.table._replace(deals_played=9), loaded.head)
    )
    assert "snapshot" in verify(site)[2]
    site.service.redis.hset(layout.snapshot(table), "state", "forged")
    assert verify(site) == (1, {}, {"snapshot"})
    site.service.redis.delete(layout.snapshot(table))
    assert verify(site) == (0, {}, set())


def test_a_table_is_found_without_the_index_and_missed_without_its_stream(site, table):
    redis, index = site.service.redis, layout.index(layout.shard_of(table))
    redis.rename(index, "aside")
    assert verify(site) == (1, {}, {"index"})
    redis.rename("aside", index)
    redis.delete(layout.stream(table))
    assert "history" in verify(site)[2]


def test_wrong_statistics_disagree(site, table):
    player = site.nobody.view(table)["seats"][0]["player"]
    account = player_totals.read_one(site.service.get(ResultsEnv), player, table)
    assert not player_totals.post(
        site.service.get(ResultsEnv),
        table,
        [(player, account, account.share._replace(counts={"points": 1000}))],
    )
    assert verify(site) == (1, {}, {"account"})


def test_a_gap_in_the_operator_log_disagrees(site):
    for _ in range(3):
        site.service.log.record(Actor("operator", "x"), "look_at_hands")
    site.service.redis.xdel(layout.operator_log, "2-0")
    assert verify(site) == (1, {}, {"operator_log"})


def test_a_receipt_catches_a_store_that_was_rolled_back(site, play):
    players = site.players()
    table = play(players, until=bool)
    mover = players[players[0].view(table)["turn"]["seat"]]
    receipt = mover.act(table, {"type": "bid", "contract": "pass"})["receipt"]
    assert run_zole("audit", "verify", "--receipt", receipt, site=site).exit_code == 0
    redis, stream = site.service.redis, layout.stream(table)
    redis.xdel(stream, redis.xrevrange(stream, count=1)[0][0])
    assert run_zole("audit", "verify", "--receipt", receipt, site=site).exit_code == 1


def test_an_archived_table_is_verified_exported_and_missed_when_its_file_is_gone(site, table):
    export = site.nobody.get(f"/v1/tables/{table}/export").content
    site.advance(-3600)
    old = site.player()
    gone = old.create()
    ok(old.delete(f"/v1/tables/{gone}/seats/me"))
    before = site.nobody.get(f"/v1/tables/{gone}/export").content
    assert run_zole("audit", "archive", "--older-than", 0, site=site).exit_code == 0
    assert site.service.streams.is_archived(gone)
    assert verify(site) == (0, {}, set())
    assert run_zole("audit", "export", gone, site=site).stdout_bytes == before
    assert (
        "0 imported, 2 unchanged"
        in run_zole("audit", "import", "-", stdin=before + export, site=site).stdout
    )
    (file,) = site.service.streams.files.folder.rglob(f"{gone}*")
    file.unlink()
    result = run_zole("audit", "verify", site=site)
    assert (result.exit_code, gone in result.stdout) == (1, True), result.output
