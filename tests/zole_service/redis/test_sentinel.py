"""A primary and its replica behind Sentinel, with TLS and passwords."""

from contextlib import closing

import pytest

from tests.support.certificates import Certificate
from tests.support.clients import QUICK, seat_everyone
from tests.support.in_process import InProcess
from tests.support.redis_groups import Sentinelled, url_of
from tests.support.service import open_service
from tests.support.waiting import eventually
from zole_service.app import Settings
from zole_service.eventstore.schedule import ScheduledTask
from zole_service.jobs.queues import Queues
from zole_service.problems import StartupError
from zole_service.redis.checks import inspect_store

PASSWORD = "hunter2/@#"
PASS = {"type": "bid", "contract": "pass"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sentinel")


@pytest.fixture(scope="module")
def tls(folder):
    return Certificate(folder)


@pytest.fixture(scope="module")
def group(folder, tls):
    with Sentinelled(folder, password=PASSWORD, tls=tls) as running:
        yield running


def dealt(site):
    players = site.players()
    table = seat_everyone(players[0], players, rules=QUICK)
    return table, players[players[0].view(table)["turn"]["seat"]]


def test_one_server_is_reached_over_tls_with_a_password(group, folder, tls):
    url = url_of("", [group.primary], password=PASSWORD, tls=tls)
    with closing(open_service(Settings(redis_url=url, data_dir=folder, replicas=0))) as service:
        assert "promote one that lacks" in inspect_store(service.redis)[-1]


def test_a_wrong_password_certificate_or_scheme_is_explained(group, folder, tls):
    stranger, own = Certificate(folder / "stranger"), f"{PASSWORD}-of-sentinel"
    for url, cause in {
        url_of("", [group.primary], password="hunter3", tls=tls): "password",
        url_of("", [group.primary], password=PASSWORD, tls=stranger): "certificate",
        url_of("", [group.sentinel], password=own, tls=tls): "names a Sentinel",
        group.url.replace("of-sentinel", "wrong"): "password",
    }.items():
        with pytest.raises(StartupError, match=cause) as raised:
            open_service(Settings(redis_url=url, data_dir=folder))
        assert "hunter" not in str(raised.value)


def test_play_and_the_queue_follow_a_failover_with_every_acknowledged_move(tmp_path):
    with Sentinelled(tmp_path) as group:
        site = InProcess(group.url, tmp_path)
        table, mover = dealt(site)
        acknowledged = mover.act(table, PASS)
        queues = site.service.get(Queues)
        queues.depths()

        group.primary.kill()
        eventually(lambda: mover.get(f"/v1/tables/{table}").status_code == 200, every=0.2)
        assert group.replica.is_primary
        assert mover.view(table)["head"] == acknowledged["head"]
        queues.enqueue([ScheduledTask(table, "timeout", 1)])
        assert queues.depths()["timeouts"] == 1

        # The promoted one was the only replica, so there is none left to wait for.
        assert site.player().create()


def test_connections_leave_a_primary_that_was_demoted_without_closing_them(tmp_path):
    """As when the old primary is back, and is made a replica, before Sentinel names the new one."""
    with Sentinelled(tmp_path) as group:
        site = InProcess(group.url, tmp_path, replicas=0)
        table, mover = dealt(site)
        group.primary.client.set("in step", 1)
        assert group.primary.client.wait(1, 30_000)

        group.sentinel.client.sentinel_remove("zole")
        group.replica.client.replicaof("NO", "ONE")
        group.primary.client.replicaof("127.0.0.1", group.replica.port)
        group.sentinel.client.sentinel_monitor("zole", "127.0.0.1", group.replica.port, 1)
        eventually(lambda: group.sentinel.client.sentinel_master("zole")["flags"] == "master")

        # The write's one retry must ask Sentinel, and the connection for batches must leave too.
        client = site.service.redis
        assert client.set("zole:after", 1)
        (role,) = client.execute_many([("ROLE",)])
        assert role[0] == b"master"
        assert mover.act(table, PASS)
