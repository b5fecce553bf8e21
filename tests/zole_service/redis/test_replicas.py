"""Nobody is told of a move that a failover could take back."""

import os
import signal
from contextlib import suppress

import pytest
from structlog.testing import capture_logs

from tests.support import layout
from tests.support.clients import QUICK, Caller, ok, refused, seat_everyone
from tests.support.endpoint import Endpoint
from tests.support.histories import run_zole
from tests.support.in_process import InProcess
from tests.support.redis_groups import Cluster, Node
from tests.support.redis_server import DURABLE
from tests.support.service import open_service
from tests.support.waiting import eventually, free_port
from zole_service.app import Settings
from zole_service.redis.connection import connect_store
from zole_service.redis.replicas import NotReplicatedError

PASS = {"type": "bid", "contract": "pass"}


# They differ: a reader's bare WAIT holds on Redis 7.0, and on Valkey it returns at once.
@pytest.fixture(params=["redis", "valkey"])
def pair(request, tmp_path):
    binary = os.environ.get("ZOLE_TEST_VALKEY") if request.param == "valkey" else None
    if request.param == "valkey" and not binary:
        pytest.skip("ZOLE_TEST_VALKEY does not name a valkey-server")
    with Node(tmp_path / "primary", "--repl-diskless-sync-delay", "0", binary=binary) as primary:
        following = "--replicaof", "127.0.0.1", str(primary.port)
        with Node(tmp_path / "replica", *following, binary=binary) as replica:
            eventually(lambda: primary.client.set("probe", 1) and primary.client.wait(1, 500))
            yield primary, replica


def test_a_move_that_no_replica_has_is_not_acknowledged_repeated_or_shown(pair, tmp_path):
    primary, replica = pair
    site, other = (InProcess(primary.url, tmp_path) for _ in range(2))
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK)
    mover = players[other.nobody.view(table)["turn"]["seat"]]
    length = primary.client.xlen(layout.stream(table))

    replica.process.send_signal(signal.SIGSTOP)
    refused(mover.send(table, PASS, key="k"), 503, "store_unavailable")
    assert primary.client.xlen(layout.stream(table)) == length + 1
    refused(other.nobody.get(f"/v1/tables/{table}/events"), 503, "store_unavailable")
    refused(Caller(other.http, mover.token).send(table, PASS, key="k"), 503, "store_unavailable")

    replica.process.send_signal(signal.SIGCONT)
    assert len(ok(mover.send(table, PASS, key="k"))["deal"]["bids"]) == 1
    assert replica.client.xlen(layout.stream(table)) == length + 1


def signs_up(site):
    return site.nobody.post("/v1/players", {"name": "Anna"}).status_code == 201


def awaited(site):
    """How many replicas its writes wait for, once it has looked again."""
    (primary,) = site.service.redis.durabilities()
    primary.look()
    return primary.replicas()


def test_the_answer_and_the_log_say_how_to_go_on_without_a_replica(pair, tmp_path):
    primary, replica = pair
    site = InProcess(primary.url, tmp_path)
    replica.process.send_signal(signal.SIGSTOP)
    with capture_logs() as logs:
        answer = site.nobody.post("/v1/players", {"name": "Anna"})
    assert "--replicas 0" in answer.json()["detail"]
    assert "--replicas 0" in str(logs)
    refused(site.nobody.get("/readyz"), 503, "store_unavailable")
    assert signs_up(InProcess(primary.url, tmp_path, replicas=0))


def test_a_replica_that_has_gone_is_waited_for_until_it_is_forgotten(pair, tmp_path):
    primary, replica = pair
    site = InProcess(primary.url, tmp_path)
    open_service(site.settings).close()
    replica.kill()
    eventually(lambda: not primary.has_replica)
    assert not signs_up(site)
    assert not signs_up(InProcess(primary.url, tmp_path))

    backup = run_zole("backup", tmp_path / "zole.backup", site=site)
    assert backup.exit_code == 0, backup.output

    assert "replicas: 0" in run_zole("replicas", "forget", site=site).output
    eventually(lambda: signs_up(site))
    assert [entry.action for entry in site.service.log.entries()] == ["backup", "forget_replicas"]

    replica.start()
    eventually(lambda: awaited(site) == 1)


