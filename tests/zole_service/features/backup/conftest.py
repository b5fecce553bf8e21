from dataclasses import replace

import pytest

from tests.support.in_process import InProcess
from tests.support.redis_server import RedisServer


@pytest.fixture(scope="session")
def second_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("second-redis")) as server:
        yield server


@pytest.fixture
def target(site, second_redis, tmp_path):
    """The settings of a new machine: an empty Redis and no data folder."""
    second_redis.client.flushall()
    return replace(site.settings, redis_url=second_redis.url, data_dir=tmp_path / "new")


@pytest.fixture
def start_restored(site):
    started = []

    def start(settings, **more):
        started.append(InProcess(settings.redis_url, settings.data_dir, **more))
        return started[-1]

    yield start
    for restored in started:
        restored.service.close()
