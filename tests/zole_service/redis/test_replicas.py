"""With `replicas`, nobody is told of a move that a failover could take back."""

import os
import signal

import pytest

from tests.support import layout
from tests.support.clients import QUICK, Caller, ok, refused, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_groups import Node
from tests.support.waiting import eventually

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
    site, other = (InProcess(primary.url, tmp_path, replicas=1) for _ in range(2))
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
