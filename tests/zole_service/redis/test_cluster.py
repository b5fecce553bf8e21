"""A real cluster, with TLS and a password."""

import subprocess

import pytest
import redis

from tests.support import layout
from tests.support.certificates import Certificate
from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_groups import Cluster, url_of
from tests.support.server import ZOLE, Server, zole_environment
from tests.support.service import open_service
from tests.support.streams import move, watch
from tests.support.waiting import eventually
from zole_service.app import Settings
from zole_service.features.audit.env import AuditEnv
from zole_service.features.audit.reports import Report
from zole_service.features.audit.stored import store_trust
from zole_service.features.audit.whole_store import verify_store
from zole_service.problems import StartupError
from zole_service.rebuilding import rebuild
from zole_service.redis.checks import require_writable

PASSWORD = "hunter2/@#"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cluster")


@pytest.fixture(scope="module")
def tls(folder):
    return Certificate(folder)


@pytest.fixture(scope="module")
def cluster(folder, tls):
    with Cluster(folder, password=PASSWORD, tls=tls) as running:
        yield running


@pytest.fixture
def redis_url(cluster):
    for node in cluster.nodes:
        node.client.flushall()
    return cluster.url


def test_playing_listing_rating_and_auditing_all_work_on_a_cluster(start_site, redis_server):
    site = start_site(queue_url=redis_server.url, rate_limits=True)
    players, rules = site.players(), QUICK | {"deals": 1, "stake": 2, "melnais": False}
    waiting = players[0].create()
    (table,) = {ok(player.post("/v1/quick-match", {"rules": rules}))["id"] for player in players}
    seated = sorted(players, key=lambda player: player.view(table)["you"])
    play_until(table, seated, is_closed)
    site.run_due()

    anna = players[0]
    assert [listed["id"] for listed in ok(anna.get("/v1/tables"))["tables"]] == [waiting]
    assert all(player.id in anna.get("/v1/leaderboard").text for player in players)
    for path in ("history", "statistics", "balance", "ledger", "rating"):
        ok(anna.get(f"/v1/players/{anna.id}/{path}"))
    for path in ("score-sheet", "verification", "events", "export"):
        assert anna.get(f"/v1/tables/{table}/{path}").status_code == 200
    ok(anna.post(f"/v1/tables/{table}/tickets"), 201)
    ok(anna.get("/v1/players/me/export"))
    assert anna.post(f"/v1/tables/{table}/rematch", {}).is_success
    for path in ("tables", f"tables/{table}/state", "log", "log/verification"):
        ok(site.operator.get(f"/v1/operator/{path}"))
    assert site.operator.get("/metrics").status_code == 200

    assert rebuild(site.service).counts["rated_tables"] == 1
    found = list(verify_store(site.service.get(AuditEnv), store_trust(site.service.get(AuditEnv))))
    assert all(isinstance(each, Report) and each.fault is None for each in found), found
    assert [each.verdict for each in found if each.table == table] == ["proved"]


def test_a_table_is_unavailable_while_its_slot_moves_and_then_plays_on(site, cluster):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
    key, refusals = layout.stream(table), []

    def midway():
        with pytest.raises(redis.RedisError):
            require_writable(site.service.redis)
        refusals.append(refused(players[0].get(f"/v1/tables/{table}"), 503, "store_unavailable"))

    target = next(node for node in cluster.nodes if node is not cluster.primary_of(key))
    cluster.move_slot(key, target, midway)
    eventually(cluster.is_whole)

    assert refusals
    play_until(table, players, is_closed)


@pytest.mark.slow
def test_serve_supplies_a_queue_and_keeps_the_password_out_of_its_log(redis_url, tmp_path):
    with Server(tmp_path / "data", redis_url=redis_url, api_processes=1) as server:
        table = server.operator.create(bots=["easy"] * 3, rules=QUICK | {"deals": 1})
        eventually(lambda: is_closed(server.operator.view(table)), every=0.2)
    assert "--accept-data-loss is on" in server.log.read_text()
    assert "hunter2" not in server.log.read_text()


def test_a_worker_says_that_the_queue_needs_a_redis_of_its_own(redis_url, tmp_path):
    environment = zole_environment(redis_url=redis_url, data_dir=tmp_path)
    ended = subprocess.run([*ZOLE, "worker"], env=environment, capture_output=True, text=True)
    assert ended.returncode == 1
    assert "Give --queue-url a Redis of its own" in ended.stderr


def test_a_wrong_scheme_or_password_is_explained(cluster, tls, tmp_path, redis_server):
    for url, cause in {
        url_of("", cluster.nodes[:1], password=PASSWORD, tls=tls): r"Write redis\+cluster://",
        url_of("+cluster", cluster.nodes, password="hunter3", tls=tls): "password",
        url_of("+cluster", [redis_server]): "not enabled",
    }.items():
        with pytest.raises(StartupError, match=cause) as raised:
            open_service(Settings(redis_url=url, data_dir=tmp_path))
        assert "hunter" not in str(raised.value)


def test_every_way_of_failing_to_reach_a_cluster_is_a_redis_error(tmp_path):
    with Cluster(tmp_path) as doomed:
        site = InProcess(doomed.url, tmp_path)
        anna, client = site.player(), site.service.redis
    for _ in range(2):  # The second time, it has tried to find the nodes again.
        for attempt in (
            client.time,
            client.ping,
            lambda: client.get("zole:any"),
            lambda: client.pipeline(transaction=False).get("zole:any").execute(),
            lambda: list(client.scan_iter()),
            lambda: client.pubsub().subscribe("zole:any"),
            site.service.heartbeats.beat,
        ):
            with pytest.raises(redis.RedisError):
                attempt()
    refused(anna.post("/v1/tables", {}), 503, "store_unavailable")


def test_a_stream_listens_on_its_tables_primary_alone(redis_url, cluster, redis_server, tmp_path):
    settings = {"redis_url": redis_url, "queue_url": redis_server.url, "heartbeat_seconds": 300}
    with Server(tmp_path / "data", "api", api_processes=1, **settings) as api:
        players = [api.player() for _ in range(3)]
        table = seat_everyone(players[0], players, rules=QUICK)
        channel = layout.table_channel(table)

        def listeners():
            return [node.client.pubsub_shardnumsub(channel)[0][1] for node in cluster.nodes]

        with watch(players[0], table) as stream:
            eventually(lambda: sum(listeners()) == 1)
            for _ in range(2):
                stream.until(move(table, players)["version"])
            assert players[0].delete("/v1/players/me/tokens").is_success
            assert players[1].delete(f"/v1/tables/{table}/seats/me").is_success
            assert list(stream) == []
