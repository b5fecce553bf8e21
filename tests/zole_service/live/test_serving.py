"""The HTTP server itself: limits across processes, its own refusals, and how it stops."""

import json
import socket
from contextlib import ExitStack

import pytest

from tests.support import layout
from tests.support.clients import Caller, refused
from tests.support.streams import read_until, send_get, watch
from tests.support.waiting import eventually
from zole_service.live.slots import StreamSlots


@pytest.mark.parametrize(
    ("sent", "status", "code"),
    [
        (b"GET /?secret" + b"x" * 5000 + b" HTTP/1.1\r\nHost: z\r\n\r\n", 414, "url_too_long"),
        (
            b"GET / HTTP/1.1\r\nHost: z\r\nA: " + b"secret" * 1500 + b"\r\n\r\n",
            431,
            "headers_too_large",
        ),
    ],
    ids=["url", "header"],
)
def test_a_long_url_or_header_gets_a_problem_that_quotes_none_of_it(api, sent, status, code):
    with socket.create_connection(("127.0.0.1", api.port), timeout=60) as client:
        client.sendall(sent)
        head, _, body = read_until(client, b"}").partition(b"\r\n\r\n")

    assert head.startswith(b"HTTP/1.1 %d " % status)
    assert b"Content-Type: application/problem+json" in head
    assert json.loads(body)["code"] == code
    assert b"secret" not in body + api.log.read_bytes()


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"secret nonsense\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\nAuthorization Bearer secret\r\n\r\n", 400),
        (b"GET /?secret" + b"x" * 9000 + b" HTTP/1.1\r\n\r\n", 414),
        (b"GET / HTTP/1.1\r\n" + b"A: secret\r\n" * 200 + b"\r\n", 431),
    ],
    ids=["line", "header", "endless url", "many headers"],
)
def test_what_the_server_cannot_read_is_refused_and_not_logged(api, sent, status):
    with socket.create_connection(("127.0.0.1", api.port), timeout=60) as client:
        client.sendall(sent)
        assert read_until(client, b"\r\n\r\n").startswith(b"HTTP/1.1 %d " % status)

    assert b"secret" not in api.log.read_bytes()


def test_streams_and_polls_are_limited_by_player_and_by_address(start_api, table, players):
    limits = {"rate_limits": "on", "streams_per_player": 2, "streams_per_address": 1}
    with start_api(**limits) as server, ExitStack() as stack:
        anna, janis = (Caller(server.http, player.token) for player in players[:2])
        poll = {"after": anna.view(table)["version"], "wait": 0.01}
        stack.enter_context(watch(anna, table))
        stack.enter_context(watch(server.nobody, table))
        with watch(anna, table), watch(janis, table):
            for caller in (anna, server.nobody):
                for route in ("stream", "events"):
                    answer = caller.get(f"/v1/tables/{table}/{route}", **poll)
                    refused(answer, 429, "too_many_streams")
                    assert answer.headers["retry-after"]

        eventually(lambda: anna.get(f"/v1/tables/{table}/events", **poll).is_success, every=0.2)
        assert all(anna.get(f"/v1/tables/{table}/events", **poll).is_success for _ in range(5))


def test_places_are_counted_across_processes_and_those_of_a_dead_one_lapse(site):
    dead, living = StreamSlots(site.service.redis, 0.05), StreamSlots(site.service.redis, 600)
    assert living.take("anna", 2)
    assert dead.take("anna", 2)

    assert eventually(lambda: living.take("anna", 2))
    assert living.take("anna", 2) is None


def test_sigterm_ends_streams_and_idle_connections_and_finishes_requests_in_flight(
    start_api, live_redis, table, players
):
    body = b'{"name": "Dace"}'
    version = players[0].view(table)["version"]
    with start_api() as server, ExitStack() as stack:
        poll = stack.enter_context(
            send_get(server.port, f"/v1/tables/{table}/events", after=version, wait=55)
        )
        eventually(lambda: live_redis.client.pubsub_shardnumsub(layout.table_channel(table))[0][1])
        stream = stack.enter_context(watch(server.nobody, table, version))
        idle = stack.enter_context(send_get(server.port, "/healthz"))
        read_until(idle, b"}")
        in_flight = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 60))
        in_flight.sendall(
            b"POST /v1/players HTTP/1.1\r\nHost: zole\r\nExpect: 100-continue\r\n"
            b"Content-Length: %d\r\n\r\n" % len(body)
        )
        read_until(in_flight, b"100 Continue")

        server.process.terminate()
        assert list(stream) == []
        assert b'"events":[]' in read_until(poll, b"}")
        in_flight.sendall(body)
        answer = read_until(in_flight, b"}")
        assert b" 201 " in answer
        assert idle.recv(1) == b""
        assert server.process.wait(30) == 0

    assert "requests_cut_short" not in server.log.read_text()
    assert "Socket error" not in server.log.read_text()


def test_gunicorns_own_log_lines_are_json(start_api):
    with start_api() as server:
        _, worker = server.processes()
        worker.kill()
        eventually(lambda: "SIGKILL" in server.log.read_text())

    assert all("level" in json.loads(line) for line in server.log.read_text().splitlines())
