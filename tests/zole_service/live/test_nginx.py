import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.clients import Caller, is_closed, ok
from tests.support.streams import move, watch
from tests.support.waiting import eventually, free_port

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
pytestmark = pytest.mark.skipif(NGINX is None, reason="nginx is not installed")


@pytest.fixture(params=["1.0", "1.1"])
def proxy(request, api, tmp_path):
    """A client of an nginx that speaks this version of HTTP to the API."""
    values = {"port": free_port(), "upstream": api.port, "version": request.param}
    config = tmp_path / "nginx.conf"
    config.write_text(Path(__file__).with_name("nginx.conf").read_text() % values)
    url = f"http://127.0.0.1:{values['port']}"

    def answers():
        assert nginx.poll() is None, "nginx did not start"
        with suppress(httpx.TransportError):
            return http.get("/healthz").is_success

    with (
        subprocess.Popen([NGINX, "-p", tmp_path, "-c", config, "-e", "stderr"]) as nginx,
        httpx.Client(base_url=url, timeout=30, trust_env=False) as http,
    ):
        try:
            eventually(answers)
            yield http
        finally:
            nginx.terminate()


def test_through_nginx_each_move_arrives_before_the_next_is_made(proxy, table, players):
    players = [Caller(proxy, player.token) for player in players]
    ticket = ok(players[0].post(f"/v1/tables/{table}/tickets"), 201)["ticket"]
    view = players[0].view(table)
    with watch(Caller(proxy), table, ticket=ticket) as cut:
        seen = cut.take(3)

    with watch(Caller(proxy), table, 3, ticket=ticket) as stream:
        seen += stream.until(view["version"])
        while not is_closed(view):
            view = move(table, players)
            seen += stream.until(view["version"])
        assert list(stream) == []

    assert seen == players[0].events(table)
