import os
import re
import shutil
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.certificates import Certificate
from tests.support.clients import Caller, is_closed, ok
from tests.support.streams import move, watch
from tests.support.waiting import eventually, free_port

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
pytestmark = pytest.mark.skipif(NGINX is None, reason="nginx is not installed")

OPERATIONS = Path(__file__).parents[3] / "docs/operators/operations.md"
PLAIN = """
gzip on;
gzip_types *;
server {
    listen 127.0.0.1:%d;
    location / {
        proxy_pass http://127.0.0.1:%d;
        proxy_http_version %s;
    }
}
"""


def documented_site(port, upstream, certificate, folder):
    """The example for operators, moved to this test's ports and files."""
    (site,) = re.findall(r"```nginx\n(.*?)```", OPERATIONS.read_text(encoding="utf-8"), re.DOTALL)
    for theirs, ours in {
        "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
        "/etc/ssl/zole/fullchain.pem": certificate.certificate,
        "/etc/ssl/zole/privkey.pem": certificate.key,
        "/var/log/nginx": folder,
    }.items():
        assert theirs in site
        site = site.replace(theirs, str(ours))
    return site


@pytest.fixture(params=["1.0", "1.1", "documented"])
def proxy(request, api, tmp_path):
    """A client of the documented nginx, or of one that buffers and compresses every answer."""
    port, certificate = free_port(), Certificate(tmp_path)
    if request.param == "documented":
        scheme, site = "https", documented_site(port, api.port, certificate, tmp_path)
    else:
        scheme, site = "http", PLAIN % (port, api.port, request.param)
    config = tmp_path / "nginx.conf"
    config.write_text(Path(__file__).with_name("nginx.conf").read_text() % site)
    command = [NGINX, "-p", tmp_path, "-c", config, "-e", "stderr"]
    subprocess.run([*command, "-t"], check=True)
    url = f"{scheme}://127.0.0.1:{port}"
    trusted = ssl.create_default_context(cafile=certificate.certificate)

    def answers():
        assert nginx.poll() is None, "nginx did not start"
        with suppress(httpx.TransportError):
            return http.get("/healthz").is_success

    with (
        subprocess.Popen(command) as nginx,
        httpx.Client(base_url=url, timeout=30, trust_env=False, verify=trusted) as http,
    ):
        try:
            eventually(answers)
            yield http
        finally:
            nginx.terminate()


def test_through_nginx_each_move_arrives_before_the_next_is_made(proxy, table, players, tmp_path):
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
    assert not any(ticket in log.read_text() for log in tmp_path.glob("zole*.log"))
