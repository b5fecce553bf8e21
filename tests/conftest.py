import gc

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

from tests.support.in_process import InProcess  # noqa: E402
from tests.support.redis_server import RedisServer  # noqa: E402
from tests.support.server import Server  # noqa: E402

pytest_plugins = ["tests.support.quick"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)
    # Each worker is dealt a run of neighbours, so that most need not start a `server`.
    items.sort(key=lambda item: "server" not in getattr(item, "fixturenames", ()))


def pytest_collection_finish():
    """As in the service's own processes, the garbage collector skips all that was imported."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session")
def fake_redis(tmp_path_factory):
    pytest.importorskip("fakeredis")
    from tests.support.fake_redis import FakeRedisServer

    with FakeRedisServer(tmp_path_factory.mktemp("fakeredis")) as server:
        yield server


@pytest.fixture(scope="session")
def redis_server(request, tmp_path_factory):
    if request.config.option.quick:
        yield request.getfixturevalue("fake_redis")
        return
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    """An empty Redis: a real one, unless the run is `--quick`."""
    redis_server.client.flushall()
    return redis_server.url


@pytest.fixture
def start_site(redis_url, tmp_path):
    """Starts the service in process with any settings. Several share a store, keys and time."""
    started = []

    def start(**settings):
        time = started[0].time if started else None
        started.append(InProcess(redis_url, tmp_path / "data", time, **settings))
        return started[-1]

    yield start
    for site in started:
        site.service.close()


@pytest.fixture
def site(start_site):
    return start_site()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real `zole serve`, shared by the tests that neither stop it nor need it empty."""
    with Server(tmp_path_factory.mktemp("served") / "data", api_processes=2) as running:
        yield running
