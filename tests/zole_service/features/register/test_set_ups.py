"""The register on a cluster, behind Sentinel, and in a data folder that the release left."""

import json
from contextlib import closing

import pytest

from tests.compatibility.release import FOLDER, Release
from tests.support.clients import ok
from tests.support.histories import run_zole
from tests.support.in_process import InProcess
from tests.support.redis_groups import Cluster, Sentinelled
from tests.support.waiting import eventually
from tests.zole_service.features.register.scenes import checkpoint, feed, pad, play_table
from zole_service.features.register import keys
from zole_service.features.register.entries import chips_moved


@pytest.mark.parametrize(
    ("group", "replicas"), [(Cluster, 0), (Sentinelled, 1)], ids=["cluster", "sentinel"]
)
def test_it_is_filled_proved_and_rebuilt(tmp_path, group, replicas):
    with group(tmp_path) as running:
        site = InProcess(running.url, tmp_path / "data", replicas=replicas)
        with closing(site.service):
            players = site.players()
            table = play_table(site, players)
            site.run_due()
            assert [entry["table"] for entry in feed(site)] == [table] * 3
            pad(site.service, 300)
            site.service.redis.delete(keys.player_key(players[0].id), keys.MARKS)
            assert run_zole("rebuild", site=site).exit_code == 0
            assert run_zole("audit", "verify", site=site).exit_code == 0
            proof = ok(site.nobody.get(f"/v1/tables/{table}/inclusion"))
            assert proof["entry"]["index"] == 2
            assert proof["checkpoint"].startswith(checkpoint(site).note)
            assert len(list(site.service.register.entries_of(players[0].id))) == 1


@pytest.mark.slow
def test_an_upgraded_store_enters_its_tables_archived_ones_too_and_its_log(tmp_path):
    release, data = Release(FOLDER / "9dc9dab"), tmp_path / "data"
    release.unpack_data(data)
    assert any((data / "archive").rglob("*.gz"))
    with release.server(data) as server:
        operator, anna = (release.caller(server, name) for name in ("operator", "Anna"))
        logged = ok(operator.get("/v1/operator/log", limit=100))["entries"]

        def whole_feed():
            entries = ok(operator.get("/v1/operator/feed"))["entries"]
            closed = {entry["table"] for entry in entries if entry["type"] == "table_closed"}
            acts = [entry["log_head"] for entry in entries if entry["type"] == "operator_acted"]
            has_log = acts[: len(logged)] == [entry["hash"] for entry in logged]
            return has_log and closed >= set(release.scene["closed"].values()) and entries

        eventually(whole_feed)
        release.run(data, "audit", "verify")
        entries = map(json.loads, release.run(data, "audit", "feed").splitlines())
        booked = sum(dict(chips_moved(entry)).get(anna.id, 0) for entry in entries)
        assert booked == ok(anna.get("/v1/players/me/balance"))["chips"]