def test_a_replica_that_is_added_later_is_waited_for(tmp_path):
    with Node(tmp_path / "primary", "--repl-diskless-sync-delay", "0") as primary:
        site = InProcess(primary.url, tmp_path)
        assert signs_up(site)
        assert "cmdstat_wait" not in primary.client.info("commandstats")
        with Node(tmp_path / "replica", "--replicaof", "127.0.0.1", str(primary.port)) as replica:
            eventually(lambda: primary.has_replica)
            replica.process.send_signal(signal.SIGSTOP)
            eventually(lambda: not signs_up(site))


@pytest.mark.parametrize("options", [DURABLE, ()], ids=["append-only file", "snapshot"])
def test_a_primary_that_restarts_still_waits_for_a_replica_that_is_away(tmp_path, options):
    with Endpoint(tmp_path, *options) as pair:
        site = InProcess(pair.primary.url, tmp_path)
        pair.replica.kill()
        pair.primary.client.save()
        pair.primary.kill()
        pair.primary.start()
        assert awaited(site) == 1


def test_a_promoted_replica_waits_for_the_others_and_for_the_old_primary_once_it_is_back(
    pair, tmp_path
):
    primary, first = pair
    following = "--replicaof", "127.0.0.1", str(primary.port)
    binary = primary.process.args[0]  # Redis cannot read Valkey's copy of the data.
    with Node(tmp_path / "second", *following, binary=binary) as second:
        eventually(lambda: primary.client.set("probe", 1) and primary.client.wait(2, 500) == 2)
        before = InProcess(primary.url, tmp_path)
        eventually(lambda: awaited(before) == 2 and signs_up(before))
        primary.kill()
        first.client.config_set("repl-diskless-sync-delay", 0)
        first.client.replicaof("NO", "ONE")
        site = InProcess(first.url, tmp_path)
        assert not signs_up(site)
        second.client.replicaof("127.0.0.1", first.port)
        eventually(lambda: signs_up(site))
        primary.start()
        primary.client.replicaof("127.0.0.1", first.port)
        eventually(lambda: awaited(site) == 2)


@pytest.mark.parametrize("is_demoted", [True, False], ids=["now a replica", "still a primary"])
def test_a_replaced_primary_confirms_nothing_though_no_replica_is_left(tmp_path, is_demoted):
    """It holds a move that the promoted one lacks, and some connections still reach it."""
    with Endpoint(tmp_path) as pair:
        site, old, new = InProcess(pair.url, tmp_path), pair.primary, pair.replica
        client, players = site.service.redis, site.players()
        table = seat_everyone(players[0], players, rules=QUICK)
        mover = players[players[0].view(table)["turn"]["seat"]]
        new.client.replicaof("NO", "ONE")
        assert mover.send(table, PASS, key="tap").status_code == 503
        if is_demoted:
            old.client.replicaof("127.0.0.1", free_port())

        pair.primary, pool = new, client.connection_pool
        left_behind = pool.get_connection()  # As is the connection for batches.
        pool.disconnect(inuse_connections=False)
        eventually(lambda: awaited(site) == 0)
        assert mover.send(table, PASS, key="tap").status_code == 503

        pool.release(left_behind)
        with suppress(NotReplicatedError):
            client.set("zole:confirmed", 1)
            assert new.client.exists("zole:confirmed")

        old.kill()
        made = eventually(lambda: (x := mover.send(table, PASS, key="tap")).is_success and x.json())
        assert InProcess(new.url, tmp_path).service.tables.load(table).head.hash == made["head"]


def test_each_primary_of_a_cluster_waits_for_its_own_replicas_until_they_are_forgotten(tmp_path):
    with Cluster(tmp_path, replicated=True) as cluster:
        key = layout.index(0)
        primary = cluster.primary_of(key)
        other = next(
            k for k in map(layout.index, range(32)) if cluster.primary_of(k) is not primary
        )
        replica = eventually(lambda: cluster.replica_of(primary))
        name = replica.cluster("MYID")
        eventually(lambda: primary.cluster("REPLICAS", primary.cluster("MYID")))
        replica.kill()
        eventually(lambda: not primary.has_replica)

        client = connect_store(Settings(redis_url=cluster.url))
        with pytest.raises(NotReplicatedError):
            client.set(key, 1)
        assert client.set(other, 1)

        primary.cluster("FORGET", name)
        for each in client.durabilities():
            each.look()
        assert client.set(key, 1)
