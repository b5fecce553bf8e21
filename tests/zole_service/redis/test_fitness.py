"""A Redis that could lose moves is refused, at the start and later."""

import pytest
from structlog.testing import capture_logs

from tests.support.endpoint import Endpoint
from tests.support.redis_groups import Cluster, Node
from tests.support.redis_server import DURABLE
from tests.support.server import Server
from tests.support.waiting import eventually
from zole_service.app import Settings
from zole_service.cli.running import start_service
from zole_service.problems import StartupError
from zole_service.redis.checks import require_writable
from zole_service.redis.protocol import Client
from zole_service.redis.replicas import NotDurableError

NO_CONFIG = ("--rename-command", "CONFIG", "")


def warnings_at(url, folder, **settings):
    with capture_logs() as logs:
        start_service(Settings(redis_url=url, data_dir=folder, **settings), 0, warn=True).close()
    return " ".join(line["detail"] for line in logs)


def warnings_of(folder, *options, **settings):
    with Node(folder, *options) as node:
        return warnings_at(node.url, folder, **settings)


def test_a_durable_redis_gets_no_warning(tmp_path):
    assert warnings_of(tmp_path, *DURABLE) == ""


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        ((), "appendonly no"),
        (("--save", "1 1"), "appendonly no"),
        (NO_CONFIG, "appendonly no"),
        (("--appendonly", "yes"), "appendfsync everysec"),
        (("--appendonly", "yes", "--appendfsync", "no"), "appendfsync no"),
        ((*DURABLE, "--no-appendfsync-on-rewrite", "yes"), "no-appendfsync-on-rewrite yes"),
    ],
)
def test_a_redis_that_may_forget_is_refused_unless_that_is_accepted(tmp_path, options, setting):
    with Node(tmp_path, *options) as node:
        with pytest.raises(StartupError, match=f"has {setting} .*always.*--accept-data-loss on"):
            warnings_at(node.url, tmp_path)
        assert node.client.dbsize() == 0
        assert "may lose moves" in warnings_at(node.url, tmp_path, accept_data_loss=True)


def test_an_append_only_file_whose_syncing_is_hidden_is_warned_of(tmp_path):
    assert "does not tell its appendfsync" in warnings_of(tmp_path, *DURABLE, *NO_CONFIG)


def test_a_managed_redis_with_no_file_is_fine_only_while_a_replica_confirms(tmp_path):
    with Endpoint(tmp_path, *NO_CONFIG) as pair:
        assert warnings_at(pair.url, tmp_path) == ""
        with pytest.raises(StartupError, match="appendonly no"):
            warnings_at(pair.url, tmp_path, replicas=0)
        pair.replica.client.replicaof("NO", "ONE")
        with pytest.raises(StartupError, match="appendonly no"):
            warnings_at(pair.replica.url, tmp_path)


def test_play_stops_while_a_setting_is_unsafe(tmp_path):
    with (
        Node(tmp_path / "redis", *DURABLE) as node,
        Server(tmp_path / "data", "api", redis_url=node.url, accept_data_loss=None) as server,
    ):
        anna = server.player()
        for name, unsafe, safe in [
            ("appendfsync", "no", "always"),
            ("appendonly", "no", "yes"),
            ("maxmemory-policy", "allkeys-lru", "noeviction"),
        ]:
            node.client.config_set(name, unsafe)
            eventually(lambda: anna.post("/v1/tables", {}).status_code == 503)
            assert name in anna.post("/v1/tables", {}).text
            node.client.config_set(name, safe)
            eventually(lambda: anna.post("/v1/tables", {}).status_code == 201)


def test_each_primary_of_a_cluster_must_go_on_syncing_its_disk(tmp_path):
    with Cluster(tmp_path, *DURABLE) as cluster, Node(tmp_path / "queue") as queue:
        settings = Settings(redis_url=cluster.url, queue_url=queue.url, data_dir=tmp_path)
        client = start_service(settings, warn=False).get(Client)

        def is_writable():
            try:
                require_writable(client)
            except NotDurableError:
                return False
            return True

        for node in cluster.nodes:
            eventually(is_writable)
            node.client.config_set("appendfsync", "no")
            eventually(lambda: not is_writable())
            with pytest.raises(StartupError, match="appendfsync no"):
                start_service(settings, warn=False)
            node.client.config_set("appendfsync", "always")


@pytest.mark.parametrize("policy", ["allkeys-lru", "volatile-ttl"])
def test_a_redis_that_may_evict_is_refused_even_with_config_disabled(tmp_path, policy):
    with pytest.raises(StartupError, match=f"{policy}. Set it to noeviction"):
        warnings_of(tmp_path, "--maxmemory-policy", policy, *NO_CONFIG)


def test_replicas_that_are_not_there_are_named(tmp_path):
    with pytest.raises(StartupError, match=r"0 of 1 replicas.*--replicas 0"):
        warnings_of(tmp_path, *DURABLE, replicas=1)
