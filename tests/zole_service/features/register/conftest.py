import json
import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest

from tests.support.clients import ok
from tests.support.histories import run_zole


@pytest.fixture
def save(tmp_path):
    """Writes bytes, text or JSON to a file, and gives its path."""

    def save(name, content):
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.fixture
def trusting(site, save):
    return "--public-key", save("keys.json", ok(site.nobody.get("/v1/keys")))


class _Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def listening(site):
    """The site on a port, at `url`. `set_app` puts another service at the same address."""
    with make_server("127.0.0.1", 0, site.app, handler_class=_Quiet) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def watch(listening, tmp_path):
    def watch(*flags):
        state = "--state", tmp_path / "state"
        result = run_zole("audit", "watch", listening.url, *state, "--once", "--json", *flags)
        return result.exit_code, json.loads(result.stdout)

    return watch
