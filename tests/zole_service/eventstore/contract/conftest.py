"""Every test here runs on fakeredis, on Redis, on Valkey and on a cluster."""

import os

import pytest

from tests.support.clients import QUICK, seat_everyone
from tests.support.deals import EVEN
from tests.support.redis_groups import Cluster, Node

REAL = [pytest.param(kind, marks=pytest.mark.real_redis) for kind in ("redis", "valkey", "cluster")]


@pytest.fixture(scope="session", params=["fakeredis", *REAL])
def store(request, tmp_path_factory):
    """Its URL and its servers."""
    if request.param == "fakeredis":
        fake = request.getfixturevalue("fake_redis")
        yield fake.url, [fake]
        return
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "cluster":
        with Cluster(folder) as cluster:
            yield cluster.url, cluster.nodes
        return
    binary = os.environ.get("ZOLE_TEST_VALKEY") if request.param == "valkey" else None
    if request.param == "valkey" and not binary:
        pytest.skip("ZOLE_TEST_VALKEY does not name a valkey-server")
    with Node(folder, binary=binary) as node:
        yield node.url, [node]


@pytest.fixture
def servers(request, store):
    if request.node.get_closest_marker("real_redis") and store[0].startswith("unix:"):
        pytest.skip("fakeredis lacks what this test needs")
    return [node.client for node in store[1]]


@pytest.fixture
def redis_url(store, servers):
    for server in servers:
        server.config_set("maxmemory", 0)
        server.flushall()
    return store[0]


@pytest.fixture
def players(site):
    return site.players()


@pytest.fixture
def table(site, players):
    """Dealt, with seat 0 to bid and a minute to do it in."""
    rules = QUICK | {"turn_seconds": 60}
    return seat_everyone(site.operator, players, first_dealer=2, preset_deals=[EVEN], rules=rules)
