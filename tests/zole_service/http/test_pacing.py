"""Long work is limited, shared and given up when its caller leaves, and no client is waited for."""

import gzip
import io
import socket
import threading

import pytest

from tests.support.clients import QUICK, is_closed, ok, play_until, refused, seat_everyone
from tests.support.server import Server
from tests.support.waiting import eventually
from zole_service.features.audit import verdict_cache
from zole_service.features.audit.routes import public
from zole_service.features.backup.file import BackupReader, BadBackupError
from zole_service.http.pacing import SLICE, Pacer
from zole_service.problems import ProblemError
from zole_service.work import count_work


def closed_table(players):
    table = seat_everyone(players[0], players, rules=QUICK | {"deals": 2})
    play_until(table, players, is_closed)
    return table


def test_costly_reads_have_a_limit_that_leaves_play_and_other_callers_alone(start_site):
    site = start_site(rate_limits=True, work_per_minute=1_000)
    players = site.players()
    path, playing = f"/v1/tables/{closed_table(players)}/events", seat_everyone(players[0], players)
    charged = len(ok(site.operator.get(path))["events"]) // SLICE * SLICE

    for _ in range(1_000 // charged):
        ok(players[0].get(path))
    refused(players[0].get(path), 429, "rate_limited")

    ok(players[1].get(path))
    version = players[0].view(playing)["version"]
    ok(players[0].get(f"/v1/tables/{playing}/events", after=version - 1))


def test_callers_take_turns_however_many_requests_each_has_sent(site):
    pacer, slices, stop = site.service.get(Pacer), [], threading.Event()

    def flood():
        with pacer.pacing("greedy"):
            while not stop.is_set():
                count_work(SLICE)
                slices.append("greedy")

    threads = [threading.Thread(target=flood) for _ in range(30)]
    for thread in threads:
        thread.start()
    with pacer.pacing("other"):
        before = len(slices)
        count_work(20 * SLICE)
        meanwhile = len(slices) - before
    stop.set()
    for thread in threads:
        thread.join()

    assert meanwhile < 20 * 30 / 3  # A turn for each request would give 20 * 30.


def test_work_stops_when_its_caller_has_hung_up(site):
    with site.service.get(Pacer).pacing("gone", has_left=lambda: True), pytest.raises(ProblemError):
        count_work(100 * SLICE)


def test_a_long_table_is_verified_once_for_each_head(site, monkeypatch):
    players, runs, verify = site.players(), [], public.verify_public
    monkeypatch.setattr(verdict_cache, "_LONG", 1)
    monkeypatch.setattr(verdict_cache, "_KEEP_SECONDS", 10**12)
    monkeypatch.setattr(public, "verify_public", lambda *a: runs.append(1) or verify(*a))
    table = seat_everyone(players[0], players, rules=QUICK)

    def events():
        return ok(site.nobody.get(f"/v1/tables/{table}/verification"))["events"]

    before = {events(), events()}
    play_until(table, players, lambda view: view["deals_played"] == 1)
    assert events() > max(before)
    assert len(runs) == 2


def test_a_body_that_stops_halfway_is_refused_and_its_connection_closed(redis_url, tmp_path):
    with (
        Server(tmp_path / "data", "api", redis_url=redis_url, client_timeout_seconds=1) as api,
        socket.create_connection(("127.0.0.1", api.port), timeout=60) as client,
    ):
        client.sendall(b'POST /v1/players HTTP/1.1\r\nHost: z\r\nContent-Length: 50\r\n\r\n{"na')
        answer = client.makefile("rb").read()
    assert answer.startswith(b"HTTP/1.1 408 ")
    assert b"request_timeout" in answer


def test_a_download_that_is_not_read_is_given_up(redis_url, tmp_path):
    with (
        Server(
            tmp_path / "data", "api", redis_url=redis_url, client_timeout_seconds=1, api_processes=1
        ) as api,
        socket.socket() as client,
    ):
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        client.connect(("127.0.0.1", api.port))
        client.sendall(b"GET /docs/swagger-ui-bundle.js HTTP/1.1\r\nHost: z\r\n\r\n" * 20)

        def is_held():
            ends = (c.raddr for p in api.processes() for c in p.net_connections())
            return client.getsockname() in ends

        eventually(is_held)
        eventually(lambda: not is_held())


@pytest.mark.parametrize("filler", [b"\n", b" " * 60_000 + b"\n"])
def test_a_small_file_of_endless_blanks_is_refused(site, filler):
    blanks = gzip.compress(filler * (2**24 // len(filler)))
    answer = site.operator.request("POST", "/v1/operator/import", content=blanks)

    assert "mostly blank" in refused(answer, 400, "unreadable_export")["detail"]
    with pytest.raises(BadBackupError, match="mostly blank"):
        list(BackupReader(io.BytesIO(blanks)).pieces())


def test_a_backup_with_a_very_wide_line_is_refused_before_it_is_parsed():
    wide = gzip.compress(b'{"rows":[' + b"[]," * 1_000_000 + b"[]]}\n")
    with pytest.raises(BadBackupError, match="too long at line 1"):
        list(BackupReader(io.BytesIO(wide)).pieces())
