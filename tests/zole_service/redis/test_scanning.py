"""A walk gives each item once, or says that it could not."""

import re
from itertools import islice
from pathlib import Path

import pytest

import zole_service
from tests.support.endpoint import Endpoint
from tests.support.redis_groups import Cluster, Node
from tests.support.redis_server import DURABLE
from zole_service.app import Settings
from zole_service.redis.connection import connect_store
from zole_service.redis.scanning import ServerChangedError

NAMES = [b"zole:{%d}:%d" % (n % 32, n) for n in range(600)]
WALKS = {
    "keys": lambda client: client.scan_iter("zole:*", 10),
    "hash": lambda client: (name for name, _ in client.hscan_iter("hash", count=10)),
    "set": lambda client: client.sscan_iter("set", count=10),
    "zset": lambda client: (name for name, _ in client.zscan_iter("zset", count=10)),
}


def filled(url):
    client = connect_store(Settings(redis_url=url, replicas=0))
    pipeline = client.pipeline(transaction=False)
    for name in NAMES:
        pipeline.set(name, 1)
    pipeline.execute()
    client.hset("hash", mapping=dict.fromkeys(NAMES, 1))
    client.sadd("set", *NAMES)
    client.zadd("zset", dict.fromkeys(NAMES, 1))
    return client


def assert_each_walk_is_whole_or_fails(client, fault):
    walks = [walk(client) for walk in WALKS.values()]
    assert all(len(list(islice(walk, 5))) == 5 for walk in walks)
    fault()
    for walk in walks:
        with pytest.raises(ServerChangedError):
            list(walk)
    for walk in WALKS.values():
        assert sorted(walk(client)) == sorted(NAMES)


def test_a_restart_fails_every_kind_of_walk(tmp_path):
    with Node(tmp_path, *DURABLE) as node:
        assert_each_walk_is_whole_or_fails(filled(node.url), lambda: (node.kill(), node.start()))


def test_a_failover_fails_every_kind_of_walk(tmp_path):
    with Endpoint(tmp_path) as endpoint:
        client = filled(endpoint.url)
        client.execute_command("WAIT", 1, 1500)
        assert_each_walk_is_whole_or_fails(client, endpoint.fail_over)


def test_a_slot_that_moves_in_a_cluster_fails_every_kind_of_walk(tmp_path):
    with Cluster(tmp_path) as cluster:
        client = filled(cluster.url)
        target = next(node for node in cluster.nodes if node is not cluster.primary_of("{0}"))

        def refused_midway():
            with pytest.raises(ServerChangedError):
                next(client.scan_iter("zole:*", 10))

        assert_each_walk_is_whole_or_fails(
            client, lambda: cluster.move_slot("{0}", target, refused_midway)
        )


def test_no_other_module_follows_a_cursor_by_itself():
    sources = Path(zole_service.__file__).parent
    by_hand = re.compile(r"""\.[hsz]?scan\b|['"][HSZ]?SCAN['"]""")
    paths = [*sources.rglob("*.py"), *sources.rglob("*.lua")]
    assert {p.name for p in paths if by_hand.search(p.read_text())} == {"scanning.py", "copying.py"}
