import pytest

from tests.zole_service.features.players.login import Login


@pytest.fixture
def login():
    running = Login()
    yield running
    running.stop()


@pytest.fixture
def host(start_site, login):
    """A site that takes the login's JWTs."""
    return start_site(**login.settings)


@pytest.fixture
def stored(redis_server):
    """Every key and value in Redis, as one string of bytes."""
    client = redis_server.client
    client.config_set("rdbcompression", "no")
    yield lambda: b"\n".join(key + (client.dump(key) or b"") for key in client.scan_iter())
    client.config_set("rdbcompression", "yes")
