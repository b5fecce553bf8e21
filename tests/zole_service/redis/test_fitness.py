"""What is said at start of a Redis that could lose moves."""

import pytest
from structlog.testing import capture_logs

from tests.support.redis_groups import Node
from tests.support.redis_server import DURABLE
from zole_service.app import Settings
from zole_service.cli.running import start_service
from zole_service.problems import StartupError

NO_CONFIG = ("--rename-command", "CONFIG", "")


def warnings_of(folder, *options, **settings):
    with Node(folder, *options) as node, capture_logs() as logs:
        start_service(Settings(redis_url=node.url, data_dir=folder, **settings), warn=True).close()
    return " ".join(line["detail"] for line in logs)


def test_a_durable_redis_gets_no_warning(tmp_path):
    assert warnings_of(tmp_path, *DURABLE) == ""


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ((), "does not persist"),
        (NO_CONFIG, "does not persist"),
        (("--appendonly", "yes"), "appendfsync everysec"),
        ((*DURABLE, *NO_CONFIG), "does not tell its appendfsync"),
    ],
)
def test_a_redis_that_may_forget_is_warned_of(tmp_path, options, warning):
    assert warning in warnings_of(tmp_path, *options)


@pytest.mark.parametrize("policy", ["allkeys-lru", "volatile-ttl"])
def test_a_redis_that_may_evict_is_refused_even_with_config_disabled(tmp_path, policy):
    with pytest.raises(StartupError, match=f"{policy}. Set it to noeviction"):
        warnings_of(tmp_path, "--maxmemory-policy", policy, *NO_CONFIG)


def test_replicas_that_are_not_there_are_named(tmp_path):
    with Node(tmp_path) as node, pytest.raises(StartupError, match=r"0 of 1 replicas.*--replicas"):
        start_service(Settings(redis_url=node.url, data_dir=tmp_path, replicas=1), 0, warn=True)
