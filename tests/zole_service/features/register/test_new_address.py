"""A loss of entries is noticed by the store that lost them, whatever its address."""

import pytest

from tests.support.clients import ok, refused
from tests.support.histories import run_zole
from tests.support.in_process import InProcess
from tests.support.redis_groups import Node
from tests.support.waiting import eventually
from tests.zole_service.features.register.scenes import pad

FEED = "/v1/operator/feed"


@pytest.fixture
def nodes(tmp_path):
    with Node(tmp_path / "a", "--repl-diskless-sync-delay", "0") as a, Node(tmp_path / "b") as b:
        yield a, b


def test_a_failover_to_a_new_address_that_lost_entries_is_a_break(nodes, tmp_path):
    primary, replica = nodes
    site = InProcess(primary.url, tmp_path, replicas=0)
    pad(site.service, 4)
    replica.client.replicaof("127.0.0.1", primary.port)
    eventually(lambda: replica.follows)
    replica.client.replicaof("NO", "ONE")
    pad(site.service, 7)
    cursor = ok(site.operator.get(FEED))["next"]

    moved = InProcess(replica.url, tmp_path)
    pad(moved.service, 10)
    answer = moved.operator.get(FEED, after=cursor)
    refused(answer, 409, "cursor_beyond_break")
    assert answer.json()["kept"] == 4


def test_an_empty_redis_at_a_new_address_has_lost_everything(nodes, tmp_path):
    site, moved = (InProcess(node.url, tmp_path) for node in nodes)
    pad(site.service, 3)
    pad(moved.service, 10)
    refused(moved.operator.get(FEED, after=2), 409, "cursor_beyond_break")
    assert site.service.register.head().breaks == ()


def test_a_trial_restore_with_the_same_data_folder_is_no_break_of_the_live_store(nodes, tmp_path):
    site, file = InProcess(nodes[0].url, tmp_path / "data"), tmp_path / "zole.backup"
    pad(site.service, 3)
    assert run_zole("backup", file, site=site).exit_code == 0
    assert run_zole("restore", file, "--redis-url", nodes[1].url, site=site).exit_code == 0
    pad(InProcess(nodes[1].url, tmp_path / "data").service, 20)
    assert site.service.register.head().breaks == ()
