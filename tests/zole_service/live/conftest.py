import pytest

from tests.support.clients import QUICK, Caller, seat_everyone
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.server import Server


@pytest.fixture(scope="session")
def live_redis(tmp_path_factory):
    """A Redis that these tests may restart, and whose clients and commands they may count."""
    with RedisServer(tmp_path_factory.mktemp("live-redis"), *DURABLE) as server:
        yield server


@pytest.fixture(scope="session")
def start_api(live_redis, tmp_path_factory):
    """Makes `zole api` servers of one process each, on one store."""
    data_dir = tmp_path_factory.mktemp("live") / "data"
    return lambda **settings: Server(
        data_dir, "api", redis_url=live_redis.url, api_processes=1, **settings
    )


@pytest.fixture(scope="session")
def api(start_api):
    """Its rounds are too rare to matter, so whatever arrives promptly was announced."""
    with start_api(heartbeat_seconds=300) as server:
        yield server


@pytest.fixture(scope="session")
def brisk_api(start_api):
    """Another process, with a heartbeat every second."""
    with start_api(heartbeat_seconds=1) as server:
        yield server


@pytest.fixture
def players(api):
    return [Caller.guest(api.http, name) for name in ("Anna", "Jānis", "Женя")]


@pytest.fixture
def table(players):
    """One deal, in play."""
    return seat_everyone(players[0], players, rules=QUICK | {"deals": 1})
